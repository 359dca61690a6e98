# The library that `poolbench record` preloads into a game. It runs inside other people's programs,
# so it links only libc and never takes the sanitizers, whose runtimes those programs lack.
foreach(property COMPILE_OPTIONS LINK_OPTIONS)
  get_directory_property(options ${property})
  list(FILTER options EXCLUDE REGEX "sanitize")
  set_directory_properties(PROPERTIES ${property} "${options}")
endforeach()

find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(poolbench_recorder MODULE ${sources})
target_include_directories(poolbench_recorder PRIVATE "${PROJECT_SOURCE_DIR}/scenarios/include")
target_compile_definitions(poolbench_recorder PRIVATE _GNU_SOURCE)
# std::bad_alloc passes through our operator new, which therefore needs unwind tables.
target_compile_options(poolbench_recorder PRIVATE -O2 -fexceptions -ftls-model=initial-exec
  -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-free)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(poolbench_recorder PRIVATE -mprfchw)
endif()
# Binding lazily would enter the dynamic loader from inside malloc.
target_link_options(poolbench_recorder PRIVATE LINKER:-z,now LINKER:-z,defs)
target_link_libraries(poolbench_recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(poolbench_recorder PROPERTIES C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
poolbench_warnings(poolbench_recorder)
install(TARGETS poolbench_recorder LIBRARY DESTINATION lib/poolbench)
install(FILES include/poolbench_frame.h DESTINATION include)

if(POOLBENCH_TESTS)
  add_subdirectory(tests)
endif()
