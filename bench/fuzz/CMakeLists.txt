# libFuzzer targets, which scripts/fuzz.sh builds with clang. Each is named after its file.
foreach(name event_log counts scenario pbt heaptrack results tuning)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  poolbench_warnings(fuzz_${name})
endforeach()

# Only these folders of the harness are reached, and compiling the rest would double the build.
file(GLOB analysis_sources CONFIGURE_DEPENDS ../src/analysis/*.c ../src/check/*.c ../src/profile/*.c)
add_library(fuzz_harness STATIC EXCLUDE_FROM_ALL ${analysis_sources})
target_link_libraries(fuzz_harness PUBLIC scenarios reports)
target_include_directories(fuzz_harness PUBLIC ../src PRIVATE "${PROJECT_SOURCE_DIR}/pools/include")
target_compile_definitions(fuzz_harness PUBLIC _GNU_SOURCE)
set_target_properties(fuzz_harness PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(fuzz_support STATIC EXCLUDE_FROM_ALL analysis.c workload.c)
target_link_libraries(fuzz_support PUBLIC fuzz_harness)
target_include_directories(fuzz_support PUBLIC "${PROJECT_SOURCE_DIR}/scenarios/src")
poolbench_warnings(fuzz_support)
