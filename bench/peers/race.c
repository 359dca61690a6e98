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

typedef struct race {
    const pb_work *work;
    const pb_race_settings *settings;
    pb_entrant entrants[MAX_ENTRANTS];
    bool shown[MAX_ENTRANTS];
    size_t count;
} race;

bool pb_row_chosen(const pb_race_settings *settings, const char *name) {
    bool chosen = name != NULL && settings->filter_count == 0;
    for (size_t i = 0; name != NULL && i < settings->filter_count; i++) {
        chosen = chosen || strncmp(name, settings->filters[i], strlen(settings->filters[i])) == 0;
    }
    return chosen;
}

bool pb_work_chosen(const pb_race_settings *settings, const pb_work *work) {
    bool chosen = false;
    for (size_t i = 0; i < PB_MAX_WORK_ROWS; i++) {
        chosen = chosen || pb_row_chosen(settings, work->rows[i].name);
    }
    return chosen;
}

rp_table pb_race_table(void) {
    static const rp_column columns[] = {
        {"row", RP_ALIGN_LEFT},     {"work", RP_ALIGN_LEFT},    {"ours", RP_ALIGN_RIGHT},
        {"theirs", RP_ALIGN_RIGHT}, {"who", RP_ALIGN_LEFT},     {"ratio (95%)", RP_ALIGN_RIGHT},
        {"target", RP_ALIGN_RIGHT}, {"verdict", RP_ALIGN_LEFT}, {"others (ns)", RP_ALIGN_LEFT}};
    return RP_TABLE(columns);
}

/* The fastest entrant of one of the names; NULL when none is in the race. */
static const pb_entrant *fastest(const race *own, const char *const *names, size_t name_count) {
    rp_fastest best = {0};
    for (size_t n = 0; n < name_count && names[n] != NULL; n++) {
        for (size_t i = 0; i < own->count; i++) {
            if (strcmp(own->entrants[i].task.strategy, names[n]) == 0) {
                rp_fastest_offer(&best, &own->entrants[i],
                                 rp_typical_time(pb_entrant_times(&own->entrants[i])).value);
            }
        }
    }
    return best.entrant;
}

static void enter(race *own, const char *const *names, size_t name_count) {
    const pb_allocators *allocators = own->settings->allocators;
    for (const char *const *name = names; name < names + name_count && *name != NULL; name++) {
        if (!pb_contender_exists(*name) || fastest(own, name, 1) != NULL) {
            continue;
        }
        const bool on_each = strncmp(*name, "malloc", strlen("malloc")) == 0;
        for (size_t i = 0; i < (on_each ? allocators->count : 1); i++) {
            pb_entrant *entrant = &own->entrants[own->count++];
            entrant->allocator = &allocators->items[i];
            entrant->task = (pb_task){.load = own->work->load, .steps = own->work->steps};
            snprintf(entrant->task.strategy, sizeof entrant->task.strategy, "%s", *name);
            snprintf(entrant->label, sizeof entrant->label, "%s%s",
                     !on_each ? ""
                     : i == 0 ? "system malloc"
                              : entrant->allocator->name,
                     *name + (on_each ? strlen("malloc") : 0));
        }
    }
}

static bool run_rounds(race *own) {
    const pb_contest contest = {.worker_command = "worker",
                                .entrants = own->entrants,
                                .entrant_count = own->count,
                                .turns = own->work->turns};
    const uint32_t rounds = own->settings->rounds != 0 ? own->settings->rounds : own->work->rounds;
    for (uint32_t round = 0; round < rounds; round++) {
        if (!pb_contest_round(&contest)) {
            return false;
        }
        for (size_t i = 1; i < own->count; i++) {
            if (own->entrants[i].checksum != own->entrants[0].checksum) {
                return pb_error("%s: %s and %s did different work, by their checksums",
                                own->work->title, own->entrants[0].label, own->entrants[i].label);
            }
        }
        pb_progress_advance(own->settings->progress, 1.0 / rounds);
    }
    return true;
}

static double operation_ns(const race *own, const pb_entrant *entrant) {
    const pb_work *work = own->work;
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
static void add_others(race *own, rp_table *table) {
    char *list = sc_copy_text("");
    for (size_t i = 0; i < own->count; i++) {
        if (!own->shown[i]) {
            const pb_entrant *entrant = &own->entrants[i];
            char *longer = sc_format("%s%s%s %s", list, *list != '\0' ? ", " : "", entrant->label,
                                     rp_rounded(operation_ns(own, entrant)).text);
            free(list);
            list = longer;
            own->shown[i] = true;
        }
    }
    rp_table_text(table, list);
    free(list);
}

static void add_row(race *own, const pb_row *row, rp_table *table) {
    const pb_entrant *ours = fastest(own, &row->ours, 1);
    const pb_entrant *theirs = fastest(own, row->rivals, PB_MAX_RIVALS);
    rp_table_text(table, row->name);
    rp_table_printf(table, "%s: %s", row->ours, own->work->title);
    rp_table_printf(table, "%s ns", rp_rounded(operation_ns(own, ours)).text);
    if (theirs == NULL) {
        rp_table_text(table, NULL);
        rp_table_text(table, row->rivals[0]);
        rp_table_text(table, NULL);
        rp_table_text(table, rp_fixed(row->target, 2).text);
        rp_table_text(table, "skipped: not installed");
    } else {
        const rp_interval ratio = rp_speedup(pb_entrant_times(theirs), pb_entrant_times(ours));
        rp_table_printf(table, "%s ns", rp_rounded(operation_ns(own, theirs)).text);
        rp_table_text(table, theirs->label);
        rp_table_text(table, rp_ratio_interval(ratio).text);
        rp_table_text(table, row->target != 0 ? rp_fixed(row->target, 2).text : NULL);
        rp_table_text(table, verdict(row, ratio));
    }
    add_others(own, table);
}

static void mark_shown(race *own, const pb_entrant *entrant) {
    if (entrant != NULL) {
        own->shown[entrant - own->entrants] = true;
    }
}

bool pb_race(const pb_work *work, const pb_race_settings *settings, rp_table *table) {
    race *own = sc_alloc(1, sizeof *own);
    own->work = work;
    own->settings = settings;
    const pb_row *rows[PB_MAX_WORK_ROWS];
    size_t row_count = 0;
    for (const pb_row *row = work->rows; row < work->rows + PB_MAX_WORK_ROWS; row++) {
        if (pb_row_chosen(settings, row->name)) {
            rows[row_count++] = row;
            enter(own, &row->ours, 1);
            enter(own, row->rivals, PB_MAX_RIVALS);
        }
    }
    enter(own, work->others, settings->brief ? 0 : PB_MAX_RIVALS);

    pb_progress_label(settings->progress, work->title);
    const bool sound = run_rounds(own);
    for (size_t i = 0; sound && i < row_count; i++) {
        mark_shown(own, fastest(own, &rows[i]->ours, 1));
        mark_shown(own, fastest(own, rows[i]->rivals, PB_MAX_RIVALS));
    }
    for (size_t i = 0; sound && i < row_count; i++) {
        add_row(own, rows[i], table);
    }
    free(own);
    return sound;
}
