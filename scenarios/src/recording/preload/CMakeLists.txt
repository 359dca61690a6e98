# The library that `poolbench record` preloads into a game. Neither it nor the programs that its
# tests record take the sanitizers.
foreach(property COMPILE_OPTIONS LINK_OPTIONS)
  get_directory_property(options ${property})
  list(FILTER options EXCLUDE REGEX "sanitize")
  set_directory_properties(PROPERTIES ${property} "${options}")
endforeach()

find_package(Threads REQUIRED)
add_subdirectory(hooking)

file(GLOB sources CONFIGURE_DEPENDS *.c)
poolbench_preloaded(poolbench_recorder ${sources})
target_link_libraries(poolbench_recorder PRIVATE poolbench_frame_hooks)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(poolbench_recorder PRIVATE -mprfchw)
endif()
install(FILES include/poolbench_frame.h DESTINATION include)

if(POOLBENCH_TESTS)
  add_subdirectory(tests)
endif()
