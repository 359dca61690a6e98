/* `poolbench record`: an unmodified game's allocations, as a workload. */
#include "cli/commands.h"
#include "record/session.h"
#include "system/message.h"

#include <scenarios/channel.h>
#include <scenarios/limits.h>

#include <string.h>
#include <sys/stat.h>

/* Gives the word of the command that names the same file as `path`, or NULL. */
static const char *find_in_command(char *const *argv, const char *path) {
    struct stat output;
    if (stat(path, &output) != 0 || !S_ISREG(output.st_mode)) {
        return NULL;
    }
    for (; *argv != NULL; argv++) {
        const char *equals = strchr(*argv, '=');
        const char *names[] = {*argv, equals != NULL ? equals + 1 : ""};
        for (size_t i = 0; i < SC_COUNT(names); i++) {
            struct stat file;
            if (stat(names[i], &file) == 0 && file.st_dev == output.st_dev &&
                file.st_ino == output.st_ino) {
                return *argv;
            }
        }
    }
    return NULL;
}

static bool parse(const pb_args *args, pb_record_desc *desc) {
    uint64_t depth = SC_CHANNEL_MAX_DEPTH;
    *desc = (pb_record_desc){.argv = args->program,
                             .path = pb_arg_text(args, "output", ""),
                             .only_process = pb_arg_text(args, "process", NULL),
                             .is_sizing_run = pb_arg_given(args, "lifetimes"),
                             .keep_running = pb_arg_given(args, "keep-running")};
    if (!pb_arg_integer(args, "frames", 1, SC_MAX_FRAMES - 1, &desc->frames) ||
        !pb_arg_number(args, "seconds", 0.001, 1e6, &desc->seconds) ||
        !pb_arg_integer(args, "depth", 1, SC_CHANNEL_MAX_DEPTH, &depth) ||
        !pb_arg_list(args, "wrapper", &desc->wrappers)) {
        return false;
    }
    desc->depth = (uint32_t)depth;
    if (desc->path[0] == '\0' || desc->argv == NULL || desc->argv[0] == NULL) {
        return pb_error(
            "record needs a file and a command: poolbench record -o play.pbt -- ./game");
    }
    if (strcmp(desc->path, "-") == 0) {
        return pb_error("standard output belongs to the game; give -o a file");
    }
    const char *word = find_in_command(desc->argv, desc->path);
    if (word != NULL) {
        return pb_error("the recording would replace the command's own '%s'; give -o another file",
                        word);
    }
    if (desc->keep_running && desc->frames == 0 && desc->seconds == 0) {
        return pb_error("--keep-running needs --frames or --seconds");
    }
    if (desc->wrappers.count > SC_MAX_WRAPPERS) {
        return pb_error("--wrapper takes at most %d patterns", SC_MAX_WRAPPERS);
    }
    return true;
}

static pb_exit run_record(const pb_args *args) {
    pb_record_desc desc;
    return parse(args, &desc) ? (pb_exit)pb_record(&desc) : PB_EXIT_USAGE;
}

static const pb_option options[] = {
    {"output", "FILE", "the .pbt file to write", 'o'},
    {"frames", "N", "end the game after N presented or marked frames", 0},
    {"seconds", "S", "end the game after S seconds", 0},
    {"keep-running", NULL, "at that limit, stop recording but leave the game running", 0},
    {"wrapper", "A,B",
     "more allocation wrappers to walk past: patterns for a function, a source file, a module or "
     "MODULE+0xOFFSET",
     0},
    {"depth", "N", "calls to keep of each stack (default and most: 128)", 0},
    {"process", "NAME", "record only the processes whose program has this name", 0},
    {"lifetimes", NULL, "for a .NET game: force collections, so that tune can size its pools", 0},
    {0}};

const pb_command pb_record_command = {
    .name = "record",
    .operands = "-o FILE.pbt -- COMMAND...",
    .summary = "Record an unmodified game's allocations, for profile, check and tune",
    .details =
        "Runs the command with a preloaded recorder that sees malloc, free, new and delete "
        "on every thread. The game keeps its input, output and exit status. Each call site "
        "and size becomes a type. Frames come from poolbench_frame() or the game's SDL, GLFW, "
        "raylib, Vulkan, GLX or EGL calls.",
    .options = {options},
    .takes_program = true,
    .run = run_record};
