#include "warm.h"

#include "classes.h"
#include "spans.h"

#include <unistd.h>

/* Moves past a number of at most nine digits. */
static bool read_number(const char **text, size_t *number) {
    const char *start = *text;
    for (*number = 0; **text >= '0' && **text <= '9' && *text - start < 9; ++*text) {
        *number = *number * 10 + (size_t)(**text - '0');
    }
    return *text > start;
}

static bool read_mark(const char **text, char mark) {
    const bool found = **text == mark;
    *text += found;
    return found;
}

static bool read_counts(const char *list, size_t counts[GPM_CLASSES]) {
    do {
        size_t bytes;
        size_t count;
        if (!read_number(&list, &bytes) || !read_mark(&list, ':') || !read_number(&list, &count)) {
            return false;
        }
        if (bytes <= GPM_POOLED_BYTES) {
            counts[gpm_class_for(bytes)] += count;
        }
    } while (read_mark(&list, ','));
    return *list == '\0';
}

bool gpm_warm(const char *list) {
    size_t counts[GPM_CLASSES] = {0};
    if (!read_counts(list, counts)) {
        return false;
    }
    size_t total_bytes = 0;
    for (size_t size_class = 1; size_class < GPM_CLASSES; size_class++) {
        total_bytes += counts[size_class] * gpm_class_bytes(size_class);
    }
    if (total_bytes / (size_t)getpagesize() > (size_t)sysconf(_SC_PHYS_PAGES) / 2) {
        return false;
    }
    for (size_t size_class = 1; size_class < GPM_CLASSES; size_class++) {
        gpm_spans_warm(size_class, counts[size_class]);
    }
    return true;
}
