#include "analysis/frame_thread.h"

#include "analysis/order.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    REMEMBERED_FRAMES = 8,
    LONGEST_CHAIN = 8 /* of threads that wait for one another */
};

/* One thread in the current frame. */
typedef struct pb_thread_part {
    uint32_t frame;   /* counted from 1; a game may have had far more threads than a frame has */
    double active_ns; /* running, or ready to */
    double allocator_ns, recorder_ns;
    double weight;
    uint32_t link; /* its place in the chain of waits, from 1 for the ending thread; else 0 */
} pb_thread_part;

typedef struct pb_handover {
    uint32_t waiter, waker;
    uint64_t waited_ns; /* in the current frame */
    uint8_t frames;     /* a bit for each in which it happened, the lowest for the current one */
} pb_handover;

/* What is left of the frame for the threads that it waited for. */
typedef struct room {
    double running_ns;
    double allocator_ns;
} room;

uint32_t pb_ending_thread(const sc_game_facts *facts, uint32_t frame) {
    if (facts == NULL || !facts->timed || frame >= facts->frame_end_count) {
        return PB_NO_THREAD;
    }
    return facts->frame_ends[frame].thread;
}

void pb_frame_threads_free(pb_frame_threads *threads) {
    free(threads->parts);
    free(threads->handovers);
}

static pb_thread_part *part_of(pb_frame_threads *threads, uint32_t thread) {
    while (threads->part_count <= thread) {
        SC_APPEND(threads->parts, threads->part_count) = (pb_thread_part){0};
    }
    pb_thread_part *part = &threads->parts[thread];
    if (part->frame != threads->frame_count) {
        *part = (pb_thread_part){.frame = threads->frame_count};
    }
    return part;
}

static void add_up_parts(pb_frame_threads *threads, const pb_frame_table *table) {
    for (size_t i = 0; i < table->cell_count; i++) {
        const pb_table_cell *cell = &table->cells[i];
        part_of(threads, cell->thread)->allocator_ns += (double)cell->use.allocator_ns;
    }
    for (size_t i = 0; i < table->wait_count; i++) {
        const pb_table_wait *wait = &table->waits[i];
        if (wait->waiter == wait->waker) {
            part_of(threads, wait->waiter)->active_ns += (double)wait->ns;
        }
    }
    for (size_t i = 0; i < table->usage_count; i++) {
        const pb_table_usage *usage = &table->usages[i];
        pb_thread_part *part = part_of(threads, usage->thread);
        if (usage->kind == SC_THREAD_CPU_NS || usage->kind == SC_THREAD_STALLED_NS) {
            part->active_ns += (double)usage->amount;
        }
        if (usage->kind == SC_THREAD_RECORDER_NS || usage->kind == SC_THREAD_STALLED_NS) {
            part->recorder_ns += (double)usage->amount;
        }
    }
}

static void age_handovers(pb_frame_threads *threads) {
    size_t kept = 0;
    for (size_t i = 0; i < threads->handover_count; i++) {
        pb_handover handover = threads->handovers[i];
        handover.frames = (uint8_t)(handover.frames << 1);
        handover.waited_ns = 0;
        if (handover.frames != 0) {
            threads->handovers[kept++] = handover;
        }
    }
    threads->handover_count = kept;
}

static int by_threads(const void *left, const void *right) {
    const pb_handover *a = left;
    const pb_handover *b = right;
    return pb_then(pb_rising(a->waiter, b->waiter), pb_rising(a->waker, b->waker));
}

/* Leaves one for each pair of threads. */
static void add_handovers(pb_frame_threads *threads, const pb_frame_table *table) {
    if (table->wait_count == 0) {
        return;
    }
    const size_t count = threads->handover_count + table->wait_count;
    SC_RESERVE(threads->handovers, threads->handover_capacity, count);
    pb_handover *all = threads->handovers;
    for (size_t i = 0; i < table->wait_count; i++) {
        const pb_table_wait wait = table->waits[i];
        all[threads->handover_count + i] = (pb_handover){wait.waiter, wait.waker, wait.ns, 1};
    }
    qsort(all, count, sizeof *all, by_threads);
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        if (by_threads(&all[last], &all[i]) == 0) {
            all[last].waited_ns += all[i].waited_ns;
            all[last].frames |= all[i].frames;
        } else {
            all[++last] = all[i];
        }
    }
    threads->handover_count = last + 1;
}

