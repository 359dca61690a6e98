#include "micro/shim.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstring>
#include <sstream>
#include <string>
#include <vector>

namespace {

/* Flags outrank the BENCHMARK_* environment variables, which could skip or redirect the run. */
void initialise() {
    static char program[] = "poolbench";
    static char filter[] = "--benchmark_filter=all";
    static char no_file[] = "--benchmark_out=";
    static char no_list[] = "--benchmark_list_tests=false";
    static char *arguments[] = {program, filter, no_file, no_list, nullptr};
    int count = 4;
    benchmark::Initialize(&count, arguments);
}

/* The library's plain form of a benchmark has no user pointer. */
const pb_benchmark *current = nullptr;
bool succeeded = false;

/* Entered several times, while the library looks for an iteration count. */
void run_current(benchmark::State &state) {
    const auto batch = static_cast<benchmark::IterationCount>(current->batch_operations);
    while (state.KeepRunningBatch(batch)) {
        const double ns = current->batch_ns(current->user);
        succeeded = ns >= 0;
        if (!succeeded) {
            state.SkipWithError("the case failed");
            return;
        }
        /* A time of zero would make the library go on to 1e12 iterations. */
        state.SetIterationTime(std::max(ns, 1.0) * 1e-9);
    }
}

auto *const registered = benchmark::RegisterBenchmark("case", run_current) -> UseManualTime()
                             -> Repetitions(1) -> Unit(benchmark::kNanosecond);

class Reporter : public benchmark::JSONReporter {
  public:
    explicit Reporter(double *operation_ns) : operation_ns_(operation_ns) {
    }
    void ReportRuns(const std::vector<Run> &runs) override {
        if (!runs.empty()) {
            *operation_ns_ = runs.front().GetAdjustedRealTime();
        }
        JSONReporter::ReportRuns(runs);
    }

  private:
    double *operation_ns_;
};

} // namespace

bool pb_benchmark_run(const pb_benchmark *description, double *operation_ns, char *json,
                      size_t json_size) {
    initialise();
    current = description;
    succeeded = false;
    /* Not through the flag, which versions 1.7 and 1.8 spell differently. */
    registered->MinTime(description->min_seconds);

    std::ostringstream report;
    Reporter reporter(operation_ns);
    reporter.SetOutputStream(&report);
    benchmark::RunSpecifiedBenchmarks(&reporter);

    const std::string text = report.str();
    if (!succeeded || text.size() >= json_size) {
        return false;
    }
    std::memcpy(json, text.c_str(), text.size() + 1);
    return true;
}
