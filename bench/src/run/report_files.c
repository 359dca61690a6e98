#include "run/report_files.h"

#include "system/message.h"
#include "system/output.h"

#include <reports/files.h>
#include <reports/json.h>
#include <reports/terminal.h>
#include <scenarios/base.h>

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RESULTS_FILE "results.json"

static void remove_from_folder(void *folder, const char *name) {
    char *path = sc_format("%s/%s", (const char *)folder, name);
    unlink(path);
    free(path);
}

static bool prepare(const char *folder) {
    char *charts = sc_format("%s/" RP_CHART_FOLDER, folder);
    bool prepared = pb_output_prepare(folder) && pb_output_prepare(charts);
    free(charts);
    return prepared;
}

/* Adds the reports to the files already started, and puts all in place. */
static bool finish(const char *folder, const rp_results *results) {
    if (!pb_output_finish(rp_write_files(results, PB_DESTINATION(folder)))) {
        return false;
    }
    rp_visit_unused_charts(results, remove_from_folder, (void *)folder);
    return true;
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool rebuild(const char *folder, const rp_results *results) {
    if (!prepare(folder) || !finish(folder, results)) {
        return false;
    }
    if (!rp_write_terminal(stdout, results)) {
        return pb_error("cannot print the report");
    }
    pb_notice("wrote report.html, report.md and results.csv in %s", folder);
    return true;
}

bool pb_report(const char *path, const char *folder, bool frames_only) {
    rp_results results;
    if (!pb_read_results(path, &results)) {
        return false;
    }
    bool done = true;
    if (frames_only) {
        rp_write_frames_csv(stdout, &results);
    } else {
        char *source = sc_copy_text(path);
        const char *beside_source = is_folder(path) ? path : dirname(source);
        done = rebuild(folder ? folder : beside_source, &results);
        free(source);
    }
    rp_results_free(&results);
    return done;
}

/* Gives the text of results.json, and what reading it back gives. */
static bool store(const rp_results *results, char **json, rp_results *stored) {
    sc_error error;
    sc_string text = {0};
    bool is_stored = rp_write_json(sc_string_stream(&text), results, &error);
    *json = sc_string_finish(&text);
    if (is_stored) {
        FILE *in = sc_required(fmemopen(*json, strlen(*json), "r"));
        is_stored = rp_read_json(in, stored, &error);
        fclose(in);
    }
    return is_stored || pb_error("cannot write " RESULTS_FILE ": %s", error.message);
}

static bool write_files(const char *folder, const char *json, const rp_results *stored) {
    if (!prepare(folder)) {
        return false;
    }
    FILE *out = pb_output_open(folder, RESULTS_FILE);
    if (out == NULL) {
        return false;
    }
    fputs(json, out);
    return finish(folder, stored);
}

/* The reports are built from what the file keeps, so `poolbench report` gives the same bytes. */
bool pb_write_reports(const char *folder, const rp_results *results) {
    char *json = NULL;
    rp_results stored = {0};
    bool written = store(results, &json, &stored);
    if (written) {
        written = write_files(folder, json, &stored);
    }
    rp_results_free(&stored);
    free(json);
    return written;
}

bool pb_read_results(const char *path, rp_results *results) {
    *results = (rp_results){0};
    char *file = is_folder(path) ? sc_format("%s/" RESULTS_FILE, path) : sc_copy_text(path);
    FILE *in = fopen(file, "re");
    sc_error error;
    bool read = in && rp_read_json(in, results, &error);
    if (!in) {
        pb_error("cannot read %s: %s%s", file, strerror(errno),
                 errno == ENOENT ? "; name the --out folder of a `poolbench run`" : "");
    } else {
        pb_output_spare(in);
        fclose(in);
    }
    if (in && !read) {
        pb_error("%s: %s", file, error.message);
    }
    free(file);
    return read;
}
