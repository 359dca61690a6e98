#include "race.h"

#include "micro/contest.h"
#include "player.h"
#include "system/message.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

enum {
    MAX_ENTRANTS = PB_MAX_WORK_ROWS * (PB_MAX_RIVALS + 1) + PB_MAX_RIVALS + PB_MAX_ALLOCATORS
};

typedef struct race_state {
    const pb_peer_work *work;
    const pb_peer_settings *settings;
    pb_entrant entrants[MAX_ENTRANTS];
    bool shown[MAX_ENTRANTS];
    size_t count;
} race_state;

bool pb_row_chosen(const pb_peer_settings *settings, const char *name) {
    bool chosen = name != NULL && settings->filter_count == 0;
    for (size_t i = 0; name != NULL && i < settings->filter_count; i++) {
        chosen = chosen || strncmp(name, settings->filters[i], strlen(settings->filters[i])) == 0;
    }
    return chosen;
}

bool pb_peer_work_chosen(const pb_peer_settings *settings, const pb_peer_work *work) {
    bool chosen = false;
    for (size_t i = 0; i < PB_MAX_WORK_ROWS; i++) {
        chosen = chosen || pb_row_chosen(settings, work->rows[i].name);
    }
    return chosen;
}

rp_table pb_peer_table(void) {
    static const rp_column columns[] = {
        {"row", RP_ALIGN_LEFT},     {"work", RP_ALIGN_LEFT},    {"ours", RP_ALIGN_RIGHT},
        {"theirs", RP_ALIGN_RIGHT}, {"who", RP_ALIGN_LEFT},     {"ratio (95%)", RP_ALIGN_RIGHT},
        {"target", RP_ALIGN_RIGHT}, {"verdict", RP_ALIGN_LEFT}, {"others (ns)", RP_ALIGN_LEFT}};
    return RP_TABLE(columns);
}

/* The fastest entrant of one of the names; NULL when none is in the race. */
static const pb_entrant *fastest(const race_state *race, const char *const *names,
                                 size_t name_count) {
    rp_fastest best = {0};
    for (size_t n = 0; n < name_count && names[n] != NULL; n++) {
        for (size_t i = 0; i < race->count; i++) {
            if (strcmp(race->entrants[i].task.strategy, names[n]) == 0) {
                rp_fastest_offer(&best, &race->entrants[i],
                                 rp_typical_time(pb_entrant_times(&race->entrants[i])).value);
            }
        }
    }
    return best.entrant;
}

/* "malloc" enters on each allocator but our own, and an allocator's name on that one. */
static bool enters_on(const char *name, const pb_allocators *allocators, size_t index) {
    const pb_allocator *allocator = &allocators->items[index];
    if (strncmp(name, "malloc", strlen("malloc")) == 0) {
        return !rp_is_own_malloc(allocator->provider.path);
    }
    return pb_peer_is_allocator(name) ? strcmp(allocator->name, name) == 0 : index == 0;
}

static void enter(race_state *race, const char *const *names, size_t name_count) {
    const pb_allocators *allocators = race->settings->allocators;
    for (const char *const *name = names; name < names + name_count && *name != NULL; name++) {
        if (!pb_peer_entrant_exists(*name) || fastest(race, name, 1) != NULL) {
            continue;
        }
        const bool on_each = strncmp(*name, "malloc", strlen("malloc")) == 0;
        for (size_t i = 0; i < allocators->count; i++) {
            if (!enters_on(*name, allocators, i)) {
                continue;
            }
            pb_entrant *entrant = &race->entrants[race->count++];
            entrant->allocator = &allocators->items[i];
            entrant->task = (pb_task){.load = race->work->load, .steps = race->work->steps};
            snprintf(entrant->task.strategy, sizeof entrant->task.strategy, "%s", *name);
            snprintf(entrant->label, sizeof entrant->label, "%s%s",
                     !on_each ? ""
                     : i == 0 ? "system malloc"
                              : entrant->allocator->name,
                     *name + (on_each ? strlen("malloc") : 0));
        }
    }
}

