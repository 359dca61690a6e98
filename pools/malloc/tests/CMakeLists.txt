# Each test_NAME.c calls the heap by its own names, beside the program's malloc, so sanitizers can
# watch it. The clock and the advice to the system pass through watch.c.
file(GLOB heap_sources CONFIGURE_DEPENDS ../*.c)
add_library(gamepool_heap_unexported STATIC ${heap_sources} watch.c)
gamepool_heap_settings(gamepool_heap_unexported)
target_link_options(gamepool_heap_unexported INTERFACE
  LINKER:--wrap=clock_gettime LINKER:--wrap=madvise)
file(GLOB tests CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS tests)
  get_filename_component(file "${source}" NAME_WE)
  string(REGEX REPLACE "^test_" "pools.malloc_" name ${file})
  poolbench_has_test(wanted ${name})
  if(wanted)
    add_executable(malloc_${file} "${source}")
    poolbench_guard_threads(malloc_${file})
    target_include_directories(malloc_${file} PRIVATE ..)
    target_link_libraries(malloc_${file} PRIVATE gamepool_heap_unexported pools_test_helpers)
    add_test(NAME ${name} COMMAND malloc_${file})
    poolbench_schedule_test(${name})
  endif()
endforeach()

# The rest are whole programs on the real library, which a sanitizer's malloc would displace.
if(POOLBENCH_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

# Further arguments are its cases: each is a test, which runs the program with that word.
function(program_on_the_heap source)
  get_filename_component(name ${source} NAME_WE)
  add_executable(malloc_${name} programs/${source})
  target_compile_definitions(malloc_${name} PRIVATE _GNU_SOURCE)
  target_compile_options(malloc_${name} PRIVATE -fno-builtin
    $<$<COMPILE_LANGUAGE:CXX>:-fsized-deallocation>)
  target_link_libraries(malloc_${name} PRIVATE gamepool::malloc Threads::Threads ${CMAKE_DL_LIBS})
  foreach(case IN LISTS ARGN)
    add_test(NAME pools.malloc_${name}_${case} COMMAND malloc_${name} ${case})
    poolbench_schedule_test(pools.malloc_${name}_${case})
  endforeach()
endfunction()

program_on_the_heap(calls.c interface foreign double_free)
program_on_the_heap(system.c small_program sparse_small_program few_addresses little_data
    no_huge_pages blocked warm)
program_on_the_heap(lives.c fork fork_library fork_streams thread_exit)
if(CMAKE_CXX_COMPILER_LOADED)
  program_on_the_heap(operators.cpp forms failure)
  program_on_the_heap(replaced.cpp forms)
  program_on_the_heap(static_runtime.cpp failure)
  target_link_options(malloc_static_runtime PRIVATE -static-libstdc++)
  # A program in C, whose plug-in brings the C++ runtime.
  add_library(malloc_plugin MODULE programs/operators.cpp)
  target_compile_options(malloc_plugin PRIVATE -fno-builtin -fsized-deallocation)
  set_target_properties(malloc_plugin PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  program_on_the_heap(host.c failure)
  target_compile_definitions(malloc_host PRIVATE "PLUGIN=\"$<TARGET_FILE:malloc_plugin>\"")
  add_dependencies(malloc_host malloc_plugin)
endif()
