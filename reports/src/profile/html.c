/* profile.html. The answer, the tables and the memory chart need no script. The scripts add the
 * frame timeline, the flame graph and each site's sizes and callers. */
#include "profile/parts.h"
#include "render/page.h"

#include <reports/chart.h>

#include <stdlib.h>

enum {
    SITE_ROWS = 20000,
    GROWTH_ROWS = 15,
    GARBAGE_ROWS = 30,
    CALL_ROWS = 5000
};

static void put_markup(rp_document *document, const char *markup) {
    fputs(markup, rp_document_block(document));
}

static void put_frames(rp_document *document, const rp_profile *profile) {
    put_markup(document,
               "<section id=\"frames\"><h2>Frames</h2>\n"
               "<p>Click a frame for its cause and its sites, and drag to zoom. The arrow keys "
               "step by frames, Page Up and Page Down by hitches, and + and - zoom.</p>\n"
               "<div class=\"card\"><div class=\"controls\">"
               "<label>Frame <input id=\"frame-number\" type=\"number\"></label>"
               "<label>Show <select id=\"frame-measure\"><option value=\"time\">time</option>"
               "<option value=\"allocations\">allocations</option>");
    if (profile->timed) {
        put_markup(document, "<option value=\"allocator\">time in the allocator</option>"
                             "<option value=\"faults\">page faults</option>");
    }
    put_markup(document, "</select></label><button id=\"frame-reset\">All frames</button>"
                         "<span id=\"frame-legend\"></span></div>\n"
                         "<p id=\"frame-error\" role=\"alert\"></p>\n"
                         "<canvas id=\"timeline\" tabindex=\"0\" role=\"slider\" "
                         "aria-label=\"Timeline of frames\"></canvas>\n"
                         "<div id=\"frame-panel\"></div></div>\n"
                         "<div id=\"slowest\">");
    rp_put_slowest_frames(document, profile, RP_SLOW_FRAMES);
    put_markup(document, "</div></section>\n");
}

static void draw_memory(FILE *out, const void *record, unsigned width) {
    const rp_profile *profile = record;
    rp_point live[RP_MEMORY_POINTS];
    rp_point peak[RP_MEMORY_POINTS];
    const bool frames = profile->frame_count > 0;
    for (size_t i = 0; i < profile->memory_count; i++) {
        const rp_memory_point *point = &profile->memory[i];
        const double x = frames ? point->frame : point->seconds * 1e9;
        live[i] = (rp_point){x, (double)point->live_bytes};
        peak[i] = (rp_point){x, (double)point->peak_bytes};
    }
    const rp_series series[] = {
        {"peak since the point before", peak, profile->memory_count, RP_STYLE_GREY, false},
        {"live", live, profile->memory_count, RP_STYLE_BLUE, false},
    };
    const rp_chart chart = {
        .title = "Live bytes",
        .subtitle = "As the game asked for them, without the allocator's own overhead",
        .x = {frames ? "frame" : "time", frames ? RP_UNIT_COUNT : RP_UNIT_NS, false},
        .y = {.unit = RP_UNIT_BYTES},
        .width = width,
    };
    rp_write_line_chart(out, &chart, series, SC_COUNT(series));
}

static void put_memory(rp_document *document, const rp_profile *profile) {
    put_markup(document, "<section id=\"memory\"><h2>Memory</h2>\n");
    rp_page_chart(document->out, draw_memory, profile);
    rp_put_growth(document, profile, GROWTH_ROWS);
    put_markup(document, "</section>\n");
}

