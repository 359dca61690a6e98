/* What a report says about where its figures come from. No host or user name is among it. */
#ifndef BENCH_SYSTEM_MACHINE_H
#define BENCH_SYSTEM_MACHINE_H

#include "system/allocator.h"

#include <reports/document.h>
#include <reports/results.h>

/* Fills in the date, the machine, the compiler and the versions. */
void pb_describe_run(const pb_allocators *allocators, rp_results *results);

/* Adds a formatted fact. */
void pb_add_fact(rp_facts *facts, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
