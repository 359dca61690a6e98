#include "obstacles.h"

#include <scenarios/channel.h>

#include <stdlib.h>

static bool has_value(const char *name, const char *value) {
    const char *found = getenv(name);
    return found != NULL && strcmp(found, value) == 0;
}

sc_obstacle pb_dotnet_obstacle(void) {
    static const char *const switches[] = {
        "DOTNET_EnableDiagnostics", "DOTNET_EnableDiagnostics_Profiler",
        "COMPlus_EnableDiagnostics", "COMPlus_EnableDiagnostics_Profiler"};
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++) {
        if (has_value(switches[i], "0")) {
            return SC_OBSTACLE_DIAGNOSTICS_OFF;
        }
    }
    if (!has_value("CORECLR_ENABLE_PROFILING", "1") || getenv("CORECLR_PROFILER") == NULL) {
        return SC_OBSTACLE_PROFILING_OFF;
    }
    return has_value("CORECLR_PROFILER", SC_DOTNET_PROFILER) ? SC_OBSTACLE_UNKNOWN
                                                             : SC_OBSTACLE_OTHER_PROFILER;
}
