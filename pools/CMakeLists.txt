find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(gamepool STATIC ${sources})
add_library(gamepool::gamepool ALIAS gamepool)
target_include_directories(gamepool
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  PRIVATE src)
target_compile_features(gamepool PRIVATE c_std_11)
target_link_libraries(gamepool PUBLIC Threads::Threads)
set_target_properties(gamepool PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
poolbench_warnings(gamepool)
if(POOLBENCH_INSTALL)
  include(cmake/install.cmake)
endif()

poolbench_unit_tests(pools gamepool)
if(POOLBENCH_TESTS)
  add_subdirectory(tests/checkers)
  add_subdirectory(tests/frozen)
  add_subdirectory(examples)
endif()
