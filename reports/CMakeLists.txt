pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)

# Every chart repeats its style sheet, so comments and layout are dropped. A blank line becomes a
# line break. A quoted string loses the space after a comma or a colon too: write \20 for one.
function(squeeze_css variable)
  string(REGEX REPLACE "/\\*([^*]|\\*+[^*/])*\\*+/" "" css "${${variable}}")
  string(REGEX REPLACE "([{};,]) *\n *" "\\1" css "${css}")
  string(REGEX REPLACE "([:,]) +" "\\1" css "${css}")
  string(REPLACE "@media (" "@media(" css "${css}")
  string(REPLACE " {" "{" css "${css}")
  string(REPLACE ";}" "}" css "${css}")
  string(STRIP "${css}" css)
  set(${variable} "${css}" PARENT_SCOPE)
endfunction()

# Each style sheet and script becomes a string: src/render/page.js is rp_render_page_js.
file(GLOB_RECURSE web_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/src"
  src/*.css src/*.js)
foreach(file IN LISTS web_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "src/${file}")
  file(READ "src/${file}" text)
  if(file MATCHES "\\.css$")
    squeeze_css(text)
  endif()
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(MAKE_C_IDENTIFIER "rp_${file}" name)
  file(CONFIGURE OUTPUT ${name}.c CONTENT "const char ${name}[] = {${bytes}0};\n")
  list(APPEND sources "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
endforeach()

add_library(reports STATIC ${sources})
target_include_directories(reports PUBLIC include PRIVATE src)
target_compile_definitions(reports PRIVATE _GNU_SOURCE)
target_link_libraries(reports PUBLIC scenarios PkgConfig::JANSSON m PRIVATE PkgConfig::UTF8PROC)
poolbench_warnings(reports)

poolbench_unit_tests(reports reports)
