/* The list of a profile's files, and its two plain forms: the terminal's and markdown. */
#include "profile/parts.h"

#include <reports/profile_files.h>

enum {
    MARKDOWN_ROWS = 20,
    MARKDOWN_CALLS = 200
};

bool rp_print_profile(FILE *out, const rp_profile *profile) {
    rp_document document = {.out = out, .format = RP_FORMAT_TERMINAL};
    if (profile->detail) {
        rp_put_profile_unseen(&document, profile);
        rp_put_frame_detail(&document, profile, 15, 0);
    } else {
        rp_put_profile_answer(&document, profile);
        rp_put_slowest_frames(&document, profile, 3);
        rp_put_garbage_tables(&document, &profile->garbage, 5);
        rp_put_sites(&document, profile, RP_SITES_GAME, 5);
        rp_put_callers(&document, profile, 1);
        rp_put_sites(&document, profile, RP_SITES_HEAPS, 5);
        rp_put_sites(&document, profile, RP_SITES_SYSTEM, 2);
    }
    if (profile->note_count > 0) {
        rp_heading(&document, 3, "Notes");
        document.started = false;
        rp_put_profile_notes(&document, profile);
    }
    return rp_document_finish(&document);
}

static bool write_markdown(FILE *out, const rp_profile *profile) {
    rp_document document = {.out = out, .format = RP_FORMAT_MARKDOWN};
    rp_heading(&document, 1, "Profile of %s", profile->name);
    rp_put_profile_answer(&document, profile);
    if (profile->detail) {
        rp_put_frame_detail(&document, profile, MARKDOWN_ROWS, MARKDOWN_CALLS);
    }
    rp_heading(&document, 2, "Play");
    rp_put_slowest_frames(&document, profile, RP_SLOW_FRAMES);
    rp_put_garbage_tables(&document, &profile->garbage, MARKDOWN_ROWS);
    rp_put_sites(&document, profile, RP_SITES_GAME, MARKDOWN_ROWS);
    rp_put_sites(&document, profile, RP_SITES_MANAGED, MARKDOWN_ROWS);
    rp_put_callers(&document, profile, MARKDOWN_ROWS / 2);
    rp_put_sites(&document, profile, RP_SITES_HEAPS, MARKDOWN_ROWS);
    rp_put_sites(&document, profile, RP_SITES_SYSTEM, MARKDOWN_ROWS / 2);
    rp_put_growth(&document, profile, MARKDOWN_ROWS / 2);
    rp_put_threads(&document, profile, MARKDOWN_ROWS);
    if (profile->note_count > 0) {
        rp_heading(&document, 2, "Notes");
        rp_put_profile_notes(&document, profile);
    }
    return rp_document_finish(&document);
}

bool rp_write_profile(const rp_profile *profile, rp_destination to) {
    RP_WRITE_FILE(to, "profile.html", rp_write_profile_html, profile);
    RP_WRITE_FILE(to, "profile.md", write_markdown, profile);
    RP_WRITE_FILE(to, "frames.csv", rp_write_profile_frames, profile);
    RP_WRITE_FILE(to, "sites.csv", rp_write_profile_sites, profile);
    RP_WRITE_FILE(to, "stacks.folded", rp_write_folded_stacks, profile);
    RP_WRITE_FILE(to, "timeline.json", rp_write_timeline, profile);
    return !to.failed;
}
