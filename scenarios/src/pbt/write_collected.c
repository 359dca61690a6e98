/* Writes when the objects of a collected heap end, and decides when a sizing run collects. */
#include "pbt/writer.h"

#include <sys/param.h>

enum {
    /* A class is collected once its count is this part above the most that have ever survived. */
    PEAK_MARGIN_DIVISOR = 16
};

/* Only a sizing run learns of deaths. Any other ends each object at once, and so keeps none. */
void sc_follow_collected(sc_recorded_process *process, uint32_t thread, uint64_t address,
                         uint32_t type) {
    const uint64_t allocation = process->totals.allocations - 1;
    if (process->recording->frames_between_collections == 0) {
        sc_write_free(process, thread, (sc_live_block){.allocation = allocation});
        return;
    }
    sc_reported_heaps *heaps = &process->heaps;
    sc_collected_add(&heaps->collected, (sc_collected_object){address, allocation, thread, type});
    if (type == 0) {
        return;
    }
    sc_reported_type *counts = &heaps->types[type - 1];
    counts->live++;
    if (counts->form == SC_FORM_GAME_CLASS &&
        counts->live > counts->most_survivors + counts->most_survivors / PEAK_MARGIN_DIVISOR) {
        heaps->may_pass_a_peak = true;
    }
}

static void write_death(void *context, const sc_collected_object *dead) {
    sc_recorded_process *process = context;
    sc_write_free(process, dead->thread, (sc_live_block){.allocation = dead->allocation});
    if (dead->type != 0) {
        process->heaps.types[dead->type - 1].live--;
    }
}

/* A collection of the younger generations leaves the dead of the older ones. */
static void end_collection(sc_recorded_process *process, bool is_full) {
    sc_reported_heaps *heaps = &process->heaps;
    sc_collected_sweep(&heaps->collected, write_death, process);
    if (!is_full) {
        return;
    }
    for (size_t i = 0; i < heaps->type_count; i++) {
        heaps->types[i].most_survivors = MAX(heaps->types[i].most_survivors, heaps->types[i].live);
    }
    heaps->may_pass_a_peak = false;
    heaps->collected_at_frame = process->totals.frames;
}

void sc_write_collection(sc_recorded_process *process, sc_slot_kind kind, const uint64_t *words) {
    if (kind == SC_SLOT_SURVIVORS) {
        sc_collected_keep(&process->heaps.collected,
                          (sc_surviving_range){words[0], words[1], words[2]});
    } else {
        end_collection(process, words[0] != 0);
    }
}

bool sc_recording_wants_collection(const sc_recorded_process *process) {
    const uint64_t frames = process->totals.frames - process->heaps.collected_at_frame;
    return process->heaps.may_pass_a_peak ||
           frames >= process->recording->frames_between_collections;
}
