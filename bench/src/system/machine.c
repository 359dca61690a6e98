#include "system/machine.h"

#include "system/process.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

void pb_add_fact(rp_facts *facts, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *value = sc_vformat(format, arguments);
    va_end(arguments);
    rp_facts_add(facts, name, value);
    free(value);
}

/* Adds the rest of the file's first line that starts with `key`, if there is one. */
static void add_from_file(rp_facts *facts, const char *name, const char *path, const char *key) {
    FILE *file = fopen(path, "re");
    char line[256];
    while (file && fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) == 0) {
            const char *value = line + strlen(key);
            value += strspn(value, " \t:=\"");
            pb_add_fact(facts, name, "%.*s", (int)strcspn(value, "\"\n"), value);
            break;
        }
    }
    if (file) {
        fclose(file);
    }
}

static void describe_machine(rp_facts *machine) {
    add_from_file(machine, "cpu", "/proc/cpuinfo", "model name");
    cpu_set_t cores = pb_process_cores(CPU_SETSIZE);
    pb_add_fact(machine, "cores", "%d", CPU_COUNT(&cores));
    add_from_file(machine, "L2 cache", "/sys/devices/system/cpu/cpu0/cache/index2/size", "");
    add_from_file(machine, "L3 cache", "/sys/devices/system/cpu/cpu0/cache/index3/size", "");
    add_from_file(machine, "governor", "/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "");
    add_from_file(machine, "huge pages", "/sys/kernel/mm/transparent_hugepage/enabled", "");
    add_from_file(machine, "system", "/etc/os-release", "PRETTY_NAME");
    struct utsname kernel;
    if (uname(&kernel) == 0) {
        pb_add_fact(machine, "kernel", "%s %.*s %s", kernel.sysname,
                    (int)strspn(kernel.release, "0123456789."), kernel.release, kernel.machine);
    }
}

/* Inherited variables that change how an allocator behaves belong with the figures. */
static void describe_allocator_environment(rp_facts *settings) {
    static const char *const prefixes[] = {"MALLOC_", "MIMALLOC_", "TCMALLOC_", "GLIBC_TUNABLES"};
    for (char **variable = environ; *variable; variable++) {
        for (size_t i = 0; i < SC_COUNT(prefixes); i++) {
            const char *equals = strchr(*variable, '=');
            if (equals && strncmp(*variable, prefixes[i], strlen(prefixes[i])) == 0) {
                char *name = sc_format("%.*s", (int)(equals - *variable), *variable);
                pb_add_fact(settings, name, "%s", equals + 1);
                free(name);
            }
        }
    }
}

void pb_describe_run(const pb_allocators *allocators, rp_results *results) {
    char date[32];
    time_t now = time(NULL);
    struct tm utc;
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    results->created = sc_copy_text(date);

    describe_machine(&results->machine);
    describe_allocator_environment(&results->settings);
    pb_add_fact(&results->compiler, "name", "%s", POOLBENCH_COMPILER);
    pb_add_fact(&results->compiler, "flags", "%s", POOLBENCH_FLAGS);
    pb_add_fact(&results->versions, "poolbench", "%s", POOLBENCH_VERSION);
    for (size_t i = 0; i < allocators->count; i++) {
        const pb_provider *provider = &allocators->items[i].provider;
        pb_add_fact(&results->versions, allocators->items[i].name, "%s",
                    *provider->version ? provider->version : basename(provider->path));
    }
}
