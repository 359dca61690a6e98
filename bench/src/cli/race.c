/* `poolbench race` */
#include "race/race.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "system/message.h"
#include "system/output.h"

#include <wordexp.h>

static bool split_rival(const char *line, wordexp_t *words) {
    if (wordexp(line, words, WRDE_NOCMD) != 0 || words->we_wordc == 0) {
        return pb_error("--vs needs one command, quoted as for a shell, with no pipe or "
                        "redirection; not '%s'",
                        line);
    }
    return true;
}

/* The request borrows the words of `rival`. */
static bool parse(const pb_args *args, wordexp_t *rival, pb_race_request *request) {
    if (args->operand_count > 0 || args->program == NULL) {
        return pb_error(
            "race needs a command after --, as in: poolbench race -- ./game --benchmark");
    }
    if (!pb_arg_race(args, request)) {
        return false;
    }
    if (pb_arg_given(args, "vs") && !split_rival(pb_arg_text(args, "vs", NULL), rival)) {
        return false;
    }
    request->rival = (const char *const *)rival->we_wordv;
    return true;
}

static pb_exit run(const pb_args *args) {
    wordexp_t rival = {0};
    pb_allocators allocators = {0};
    pb_race_request request;
    pb_exit status = PB_EXIT_USAGE;
    if (parse(args, &rival, &request)) {
        status = pb_arg_allocators(args, &allocators);
    }
    if (status == PB_EXIT_OK) {
        request.allocators = &allocators;
        status = pb_exit_of(pb_race(&request));
    }
    pb_allocators_free(&allocators);
    wordfree(&rival);
    return status;
}

static const pb_option options[] = {
    {"allocator", "A,B",
     "race only these mallocs, each with its known settings or with your own :NAME=VALUE "
     "(default: all that are installed; none with --vs alone)",
     0},
    {"no-settings", NULL, "race the mallocs without their known settings", 0},
    {"pools", "TUNING_FILE", "also race gamepool_malloc, warmed with the sizes that tune advises",
     0},
    {"vs", "'COMMAND'", "also race another build or command line", 0},
    {"frames", "N", "end the game after N presented or marked frames", 0},
    {"seconds", "S", "end the game after S seconds, or the frames that they first held", 0},
    {"loading", "N", "take the first N frames as loading (default: marked, or detected)", 0},
    {"fps", "N", "frames a second, which set a frame's budget (default 60)", 0},
    {"rounds", "N", "rounds of the final (default: 10, and up to 40 while more would help)", 0},
    {"quick", NULL, "about half the rounds", 0},
    {"one-at-a-time", NULL, "for a game whose copies cannot run beside each other; noisier", 0},
    {"program", "NAME", "when COMMAND starts several programs, prove and weigh only this one", 0},
    {"out", "DIR", "where the files go (default: " PB_DEFAULT_OUT ")", 0},
    {0}};

const pb_command pb_race_command = {
    .name = "race",
    .operands = "-- COMMAND...",
    .summary = "Find the malloc, setting or pools that make an unmodified game fastest",
    .details = "Runs several copies of COMMAND at once, taking turns on one core, and judges their "
               "processor time. Ends with the line to ship, and writes race.html, race.md and "
               "race.csv. COMMAND runs many times, with no input and no shell, in a throw-away "
               "view of your files.",
    .options = {options, pb_copy_option_table},
    .max_operands = SIZE_MAX,
    .takes_program = true,
    .run = run};
