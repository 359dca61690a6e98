/* The tables of sites, callers, growth and threads. Rates are for play. */
#include "profile/parts.h"

#include <math.h>
#include <string.h>

enum {
    TERMINAL_NAME_COLUMNS = 46,
    NAME_COLUMNS = 60,
    MAX_COLUMNS = 10
};

rp_site_group rp_group_of_site(const rp_profile *profile, size_t site) {
    const rp_heap_use *play = &profile->sites[site].play;
    if (play->allocations == 0 && play->frees == 0) {
        return RP_SITES_LOADING;
    }
    const sc_place *place = rp_site_place(profile, site);
    if (place->form != SC_FORM_NONE) {
        return place->is_system ? RP_SITES_FRAMEWORK : RP_SITES_MANAGED;
    }
    if (sc_role_is_reported(profile->sites[site].role)) {
        return RP_SITES_HEAPS;
    }
    return place->is_system ? RP_SITES_SYSTEM : RP_SITES_GAME;
}

void rp_table_site_name(rp_table *table, const rp_document *document, const rp_profile *profile,
                        size_t site, size_t columns) {
    const sc_place *place = rp_site_place(profile, site);
    if (document->format != RP_FORMAT_HTML) {
        rp_table_text(table, rp_name_place(place, columns).text);
        return;
    }
    if (place->file[0] != '\0' && place->line != 0) {
        rp_table_printf(table, "%s %s:%u", place->name, rp_shown_file(place),
                        (unsigned)place->line);
    } else {
        rp_table_text(table, place->site);
    }
    rp_table_link(table, "site-%zu", site);
}

static bool has_frames(const rp_profile *profile) {
    return profile->play.frame_count > 0;
}

/* A frame, or a second where there are none. A run that its clock did not measure has totals. */
typedef struct rate_unit {
    double count;
    const char *allocations, *bytes, *time; /* the columns' titles */
} rate_unit;

static rate_unit unit_of(const rp_profile *profile) {
    if (has_frames(profile)) {
        return (rate_unit){profile->play.frame_count, "allocs/frame", "bytes/frame", "time/frame"};
    }
    if (profile->play.seconds > 0) {
        return (rate_unit){profile->play.seconds, "allocs/s", "bytes/s", "time/s"};
    }
    return (rate_unit){1, "allocations", "bytes", "time"};
}

static double rate(const rp_profile *profile, double amount) {
    return amount / unit_of(profile).count;
}

static void add_column(rp_table *table, rp_column *columns, bool wanted, rp_column column) {
    if (wanted) {
        columns[table->column_count++] = column;
    }
}

static void add_rate_columns(rp_table *table, rp_column *columns, const rp_profile *profile) {
    const rate_unit unit = unit_of(profile);
    add_column(table, columns, true, (rp_column){unit.allocations, RP_ALIGN_RIGHT});
    add_column(table, columns, true, (rp_column){unit.bytes, RP_ALIGN_RIGHT});
    add_column(table, columns, profile->timed, (rp_column){unit.time, RP_ALIGN_RIGHT});
}

static void put_rates(rp_table *table, const rp_profile *profile, const rp_heap_use *play) {
    const double allocations = rate(profile, (double)play->allocations);
    const double bytes = rate(profile, (double)play->allocated_bytes);
    const bool only_frees = play->allocations == 0 && play->frees > 0;
    rp_table_number(table, allocations,
                    only_frees ? (rp_number){"only frees"} : rp_rounded(allocations));
    rp_table_number(table, bytes, rp_bytes(bytes));
    if (profile->timed) {
        const double us = rate(profile, play->allocator_us);
        rp_table_number(table, us * 1000, rp_duration_us(us));
    }
}

static void put_sizes(rp_table *table, const rp_site *site) {
    if (site->distinct_sizes == 0) {
        rp_table_number(table, NAN, rp_bytes(NAN));
        return;
    }
    rp_number text = rp_bytes((double)site->smallest_bytes);
    if (site->smallest_bytes != site->largest_bytes) {
        snprintf(text.text, sizeof text.text, "%.20s–%.20s",
                 rp_bytes((double)site->smallest_bytes).text,
                 rp_bytes((double)site->largest_bytes).text);
    }
    rp_table_number(table, (double)site->largest_bytes, text);
}