static bool run_rounds(race_state *race) {
    const pb_contest contest = {.worker_command = "worker",
                                .entrants = race->entrants,
                                .entrant_count = race->count,
                                .turns = race->work->turns};
    const uint32_t rounds =
        race->settings->rounds != 0 ? race->settings->rounds : race->work->rounds;
    for (uint32_t round = 0; round < rounds; round++) {
        if (!pb_contest_round(&contest)) {
            return false;
        }
        for (size_t i = 1; i < race->count; i++) {
            if (race->entrants[i].checksum != race->entrants[0].checksum) {
                return pb_error("%s: %s and %s did different work, by their checksums",
                                race->work->title, race->entrants[0].label,
                                race->entrants[i].label);
            }
        }
        pb_progress_advance(race->settings->progress, 1.0 / rounds);
    }
    return true;
}

static double operation_ns(const race_state *race, const pb_entrant *entrant) {
    const pb_peer_work *work = race->work;
    return pb_entrant_quantile_ns(entrant, 0.5) / (work->step_operations != 0
                                                       ? work->step_operations
                                                       : pb_load_step_operations(&work->load));
}

static const char *verdict(const pb_row *row, rp_interval ratio) {
    if (row->target == 0) {
        return "";
    }
    if (ratio.value <= row->target) {
        return "met";
    }
    return row->within_interval && ratio.low <= row->target ? "met within the interval" : "missed";
}

/* Lists the entrants that have no other place in the table. */
static void add_others(race_state *race, rp_table *table) {
    char *list = sc_copy_text("");
    for (size_t i = 0; i < race->count; i++) {
        if (!race->shown[i]) {
            const pb_entrant *entrant = &race->entrants[i];
            char *longer = sc_format("%s%s%s %s", list, *list != '\0' ? ", " : "", entrant->label,
                                     rp_rounded(operation_ns(race, entrant)).text);
            free(list);
            list = longer;
            race->shown[i] = true;
        }
    }
    rp_table_text(table, list);
    free(list);
}

static void add_row(race_state *race, const pb_row *row, rp_table *table) {
    const pb_entrant *ours = fastest(race, &row->ours, 1);
    const pb_entrant *theirs = fastest(race, row->rivals, PB_MAX_RIVALS);
    rp_table_text(table, row->name);
    rp_table_printf(table, "%s: %s", row->ours, race->work->title);
    rp_table_printf(table, "%s ns", rp_rounded(operation_ns(race, ours)).text);
    if (theirs == NULL) {
        rp_table_text(table, NULL);
        rp_table_text(table, row->rivals[0]);
        rp_table_text(table, NULL);
        rp_table_text(table, rp_fixed(row->target, 2).text);
        rp_table_text(table, "skipped: not installed");
    } else {
        const rp_interval ratio = rp_speedup(pb_entrant_times(theirs), pb_entrant_times(ours));
        rp_table_printf(table, "%s ns", rp_rounded(operation_ns(race, theirs)).text);
        rp_table_text(table, theirs->label);
        rp_table_text(table, rp_ratio_interval(ratio).text);
        rp_table_text(table, row->target != 0 ? rp_fixed(row->target, 2).text : NULL);
        rp_table_text(table, verdict(row, ratio));
    }
    add_others(race, table);
}

static void mark_shown(race_state *race, const pb_entrant *entrant) {
    if (entrant != NULL) {
        race->shown[entrant - race->entrants] = true;
    }
}

bool pb_peer_race(const pb_peer_work *work, const pb_peer_settings *settings, rp_table *table) {
    race_state *race = sc_alloc(1, sizeof *race);
    race->work = work;
    race->settings = settings;
    const pb_row *rows[PB_MAX_WORK_ROWS];
    size_t row_count = 0;
    for (const pb_row *row = work->rows; row < work->rows + PB_MAX_WORK_ROWS; row++) {
        const bool lacks_ours = row->name != NULL && pb_peer_is_allocator(row->ours) &&
                                pb_allocators_named(settings->allocators, row->ours) == NULL;
        if (pb_row_chosen(settings, row->name) && !lacks_ours) {
            rows[row_count++] = row;
            enter(race, &row->ours, 1);
            enter(race, row->rivals, PB_MAX_RIVALS);
        }
    }
    enter(race, work->others, settings->brief ? 0 : PB_MAX_RIVALS);

    pb_progress_label(settings->progress, work->title);
    const bool measured = row_count == 0 || run_rounds(race);
    for (size_t i = 0; measured && i < row_count; i++) {
        mark_shown(race, fastest(race, &rows[i]->ours, 1));
        mark_shown(race, fastest(race, rows[i]->rivals, PB_MAX_RIVALS));
    }
    for (size_t i = 0; measured && i < row_count; i++) {
        add_row(race, rows[i], table);
    }
    free(race);
    return measured;
}
