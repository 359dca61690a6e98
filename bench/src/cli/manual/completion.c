#include "cli/manual/manual.h"

#include "adapters/strategy.h"
#include "cli/commands.h"
#include "system/allocator.h"

#include <scenarios/genre.h>

#include <string.h>

static const char *command_name(size_t index) {
    return pb_listed_command(index) ? pb_listed_command(index)->name : NULL;
}

static const char *genre_name(size_t index) {
    return index < sc_genre_count() ? sc_genre_at(index)->name : NULL;
}

static void put_names(FILE *out, const char *(*name_at)(size_t index)) {
    for (size_t i = 0; name_at(i); i++) {
        fprintf(out, " %s", name_at(i));
    }
}

/* Shell code, valid in both shells, that sets `names` from `command`, `previous` and `word`. */
static void put_choice(FILE *out) {
    fputs("    case $command:$previous:$word in\n    :*) names='--help --version", out);
    put_names(out, command_name);
    fputs("' ;;\n    *:--strategy:*) names='", out);
    put_names(out, pb_strategy_name);
    fputs("' ;;\n    *:--allocator:*) names='", out);
    put_names(out, pb_allocator_name);
    fputs("' ;;\n", out);

    const pb_command *command;
    for (size_t i = 0; (command = pb_listed_command(i)); i++) {
        fprintf(out, "    %s:*:-*) names='--help", command->name);
        const pb_option *option;
        for (size_t j = 0; (option = pb_command_option(command, j)); j++) {
            fprintf(out, " --%s", option->name);
        }
        fputs("' ;;\n", out);
        if (command->operands && strstr(command->operands, "WORKLOAD")) {
            fprintf(out, "    %s:*) names='", command->name);
            put_names(out, genre_name);
            fputs("' files=1 ;;\n", out);
        }
    }
    fputs("    *) files=1 ;;\n    esac\n", out);
}

void pb_write_bash_completion(FILE *out) {
    fputs("# shellcheck shell=bash\n"
          "_poolbench() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
          "    local command='' names='' files='' listed=''\n"
          "    ((COMP_CWORD < 2)) || command=${COMP_WORDS[1]}\n",
          out);
    put_choice(out);
    fputs("    [[ -n $files || $word != *,* ]] || listed=${word%,*},\n"
          "    mapfile -t COMPREPLY < <(\n"
          "        compgen -P \"$listed\" -W \"$names\" -- \"${word#\"$listed\"}\"\n"
          "        [[ -z $files ]] || compgen -f -- \"$word\"\n"
          "    )\n"
          "}\n"
          "complete -o filenames -F _poolbench poolbench\n",
          out);
}

void pb_write_zsh_completion(FILE *out) {
    fputs("#compdef poolbench\n"
          "    local word=$PREFIX previous=$words[CURRENT-1] command='' names='' files=''\n"
          "    ((CURRENT < 3)) || command=$words[2]\n",
          out);
    put_choice(out);
    fputs("    [[ -n $files ]] || compset -P '*,'\n"
          "    compadd -- ${=names}\n"
          "    [[ -z $files ]] || _files\n",
          out);
}
