/* Writes what a recording knows of its game besides the allocations and their times. */
#include "pbt/writer.h"

#include <sys/wait.h>

void sc_write_window(sc_recorded_process *process, uint64_t handle) {
    uint32_t window = 0;
    if (handle != 0) {
        bool added;
        sc_object *known = sc_id_map_put(&process->windows, handle, &added);
        if (added) {
            known->slot = ++process->window_count;
        }
        window = known->slot;
    }
    if (window != process->window) {
        process->window = window;
        SC_PBT_WRITE(sc_output_of(process), SC_PBT_WINDOW, NULL, window);
    }
}

void sc_recording_identify(sc_recorded_process *process, uint32_t pid) {
    process->pid = pid;
    SC_PBT_WRITE(sc_output_of(process), SC_PBT_PROCESS_ID, NULL, pid);
}

void sc_recording_add_status(sc_recording *recording, uint32_t pid, int status) {
    if (WIFEXITED(status)) {
        SC_PBT_WRITE(&recording->out, SC_PBT_ENDING, NULL, pid, SC_ENDING_EXIT,
                     (uint64_t)WEXITSTATUS(status));
    } else if (WIFSIGNALED(status)) {
        SC_PBT_WRITE(&recording->out, SC_PBT_ENDING, NULL, pid, SC_ENDING_SIGNAL,
                     (uint64_t)WTERMSIG(status));
    }
}

void sc_recording_mark_stopped(sc_recorded_process *process) {
    SC_PBT_WRITE(sc_output_of(process), SC_PBT_ENDING, NULL, process->pid, SC_ENDING_STOPPED, 0);
}

void sc_recording_add_escaped(sc_recording *recording, const char *name, uint64_t cpu_ms) {
    SC_PBT_WRITE(&recording->out, SC_PBT_ESCAPED, name, cpu_ms);
}

void sc_recording_mark_sizing_run(sc_recording *recording, uint32_t frames_between_collections) {
    recording->frames_between_collections = frames_between_collections;
    SC_PBT_WRITE(&recording->out, SC_PBT_SIZING_RUN, NULL, frames_between_collections);
}

sc_seen_runtimes sc_recording_runtimes(const sc_recorded_process *process) {
    return process->seen;
}

static void write_resident(sc_recorded_process *process, uint64_t kib) {
    if (kib != process->resident_kib) {
        process->resident_kib = kib;
        SC_PBT_WRITE(sc_output_of(process), SC_PBT_RESIDENT, NULL, kib);
    }
}

static void write_loading(sc_recorded_process *process, bool is_loading) {
    if (is_loading != process->is_loading) {
        process->is_loading = is_loading;
        SC_PBT_WRITE(sc_output_of(process), SC_PBT_LOADING, NULL, is_loading);
    }
}

static void write_runtime(sc_recorded_process *process, uint64_t runtime, uint64_t obstacle) {
    if (obstacle != SC_OBSTACLE_UNKNOWN && obstacle < SC_OBSTACLE_COUNT) {
        process->seen.obstacle = (sc_obstacle)obstacle;
    }
    if (runtime < SC_RUNTIME_COUNT && !process->seen.runtimes[runtime]) {
        process->seen.runtimes[runtime] = true;
        SC_PBT_WRITE(sc_output_of(process), SC_PBT_RUNTIME, NULL, runtime);
    }
}

/* A process in another pid namespace numbers its children in a way that would mislead. */
static void write_status(sc_recorded_process *process, uint32_t pid, int status) {
    if (process->pid != 0) {
        sc_recording_add_status(process->recording, pid, status);
    }
}

void sc_write_fact(sc_recorded_process *process, sc_slot_kind kind, const uint64_t *words) {
    if (kind == SC_SLOT_RESIDENT) {
        write_resident(process, words[0] >> 10);
    } else if (kind == SC_SLOT_LOADING) {
        write_loading(process, words[0] != 0);
    } else if (kind == SC_SLOT_RUNTIME) {
        write_runtime(process, words[0], words[1]);
    } else if (kind == SC_SLOT_ENDED) {
        write_status(process, (uint32_t)words[0], (int)(uint16_t)words[1]);
    } else if (kind == SC_SLOT_PAUSE) {
        SC_PBT_WRITE(sc_output_of(process), SC_PBT_PAUSE, NULL, (uint8_t)words[0], words[1],
                     (words[0] & SC_PAUSE_INDUCED) != 0);
    }
}
