find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
poolbench_uses_valgrind_header(src/sanitizer.c tests/test_dense_watched.c)

# Hidden and position-independent, so that a game's own shared library can hold a copy and export
# none of it. The shared build exports what GP_API marks.
function(gamepool_library target kind)
  add_library(${target} ${kind} ${sources})
  add_library(gamepool::${target} ALIAS ${target})
  target_include_directories(${target}
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    PRIVATE src)
  target_compile_features(${target} PRIVATE c_std_11)
  target_link_libraries(${target} PUBLIC Threads::Threads)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  poolbench_warnings(${target})
endfunction()

gamepool_library(gamepool STATIC)
if(POOLBENCH_SHARED OR (POOLBENCH_TESTS AND NOT POOLBENCH_SANITIZE))
  gamepool_library(gamepool_shared SHARED)
  target_compile_definitions(gamepool_shared PUBLIC GP_SHARED)
  # clang-tidy reads a file once for each of its compile commands.
  set_target_properties(gamepool_shared PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  # The inline functions read the pools' structs, which may change in any minor release.
  set_target_properties(gamepool_shared PROPERTIES DEFINE_SYMBOL GP_EXPORTS
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
add_subdirectory(malloc)
if(POOLBENCH_INSTALL)
  include(cmake/install.cmake)
endif()

poolbench_unit_tests(pools gamepool)
if(POOLBENCH_TESTS)
  include(CheckLanguage)
  if(NOT CMAKE_CXX_COMPILER)
    unset(CMAKE_CXX_COMPILER CACHE)
  endif()
  check_language(CXX)
  if(CMAKE_CXX_COMPILER AND NOT CMAKE_CROSSCOMPILING)
    enable_language(CXX)
    add_subdirectory(tests/cpp)
  endif()
  if(TARGET gamepool_malloc)
    add_subdirectory(malloc/tests)
  endif()
  add_subdirectory(tests/checkers)
  add_subdirectory(tests/plugins)
  add_subdirectory(tests/frozen)
  add_subdirectory(examples)
endif()
