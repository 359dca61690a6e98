#include "race/advice.h"

#include "system/message.h"

#include <scenarios/base.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A file that a user has cut down to sizes and capacities advises them all. */
static bool is_advised(const rp_tuning_row *row) {
    return strcmp(row->verdict, "pool") == 0 || row->verdict[0] == '\0';
}

typedef struct size_class {
    bool advised;
    uint64_t capacity;
    double timed_calls, saved_us; /* a frame */
} size_class;

static size_class *gather(const rp_tuning_file *file, const char *allocator) {
    size_class *classes = sc_alloc(PB_SIZE_CLASSES + 1, sizeof *classes);
    for (const rp_tuning_row *row = file->rows; row < file->rows + file->row_count; row++) {
        size_class *own = &classes[pb_size_class(row->object_size)];
        own->advised |= is_advised(row);
        own->capacity += row->initial;
        const double saved_us = strcmp(allocator, "system") == 0           ? row->saved_us
                                : strcmp(allocator, row->best_malloc) == 0 ? row->saved_over_best_us
                                                                           : NAN;
        if (isfinite(saved_us) && row->spawns_per_frame > 0) {
            own->timed_calls += row->spawns_per_frame;
            own->saved_us += saved_us;
        }
    }
    size_t pools = 0;
    for (size_t class = 0; class < PB_SIZE_CLASSES; class ++) {
        classes[class].advised = classes[class].advised && pools++ < PB_MOST_POOLS;
    }
    return classes;
}

char *pb_advised_pools(const rp_tuning_file *file) {
    size_class *classes = gather(file, "");
    char list[PB_MOST_POOLS * 32] = "";
    int length = 0;
    size_t left_out = 0;
    for (size_t class = 0; class < PB_SIZE_CLASSES; class ++) {
        if (classes[class].advised) {
            length += sprintf(list + length, "%s%zu:%" PRIu64, length > 0 ? "," : "",
                              (class + 1) * PB_SIZE_STEP, classes[class].capacity);
        }
    }
    for (const rp_tuning_row *row = file->rows; row < file->rows + file->row_count; row++) {
        const size_t class = pb_size_class(row->object_size);
        left_out += is_advised(row) && (class == PB_SIZE_CLASSES || !classes[class].advised);
    }
    free(classes);
    if (left_out > 0) {
        pb_warning(
            "%s: %zu advised types are not pooled: the pools serve %d sizes, of 1 to %d bytes",
            file->path, left_out, PB_MOST_POOLS, PB_SIZE_CLASSES * PB_SIZE_STEP);
    }
    if (length == 0) {
        pb_error("%s advises no pool with a size, so --pools has nothing to try", file->path);
    }
    return length > 0 ? sc_copy_text(list) : NULL;
}

double pb_predict_saving(const rp_tuning_file *file, const char *allocator,
                         const double by_class[PB_SIZE_CLASSES]) {
    size_class *classes = gather(file, allocator);
    double saved_us = 0;
    for (size_t class = 0; class < PB_SIZE_CLASSES; class ++) {
        const size_class *own = &classes[class];
        if (own->advised) {
            saved_us +=
                own->timed_calls > 0 ? by_class[class] * own->saved_us / own->timed_calls : NAN;
        }
    }
    free(classes);
    return saved_us / 1e6;
}
