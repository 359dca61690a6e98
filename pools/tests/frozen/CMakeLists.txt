# Each vN_M.c is a game written against that release. It is built as C11, and as C++17 where there
# is a compiler, with nothing but the public headers. A vN_M.cpp is one for gamepool.hpp.

function(frozen_program name source)
  add_executable(pools_frozen_${name} "${source}")
  target_link_libraries(pools_frozen_${name} PRIVATE gamepool::gamepool${ARGN})
  set_target_properties(pools_frozen_${name} PROPERTIES C_STANDARD 11 CXX_STANDARD 17)
  add_test(NAME pools.frozen_${name} COMMAND pools_frozen_${name})
  set_tests_properties(pools.frozen_${name} PROPERTIES TIMEOUT 600 LABELS pools)
endfunction()

file(GLOB programs CONFIGURE_DEPENDS v*.c)
foreach(source IN LISTS programs)
  get_filename_component(name "${source}" NAME_WE)
  frozen_program(${name} "${source}")
  if(CMAKE_CXX_COMPILER_LOADED)
    configure_file("${source}" ${name}.cpp COPYONLY)
    frozen_program(${name}_cpp "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  endif()
endforeach()
if(CMAKE_CXX_COMPILER_LOADED)
  file(GLOB programs CONFIGURE_DEPENDS v*.cpp)
  foreach(source IN LISTS programs)
    get_filename_component(name "${source}" NAME_WE)
    frozen_program(${name} "${source}")
  endforeach()
endif()

# The same on the shared library, which must therefore export each call.
file(GLOB programs CONFIGURE_DEPENDS v*.c v*.cpp)
foreach(source IN LISTS programs)
  get_filename_component(name "${source}" NAME_WE)
  if(TARGET gamepool_shared AND NOT CMAKE_CROSSCOMPILING)
    frozen_program(${name}_shared "${source}" _shared)
    set_target_properties(pools_frozen_${name}_shared PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
endforeach()

if(TARGET gamepool::malloc AND NOT POOLBENCH_SANITIZE)
  add_executable(pools_frozen_malloc_v1_2 malloc_v1_2.c)
  target_link_libraries(pools_frozen_malloc_v1_2 PRIVATE gamepool::malloc ${CMAKE_DL_LIBS})
  add_test(NAME pools.frozen_malloc_v1_2 COMMAND pools_frozen_malloc_v1_2)
  set_tests_properties(pools.frozen_malloc_v1_2 PROPERTIES LABELS pools
    REQUIRED_FILES $<TARGET_FILE:gamepool::malloc_library>
    ENVIRONMENT GAMEPOOL_MALLOC_WARM=64:20000,256:500 FAIL_REGULAR_EXPRESSION ignored)
endif()
