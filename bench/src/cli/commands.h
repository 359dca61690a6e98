/* The table of subcommands, from commands.def. */
#ifndef BENCH_CLI_COMMANDS_H
#define BENCH_CLI_COMMANDS_H

#include "cli/command.h"

#define PB_COMMAND(name) extern const pb_command pb_##name##_command;
#include "cli/commands.def"
#undef PB_COMMAND

/* The commands that help shows; NULL past the last. */
const pb_command *pb_listed_command(size_t index);

/* The whole program: runs the command that argv names, and gives the exit status. */
int pb_main(int argc, char **argv);

#endif
