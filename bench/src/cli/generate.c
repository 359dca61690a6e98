/* `poolbench generate`: the man page and its kin, for the build. */
#include "cli/commands.h"
#include "cli/manual/manual.h"
#include "system/message.h"
#include "system/output.h"

#include <scenarios/base.h>

#include <string.h>

static const struct {
    const char *name;
    void (*write)(FILE *out);
} texts[] = {
    {"man", pb_write_man_page},
    {"markdown", pb_write_command_reference},
    {"bash", pb_write_bash_completion},
    {"zsh", pb_write_zsh_completion},
};

static const char *text_name(size_t index) {
    return index < SC_COUNT(texts) ? texts[index].name : NULL;
}

static pb_exit run(const pb_args *args) {
    for (size_t i = 0; i < SC_COUNT(texts); i++) {
        if (strcmp(texts[i].name, args->operands[0]) == 0) {
            const char *path = pb_arg_text(args, "output", NULL);
            FILE *out = path ? pb_output_open(NULL, path) : stdout;
            if (out == NULL) {
                return PB_EXIT_FAILED;
            }
            texts[i].write(out);
            return pb_exit_of(pb_output_commit());
        }
    }
    pb_error_unknown("text", args->operands[0], text_name);
    return PB_EXIT_USAGE;
}

static const pb_option option_table[] = {
    {"output", "FILE", "write here, not to standard output", 'o'},
    {0},
};

const pb_command pb_generate_command = {
    .name = "generate",
    .operands = "man|markdown|bash|zsh",
    .options = {option_table},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