static void put_signed_bytes(rp_table *table, int64_t bytes) {
    rp_table_number(table, (double)bytes, rp_bytes((double)bytes));
}

static void put_play_sites(rp_document *document, const rp_profile *profile, rp_site_group group,
                           size_t most) {
    const bool wide = document->format != RP_FORMAT_TERMINAL;
    const bool workers = wide && profile->play.worker_allocator_us_per_frame > 0;
    rp_column columns[MAX_COLUMNS];
    rp_table table = {.columns = columns};
    add_column(&table, columns, true, (rp_column){"site", RP_ALIGN_LEFT});
    add_rate_columns(&table, columns, profile);
    add_column(&table, columns, workers, (rp_column){"of it on workers", RP_ALIGN_RIGHT});
    add_column(&table, columns, true, (rp_column){"sizes", RP_ALIGN_RIGHT});
    add_column(&table, columns, wide, (rp_column){"growth", RP_ALIGN_RIGHT});
    add_column(&table, columns, wide, (rp_column){"module", RP_ALIGN_LEFT});
    for (size_t i = 0, listed = 0; i < profile->site_count && listed < most; i++) {
        if (rp_group_of_site(profile, i) != group) {
            continue;
        }
        const rp_site *site = &profile->sites[i];
        const sc_place *place = rp_site_place(profile, i);
        listed++;
        rp_table_site_name(&table, document, profile, i,
                           wide ? NAME_COLUMNS : TERMINAL_NAME_COLUMNS);
        put_rates(&table, profile, &site->play);
        if (workers) {
            const double share = 1 - site->frame_thread_us / site->play.allocator_us;
            rp_table_number(&table, share, rp_percent(share < 0.0005 ? 0 : share));
        }
        put_sizes(&table, site);
        if (wide) {
            const double growth = rp_growth_of_site(profile, site, place);
            rp_table_number(&table, growth, rp_bytes(growth));
            rp_table_text(&table, place->module);
        }
    }
    rp_document_table(document, &table);
}

static void put_loading_sites(rp_document *document, const rp_profile *profile, size_t most) {
    static const rp_column columns[] = {
        {"site", RP_ALIGN_LEFT},  {"allocations", RP_ALIGN_RIGHT}, {"bytes", RP_ALIGN_RIGHT},
        {"time", RP_ALIGN_RIGHT}, {"sizes", RP_ALIGN_RIGHT},       {"module", RP_ALIGN_LEFT},
    };
    rp_table table = RP_TABLE(columns);
    for (size_t i = 0, listed = 0; i < profile->site_count && listed < most; i++) {
        if (rp_group_of_site(profile, i) == RP_SITES_LOADING) {
            const rp_heap_use *all = &profile->sites[i].all;
            listed++;
            rp_table_site_name(&table, document, profile, i, NAME_COLUMNS);
            rp_table_number(&table, (double)all->allocations, rp_count((double)all->allocations));
            put_signed_bytes(&table, (int64_t)all->allocated_bytes);
            rp_table_number(&table, all->allocator_us, rp_duration_us(all->allocator_us));
            put_sizes(&table, &profile->sites[i]);
            rp_table_text(&table, rp_site_place(profile, i)->module);
        }
    }
    rp_document_table(document, &table);
}

static void put_table_heading(rp_document *document, const char *title, size_t most, size_t count) {
    if (count > most) {
        rp_heading(document, 3, "%s (the first %zu of %s)", title, most,
                   rp_count((double)count).text);
    } else {
        rp_heading(document, 3, "%s", title);
    }
    /* No blank line follows on a terminal, where lines are scarce. */
    document->started = document->format != RP_FORMAT_TERMINAL;
}

void rp_put_sites(rp_document *document, const rp_profile *profile, rp_site_group group,
                  size_t most) {
    static const char *const titles[] = {
        [RP_SITES_GAME] = "Sites in the game's own code",
        [RP_SITES_HEAPS] = "Sites in the game's own heaps",
        [RP_SITES_MANAGED] = "Sites in the game's own assemblies",
        [RP_SITES_FRAMEWORK] = "Sites in the framework's assemblies",
        [RP_SITES_SYSTEM] = "Sites in drivers and system libraries",
        [RP_SITES_LOADING] = "Sites that play does not use",
    };
    size_t count = 0;
    for (size_t i = 0; i < profile->site_count; i++) {
        count += rp_group_of_site(profile, i) == group;
    }
    if (count == 0) {
        return;
    }
    put_table_heading(document, titles[group], most, count);
    if (group == RP_SITES_LOADING) {
        put_loading_sites(document, profile, most);
    } else {
        put_play_sites(document, profile, group, most);
    }
}

