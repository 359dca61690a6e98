/* A subcommand, its options and its parsed arguments. Help, the man page and shell completion are
 * all made from these tables. */
#ifndef BENCH_CLI_COMMAND_H
#define BENCH_CLI_COMMAND_H

#include "system/exit.h"
#include "system/words.h"

#include <gamepool/arena.h>
#include <scenarios/base.h>

/* A table of options ends with a zeroed entry. */
typedef struct pb_option {
    const char *name;  /* without the dashes */
    const char *value; /* how help shows its value, such as DIR; NULL for a switch */
    const char *help;
    char letter; /* the short form, or 0 */
} pb_option;

typedef struct pb_given_option {
    const char *name;
    const char *value;
} pb_given_option;

/* The strings are borrowed from argv. What the pb_arg calls give lasts until the command ends. */
typedef struct pb_args {
    pb_given_option *options;
    size_t option_count;
    char **operands;
    size_t operand_count;
    char **program; /* what follows `--`, ending in NULL; NULL when there is none */
    gp_arena *memory;
} pb_args;

enum {
    PB_OPTION_TABLES = 3
};

typedef struct pb_command {
    const char *name;
    const char *operands; /* for the usage line, such as "[WORKLOAD...]" */
    const char *summary;  /* one line; NULL hides an internal command */
    const char *details;
    const pb_option *options[PB_OPTION_TABLES];
    size_t min_operands;
    size_t max_operands;
    bool takes_program; /* `--` starts a command to run, not further operands */
    pb_exit (*run)(const pb_args *args);
} pb_command;

/* The command's options across its tables; NULL past the last. */
const pb_option *pb_command_option(const pb_command *command, size_t index);

/* Parses what follows the command's name (argv ends in NULL), then runs it or prints its help. */
pb_exit pb_command_run(const pb_command *command, int argc, char **argv);

bool pb_arg_given(const pb_args *args, const char *name);

/* The option's last value, or `fallback`. */
const char *pb_arg_text(const pb_args *args, const char *name, const char *fallback);

/* These leave `value` alone when the option is absent. A bad value is reported with the option's
 * name, and gives false: exit with PB_EXIT_USAGE. */
bool pb_arg_number(const pb_args *args, const char *name, double min, double max, double *value);
bool pb_arg_integer(const pb_args *args, const char *name, uint64_t min, uint64_t max,
                    uint64_t *value);

/* Every value of a repeatable option: as typed; joined by commas, or NULL; and split at commas,
 * where an empty item is reported as above. */
pb_words pb_arg_values(const pb_args *args, const char *name);
char *pb_arg_joined(const pb_args *args, const char *name);
bool pb_arg_list(const pb_args *args, const char *name, pb_words *list);

/* Sets bit i of `chosen` for each item that is name_at(i), and reports any other as a `kind`. */
bool pb_arg_names(const pb_args *args, const char *name, const char *kind,
                  const char *(*name_at)(size_t index), uint64_t *chosen);

static inline pb_words pb_arg_operands(const pb_args *args) {
    return (pb_words){(const char *const *)args->operands, args->operand_count};
}

#endif
