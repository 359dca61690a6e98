#include "analysis/frame_thread.h"

uint32_t pb_frame_thread(const sc_game_facts *facts, uint32_t frame) {
    if (facts == NULL || !facts->timed || frame >= facts->frame_end_count) {
        return PB_NO_THREAD;
    }
    return facts->frame_ends[frame].thread;
}
