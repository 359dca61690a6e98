# libFuzzer targets, which scripts/fuzz.sh builds with clang. Each is named after its file.
foreach(name event_log counts scenario pbt heaptrack results tuning)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  poolbench_warnings(fuzz_${name})
endforeach()

add_library(fuzz_support STATIC EXCLUDE_FROM_ALL analysis.c workload.c)
target_link_libraries(fuzz_support PUBLIC harness)
target_include_directories(fuzz_support PUBLIC "${PROJECT_SOURCE_DIR}/scenarios/src")
poolbench_warnings(fuzz_support)
