# How the tests are built and scheduled.

# These start no thread in sanitized code, so a ThreadSanitizer build leaves them out. A test that is
# not listed runs there, and a listed one that starts a thread fails under AddressSanitizer.
set(POOLBENCH_ONE_THREAD_TESTS
  "^(scenarios|reports)\\."
  "^pools\\.(adaptive|arena|array|columns|ecs|ecs_model|floats|handle|keyed|live|malloc_levels|malloc_model|ring|stack|voice)$"
  "^bench\\.(available_memory|busier|check|game|leak|model|pairs|profile|race.*|same_site|schedule|series)$"
  "^cli\\.(allocators|check.*|frozen.*|inputs|limits|logger_.*|pages|plugin|profile.*|race|record_.*)$"
  "^cli\\.(run_all|run_allocators|setup|lib|usage|one_model|tune_advice|isolation|race_copies)$"
  "^cli\\.(columns|managed_files|namesakes|reports)$")

# These take longest. They start first, so that no core idles while the last test runs.
set(POOLBENCH_SLOW_TESTS
  "^cli\\.(docs|dotnet_.*|embedding|pages|race.*|run|tune.*|record_lifecycle|record_names|allocators)$"
  "^(bench\\.measure|pools\\.(contention|threads))$")

function(poolbench_test_is_listed result name)
  list(JOIN ARGN "|" pattern)
  string(REGEX MATCH "${pattern}" listed "${name}")
  set(${result} "${listed}" PARENT_SCOPE)
endfunction()

# Sets `result` to whether this build has the test.
function(poolbench_has_test result name)
  poolbench_test_is_listed(one_thread ${name} ${POOLBENCH_ONE_THREAD_TESTS})
  if(one_thread AND POOLBENCH_SANITIZE STREQUAL "thread")
    set(${result} OFF PARENT_SCOPE)
  else()
    set(${result} ON PARENT_SCOPE)
  endif()
endfunction()

# Gives the test MODULE.NAME its labels, its place in the order and its time limit.
function(poolbench_schedule_test name)
  string(REGEX REPLACE "\\..*" "" module ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 LABELS ${module})
  poolbench_test_is_listed(one_thread ${name} ${POOLBENCH_ONE_THREAD_TESTS})
  if(one_thread)
    set_property(TEST ${name} APPEND PROPERTY LABELS one_thread)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT POOLBENCH_ONE_THREAD=1)
  endif()
  poolbench_test_is_listed(slow ${name} ${POOLBENCH_SLOW_TESTS})
  if(slow)
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()
endfunction()

# Links the guard of the one_thread label into a program.
function(poolbench_guard_threads target)
  if(NOT POOLBENCH_SANITIZE MATCHES "address")
    return()
  endif()
  if(NOT TARGET poolbench_thread_guard)
    add_library(poolbench_thread_guard OBJECT
      "${PROJECT_SOURCE_DIR}/bench/tests/sanitized/thread_guard.c")
    target_compile_definitions(poolbench_thread_guard PRIVATE _GNU_SOURCE)
  endif()
  target_link_libraries(${target} PRIVATE poolbench_thread_guard)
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
    poolbench_has_test(wanted ${module}.${name})
    if(NOT wanted)
      continue()
    endif()
    add_executable(${module}_${file} "${source}")
    poolbench_guard_threads(${module}_${file})
    target_link_libraries(${module}_${file} PRIVATE ${libraries})
    add_test(NAME ${module}.${name} COMMAND ${module}_${file})
    poolbench_schedule_test(${module}.${name})
  endforeach()
endfunction()
