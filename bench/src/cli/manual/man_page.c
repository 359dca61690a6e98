#include "cli/manual/manual.h"

#include "cli/commands.h"

/* Writes the text so that roff takes none of it for a request. */
static void put_roff(FILE *out, const char *text) {
    fputs("\\&", out);
    for (; *text; text++) {
        if (*text == '\\') {
            fputs("\\e", out);
        } else if (*text == '-') {
            fputs("\\-", out);
        } else if (*text == '\n') {
            fputs("\n.br\n\\&", out);
        } else {
            fputc(*text, out);
        }
    }
}

static void put_command(FILE *out, const pb_command *command) {
    fprintf(out, ".SS poolbench %s ", command->name);
    put_roff(out, command->operands ? command->operands : "");
    fputc('\n', out);
    put_roff(out, command->summary);
    fputs(".\n", out);
    if (command->details) {
        put_roff(out, command->details);
        fputc('\n', out);
    }
    const pb_option *option;
    for (size_t i = 0; (option = pb_command_option(command, i)); i++) {
        fputs(".TP\n\\fB", out);
        if (option->letter) {
            fprintf(out, "\\-%c, ", option->letter);
        }
        fputs("\\-\\-", out);
        put_roff(out, option->name);
        fputs("\\fR \\fI", out);
        put_roff(out, option->value ? option->value : "");
        fputs("\\fR\n", out);
        put_roff(out, option->help);
        fputc('\n', out);
    }
}

void pb_write_man_page(FILE *out) {
    fputs(".TH POOLBENCH 1 \"\" \"poolbench " POOLBENCH_VERSION "\"\n"
          ".SH NAME\n"
          "poolbench \\- measure whether a game should pool its objects\n"
          ".SH SYNOPSIS\n"
          "\\fBpoolbench\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...]\n"
          ".SH DESCRIPTION\n"
          "poolbench replays a game's spawns and despawns on object pools and on malloc, and says\n"
          "whether to pool, with which pool, how large, and on which malloc.\n"
          "A \\fIWORKLOAD\\fR is a built\\-in genre, or a file: an event log, live counts, a\n"
          "scenario file, a recording or a heaptrack profile.\n"
          "Results go to standard output, and progress and warnings to standard error.\n"
          ".SH COMMANDS\n",
          out);
    const pb_command *command;
    for (size_t i = 0; (command = pb_listed_command(i)); i++) {
        put_command(out, command);
    }
    fputs(".SH EXIT STATUS\n"
          "0 done, 1 bad input or failed measurement, 2 bad usage, 3 regression.\n"
          ".SH SEE ALSO\n"
          "The manual is in share/doc/poolbench under the installation's prefix.\n",
          out);
}
