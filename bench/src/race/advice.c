#include "race/advice.h"

#include "analysis/advised.h"
#include "system/allocator.h"
#include "system/message.h"

#include <scenarios/base.h>
#include <scenarios/heap_mark.h>

#include <inttypes.h>
#include <stdlib.h>

/* As gamepool_malloc has them. */
enum {
    STEP_BYTES = 16,
    POOLED_BYTES = 64 << 10,
    STEPS = POOLED_BYTES / STEP_BYTES
};

typedef struct warmed_size {
    bool advised;
    uint64_t capacity;
} warmed_size;

/* Gives the number of advised rows whose sizes have no pool. */
static size_t add_up(const rp_tuning_file *file, warmed_size sizes[STEPS]) {
    size_t left_out = 0;
    for (size_t i = 0; i < file->row_count; i++) {
        const rp_tuning_row *row = &file->rows[i];
        if (sc_is_managed_site(row->site)) {
            continue; /* no malloc serves it */
        }
        if (row->object_size > 0 && row->object_size <= POOLED_BYTES) {
            warmed_size *size = &sizes[(row->object_size - 1) / STEP_BYTES];
            size->advised |= pb_is_advised(row);
            size->capacity += row->initial;
        } else if (pb_is_advised(row)) {
            left_out++;
        }
    }
    return left_out;
}

static void warn_of_unknown_verdicts(const rp_tuning_file *file) {
    for (size_t i = 0; i < file->row_count; i++) {
        const rp_tuning_row *row = &file->rows[i];
        if (!pb_has_known_verdict(row)) {
            pb_warning("%s: the verdict '%s' of %s is not pool, inconclusive or dont_pool, so its "
                       "pool is tried",
                       file->path, row->verdict, row->type);
        }
    }
}

char *pb_advised_pools(const rp_tuning_file *file) {
    warn_of_unknown_verdicts(file);
    warmed_size *sizes = sc_alloc(STEPS, sizeof *sizes);
    const size_t left_out = add_up(file, sizes);
    if (left_out > 0) {
        pb_warning("%s: %zu advised types are not warmed: the heap pools sizes of 1 to %d bytes",
                   file->path, left_out, POOLED_BYTES);
    }
    sc_string list = {0};
    for (size_t step = 0; step < STEPS; step++) {
        if (sizes[step].advised) {
            sc_append_item(&list, ",", "%zu:%" PRIu64, (step + 1) * STEP_BYTES,
                           sizes[step].capacity);
        }
    }
    free(sizes);
    if (list.length == 0) {
        pb_notice("%s advises no pool with a size, so the race goes on without pools", file->path);
        return NULL;
    }
    char *name = sc_format(PB_OWN_ALLOCATOR ":GAMEPOOL_MALLOC_WARM=%s", list.text);
    sc_string_free(&list);
    return name;
}
