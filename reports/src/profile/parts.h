/* The pieces from which a profile's terminal text, markdown and page are put together. */
#ifndef REPORTS_PROFILE_PARTS_H
#define REPORTS_PROFILE_PARTS_H

#include "garbage/words.h"
#include "render/place_name.h"
#include "render/sentence.h"

#include <reports/profile_files.h>

#include <math.h>

static inline rp_number rp_duration_us(double us) {
    return rp_duration(us * 1000);
}

static inline const sc_place *rp_site_place(const rp_profile *profile, size_t site) {
    return &profile->places[profile->sites[site].place];
}

/* Only a sizing run knows it for managed objects. */
static inline double rp_growth_of_site(const rp_profile *profile, const rp_site *site,
                                       const sc_place *place) {
    return place->form == SC_FORM_NONE || profile->is_sizing_run ? (double)site->growth_bytes : NAN;
}

/* answer.c */
void rp_put_profile_unseen(rp_document *document, const rp_profile *profile);
void rp_put_profile_notes(rp_document *document, const rp_profile *profile);

/* causes.c */
const char *rp_cause_key(rp_cause cause); /* NULL for none */
void rp_say_cause(rp_sentence *words, const rp_profile *profile, const rp_slow_frame *slow);
void rp_say_hitch_tally(rp_sentence *words, const rp_play *play);

/* frames.c. The list has the `most` slowest hitches, and as many again of those from memory. */
enum {
    RP_SLOW_FRAMES = 10
};

void rp_put_slowest_frames(rp_document *document, const rp_profile *profile, size_t most);
void rp_put_frame_detail(rp_document *document, const rp_profile *profile, size_t most_sites,
                         size_t most_calls);

/* sites.c. A group's table lists its first `most` sites, in the profile's order. */
typedef enum rp_site_group {
    RP_SITES_GAME,
    RP_SITES_HEAPS, /* in the game's own, which are not timed */
    RP_SITES_MANAGED,
    RP_SITES_FRAMEWORK, /* managed too */
    RP_SITES_SYSTEM,
    RP_SITES_LOADING, /* those that play does not use */
    RP_SITE_GROUPS
} rp_site_group;

/* A site's name as a cell, cut to `columns`. A page has it whole, as a link. */
void rp_table_site_name(rp_table *table, const rp_document *document, const rp_profile *profile,
                        size_t site, size_t columns);

rp_site_group rp_group_of_site(const rp_profile *profile, size_t site);
void rp_put_sites(rp_document *document, const rp_profile *profile, rp_site_group group,
                  size_t most);
void rp_put_callers(rp_document *document, const rp_profile *profile, size_t most);
void rp_put_growth(rp_document *document, const rp_profile *profile, size_t most);
void rp_put_threads(rp_document *document, const rp_profile *profile, size_t most);

/* Each file's writer gives false after a failed write. */
bool rp_write_profile_html(FILE *out, const rp_profile *profile);
bool rp_write_profile_frames(FILE *out, const rp_profile *profile);
bool rp_write_profile_sites(FILE *out, const rp_profile *profile);
bool rp_write_folded_stacks(FILE *out, const rp_profile *profile);
bool rp_write_timeline(FILE *out, const rp_profile *profile);

/* What data.js reads. */
void rp_write_page_data(FILE *out, const rp_profile *profile);

#endif
