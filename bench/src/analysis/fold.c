#include "analysis/fold.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

pb_folder pb_folder_create(pb_model *model) {
    return (pb_folder){.model = model,
                       .held = sc_alloc(model->site_count, sizeof(pb_live)),
                       .rows = sc_alloc(model->site_count, sizeof(uint32_t)),
                       .sites = sc_alloc(model->site_count, sizeof(pb_frame_site))};
}

void pb_folder_free(pb_folder *folder) {
    pb_frame_threads_free(&folder->threads);
    free(folder->held);
    free(folder->rows);
    free(folder->sites);
}

static pb_thread_use *thread_at(pb_model *model, uint32_t thread) {
    while (model->thread_count <= thread) {
        SC_APPEND(model->threads, model->thread_count) = (pb_thread_use){0};
    }
    return &model->threads[thread];
}

static pb_heap_use *row_of(pb_folder *folder, pb_frame *frame, uint32_t site) {
    if (folder->rows[site] == 0) {
        frame->sites[frame->site_count++] = (pb_frame_site){.site = site};
        folder->rows[site] = (uint32_t)frame->site_count;
    }
    return &frame->sites[folder->rows[site] - 1].use;
}

/* A block that backs a heap is counted through the objects in it, but its time is its own. */
static pb_heap_use counted_use(pb_heap_use use, sc_role role) {
    if (!sc_role_counts_blocks(role)) {
        use.allocations = 0;
        use.worker_allocations = 0;
        use.frees = 0;
    }
    if (!sc_role_counts_bytes(role)) {
        use.allocated_bytes = 0;
        use.freed_bytes = 0;
    }
    return use;
}

static uint64_t part_of(uint64_t amount, double weight) {
    return weight >= 1 ? amount : MIN(amount, (uint64_t)((double)amount * weight + 0.5));
}

static void fold_cell(pb_folder *folder, const pb_table_cell *cell, pb_frame *frame) {
    pb_model *model = folder->model;
    pb_stack_use *stack = &model->stacks[cell->stack];
    pb_heap_use use = cell->use;
    const double weight = pb_thread_weight(&folder->threads, cell->thread);
    use.worker_allocations = use.allocations - part_of(use.allocations, weight);
    use.worker_ns = use.allocator_ns - part_of(use.allocator_ns, weight);
    if (folder->threads.ending != PB_NO_THREAD && cell->thread != folder->threads.ending) {
        frame->awaited_ns += pb_frame_ns(&use);
    }
    pb_use_add(row_of(folder, frame, stack->site), &use);
    use = counted_use(use, model->sites[stack->site].role);
    pb_use_add(&frame->use, &use);
    if (pb_is_covered(&model->phases, frame->number)) {
        pb_use_add(&stack->all, &use);
    }
    if (frame->is_play) {
        pb_use_add(&stack->play, &use);
        pb_use_add(&thread_at(model, cell->thread)->play, &use);
    }
}

static void fold_site(pb_folder *folder, const pb_frame_site *row, pb_frame *frame) {
    pb_model *model = folder->model;
    pb_site *site = &model->sites[row->site];
    pb_live *held = &folder->held[row->site];
    const pb_live growth = pb_growth(&row->use);
    held->blocks += growth.blocks;
    held->bytes += growth.bytes;
    if (pb_is_covered(&model->phases, frame->number)) {
        pb_use_add(&site->all, &row->use);
    }
    if (frame->is_play) {
        const uint32_t part = folder->opened_parts - 1;
        pb_use_add(&site->play, &row->use);
        site->floors.blocks[part] = MIN(site->floors.blocks[part], held->blocks);
        site->floors.bytes[part] = MIN(site->floors.bytes[part], held->bytes);
        pb_summit_add(&site->summit, *held, folder->played_frames);
    }
    folder->rows[row->site] = 0;
}

/* An awaited thread sleeps whenever the frame does not need it, so only its work counts. */
static bool is_work(sc_thread_usage kind) {
    return kind != SC_THREAD_PRESENTING_NS && kind != SC_THREAD_WAITS &&
           kind != SC_THREAD_PREEMPTIONS;
}

static void fold_usage(pb_folder *folder, const pb_table_usage *usage, pb_frame *frame) {
    pb_model *model = folder->model;
    const pb_frame_threads *threads = &folder->threads;
    if (usage->thread == threads->ending ||
        (threads->ending != PB_NO_THREAD && is_work(usage->kind))) {
        frame->thread_usage[usage->kind] +=
            part_of(usage->amount, pb_thread_weight(threads, usage->thread));
    }
    if (frame->is_play && usage->kind == SC_THREAD_RECORDER_NS) {
        model->recorder_ns += usage->amount;
        thread_at(model, usage->thread)->game_cpu_ns -= (int64_t)usage->amount;
    }
    if (frame->is_play && usage->kind == SC_THREAD_CPU_NS) {
        thread_at(model, usage->thread)->game_cpu_ns += (int64_t)usage->amount;
    }
}