void rp_put_callers(rp_document *document, const rp_profile *profile, size_t most) {
    const bool terminal = document->format == RP_FORMAT_TERMINAL;
    const size_t columns = terminal ? TERMINAL_NAME_COLUMNS : NAME_COLUMNS;
    for (size_t i = 0, listed = 0; i < profile->site_count && listed < most; i++) {
        const rp_site *site = &profile->sites[i];
        const rp_site_group group = rp_group_of_site(profile, i);
        if ((group != RP_SITES_GAME && (group != RP_SITES_MANAGED || terminal)) ||
            site->caller_count == 0) {
            continue;
        }
        if (listed++ == 0) {
            put_table_heading(document, "Who calls them", most, 0);
        }
        const rp_heap_use *counted = site->play.allocations > 0 ? &site->play : &site->all;
        rp_sentence words = {0};
        for (uint32_t c = 0; c < site->caller_count && (!terminal || c < 2); c++) {
            const rp_site_caller *caller = &site->callers[c];
            rp_say(&words, "%s%s (%s)", c ? ", " : "",
                   rp_name_place(&profile->places[caller->place], columns).text,
                   rp_percent((double)caller->allocations / (double)counted->allocations).text);
        }
        rp_sentence_item(document, rp_name_place(rp_site_place(profile, i), columns).text, &words);
    }
}

void rp_put_growth(rp_document *document, const rp_profile *profile, size_t most) {
    static const rp_column columns[] = {
        {"site", RP_ALIGN_LEFT},          {"growth", RP_ALIGN_RIGHT},
        {"blocks", RP_ALIGN_RIGHT},       {"live at the end", RP_ALIGN_RIGHT},
        {"still growing", RP_ALIGN_LEFT}, {"module", RP_ALIGN_LEFT},
    };
    if (profile->growing_count == 0) {
        return;
    }
    char title[80] = "Growth in play";
    if (has_frames(profile)) {
        snprintf(title, sizeof title, "Growth from frame %u to frame %u",
                 (unsigned)profile->play.first_frame, (unsigned)profile->play.last_frame);
    }
    put_table_heading(document, title, most, profile->growing_count);
    rp_table table = RP_TABLE(columns);
    for (size_t i = 0; i < profile->growing_count && i < most; i++) {
        const rp_site *site = &profile->sites[profile->by_growth[i]];
        const sc_place *place = &profile->places[site->place];
        rp_table_site_name(&table, document, profile, profile->by_growth[i], NAME_COLUMNS);
        put_signed_bytes(&table, site->growth_bytes);
        rp_table_number(&table, (double)site->growth_blocks, rp_count((double)site->growth_blocks));
        put_signed_bytes(&table, (int64_t)site->live_bytes);
        const char *verdict = site->leaks ? "yes" : "no";
        rp_table_text(&table, profile->play.can_show_leaks ? verdict : "too short to tell");
        rp_table_text(&table, place->module);
    }
    rp_document_table(document, &table);
}

void rp_put_threads(rp_document *document, const rp_profile *profile, size_t most) {
    if (profile->thread_count < 2) {
        return;
    }
    put_table_heading(document, "Threads", most, profile->thread_count);
    rp_column columns[MAX_COLUMNS] = {{"thread", RP_ALIGN_LEFT}};
    rp_table table = {.columns = columns, .column_count = 1};
    add_rate_columns(&table, columns, profile);
    for (size_t i = 0; i < profile->thread_count && i < most; i++) {
        const rp_profile_thread *thread = &profile->threads[i];
        const char *awaited = thread->is_awaited ? " (the frames wait for it)" : "";
        rp_table_printf(&table, "%u%s%s%s", (unsigned)thread->number, thread->name[0] ? " " : "",
                        thread->name, thread->ends_frames ? " (ends the frames)" : awaited);
        put_rates(&table, profile, &thread->play);
    }
    rp_document_table(document, &table);
}
