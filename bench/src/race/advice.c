#include "race/advice.h"

#include "analysis/advised.h"
#include "system/message.h"

#include <scenarios/base.h>

#include <inttypes.h>

/* Which size classes get a pool: the smallest that are advised, as many as the library serves. The
 * last class stands for the sizes that it cannot serve. */
typedef struct pooled_sizes {
    bool has[PB_SIZE_CLASSES + 1];
} pooled_sizes;

static pooled_sizes choose_sizes(const rp_tuning_file *file) {
    pooled_sizes advised = {{false}};
    for (size_t i = 0; i < file->row_count; i++) {
        if (pb_is_advised(&file->rows[i])) {
            advised.has[pb_size_class(file->rows[i].object_size)] = true;
        }
    }
    pooled_sizes pooled = {{false}};
    size_t count = 0;
    for (size_t size_class = 0; size_class < PB_SIZE_CLASSES; size_class++) {
        if (advised.has[size_class] && count < PB_MOST_POOLS) {
            pooled.has[size_class] = true;
            count++;
        }
    }
    return pooled;
}

static uint64_t capacity_of(const rp_tuning_file *file, size_t size_class) {
    uint64_t capacity = 0;
    for (size_t i = 0; i < file->row_count; i++) {
        if (pb_size_class(file->rows[i].object_size) == size_class) {
            capacity += file->rows[i].initial;
        }
    }
    return capacity;
}

static void warn_of_left_out(const rp_tuning_file *file, const pooled_sizes *pooled) {
    size_t left_out = 0;
    for (size_t i = 0; i < file->row_count; i++) {
        const rp_tuning_row *row = &file->rows[i];
        if (pb_is_advised(row) && !pooled->has[pb_size_class(row->object_size)]) {
            left_out++;
        }
    }
    if (left_out > 0) {
        pb_warning(
            "%s: %zu advised types are not pooled: the pools serve %d sizes, of 1 to %d bytes",
            file->path, left_out, PB_MOST_POOLS, PB_SIZE_CLASSES * PB_SIZE_STEP);
    }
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
    const pooled_sizes pooled = choose_sizes(file);
    warn_of_left_out(file, &pooled);
    sc_string list = {0};
    for (size_t size_class = 0; size_class < PB_SIZE_CLASSES; size_class++) {
        if (pooled.has[size_class]) {
            sc_append_item(&list, ",", "%zu:%" PRIu64, (size_class + 1) * PB_SIZE_STEP,
                           capacity_of(file, size_class));
        }
    }
    if (list.length == 0) {
        pb_notice("%s advises no pool with a size, so the race goes on without pools", file->path);
        return NULL;
    }
    return sc_string_finish(&list);
}
