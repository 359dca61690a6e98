/* The reference texts that are made from the command tables, so that none can go stale. */
#ifndef BENCH_CLI_MANUAL_MANUAL_H
#define BENCH_CLI_MANUAL_MANUAL_H

#include <stdio.h>

void pb_write_man_page(FILE *out);
void pb_write_command_reference(FILE *out); /* docs/commands.md */
void pb_write_bash_completion(FILE *out);
void pb_write_zsh_completion(FILE *out);

#endif
