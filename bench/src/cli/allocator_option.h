/* The --allocator option. */
#ifndef BENCH_CLI_ALLOCATOR_OPTION_H
#define BENCH_CLI_ALLOCATOR_OPTION_H

#include "cli/command.h"
#include "system/allocator.h"

/* Finds and proves what every --allocator names, or all that are installed when there is none.
 * Failures are reported; free the list anyway. */
pb_exit pb_arg_allocators(const pb_args *args, pb_allocators *allocators);

#endif
