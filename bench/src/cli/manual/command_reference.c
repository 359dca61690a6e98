#include "cli/manual/manual.h"

#include "cli/commands.h"
#include "cli/help.h"

void pb_write_command_reference(FILE *out) {
    fputs("# Commands\n\n"
          "This page is the program's own help: `poolbench generate markdown -o docs/commands.md` "
          "writes it.\n"
          "A WORKLOAD is a [built-in genre](scenarios.md) or [a file](inputs.md). Results go to "
          "standard\noutput, and progress and warnings to standard error.\n\n```text\n",
          out);
    pb_help_overview(out, pb_listed_command);
    fputs("```\n", out);
    const pb_command *command;
    for (size_t i = 0; (command = pb_listed_command(i)); i++) {
        fprintf(out, "\n## %s\n\n```text\n", command->name);
        pb_help_command(out, command);
        fputs("```\n", out);
    }
}
