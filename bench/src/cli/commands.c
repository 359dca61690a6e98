#include "cli/commands.h"

#include "cli/help.h"
#include "system/message.h"

#include <scenarios/base.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const pb_command *const commands[] = {
#define PB_COMMAND(name) &pb_##name##_command,
#include "cli/commands.def"
#undef PB_COMMAND
    NULL};

const pb_command *pb_listed_command(size_t index) {
    for (const pb_command *const *command = commands; *command; command++) {
        if ((*command)->summary && index-- == 0) {
            return *command;
        }
    }
    return NULL;
}

static const char *listed_name(size_t index) {
    const pb_command *command = pb_listed_command(index);
    return command ? command->name : NULL;
}

static const pb_command *find_command(const char *name) {
    for (const pb_command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return *command;
        }
    }
    pb_error_unknown("command", name, listed_name);
    return NULL;
}

static pb_exit dispatch(int argc, char **argv) {
    if (argc < 2) {
        pb_help_overview(stderr, pb_listed_command);
        return PB_EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("poolbench " POOLBENCH_VERSION);
        return PB_EXIT_OK;
    }
    bool help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    if (help && argc == 2) {
        pb_help_overview(stdout, pb_listed_command);
        return PB_EXIT_OK;
    }
    const pb_command *command = find_command(argv[help ? 2 : 1]);
    if (!command) {
        return PB_EXIT_USAGE;
    }
    if (help) {
        pb_help_command(stdout, command);
        return PB_EXIT_OK;
    }
    return pb_command_run(command, argc - 2, argv + 2);
}

int pb_main(int argc, char **argv) {
    pb_exit status = dispatch(argc, argv);
    errno = 0;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        pb_error("cannot write to standard output: %s", strerror(errno ? errno : EIO));
        return PB_EXIT_FAILED;
    }
    return (int)status;
}
