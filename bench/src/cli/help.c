#include "cli/help.h"

#include <string.h>

enum {
    PAGE_COLUMNS = 80,
    HELP_COLUMN = 26
};

/* Fills lines with the text's words. The cursor is at `column`; further lines are indented to it.
 * The text's own line breaks and the spaces after them stay. */
static void wrap(FILE *out, const char *text, int indent) {
    int column = indent;
    while (*text) {
        int gap = (int)strspn(text, " ");
        int length = gap + (int)strcspn(text + gap, " \n");
        if (column > indent && column + length > PAGE_COLUMNS) {
            column = fprintf(out, "\n%*s", indent, "") - 1;
            text += gap;
            length -= gap;
        }
        column += fprintf(out, "%.*s", length, text);
        text += length;
        if (*text == '\n' && *++text) {
            column = fprintf(out, "\n%*s", indent, "") - 1;
        }
    }
    fputc('\n', out);
}

static void print_option(FILE *out, const pb_option *option) {
    int column = fprintf(out, "  ");
    if (option->letter) {
        column += fprintf(out, "-%c, ", option->letter);
    }
    column += fprintf(out, "--%s %s", option->name, option->value ? option->value : "");
    if (column >= HELP_COLUMN) {
        fputc('\n', out);
        column = 0;
    }
    fprintf(out, "%*s", HELP_COLUMN - column, "");
    wrap(out, option->help, HELP_COLUMN);
}

void pb_help_overview(FILE *out, const pb_command *(*command_at)(size_t index)) {
    fputs("Usage: poolbench COMMAND [OPTION...]\n\n"
          "Measures whether a game should pool its objects, with which pool, how large,\n"
          "and on which malloc.\n\nCommands:\n",
          out);
    const pb_command *command;
    for (size_t i = 0; (command = command_at(i)); i++) {
        wrap(out, command->summary, fprintf(out, "  %-12s", command->name));
    }
    fputs("\n'poolbench COMMAND --help' describes a command; --version prints the version.\n"
          "Exit status: 0 done, 1 bad input or failed measurement, 2 bad usage, 3 regression.\n",
          out);
}

void pb_help_command(FILE *out, const pb_command *command) {
    fprintf(out, "Usage: poolbench %s%s%s%s\n\n", command->name,
            pb_command_option(command, 0) ? " [OPTION...]" : "", command->operands ? " " : "",
            command->operands ? command->operands : "");
    wrap(out, command->summary ? command->summary : "For poolbench's own use.", 0);
    if (command->details) {
        fputc('\n', out);
        wrap(out, command->details, 0);
    }
    fputs("\nOptions:\n", out);
    const pb_option *option;
    for (size_t i = 0; (option = pb_command_option(command, i)); i++) {
        print_option(out, option);
    }
    print_option(out, &(pb_option){"help", NULL, "show this text", 'h'});
}
