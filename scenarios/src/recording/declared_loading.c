#include "recording/declared_loading.h"

enum {
    LEAST_LOADING_US = 1000
};

static void mark(sc_builder *builder, uint32_t first, uint32_t end) {
    if (end > first) {
        sc_builder_add_marker(
            builder, (sc_marker){.kind = SC_MARKER_LOADING, .frame = first, .frames = end - first});
    }
}

static void turn(sc_declared_loading *loading, bool on, sc_builder *builder) {
    sc_outline *outline = sc_builder_outline(builder);
    if (!outline->loading_declared) {
        outline->loading_declared = true;
        outline->loading_known = true;
        sc_builder_note(builder, "The game says what is loading, with poolbench_loading().");
    }
    if (on && !loading->is_on) {
        loading->first = loading->frame;
        loading->since_us = loading->clock_us;
        loading->was_busy = false;
    } else if (!on && loading->is_on) {
        const bool took_time = loading->clock_us - loading->since_us >= LEAST_LOADING_US;
        mark(builder, loading->first, loading->frame + (loading->was_busy || took_time));
    }
    loading->is_on = on;
}

void sc_follow_loading(sc_declared_loading *loading, uint32_t frame, const sc_entry *entries,
                       size_t count, sc_builder *builder) {
    if (frame != loading->frame) {
        loading->frame = frame;
        loading->since_us = loading->clock_us;
        loading->was_busy = false;
    }
    for (const sc_entry *entry = entries; entry < entries + count; entry++) {
        if (sc_entry_is_call(entry)) {
            loading->was_busy = true;
        } else if (entry->kind == SC_ENTRY_CLOCK) {
            loading->clock_us = entry->value;
        } else if (entry->kind == SC_ENTRY_LOADING) {
            turn(loading, entry->value != 0, builder);
        }
    }
}

void sc_end_loading(const sc_declared_loading *loading, sc_builder *builder) {
    if (loading->is_on) {
        mark(builder, loading->first, sc_builder_outline(builder)->frame_count);
    }
}
