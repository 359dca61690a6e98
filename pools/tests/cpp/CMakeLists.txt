foreach(name pools dense)
  add_executable(pools_test_cpp_${name} test_${name}.cpp)
  target_link_libraries(pools_test_cpp_${name} PRIVATE pools_test_helpers)
  # The headers must be silent under a game's strict warnings.
  poolbench_warnings(pools_test_cpp_${name})
  add_test(NAME pools.cpp_${name} COMMAND pools_test_cpp_${name})
  set_tests_properties(pools.cpp_${name} PROPERTIES TIMEOUT 600 LABELS pools)
endforeach()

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
