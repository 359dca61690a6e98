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

# Makes a program and a CTest test, MODULE.NAME, of each tests/test_NAME.c in the calling folder.
# The other tests/*.c are helpers linked into all of them. Further arguments are libraries.
function(poolbench_unit_tests module)
  if(NOT POOLBENCH_TESTS)
    return()
  endif()
  file(GLOB tests CONFIGURE_DEPENDS tests/test_*.c)
  file(GLOB helpers CONFIGURE_DEPENDS tests/*.c)
  list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")

  add_library(${module}_test_setup INTERFACE)
  target_link_libraries(${module}_test_setup INTERFACE ${ARGN} PkgConfig::CMOCKA)
  target_include_directories(${module}_test_setup INTERFACE src tests)
  target_compile_definitions(${module}_test_setup INTERFACE _GNU_SOURCE
    "TEST_DATA_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}/tests/data\"")
  set(libraries ${module}_test_setup)
  if(helpers)
    add_library(${module}_test_helpers STATIC ${helpers})
    target_link_libraries(${module}_test_helpers PUBLIC ${module}_test_setup)
    set(libraries ${module}_test_helpers)
  endif()

  foreach(source IN LISTS tests)
    get_filename_component(file "${source}" NAME_WE)
    string(REGEX REPLACE "^test_" "" name ${file})
    add_executable(${module}_${file} "${source}")
    target_link_libraries(${module}_${file} PRIVATE ${libraries})
    add_test(NAME ${module}.${name} COMMAND ${module}_${file})
    set_tests_properties(${module}.${name} PROPERTIES TIMEOUT 600 LABELS ${module})
  endforeach()
endfunction()
