# All that poolbench preloads into a game. These libraries run inside other people's programs, so
# they link only libc and never take the sanitizers, whose runtimes those programs lack. Nor do the
# programs that the tests record.
foreach(property COMPILE_OPTIONS LINK_OPTIONS)
  get_directory_property(options ${property})
  list(FILTER options EXCLUDE REGEX "sanitize")
  set_directory_properties(PROPERTIES ${property} "${options}")
endforeach()

find_package(Threads REQUIRED)
add_library(poolbench_preload_setup INTERFACE)
# From outside this folder they include only the layouts that they share with poolbench.
target_include_directories(poolbench_preload_setup INTERFACE
  . ../src "${PROJECT_SOURCE_DIR}/scenarios/include")
target_compile_definitions(poolbench_preload_setup INTERFACE _GNU_SOURCE)
# Hooks rely on tail calls, and std::bad_alloc passes through them, which needs unwind tables.
target_compile_options(poolbench_preload_setup INTERFACE -O2 -foptimize-sibling-calls -fexceptions
  -fPIC -fvisibility=hidden -ftls-model=initial-exec -fno-sanitize=all
  -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-free)
# Binding lazily would enter the dynamic loader from inside malloc.
target_link_options(poolbench_preload_setup INTERFACE -fno-sanitize=all
  LINKER:-z,now LINKER:-z,defs LINKER:-z,initfirst)
target_link_libraries(poolbench_preload_setup INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

add_library(poolbench_hooking OBJECT hooking/hook.c hooking/image.c hooking/module_list.c
  hooking/modules.c)
add_library(poolbench_frame_hooks OBJECT hooking/frames.c)
add_library(poolbench_dotnet_hooks OBJECT hooking/dotnet.c)
foreach(target poolbench_hooking poolbench_frame_hooks poolbench_dotnet_hooks)
  target_link_libraries(${target} PRIVATE poolbench_preload_setup)
  poolbench_warnings(${target})
endforeach()

# Makes libpoolbench_FOLDER.so of a folder's sources, where poolbench finds it. Further arguments
# are libraries.
function(poolbench_preloaded folder)
  set(target poolbench_${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(${target} MODULE ${sources})
  target_link_libraries(${target} PRIVATE poolbench_preload_setup poolbench_hooking ${ARGN})
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  poolbench_warnings(${target})
  add_dependencies(poolbench ${target})
  install(TARGETS ${target} LIBRARY DESTINATION lib/poolbench)
endfunction()

poolbench_preloaded(recorder poolbench_frame_hooks poolbench_dotnet_hooks)
poolbench_preloaded(clock poolbench_frame_hooks)
poolbench_preloaded(probe poolbench_dotnet_hooks)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(poolbench_recorder PRIVATE -mprfchw)
endif()
target_include_directories(poolbench_recorder PRIVATE
  $<TARGET_PROPERTY:gamepool,INTERFACE_INCLUDE_DIRECTORIES>)
install(DIRECTORY include/ DESTINATION include)

if(POOLBENCH_TESTS)
  add_subdirectory(tests)
endif()
