/* Writes what the preloaded recorders send as a .pbt file, which sc_stream_open reads back. It
 * holds stacks and sizes; call sites and types are worked out on loading.
 *
 * Memory grows with the live blocks, the threads and the distinct stacks, never with time. The
 * first failure, such as a full disk, sticks: nothing more is written, and the file is readable up
 * to there. */
#ifndef SCENARIOS_RECORDING_H
#define SCENARIOS_RECORDING_H

#include <scenarios/base.h>
#include <scenarios/channel.h>
#include <scenarios/game_frames.h>

#include <stddef.h>
#include <stdio.h>

typedef struct sc_recording sc_recording;
typedef struct sc_recorded_process sc_recorded_process;

/* The path lives as long as the recording, and is empty for generated code. */
typedef struct sc_code_file {
    const char *path;
    uint64_t stamp; /* its sc_file_stamp while it was mapped; 0 if it was already deleted */
    uint32_t pid;   /* of the first process to map it, whose root the path starts from */
} sc_code_file;

/* The address of a call. */
typedef struct sc_code_location {
    sc_code_file file;
    uint32_t module; /* counted from 0 */
    uint64_t offset; /* as the module's own symbols count */
} sc_code_location;

/* The texts are empty, and the line 0, where they are not known. */
typedef struct sc_code_source {
    const char *function;
    const char *file;
    uint32_t line;
} sc_code_source;

/* Borrows the stream. */
sc_recording *sc_recording_create(FILE *file);

/* Ends the file and destroys the recording, on failure too. Close every process first. */
bool sc_recording_finish(sc_recording *recording, uint64_t *file_bytes, sc_error *error);

/* The first failure's message, or NULL while all is well. */
const char *sc_recording_failure(const sc_recording *recording);

/* Ends a part, so that everything so far survives whatever happens next. */
void sc_recording_flush(sc_recording *recording);

/* Marks the recording as timed. Call before any process, with what a minor page fault costs. */
void sc_recording_add_method(sc_recording *recording, uint32_t depth, uint64_t fault_ns);

/* No stack's calls get a lower mean time than this. Call before any process. */
void sc_recording_set_quickest_call(sc_recording *recording, float ns);

void sc_recording_add_note(sc_recording *recording, const char *note);

/* A shell pattern for a function, a source file, a module or module+offset that allocates on its
 * caller's behalf. A recording can hold SC_MAX_WRAPPERS. */
void sc_recording_add_wrapper(sc_recording *recording, const char *pattern);

/* Gives NULL on failure. */
sc_recorded_process *sc_recording_open_process(sc_recording *recording, const char *name);
void sc_recording_close_process(sc_recorded_process *process);

/* Gives the process its id, by which its ending is known. Call it at once; 0 is for none. */
void sc_recording_identify(sc_recorded_process *process, uint32_t pid);

/* Tells how the process with that id ended, as waitpid gives it. It need not have been recorded. */
void sc_recording_add_status(sc_recording *recording, uint32_t pid, int status);

/* For a process that is still running where its recording ends. */
void sc_recording_mark_stopped(sc_recorded_process *process);

/* For a program that the command started and the recorder did not reach. Call once a name. */
void sc_recording_add_escaped(sc_recording *recording, const char *name, uint64_t cpu_ms);

/* For a run in which collections are forced, to learn when a collected heap's objects die. Call
 * before any process, with the most frames that may pass between two. */
void sc_recording_mark_sizing_run(sc_recording *recording, uint32_t frames_between_collections);

/* Whether a sizing run's process should collect as its open frame ends. */
bool sc_recording_wants_collection(const sc_recorded_process *process);

typedef struct sc_seen_runtimes {
    bool runtimes[SC_RUNTIME_COUNT];
    sc_obstacle obstacle;
    bool has_collected_heap;
} sc_seen_runtimes;

sc_seen_runtimes sc_recording_runtimes(const sc_recorded_process *process);

/* Takes the process's next slot. The game can write over its channel, so any content is safe. */
void sc_recording_add_slot(sc_recorded_process *process, uint32_t thread_and_kind,
                           const uint64_t words[SC_SLOT_WORDS]);

/* Valid, and kept up to date, until the process is closed. */
const sc_recorded_totals *sc_recording_totals(const sc_recorded_process *process);

/* The distinct addresses in the stacks so far, for the caller to describe. */
uint32_t sc_recording_location_count(const sc_recording *recording);
sc_code_location sc_recording_location(const sc_recording *recording, uint32_t location);

/* The function at a location, then those that it was inlined into. Replaces any earlier ones. */
void sc_recording_describe(sc_recording *recording, uint32_t location,
                           const sc_code_source *sources, size_t count);

#endif
