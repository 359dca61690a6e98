# The programs that bench/tests/cli/test_record*.sh record, built as games are: optimised, without
# frame pointers. Like the recorder, they never take the sanitizers.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/recorded")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/recorded")
add_compile_options(-O2 -g -fomit-frame-pointer -fno-builtin -fno-optimize-sibling-calls)
add_compile_definitions(_GNU_SOURCE)
include_directories(../include)
link_libraries(Threads::Threads ${CMAKE_DL_LIBS})

add_executable(recorded_counts counts.c)
add_executable(recorded_operators operators.cpp)
add_executable(recorded_lifecycle lifecycle.c)
add_executable(recorded_hazards hazards.c)
# Lazy binding takes kilobytes of stack by itself.
target_link_options(recorded_hazards PRIVATE LINKER:-z,now)
add_executable(recorded_shooter "${PROJECT_SOURCE_DIR}/bench/examples/recorded/shooter.c")
add_library(recorded_display SHARED display.c)
foreach(plugin first second)
  add_library(recorded_${plugin}_plugin MODULE plugin.cpp)
  target_compile_definitions(recorded_${plugin}_plugin PRIVATE SITE=${plugin}_plugin_site)
  target_link_libraries(recorded_${plugin}_plugin PRIVATE recorded_display)
endforeach()

add_executable(recorder_test_unwind test_unwind.c ../recorder/unwind.c ../recorder/frame_rule.c
  ../recorder/known_stacks.c ../recorder/readable.c ../hooking/module_list.c ../hooking/modules.c)
target_include_directories(recorder_test_unwind PRIVATE .. ../recorder
  "${PROJECT_SOURCE_DIR}/scenarios/include")
target_link_libraries(recorder_test_unwind PRIVATE PkgConfig::CMOCKA)
add_test(NAME bench.unwind COMMAND recorder_test_unwind)
set_tests_properties(bench.unwind PROPERTIES LABELS bench)

add_custom_target(recorded_programs DEPENDS recorded_counts recorded_operators recorded_lifecycle
  recorded_hazards recorded_first_plugin recorded_second_plugin)
