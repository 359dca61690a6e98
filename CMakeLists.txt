cmake_minimum_required(VERSION 3.21)
project(poolbench VERSION 1.2.0 LANGUAGES C
        DESCRIPTION "Object pools for games, and a harness that measures whether to use them")

# A game that adds this folder to its own build gets the library and nothing else.
option(POOLBENCH_HARNESS "Build poolbench as well as gamepool" ${PROJECT_IS_TOP_LEVEL})
option(POOLBENCH_INSTALL "Install gamepool with its headers" ${PROJECT_IS_TOP_LEVEL})
option(POOLBENCH_SHARED "Build gamepool as a shared library too" OFF)
option(POOLBENCH_TESTS "Build the tests and examples (needs CMocka)" OFF)
option(POOLBENCH_STRICT "Make the strict warnings errors" OFF)
set(POOLBENCH_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")
set(POOLBENCH_SANITIZE_OPTIMISATION -O1 CACHE STRING "The optimisation flag of a sanitized build")

include(scripts/cmake/targets.cmake)
include(scripts/cmake/tests.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(scripts/cmake/top_level.cmake)
endif()

add_subdirectory(pools)
if(POOLBENCH_HARNESS)
  enable_language(CXX)
  add_subdirectory(scenarios)
  add_subdirectory(reports)
  add_subdirectory(bench)
  if(PROJECT_IS_TOP_LEVEL)
    include(scripts/cmake/package.cmake)
  endif()
endif()
