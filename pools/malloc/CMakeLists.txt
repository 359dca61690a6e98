# libgamepool_malloc.so, and gamepool::malloc to link it. It is for 64-bit Linux with glibc.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_QUIET ON)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  check_symbol_exists(__GLIBC__ features.h GAMEPOOL_HAS_GLIBC)
endif()
if(NOT GAMEPOOL_HAS_GLIBC)
  return()
endif()

file(GLOB heap_sources CONFIGURE_DEPENDS *.c)
file(GLOB exported_sources CONFIGURE_DEPENDS exported/*.c)

function(gamepool_heap_settings target)
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  target_compile_features(${target} PRIVATE c_std_11)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  # Any other model of thread-locals may call malloc.
  target_compile_options(${target} PRIVATE -ftls-model=initial-exec)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  poolbench_warnings(${target})
endfunction()

add_library(gamepool_malloc SHARED ${heap_sources} ${exported_sources})
gamepool_heap_settings(gamepool_malloc)
target_compile_definitions(gamepool_malloc PRIVATE "GPM_VERSION=\"${PROJECT_VERSION}\"")
# It is optimised in every kind of build, and never sanitized, since a sanitizer brings its own malloc.
# std::bad_alloc passes through it, and the game may replace the operators that it calls.
target_compile_options(gamepool_malloc PRIVATE -O2 -fno-sanitize=all -fno-lto -fexceptions -fno-plt
  -fsemantic-interposition -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-free)
# Binding lazily would enter the dynamic loader from inside malloc.
target_link_options(gamepool_malloc PRIVATE -fno-sanitize=all LINKER:-z,now LINKER:-z,nodelete)
set_target_properties(gamepool_malloc PROPERTIES EXPORT_NAME malloc_library
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_library(gamepool::malloc_library ALIAS gamepool_malloc)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT POOLBENCH_INSTALL)
  set_target_properties(gamepool_malloc PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# With --as-needed, a linker drops the library from a program that allocates only through others.
add_library(gamepool_malloc_link INTERFACE)
add_library(gamepool::malloc ALIAS gamepool_malloc_link)
set_target_properties(gamepool_malloc_link PROPERTIES EXPORT_NAME malloc)
target_link_libraries(gamepool_malloc_link INTERFACE
  -Wl,--push-state,--no-as-needed gamepool_malloc -Wl,--pop-state)
# A C++ runtime that is linked statically has std::__throw_bad_alloc only if something asks for it.
target_link_options(gamepool_malloc_link INTERFACE LINKER:-u,_ZSt17__throw_bad_allocv)
