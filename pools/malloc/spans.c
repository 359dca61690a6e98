#include "spans.h"

#include "classes.h"
#include "fatal.h"
#include "locks.h"
#include "units.h"

#include <string.h>

enum {
    NONE = 0,         /* a queue names a span by its first unit plus 1 */
    RUNS_AT_ONCE = 64 /* that are returned under one hold of the lock */
};

/* The spans that have blocks to give. The one that has waited longest gives first, so the others
 * have time to become wholly free. */
typedef struct span_queue {
    _Alignas(64) uint32_t first;
    uint32_t last;
} span_queue;

/* Blocks of one span that follow each other in a list. */
typedef struct run {
    gpm_block *first, *last;
    uint32_t unit;
    uint32_t count;
} run;

typedef struct span_shape {
    size_t block_bytes;
    size_t units;
    size_t capacity;
} span_shape;

static span_queue queues[GPM_CLASSES];

/* The fewest units that waste at most a sixteenth. */
static span_shape shape_of(size_t size_class) {
    const uint32_t block_bytes = (uint32_t)gpm_class_bytes(size_class);
    uint32_t span_bytes = GPM_UNIT_BYTES;
    while (span_bytes % block_bytes > span_bytes / 16) {
        span_bytes += GPM_UNIT_BYTES;
    }
    return (span_shape){block_bytes, span_bytes / GPM_UNIT_BYTES, span_bytes / block_bytes};
}

static size_t spare_count(const gpm_span *span) {
    return (size_t)span->free_count + span->uncut_count;
}

static void enqueue(span_queue *queue, size_t unit) {
    gpm_span *spans = gpm_unit_spans();
    const uint32_t name = (uint32_t)unit + 1;
    spans[unit].earlier = queue->last;
    spans[unit].later = NONE;
    *(queue->last != NONE ? &spans[queue->last - 1].later : &queue->first) = name;
    queue->last = name;
}

static void dequeue(span_queue *queue, size_t unit) {
    gpm_span *spans = gpm_unit_spans();
    const gpm_span *span = &spans[unit];
    *(span->earlier != NONE ? &spans[span->earlier - 1].later : &queue->first) = span->later;
    *(span->later != NONE ? &spans[span->later - 1].earlier : &queue->last) = span->earlier;
}

/* The new span is in no queue. Gives GPM_NO_UNIT if the range cannot grow. */
static size_t open_span(size_t size_class, span_shape shape) {
    const size_t unit = gpm_units_take(shape.units, 1).first;
    if (unit == GPM_NO_UNIT) {
        return unit;
    }
    for (size_t i = 0; i < shape.units; i++) {
        gpm_unit_classes()[unit + i] = (uint8_t)size_class;
        gpm_unit_spans()[unit + i] = (gpm_span){.units_before = (uint16_t)i};
    }
    gpm_unit_spans()[unit].uncut_count = (uint16_t)shape.capacity;
    return unit;
}

static void close_span(size_t unit, span_shape shape) {
    memset(&gpm_unit_classes()[unit], 0, shape.units);
    gpm_units_return(unit, shape.units);
}

static void offer_span(size_t size_class, size_t unit) {
    gpm_lock(size_class);
    enqueue(&queues[size_class], unit);
    gpm_unlock(size_class);
}

/* Claims blocks that were never handed out. They are linked later, without the lock, since writing
 * to them may have to wait for the system. */
static run cut(size_t unit, span_shape shape, size_t most) {
    gpm_span *span = &gpm_unit_spans()[unit];
    const size_t count = most < span->uncut_count ? most : span->uncut_count;
    char *first = gpm_unit_address(unit) + (shape.capacity - span->uncut_count) * shape.block_bytes;
    span->uncut_count = (uint16_t)(span->uncut_count - count);
    char *last = first + (count - 1) * shape.block_bytes;
    return (run){(gpm_block *)first, (gpm_block *)last, .count = (uint32_t)count};
}

static void link_cut(run blocks, size_t block_bytes) {
    for (gpm_block *block = blocks.first; block != blocks.last; block = block->next) {
        block->next = (gpm_block *)((char *)block + block_bytes);
    }
    blocks.last->next = NULL;
}

static run take_free(gpm_span *span, size_t most) {
    run blocks = {span->first_free, span->last_free, .count = span->free_count};
    if (most < blocks.count) {
        blocks.last = blocks.first;
        for (blocks.count = 1; blocks.count < most; blocks.count++) {
            blocks.last = blocks.last->next;
        }
        span->first_free = blocks.last->next;
    } else {
        span->first_free = NULL;
    }
    span->free_count = (uint16_t)(span->free_count - blocks.count);
    return blocks;
}

/* Takes the free blocks of the queue's first spans, until it has half of `most`. */
static size_t gather(span_queue *queue, size_t most, gpm_block **list) {
    size_t count = 0;
    while (queue->first != NONE && count <= (most - 1) / 2) {
        const size_t unit = queue->first - 1;
        gpm_span *span = &gpm_unit_spans()[unit];
        if (span->free_count == 0 || (count > 0 && count + span->free_count > most)) {
            break;
        }
        const run blocks = take_free(span, most);
        *list = blocks.first;
        list = &blocks.last->next;
        count += blocks.count;
        if (spare_count(span) == 0) {
            dequeue(queue, unit);
        }
    }
    *list = NULL;
    return count;
}