/* A thread's processor time is read only now and then, and lacks its waits for the heap's lock. */
static double running_ns(const pb_thread_part *part) {
    return fmax(1, fmax(part->active_ns, part->allocator_ns + part->recorder_ns));
}

static bool keeps_step(const pb_frame_threads *threads, const pb_handover *handover) {
    const uint32_t times = (uint32_t)__builtin_popcount(handover->frames);
    return times >= 2 && 4 * times >= 3 * MIN(threads->frame_count, REMEMBERED_FRAMES);
}

static bool is_open(const pb_frame_threads *threads, const pb_handover *handover, uint32_t link) {
    const pb_thread_part *waiter = &threads->parts[handover->waiter];
    return waiter->link == link && waiter->weight > 0 &&
           threads->parts[handover->waker].link == 0 &&
           (handover->waited_ns > 0 || keeps_step(threads, handover));
}

/* Of the threads that keep step with that link, the busiest. Those beside it run at the same time,
 * so they do not lengthen the frame again. */
static const pb_handover *find_partner(const pb_frame_threads *threads, uint32_t link) {
    const pb_handover *best = NULL;
    for (size_t i = 0; i < threads->handover_count; i++) {
        const pb_handover *next = &threads->handovers[i];
        if (is_open(threads, next, link) && keeps_step(threads, next) &&
            (best == NULL ||
             running_ns(&threads->parts[next->waker]) > running_ns(&threads->parts[best->waker]))) {
            best = next;
        }
    }
    return best;
}

static void admit(pb_thread_part *part, uint32_t link, double weight, room *left) {
    weight = fmin(weight, left->running_ns / running_ns(part));
    if (part->allocator_ns > 0) {
        weight = fmin(weight, left->allocator_ns / part->allocator_ns);
    }
    part->weight = fmax(0, weight);
    part->link = link;
    left->running_ns -= part->weight * running_ns(part);
    left->allocator_ns -= part->weight * part->allocator_ns;
}

/* Weighs the threads for which those of one link waited. */
static void follow_waits(pb_frame_threads *threads, uint32_t link, room *left) {
    pb_thread_part *parts = threads->parts;
    const pb_handover *partner = find_partner(threads, link);
    /* Whichever job ends last wakes the waiter, so the partner's work fills the other waits too. */
    double filled_ns = 0;
    if (partner != NULL) {
        admit(&parts[partner->waker], link + 1, parts[partner->waiter].weight, left);
        filled_ns = fmax(0, running_ns(&parts[partner->waker]) - (double)partner->waited_ns);
    }
    for (size_t i = 0; i < threads->handover_count; i++) {
        const pb_handover *next = &threads->handovers[i];
        if (!is_open(threads, next, link)) {
            continue;
        }
        const double shared_ns =
            keeps_step(threads, next) ? fmin(filled_ns, (double)next->waited_ns) : 0;
        filled_ns -= shared_ns;
        const double awaited =
            ((double)next->waited_ns - shared_ns) / running_ns(&parts[next->waker]);
        /* One that adds nothing still takes its place, lest a later link count it again. */
        admit(&parts[next->waker], link + 1, parts[next->waiter].weight * fmin(1, awaited), left);
    }
}

void pb_weigh_threads(pb_frame_threads *threads, const pb_frame_table *table, uint32_t ending,
                      uint64_t length_ns) {
    threads->ending = ending;
    if (ending == PB_NO_THREAD) {
        return;
    }
    threads->frame_count++;
    add_up_parts(threads, table);
    age_handovers(threads);
    add_handovers(threads, table);
    for (size_t i = 0; i < threads->handover_count; i++) {
        part_of(threads, threads->handovers[i].waiter);
        part_of(threads, threads->handovers[i].waker);
    }
    pb_thread_part *own = part_of(threads, ending);
    own->weight = 1;
    own->link = 1;
    room left = {(double)length_ns, (double)length_ns - own->allocator_ns - own->recorder_ns};
    for (uint32_t link = 1; link < LONGEST_CHAIN; link++) {
        follow_waits(threads, link, &left);
    }
}

double pb_thread_weight(const pb_frame_threads *threads, uint32_t thread) {
    if (threads->ending == PB_NO_THREAD) {
        return 1;
    }
    const bool took_part =
        thread < threads->part_count && threads->parts[thread].frame == threads->frame_count;
    return took_part ? threads->parts[thread].weight : 0;
}
