pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(reports STATIC ${sources})
target_include_directories(reports PUBLIC include PRIVATE src)
target_compile_definitions(reports PRIVATE _GNU_SOURCE)
target_link_libraries(reports PUBLIC PkgConfig::JANSSON m)
poolbench_warnings(reports)

poolbench_unit_tests(reports reports)