static uint64_t core_wait_ns_of(const pb_folder *folder, const pb_frame_table *table) {
    uint64_t ns = 0;
    for (size_t i = 0; i < table->wait_count; i++) {
        const pb_table_wait *wait = &table->waits[i];
        if (wait->waiter == wait->waker) {
            ns += part_of(wait->ns, pb_thread_weight(&folder->threads, wait->waiter));
        }
    }
    return ns;
}

static uint64_t length_ns_of(const sc_game_facts *facts, uint32_t frame) {
    if (facts == NULL || facts->frame_source == NULL || frame >= facts->frame_end_count) {
        return 0;
    }
    const uint64_t start_us = frame > 0 ? facts->frame_ends[frame - 1].clock_us : 0;
    return (facts->frame_ends[frame].clock_us - start_us) * 1000;
}

/* The recorder's cost is an estimate, which must leave room for what was measured. */
static uint64_t recorder_ns_of(const pb_frame *frame) {
    const uint64_t *used = frame->thread_usage;
    const uint64_t room_ns = frame->length_ns - MIN(frame->length_ns, pb_frame_ns(&frame->use));
    return MIN(used[SC_THREAD_RECORDER_NS] + used[SC_THREAD_STALLED_NS], room_ns);
}

/* Notes what the sites hold in each part of play up to `end`. A short play has empty parts. */
static void open_parts(pb_folder *folder, uint32_t end) {
    pb_model *model = folder->model;
    for (; folder->opened_parts < end; folder->opened_parts++) {
        for (size_t i = 0; i < model->site_count; i++) {
            model->sites[i].floors.blocks[folder->opened_parts] = folder->held[i].blocks;
            model->sites[i].floors.bytes[folder->opened_parts] = folder->held[i].bytes;
        }
    }
}

static void begin_play_frame(pb_folder *folder) {
    pb_model *model = folder->model;
    const uint64_t part =
        (uint64_t)folder->played_frames * PB_LEAK_PARTS / model->phases.play_frames;
    open_parts(folder, (uint32_t)part + 1);
    for (size_t i = 0; folder->played_frames == 0 && i < model->site_count; i++) {
        model->sites[i].at_start = folder->held[i];
        model->sites[i].summit.most = folder->held[i];
    }
}

static void keep_as_busiest(pb_model *model, const pb_frame *frame) {
    free(model->busiest_frame.sites);
    model->busiest_frame = *frame;
    model->busiest_frame.sites = sc_alloc(frame->site_count, sizeof *frame->sites);
    memcpy(model->busiest_frame.sites, frame->sites, frame->site_count * sizeof *frame->sites);
}

static void end_play_frame(pb_folder *folder, const pb_frame *frame) {
    pb_model *model = folder->model;
    pb_use_add(&model->play, &frame->use);
    model->awaited_ns += frame->awaited_ns;
    model->core_wait_ns += pb_core_wait_ns(frame);
    model->play_frame_ns += frame->length_ns - frame->recorder_ns;
    if (folder->played_frames == 0 ||
        frame->use.allocations > model->busiest_frame.use.allocations) {
        keep_as_busiest(model, frame);
    }
    folder->played_frames++;
    if (folder->played_frames == model->phases.play_frames) {
        open_parts(folder, PB_LEAK_PARTS);
        for (size_t i = 0; i < model->site_count; i++) {
            model->sites[i].at_end = folder->held[i];
        }
    }
}

pb_frame pb_fold_frame(pb_folder *folder, const pb_frame_table *table, uint32_t number,
                       uint64_t live_bytes) {
    pb_model *model = folder->model;
    const uint32_t ending = pb_ending_thread(model->facts, number);
    pb_frame frame = {.number = number,
                      .is_play = pb_is_play(&model->phases, number),
                      .length_ns = length_ns_of(model->facts, number),
                      .process_faults = table->process_faults,
                      .live_bytes = live_bytes,
                      .sites = folder->sites};
    pb_weigh_threads(&folder->threads, table, ending, frame.length_ns);
    if (frame.is_play) {
        begin_play_frame(folder);
    }
    for (size_t i = 0; i < table->cell_count; i++) {
        fold_cell(folder, &table->cells[i], &frame);
    }
    for (size_t i = 0; i < frame.site_count; i++) {
        fold_site(folder, &frame.sites[i], &frame);
    }
    for (size_t i = 0; i < table->usage_count; i++) {
        fold_usage(folder, &table->usages[i], &frame);
    }
    frame.core_wait_ns = core_wait_ns_of(folder, table);
    frame.recorder_ns = recorder_ns_of(&frame);
    if (pb_is_covered(&model->phases, number)) {
        pb_use_add(&model->all, &frame.use);
    }
    if (pb_is_shown(&model->phases, number) && ending != PB_NO_THREAD) {
        thread_at(model, ending)->has_frames = true;
    }
    if (frame.is_play) {
        end_play_frame(folder, &frame);
    }
    return frame;
}
