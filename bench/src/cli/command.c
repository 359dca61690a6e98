#include "cli/command.h"

#include "cli/help.h"
#include "system/message.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const pb_option *pb_command_option(const pb_command *command, size_t index) {
    for (size_t table = 0; table < PB_OPTION_TABLES; table++) {
        for (const pb_option *option = command->options[table]; option && option->name; option++) {
            if (index-- == 0) {
                return option;
            }
        }
    }
    return NULL;
}

/* Names must be written in full: getopt's abbreviations would break when an option is added. */
static bool names_option(const char *word, size_t length, const pb_option *option) {
    if (word[1] != '-') {
        return length == 2 && option->letter == word[1];
    }
    return strlen(option->name) == length - 2 && strncmp(option->name, word + 2, length - 2) == 0;
}

static const pb_option *find_option(const pb_command *command, const char *word, size_t length) {
    const pb_option *option;
    for (size_t i = 0; (option = pb_command_option(command, i)); i++) {
        if (names_option(word, length, option)) {
            return option;
        }
    }
    sc_string valid = {0};
    sc_append(&valid, "--help");
    for (size_t i = 0; (option = pb_command_option(command, i)); i++) {
        sc_append(&valid, ", --%s", option->name);
    }
    pb_error("unknown option '%.*s'; the valid ones are: %s", (int)length, word, valid.text);
    sc_string_free(&valid);
    return NULL;
}

/* Takes the option at **word, and moves on to its value if that is a word of its own. */
static bool take_option(const pb_command *command, char ***word, pb_args *args) {
    const char *equals = strchrnul(**word, '=');
    const pb_option *option = find_option(command, **word, (size_t)(equals - **word));
    if (!option) {
        return false;
    }
    const char *value = *equals ? equals + 1 : NULL;
    if (!option->value && value) {
        return pb_error("--%s takes no value", option->name);
    }
    if (option->value && !value) {
        value = (*word)[1];
        if (!value || strncmp(value, "--", 2) == 0) {
            return pb_error("--%s needs a value: --%s %s", option->name, option->name,
                            option->value);
        }
        ++*word;
    }
    args->options[args->option_count++] = (pb_given_option){option->name, value ? value : ""};
    return true;
}

static bool parse(const pb_command *command, char **argv, pb_args *args) {
    bool options_ended = false;
    for (char **word = argv; *word; word++) {
        if (options_ended || (*word)[0] != '-' || (*word)[1] == '\0') {
            args->operands[args->operand_count++] = *word;
        } else if (strcmp(*word, "--") != 0) {
            if (!take_option(command, &word, args)) {
                return false;
            }
        } else if (command->takes_program) {
            args->program = word + 1;
            if (!*args->program) {
                return pb_error("no command follows --");
            }
            break;
        } else {
            options_ended = true;
        }
    }
    if (args->operand_count < command->min_operands) {
        return pb_error("%s needs %s", command->name, command->operands);
    }
    if (args->operand_count > command->max_operands) {
        return pb_error("unexpected argument '%s'%s", args->operands[command->max_operands],
                        command->takes_program ? "; a command to run goes after --" : "");
    }
    return true;
}

static bool asks_for_help(char **argv) {
    for (char **word = argv; *word && strcmp(*word, "--") != 0; word++) {
        if (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0) {
            return true;
        }
    }
    return false;
}

static void *scratch(const pb_args *args, size_t count, size_t size) {
    void *block = sc_required(gp_arena_get(args->memory, (count + 1) * size, 0));
    return memset(block, 0, (count + 1) * size);
}

pb_exit pb_command_run(const pb_command *command, int argc, char **argv) {
    if (asks_for_help(argv)) {
        pb_help_command(stdout, command);
        return PB_EXIT_OK;
    }
    gp_arena memory;
    gp_arena_init(&memory, NULL);
    pb_args args = {.memory = &memory};
    args.options = scratch(&args, (size_t)argc, sizeof *args.options);
    args.operands = scratch(&args, (size_t)argc, sizeof *args.operands);
    pb_exit status = parse(command, argv, &args) ? command->run(&args) : PB_EXIT_USAGE;
    if (status == PB_EXIT_USAGE && !command->takes_program) {
        pb_notice("see 'poolbench %s --help'", command->name);
    }
    gp_arena_destroy(&memory);
    return status;
}

bool pb_arg_given(const pb_args *args, const char *name) {
    return pb_arg_text(args, name, NULL) != NULL;
}

const char *pb_arg_text(const pb_args *args, const char *name, const char *fallback) {
    for (size_t i = args->option_count; i-- > 0;) {
        if (strcmp(args->options[i].name, name) == 0) {
            return args->options[i].value;
        }
    }
    return fallback;
}

bool pb_arg_number(const pb_args *args, const char *name, double min, double max, double *value) {
    const char *text = pb_arg_text(args, name, NULL);
    if (!text) {
        return true;
    }
    char *end = NULL;
    double number = strtod(text, &end);
    if (end == text || *end || !(number >= min && number <= max)) {
        return pb_error("--%s needs a number from %g to %g, not '%s'", name, min, max, text);
    }
    *value = number;
    return true;
}

bool pb_arg_integer(const pb_args *args, const char *name, uint64_t min, uint64_t max,
                    uint64_t *value) {
    const char *text = pb_arg_text(args, name, NULL);
    if (!text) {
        return true;
    }
    errno = 0;
    uint64_t number = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || errno || number < min || number > max) {
        return pb_error("--%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name,
                        min, max, text);
    }
    *value = number;
    return true;
}

pb_words pb_arg_values(const pb_args *args, const char *name) {
    const char **values = scratch(args, args->option_count, sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < args->option_count; i++) {
        if (strcmp(args->options[i].name, name) == 0) {
            values[count++] = args->options[i].value;
        }
    }
    return (pb_words){values, count};
}

char *pb_arg_joined(const pb_args *args, const char *name) {
    const pb_words values = pb_arg_values(args, name);
    size_t length = 0;
    for (size_t i = 0; i < values.count; i++) {
        length += strlen(values.items[i]) + 1;
    }
    char *joined = length > 0 ? scratch(args, length, 1) : NULL;
    char *end = joined;
    for (size_t i = 0; end != NULL && i < values.count; i++) {
        end = stpcpy(stpcpy(end, i > 0 ? "," : ""), values.items[i]);
    }
    return joined;
}

bool pb_arg_list(const pb_args *args, const char *name, pb_words *list) {
    char *rest = pb_arg_joined(args, name);
    const char **items = scratch(args, rest ? strlen(rest) : 0, sizeof *items);
    for (*list = (pb_words){items, 0}; rest; list->count++) {
        items[list->count] = strsep(&rest, ",");
        if (*items[list->count] == '\0') {
            return pb_error("--%s has an empty item", name);
        }
    }
    return true;
}

bool pb_arg_names(const pb_args *args, const char *name, const char *kind,
                  const char *(*name_at)(size_t index), uint64_t *chosen) {
    pb_words list;
    if (!pb_arg_list(args, name, &list)) {
        return false;
    }
    if (list.count > 0) {
        *chosen = 0;
    }
    for (size_t i = 0; i < list.count; i++) {
        size_t index = 0;
        while (name_at(index) != NULL && strcmp(name_at(index), list.items[i]) != 0) {
            index++;
        }
        if (name_at(index) == NULL) {
            return pb_error_unknown(kind, list.items[i], name_at);
        }
        *chosen |= UINT64_C(1) << index;
    }
    return true;
}