static void put_flame_graph(rp_document *document, const rp_profile *profile) {
    put_markup(document,
               "<section id=\"calls\"><h2>Flame graph</h2>\n"
               "<p>Callers are above, and sites below. Grey is drivers and system libraries. "
               "Click a call to zoom, or use the arrow keys and Enter. Escape resets the "
               "zoom.</p>\n<div class=\"card\"><div class=\"controls\">"
               "<label>Width <select id=\"flame-measure\"><option value=\"0\">allocations</option>"
               "<option value=\"1\">bytes</option>");
    if (profile->timed) {
        put_markup(document, "<option value=\"2\">time in the allocator</option>");
    }
    put_markup(document, "</select></label><label>In <select id=\"flame-part\">"
                         "<option value=\"play\">play</option>"
                         "<option value=\"all\">loading and play</option></select></label>"
                         "<label>Find <input id=\"flame-find\" type=\"search\"></label>"
                         "<button id=\"flame-next\">Next match</button>"
                         "<button id=\"flame-reset\">Reset zoom</button>"
                         "<span id=\"flame-found\" role=\"status\"></span></div>\n"
                         "<div id=\"flame\" role=\"group\" aria-label=\"Calls\"></div>"
                         "<p id=\"flame-status\"></p>\n"
                         "<div id=\"flame-site\" role=\"region\" aria-label=\"Chosen site\" "
                         "tabindex=\"-1\"></div></div></section>\n");
}

static void put_sites(rp_document *document, const rp_profile *profile) {
    put_markup(document, "<section id=\"sites\" class=\"one-filter\"><h2>Sites</h2>\n"
                         "<p>Click a site for its sizes and callers, or a heading to sort. "
                         "A free counts at the site that allocated the block.</p>\n");
    for (int group = 0; group < RP_SITE_GROUPS; group++) {
        rp_put_sites(document, profile, (rp_site_group)group, SITE_ROWS);
    }
    if (profile->site_count == 0) {
        rp_paragraph(document, "No allocation was recorded.");
    }
    put_markup(document, "</section>\n");
    rp_put_threads(document, profile, SITE_ROWS);
}

bool rp_write_profile_html(FILE *out, const rp_profile *profile) {
    rp_page_begin(out, profile->name, rp_profile_page_css);
    fprintf(
        out,
        "<nav><div><a href=\"#top\">Answer</a>%s<a href=\"#memory\">Memory</a>"
        "<a href=\"#calls\">Flame graph</a><a href=\"#sites\">Sites</a>%s</div></nav>\n<main>\n",
        profile->frame_count > 0 ? "<a href=\"#frames\">Frames</a>" : "",
        profile->note_count > 0 ? "<a href=\"#notes\">Notes</a>" : "");
    rp_document document = {.out = out, .format = RP_FORMAT_HTML};
    rp_heading(&document, 1, "Profile of %s", profile->name);
    put_markup(&document, "<section class=\"answer\"><h3>The answer</h3>");
    rp_put_profile_answer(&document, profile);
    put_markup(&document, "</section>\n");
    if (profile->detail) {
        put_markup(&document, "<section id=\"chosen\">");
        rp_put_frame_detail(&document, profile, SITE_ROWS, CALL_ROWS);
        put_markup(&document, "</section>\n");
    }
    if (profile->garbage.objects > 0) {
        put_markup(&document, "<section id=\"garbage\"><h2>Garbage</h2>\n");
        rp_put_garbage_tables(&document, &profile->garbage, GARBAGE_ROWS);
        put_markup(&document, "</section>\n");
    }
    if (profile->frame_count > 0) {
        put_frames(&document, profile);
    }
    put_memory(&document, profile);
    put_flame_graph(&document, profile);
    put_sites(&document, profile);
    if (profile->note_count > 0) {
        put_markup(&document, "<section id=\"notes\"><h2>Notes</h2>\n");
        rp_put_profile_notes(&document, profile);
        put_markup(&document, "</section>\n");
    }
    put_markup(&document, "</main>\n");
    rp_write_page_data(out, profile);
    char *script = sc_format("%s%s%s%s", rp_profile_data_js, rp_profile_frames_js,
                             rp_profile_flame_js, rp_profile_sites_js);
    rp_page_end(out, script);
    free(script);
    return rp_document_finish(&document);
}
