/* The frame clock: notes the processor time at the end of each frame, and ends the game at the
 * last. It leaves the allocator alone. */
#include "game/scoreboard.h"
#include "hooking/frames.h"
#include "hooking/hook.h"

#include <scenarios/game_frames.h>
#include <scenarios/ticks.h>

#include <pthread.h>

static pb_scoreboard *board;
static uint64_t last_frame;
static _Atomic uint64_t frames[SC_FRAME_SOURCE_COUNT];
static _Thread_local pid_t thread;

static void forget_thread(void) {
    thread = 0;
}

__attribute__((constructor)) static void start_clock(void) {
    pthread_atfork(NULL, NULL, forget_thread);
    const char *last = getenv(PB_LAST_FRAME_VARIABLE);
    last_frame = last != NULL ? strtoull(last, NULL, 10) : 0;
    board = pb_scoreboard_find();
}

static void leave_mark(uint32_t source) {
    const uint64_t index = board->mark_count++;
    if (index < PB_MOST_MARKS) {
        board->marks[index] = (pb_mark){getpid(), source, sc_clock_ns(CLOCK_PROCESS_CPUTIME_ID),
                                        sc_clock_ns(CLOCK_MONOTONIC), board->polling_ns};
    }
}

static bool turns_the_loop(sc_frame_source source) {
    uint64_t calls[SC_FRAME_SOURCE_COUNT];
    for (size_t i = 0; i < SC_FRAME_SOURCE_COUNT; i++) {
        calls[i] = frames[i];
    }
    return sc_loop_source(calls) == source;
}

void pb_frame_ended(sc_frame_source source, uint64_t presenting_ns, uintptr_t target) {
    (void)presenting_ns, (void)target;
    if (board != NULL) {
        leave_mark(source);
        thread = thread != 0 ? thread : gettid();
        board->frame_thread = thread;
        board->frames_ended++;
    }
    const uint64_t frame = ++frames[source];
    if (frame == last_frame && turns_the_loop(source)) {
        if (board != NULL) {
            board->last_frame_reached = true;
        }
        _exit(0);
    }
}

/* What poolbench_frame.h looks up. A game may say the same in every frame. */
PB_EXPORT void poolbench_recorder_loading(int is_loading);
void poolbench_recorder_loading(int is_loading) {
    static _Atomic uint32_t latest;
    const uint32_t mark = is_loading ? PB_MARK_LOADING_BEGINS : PB_MARK_LOADING_ENDS;
    if (board != NULL && atomic_exchange(&latest, mark) != mark) {
        leave_mark(mark);
    }
}
