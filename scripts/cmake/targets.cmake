# Helpers that the four modules' CMakeLists share.

# Turns on the strict warnings for product code. Tests do not get them.
function(poolbench_warnings target)
  if(MSVC OR NOT PROJECT_IS_TOP_LEVEL)
    return()
  endif()
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Wvla
    "$<$<COMPILE_LANGUAGE:C>:-Wsign-conversion;-Wstrict-prototypes;-Wmissing-prototypes>"
    $<$<BOOL:${POOLBENCH_STRICT}>:-Werror>)
endfunction()

# No answer about an optional package is cached, since the package may arrive or leave between two
# builds: find_* calls take NO_CACHE, and each check_* follows an unset of its variable.

# For sources that look for Valgrind's header with __has_include. A header that was absent is in no
# dependency file, so its absence becomes a flag, whose change compiles them again.
function(poolbench_uses_valgrind_header)
  include(CheckIncludeFile)
  set(CMAKE_REQUIRED_QUIET ON)
  unset(POOLBENCH_HAS_MEMCHECK CACHE)
  check_include_file(valgrind/memcheck.h POOLBENCH_HAS_MEMCHECK)
  if(NOT POOLBENCH_HAS_MEMCHECK)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_DEFINITIONS NVALGRIND)
  endif()
endfunction()
