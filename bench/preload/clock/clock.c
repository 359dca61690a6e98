/* The frame clock: notes the processor time at the end of each frame, and ends the game at the
 * last. It leaves the allocator alone. */
#include "game/scoreboard.h"
#include "hooking/frames.h"
#include "hooking/hook.h"

#include <scenarios/game_frames.h>
#include <scenarios/ticks.h>

#include <pthread.h>
#include <sys/uio.h>

static pb_scoreboard *board;
static uint64_t last_frame, splash_calls;
static sc_loop loop;
static pthread_mutex_t loop_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local pid_t thread;

static void start_child(void) {
    loop_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    loop = (sc_loop){0};
    thread = 0;
}

__attribute__((constructor)) static void start_clock(void) {
    pthread_atfork(NULL, NULL, start_child);
    const char *last = getenv(PB_LAST_FRAME_VARIABLE);
    last_frame = last != NULL ? strtoull(last, NULL, 10) : 0;
    const char *splash = getenv(PB_SPLASH_CALLS_VARIABLE);
    splash_calls = splash != NULL ? strtoull(splash, NULL, 10) : 0;
    board = pb_scoreboard_find();
}

static void leave_mark(uint32_t source) {
    const uint64_t index = board->mark_count++;
    if (index < PB_MOST_MARKS) {
        board->marks[index] = (pb_mark){getpid(), source, sc_clock_ns(CLOCK_PROCESS_CPUTIME_ID),
                                        sc_clock_ns(CLOCK_MONOTONIC), board->polling_ns};
    }
}

static uintptr_t word_at(uintptr_t address, size_t index) {
    uintptr_t word = 0;
    const struct iovec to = {&word, sizeof word};
    const struct iovec from = {(void *)(address + index * sizeof word), sizeof word};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == sizeof word ? word : 0;
}

void pb_frame_ended(sc_frame_source source, uint64_t presenting_ns, uintptr_t target) {
    (void)presenting_ns;
    const uint64_t window = pb_window_of(source, target, word_at);
    pthread_mutex_lock(&loop_lock);
    const bool ends_turn = sc_loop_present(&loop, source, window);
    const bool is_last =
        last_frame != 0 && source == loop.source && sc_frames_of_loop(&loop) >= last_frame;
    pthread_mutex_unlock(&loop_lock);
    if (!ends_turn) {
        return;
    }
    if (board != NULL) {
        leave_mark(source);
        thread = thread != 0 ? thread : gettid();
        board->frame_thread = thread;
        board->frames_ended++;
    }
    if (is_last && (splash_calls >> source & 1) == 0) {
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
