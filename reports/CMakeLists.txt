pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(reports STATIC ${sources})
target_include_directories(reports PUBLIC include PRIVATE src)
target_compile_definitions(reports PRIVATE _GNU_SOURCE)
target_link_libraries(reports PUBLIC PkgConfig::JANSSON m PRIVATE PkgConfig::UTF8PROC)
poolbench_warnings(reports)

poolbench_unit_tests(reports reports)
