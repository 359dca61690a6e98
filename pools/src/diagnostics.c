#include "diagnostics_state.h"

#include "backing.h"
#include "platform.h"

enum {
    DIAGNOSTICS_WINDOW_FRAMES = 120,
    DIAGNOSTICS_RISES = 5,
    DIAGNOSTICS_SMALL_CAPACITY = 32 /* up to here, idle objects cost too little to mention */
};

gp_status gp_diagnostics_create(gp_diagnostics **diagnostics, const gp_diagnostics_desc *desc) {
    if (diagnostics == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *diagnostics = NULL;
    gp_diagnostics_desc given = desc != NULL ? *desc : (gp_diagnostics_desc){0};
    if (!gp_allocator_is_valid(&given.allocator)) {
        return GP_ERROR_ARGUMENT;
    }
    gp_diagnostics *made = gp_allocate(&given.allocator, sizeof *made, GP_MAX_ALIGN);
    if (made == NULL) {
        return GP_ERROR_MEMORY;
    }
    *made = (gp_diagnostics){
        .registry = {.entry_bytes = sizeof(gp_diagnosed), .allocator = given.allocator},
        .leak_window_frames =
            given.leak_window_frames != 0 ? given.leak_window_frames : DIAGNOSTICS_WINDOW_FRAMES,
        .leak_rises = given.leak_rises != 0 ? given.leak_rises : DIAGNOSTICS_RISES};
    *diagnostics = made;
    return GP_OK;
}

void gp_diagnostics_destroy(gp_diagnostics *diagnostics) {
    if (diagnostics == NULL) {
        return;
    }
    gp_diagnostics_stop_log(diagnostics);
    gp_registry registry = diagnostics->registry;
    while (registry.first != NULL) {
        gp_registry_remove(&registry, registry.first);
    }
    gp_release(&registry.allocator, diagnostics, sizeof *diagnostics, GP_MAX_ALIGN);
}

static gp_pool_history diagnostics_new_history(gp_stats at_reset) {
    return (gp_pool_history){.at_reset = at_reset,
                             .peak_live = at_reset.live,
                             .window_low = SIZE_MAX,
                             .previous_low = SIZE_MAX};
}

gp_status gp_diagnostics_register(gp_diagnostics *diagnostics, const char *name, gp_pool_ref pool) {
    gp_registered *entry = NULL;
    gp_status status = gp_registry_add(&diagnostics->registry, name, pool, &entry);
    if (status != GP_OK) {
        return status;
    }
    gp_diagnosed *diagnosed = (gp_diagnosed *)entry;
    diagnosed->history = diagnostics_new_history((gp_stats){0});
    if (diagnostics->log != NULL) {
        status = gp_event_log_join(diagnostics->log, &diagnosed->logged, entry);
    }
    if (status != GP_OK) {
        gp_registry_remove(&diagnostics->registry, entry);
    }
    return status;
}

gp_status gp_diagnostics_unregister(gp_diagnostics *diagnostics, const char *name) {
    gp_registered *entry = gp_registry_find(&diagnostics->registry, name);
    if (entry == NULL) {
        return GP_ERROR_NOT_FOUND;
    }
    gp_event_log_leave(&((gp_diagnosed *)entry)->logged);
    gp_registry_remove(&diagnostics->registry, entry);
    return GP_OK;
}

gp_status gp_diagnostics_mute(gp_diagnostics *diagnostics, const char *name, unsigned warnings) {
    gp_registered *entry = gp_registry_find(&diagnostics->registry, name);
    if (entry == NULL) {
        return GP_ERROR_NOT_FOUND;
    }
    ((gp_diagnosed *)entry)->muted = warnings;
    return GP_OK;
}

/* Over 95% in use. */
static bool diagnostics_is_crowded(gp_stats stats) {
    return stats.live > gp_size_multiply(stats.idle, 19);
}

/* Bursts come and go, and a leak lifts the floor under them: so the lows are compared. */
static void diagnostics_end_window(const gp_diagnostics *diagnostics, gp_pool_history *history) {
    if (history->window_low > history->previous_low) {
        history->rises++;
        history->flat_windows = 0;
    } else if (history->window_low < history->previous_low ||
               ++history->flat_windows >= diagnostics->leak_rises) {
        history->rises = 0;
    }
    history->previous_low = history->window_low;
    history->window_low = SIZE_MAX;
    history->window_frames = 0;
}

void gp_diagnostics_end_frame(gp_diagnostics *diagnostics) {
    for (gp_registered *entry = diagnostics->registry.first; entry != NULL; entry = entry->next) {
        gp_pool_history *history = &((gp_diagnosed *)entry)->history;
        gp_stats stats = entry->pool.stats(entry->pool.pool);
        history->peak_live = gp_size_max(history->peak_live, stats.live);
        history->crowded = history->crowded || diagnostics_is_crowded(stats);
        history->window_low = gp_size_min(history->window_low, stats.live);
        if (++history->window_frames == diagnostics->leak_window_frames) {
            diagnostics_end_window(diagnostics, history);
        }
    }
    if (diagnostics->log != NULL) {
        gp_event_log_end_frame(diagnostics->log);
    }
}

void gp_diagnostics_reset(gp_diagnostics *diagnostics) {
    for (gp_registered *entry = diagnostics->registry.first; entry != NULL; entry = entry->next) {
        ((gp_diagnosed *)entry)->history =
            diagnostics_new_history(entry->pool.stats(entry->pool.pool));
    }
}

gp_snapshot gp_diagnose(const gp_diagnostics *diagnostics, const gp_registered *entry) {
    const gp_diagnosed *diagnosed = (const gp_diagnosed *)entry;
    const gp_pool_history *history = &diagnosed->history;
    gp_stats stats = entry->pool.stats(entry->pool.pool);
    size_t capacity = stats.live + stats.idle;
    /* The pool's own peak sees within frames too, but is recent only if it has risen. */
    size_t peak = stats.peak_live > history->at_reset.peak_live
                      ? stats.peak_live
                      : gp_size_max(history->peak_live, stats.live);
    unsigned warnings = 0;
    if (stats.misses > history->at_reset.misses || stats.refusals > history->at_reset.refusals ||
        history->crowded || diagnostics_is_crowded(stats)) {
        warnings |= GP_WARNING_TOO_SMALL;
    } else if (capacity > DIAGNOSTICS_SMALL_CAPACITY && gp_size_multiply(peak, 10) < capacity) {
        warnings |= GP_WARNING_TOO_LARGE;
    }
    if (history->rises >= diagnostics->leak_rises) {
        warnings |= GP_WARNING_LEAKING;
    }
    return (gp_snapshot){.name = entry->name,
                         .stats = stats,
                         .use = capacity == 0 ? 0 : (float)((double)stats.live / (double)capacity),
                         .warnings = warnings & ~diagnosed->muted,
                         .recent_peak = peak};
}

size_t gp_diagnostics_snapshot(const gp_diagnostics *diagnostics, gp_snapshot *snapshots,
                               size_t capacity) {
    size_t count = 0;
    for (gp_registered *entry = diagnostics->registry.first; entry != NULL; entry = entry->next) {
        if (count < capacity) {
            snapshots[count] = gp_diagnose(diagnostics, entry);
        }
        count++;
    }
    return count;
}

static void diagnostics_close_log(gp_diagnostics *diagnostics) {
    for (gp_registered *entry = diagnostics->registry.first; entry != NULL; entry = entry->next) {
        gp_event_log_leave(&((gp_diagnosed *)entry)->logged);
    }
    gp_event_log_destroy(diagnostics->log);
    diagnostics->log = NULL;
}

gp_status gp_diagnostics_start_log(gp_diagnostics *diagnostics, gp_log_write *write, void *user) {
    if (write == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    if (diagnostics->log != NULL) {
        return GP_ERROR_EXISTS;
    }
    gp_registry *registry = &diagnostics->registry;
    gp_status status = gp_event_log_create(&diagnostics->log, &registry->allocator, write, user);
    for (gp_registered *entry = registry->first; entry != NULL && status == GP_OK;
         entry = entry->next) {
        status = gp_event_log_join(diagnostics->log, &((gp_diagnosed *)entry)->logged, entry);
    }
    if (status != GP_OK && diagnostics->log != NULL) {
        diagnostics_close_log(diagnostics);
    }
    return status;
}

gp_status gp_diagnostics_stop_log(gp_diagnostics *diagnostics) {
    if (diagnostics->log == NULL) {
        return GP_OK;
    }
    gp_status status = gp_event_log_end_frame(diagnostics->log);
    diagnostics_close_log(diagnostics);
    return status;
}
