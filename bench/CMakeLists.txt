file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/main\\.c$")
add_library(harness STATIC ${sources})
target_include_directories(harness PUBLIC src)
target_compile_definitions(harness PUBLIC _GNU_SOURCE "POOLBENCH_VERSION=\"${PROJECT_VERSION}\"")
# Without the first two, compilers delete malloc and free pairs that nothing observes. The third
# keeps an edit elsewhere in the program from moving a timed loop across a cache line.
target_compile_options(harness PRIVATE -fno-builtin-malloc -fno-builtin-free -falign-functions=64)
target_link_libraries(harness PUBLIC gamepool scenarios reports ${CMAKE_DL_LIBS} m)
poolbench_warnings(harness)
add_dependencies(harness gamepool_malloc)

string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${config}} ${POOLBENCH_SANITIZE}" flags)
string(REGEX REPLACE "[\"\\\\]" "" flags "${flags}")
string(REPLACE "GNU" "gcc" compiler "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
set_source_files_properties(src/system/machine.c PROPERTIES
  COMPILE_DEFINITIONS "POOLBENCH_COMPILER=\"${compiler}\";POOLBENCH_FLAGS=\"${flags}\"")

include(GNUInstallDirs)
set_source_files_properties(src/system/preload.c PROPERTIES
  COMPILE_DEFINITIONS "POOLBENCH_LIBDIR=\"${CMAKE_INSTALL_LIBDIR}\"")

add_executable(poolbench src/main.c)
target_link_libraries(poolbench PRIVATE harness)
set_target_properties(poolbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# Lazy binding would charge the first timed frame for resolving symbols.
target_link_options(poolbench PRIVATE LINKER:-z,now)
poolbench_warnings(poolbench)

find_package(benchmark REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
target_sources(harness PRIVATE src/micro/shim.cpp)
target_link_libraries(harness PUBLIC PkgConfig::JANSSON PRIVATE benchmark::benchmark)
add_subdirectory(preload)
add_subdirectory(peers)
add_subdirectory(fuzz)
add_subdirectory(generated)

pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw libelf)
target_link_libraries(harness PRIVATE PkgConfig::LIBDW)
include(install.cmake)

poolbench_unit_tests(bench harness)
if(POOLBENCH_TESTS)
  include(tests/cli.cmake)
endif()
