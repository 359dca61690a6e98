/* `poolbench list`: the names that the other commands take. */
#include "adapters/strategy.h"
#include "cli/commands.h"
#include "system/allocator.h"

#include <scenarios/genre.h>

#include <stdio.h>

static pb_exit run(const pb_args *args) {
    (void)args;
    pb_allocators installed;
    if (pb_allocators_find(NULL, &installed) != PB_ALLOCATOR_OK) {
        pb_allocators_free(&installed);
        return PB_EXIT_FAILED;
    }
    puts("Workloads (or the path of a log, scenario file or recording):");
    for (size_t i = 0; i < sc_genre_count(); i++) {
        printf("  %-14s %s\n", sc_genre_at(i)->name, sc_genre_at(i)->summary);
    }
    puts("\nStrategies (* is measured by default):");
    const pb_strategy *strategy;
    for (size_t i = 0; (strategy = pb_strategy_at(i)); i++) {
        printf("  %-13s %c %s\n", strategy->name,
               strategy->traits & PB_STRATEGY_DEFAULT ? '*' : ' ', strategy->summary);
    }
    puts("\nAllocators (or the path of a shared library):");
    for (size_t i = 0; pb_allocator_name(i); i++) {
        const pb_allocator *allocator = pb_allocators_named(&installed, pb_allocator_name(i));
        printf("  %-14s %s\n", pb_allocator_name(i),
               allocator ? allocator->provider.path : "not installed");
    }
    pb_allocators_free(&installed);
    return PB_EXIT_OK;
}

const pb_command pb_list_command = {
    .name = "list",
    .summary = "List the workloads, strategies and allocators",
    .run = run,
};
