/* The text of --help. */
#ifndef BENCH_CLI_HELP_H
#define BENCH_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

void pb_help_overview(FILE *out, const pb_command *(*command_at)(size_t index));
void pb_help_command(FILE *out, const pb_command *command);

#endif
