#include "system/progress.h"

#include "system/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BAR_CELLS = 20,
    REDRAW_NS = 200000000,
    LOG_SECONDS = 15
};

static bool bar_on_screen;

static int terminal_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

static void draw(pb_progress *progress) {
    progress->drawn_ns = pb_now_ns();
    double share = progress->total > 0 ? fmin(progress->done / progress->total, 1) : 0;
    double elapsed_s = (double)(progress->drawn_ns - progress->started_ns) / 1e9;

    char bar[BAR_CELLS + 1] = "";
    memset(bar, '-', BAR_CELLS);
    memset(bar, '#', (size_t)(share * BAR_CELLS));
    char left[40] = "";
    if (share > 0.005 && elapsed_s > 1) {
        long seconds = lround(elapsed_s * (1 - share) / share);
        snprintf(left, sizeof left, "%ld:%02ld left  ", seconds / 60, seconds % 60);
    }
    if (!progress->on_terminal) {
        fprintf(stderr, "poolbench: %3.0f%%  %s%s\n", share * 100, left, progress->label);
        return;
    }
    char line[160];
    snprintf(line, sizeof line, "[%s] %3.0f%%  %s%s", bar, share * 100, left, progress->label);
    fprintf(stderr, "\r%.*s\033[K", terminal_columns() - 1, line);
    bar_on_screen = true;
}

void pb_progress_start(pb_progress *progress, double total) {
    const char *terminal = getenv("TERM");
    *progress = (pb_progress){
        .total = total,
        .weight = 1,
        .started_ns = pb_now_ns(),
        .drawn_ns = pb_now_ns(),
        .on_terminal = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
    };
}

void pb_progress_label(pb_progress *progress, const char *label) {
    if (!progress) {
        return;
    }
    snprintf(progress->label, sizeof progress->label, "%s", label);
    for (char *next = progress->label; *next; next++) {
        if ((unsigned char)*next < ' ' || *next == 0x7f) {
            *next = '?';
        }
    }
    if (progress->on_terminal) {
        draw(progress);
    } else {
        fprintf(stderr, "poolbench: measuring %s\n", progress->label);
    }
}

void pb_progress_advance(pb_progress *progress, double amount) {
    if (!progress) {
        return;
    }
    progress->done += amount * progress->weight;
    if (pb_now_ns() - progress->drawn_ns >=
        (progress->on_terminal ? REDRAW_NS : LOG_SECONDS * INT64_C(1000000000))) {
        draw(progress);
    }
}

void pb_progress_finish(pb_progress *progress) {
    if (progress) {
        pb_progress_erase();
    }
}

void pb_progress_erase(void) {
    if (bar_on_screen) {
        fputs("\r\033[K", stderr);
        bar_on_screen = false;
    }
}
