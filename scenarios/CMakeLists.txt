pkg_check_modules(SCENARIOS_DEPS REQUIRED IMPORTED_TARGET libzstd zlib libutf8proc)
find_library(CSV_LIBRARY csv REQUIRED) # libcsv has no pkg-config file
find_library(IBERTY_LIBRARY iberty REQUIRED) # for the names of C++ and Rust

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(scenarios STATIC ${sources})
target_include_directories(scenarios PUBLIC include PRIVATE src)
target_compile_definitions(scenarios PRIVATE _GNU_SOURCE)
target_link_libraries(scenarios PUBLIC PkgConfig::SCENARIOS_DEPS "${CSV_LIBRARY}" "${IBERTY_LIBRARY}" m)
poolbench_warnings(scenarios)

poolbench_unit_tests(scenarios scenarios)
