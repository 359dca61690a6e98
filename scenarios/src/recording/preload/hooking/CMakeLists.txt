# What every library that poolbench preloads is built from. Those run inside other people's programs,
# so they link only libc and never take the sanitizers, whose runtimes those programs lack.
find_package(Threads REQUIRED)
add_library(poolbench_preload_setup INTERFACE)
target_include_directories(poolbench_preload_setup INTERFACE .. "${PROJECT_SOURCE_DIR}/scenarios/include")
target_compile_definitions(poolbench_preload_setup INTERFACE _GNU_SOURCE)
# Hooks rely on tail calls, and std::bad_alloc passes through them, which needs unwind tables.
target_compile_options(poolbench_preload_setup INTERFACE -O2 -foptimize-sibling-calls -fexceptions
  -fPIC -fvisibility=hidden -ftls-model=initial-exec -fno-sanitize=all
  -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-free)
# Binding lazily would enter the dynamic loader from inside malloc.
target_link_options(poolbench_preload_setup INTERFACE -fno-sanitize=all
  LINKER:-z,now LINKER:-z,defs LINKER:-z,initfirst)
target_link_libraries(poolbench_preload_setup INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

add_library(poolbench_hooking OBJECT hook.c image.c modules.c)
add_library(poolbench_frame_hooks OBJECT frames.c)
foreach(target poolbench_hooking poolbench_frame_hooks)
  target_link_libraries(${target} PRIVATE poolbench_preload_setup)
  poolbench_warnings(${target})
endforeach()

# Makes libTARGET.so of the sources that follow, where poolbench finds it.
function(poolbench_preloaded target)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE poolbench_preload_setup poolbench_hooking)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  poolbench_warnings(${target})
  install(TARGETS ${target} LIBRARY DESTINATION lib/poolbench)
endfunction()