static run cut_from_queue(span_queue *queue, span_shape shape, size_t most) {
    if (queue->first == NONE) {
        return (run){0};
    }
    const size_t unit = queue->first - 1;
    const run blocks = cut(unit, shape, most);
    if (spare_count(&gpm_unit_spans()[unit]) == 0) {
        dequeue(queue, unit);
    }
    return blocks;
}

static run cut_from_new_span(size_t size_class, span_shape shape, size_t most) {
    const size_t unit = open_span(size_class, shape);
    if (unit == GPM_NO_UNIT) {
        return (run){0};
    }
    const run blocks = cut(unit, shape, most);
    if (blocks.count < shape.capacity) {
        offer_span(size_class, unit);
    }
    return blocks;
}

size_t gpm_spans_take(size_t size_class, size_t most, gpm_block **list) {
    const span_shape shape = shape_of(size_class);
    gpm_lock(size_class);
    const size_t count = gather(&queues[size_class], most, list);
    run blocks = count == 0 ? cut_from_queue(&queues[size_class], shape, most) : (run){0};
    gpm_unlock(size_class);
    if (count > 0) {
        return count;
    }
    if (blocks.count == 0) {
        blocks = cut_from_new_span(size_class, shape, most);
    }
    if (blocks.count > 0) {
        link_cut(blocks, shape.block_bytes);
        *list = blocks.first;
    }
    return blocks.count;
}

static size_t span_of(const gpm_block *block, size_t size_class) {
    const size_t unit = gpm_unit_of(block);
    if (unit >= gpm_unit_count() || gpm_unit_classes()[unit] != size_class) {
        gpm_fatal("a block was freed twice, or written to after it was freed");
    }
    return size_class <= GPM_SMALL_CLASSES ? unit : unit - gpm_unit_spans()[unit].units_before;
}

static run take_run(size_t size_class, span_shape shape, size_t most, gpm_block **list) {
    run blocks = {*list, *list, (uint32_t)span_of(*list, size_class), 1};
    const uintptr_t start = (uintptr_t)gpm_unit_address(blocks.unit);
    const size_t span_bytes = shape.units * GPM_UNIT_BYTES;
    while (blocks.count < most && (uintptr_t)blocks.last->next - start < span_bytes) {
        blocks.last = blocks.last->next;
        blocks.count++;
    }
    *list = blocks.last->next;
    return blocks;
}

/* True if the span is now wholly free, and in no queue. */
static bool return_run(span_queue *queue, span_shape shape, const run *blocks) {
    gpm_span *span = &gpm_unit_spans()[blocks->unit];
    const size_t spare_before = spare_count(span);
    if (span->first_free == blocks->first || spare_before + blocks->count > shape.capacity) {
        gpm_fatal_free();
    }
    blocks->last->next = span->first_free;
    if (span->first_free == NULL) {
        span->last_free = blocks->last;
    }
    span->first_free = blocks->first;
    span->free_count = (uint16_t)(span->free_count + blocks->count);

    const bool wholly_free = spare_count(span) == shape.capacity;
    if (wholly_free && spare_before > 0) {
        dequeue(queue, blocks->unit);
    } else if (!wholly_free && spare_before == 0) {
        enqueue(queue, blocks->unit);
    }
    return wholly_free;
}

static void return_runs(size_t size_class, span_shape shape, const run *runs, size_t run_count) {
    uint32_t emptied[RUNS_AT_ONCE];
    size_t emptied_count = 0;
    gpm_lock(size_class);
    for (size_t i = 0; i < run_count; i++) {
        if (return_run(&queues[size_class], shape, &runs[i])) {
            emptied[emptied_count++] = runs[i].unit;
        }
    }
    gpm_unlock(size_class);
    for (size_t i = 0; i < emptied_count; i++) {
        close_span(emptied[i], shape);
    }
}

size_t gpm_spans_return(size_t size_class, size_t most, gpm_block **list) {
    const span_shape shape = shape_of(size_class);
    size_t count = 0;
    while (*list != NULL && count < most) {
        run runs[RUNS_AT_ONCE];
        size_t run_count = 0;
        for (; *list != NULL && count < most && run_count < RUNS_AT_ONCE; run_count++) {
            runs[run_count] = take_run(size_class, shape, most - count, list);
            count += runs[run_count].count;
        }
        return_runs(size_class, shape, runs, run_count);
    }
    return count;
}

void gpm_spans_check_live(size_t size_class, const gpm_block *block) {
    gpm_lock(size_class);
    const bool returned = gpm_unit_spans()[span_of(block, size_class)].first_free == block;
    gpm_unlock(size_class);
    if (returned) {
        gpm_fatal_free();
    }
}

void gpm_spans_warm(size_t size_class, size_t block_count) {
    const span_shape shape = shape_of(size_class);
    for (size_t count = 0; count < block_count; count += shape.capacity) {
        const size_t unit = open_span(size_class, shape);
        if (unit == GPM_NO_UNIT) {
            return;
        }
        memset(gpm_unit_address(unit), 0, shape.units * GPM_UNIT_BYTES);
        offer_span(size_class, unit);
    }
}
