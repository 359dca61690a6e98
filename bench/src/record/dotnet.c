#include "record/dotnet.h"

static const char *reason_for(sc_seen_runtimes seen) {
    static const char *const obstacles[SC_OBSTACLE_COUNT] = {
        [SC_OBSTACLE_UNKNOWN] = ".NET did not load the profiler; see whether the game's "
                                "runtimeconfig.json turns diagnostics off",
        [SC_OBSTACLE_DIAGNOSTICS_OFF] =
            "diagnostics are off; unset DOTNET_EnableDiagnostics and "
            "DOTNET_EnableDiagnostics_Profiler, and their COMPlus_ forms",
        [SC_OBSTACLE_OTHER_PROFILER] = "another profiler is set; unset CORECLR_PROFILER",
        [SC_OBSTACLE_PROFILING_OFF] = "its launcher changed CORECLR_ENABLE_PROFILING or removed "
                                      "CORECLR_PROFILER, by which .NET finds the profiler",
        [SC_OBSTACLE_TOO_OLD] = "its .NET is older than 8"};
    if (seen.has_collected_heap) {
        return NULL;
    }
    if (seen.runtimes[SC_RUNTIME_CORECLR]) {
        return obstacles[seen.obstacle];
    }
    if (seen.runtimes[SC_RUNTIME_NATIVE_AOT]) {
        return "NativeAOT takes no profiler; record a build without PublishAot";
    }
    return seen.runtimes[SC_RUNTIME_MONO] ? "it runs on Mono, and only .NET 8 or later is recorded"
                                          : NULL;
}

char *pb_explain_missed_dotnet(const sc_recorded_process *process, const char *program) {
    const char *reason = reason_for(sc_recording_runtimes(process));
    if (reason == NULL) {
        return NULL;
    }
    return sc_format("The managed objects of '%s' are not recorded: %s.", program, reason);
}
