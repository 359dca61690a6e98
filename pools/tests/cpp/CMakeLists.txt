foreach(name pools dense lifetimes model dense_model)
  add_executable(pools_test_cpp_${name} test_${name}.cpp)
  target_link_libraries(pools_test_cpp_${name} PRIVATE pools_test_helpers)
  # The headers must be silent under a game's strict warnings.
  poolbench_warnings(pools_test_cpp_${name})
  add_test(NAME pools.cpp_${name} COMMAND pools_test_cpp_${name})
  set_tests_properties(pools.cpp_${name} PROPERTIES TIMEOUT 600 LABELS pools)
endforeach()

# The random programs run under the sanitizers in every build whose compiler has them.
include(CheckLinkerFlag)
unset(HAVE_CXX_SANITIZERS CACHE)
check_linker_flag(CXX -fsanitize=address,undefined HAVE_CXX_SANITIZERS)
if(HAVE_CXX_SANITIZERS AND NOT POOLBENCH_SANITIZE)
  foreach(name model dense_model)
    target_compile_options(pools_test_cpp_${name} PRIVATE -O0 -fsanitize=address,undefined
      -fno-sanitize-recover=all)
    target_link_options(pools_test_cpp_${name} PRIVATE -fsanitize=address,undefined)
  endforeach()
endif()
if(NOT MSVC)
  target_compile_options(pools_test_cpp_lifetimes PRIVATE -fno-exceptions -fno-rtti)
endif()

# As with a C++ library that has no <memory_resource>: an empty one hides the real one.
file(CONFIGURE OUTPUT no_pmr/memory_resource CONTENT "")
add_executable(pools_test_cpp_without_pmr without_pmr.cpp)
target_include_directories(pools_test_cpp_without_pmr BEFORE PRIVATE
  "${CMAKE_CURRENT_BINARY_DIR}/no_pmr")
target_link_libraries(pools_test_cpp_without_pmr PRIVATE gamepool)
poolbench_warnings(pools_test_cpp_without_pmr)
add_test(NAME pools.cpp_without_pmr COMMAND pools_test_cpp_without_pmr)
set_tests_properties(pools.cpp_without_pmr PROPERTIES LABELS pools)

# mistakes.cpp compiles as it is. With each of its macros it must not, for the reason given there.
add_library(pools_test_cpp_mistakes OBJECT mistakes.cpp)
target_link_libraries(pools_test_cpp_mistakes PRIVATE gamepool)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS mistakes.cpp)
file(STRINGS mistakes.cpp mistakes REGEX "^#ifdef ")
foreach(line IN LISTS mistakes)
  string(REGEX MATCH "^#ifdef ([A-Z_]+) // (.*)" matched "${line}")
  if(NOT POOLBENCH_SANITIZE)
    add_test(NAME pools.cpp_refuses_${CMAKE_MATCH_1} COMMAND "${CMAKE_CXX_COMPILER}" -std=c++17
      -fsyntax-only -D${CMAKE_MATCH_1} "-I${CMAKE_CURRENT_SOURCE_DIR}/../../include"
      "${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp")
    set_tests_properties(pools.cpp_refuses_${CMAKE_MATCH_1} PROPERTIES LABELS pools
      ENVIRONMENT LC_ALL=C PASS_REGULAR_EXPRESSION "error: [^\n]*(${CMAKE_MATCH_2})")
  endif()
endforeach()
