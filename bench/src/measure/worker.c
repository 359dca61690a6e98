#include "measure/worker.h"

#include "adapters/plugins.h"
#include "measure/board.h"
#include "measure/crew.h"
#include "replay/buffer.h"
#include "replay/conditions.h"
#include "system/clock.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22 /* since Linux 5.14; older kernels refuse it, which does no harm */
#endif

static uint64_t obey(const pb_order *order, pb_timed_pass *pass, pb_board *board) {
    pass->script = order->script;
    switch (order->kind) {
    case PB_ORDER_OPEN: {
        int64_t start = pb_now_ns();
        pb_stage_open(pass->stage, pb_board_sizes(board), pass->warmer == NULL);
        return (uint64_t)(pb_now_ns() - start);
    }
    case PB_ORDER_TURN:
        return pb_timed_pass_turn(pass, order->steps);
    case PB_ORDER_DRAIN: {
        uint64_t checksum = pb_timed_pass_turn(pass, (pb_span){0, 0});
        pb_stage_drain(pass->stage, order->script);
        pass->warmer = NULL;
        return checksum;
    }
    case PB_ORDER_MEMORY:
        pb_memory_pass(pass->stage, pb_board_sizes(board), pass->warmer, &board->memory);
        return board->memory.checksum;
    case PB_ORDER_READY:
        break;
    }
    return 0;
}

/* A game has used its heap long before it makes a pool, so an allocator's own start is no part of
 * set-up, of the first frame or of the resident memory. */
static void start_allocator(void *context, uint32_t lane) {
    (void)context;
    (void)lane;
    free(malloc(1));
}

/* Otherwise the first frame would pay for paging the program in. */
static int page_in_code(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    (void)context;
    uintptr_t page_mask = (uintptr_t)sysconf(_SC_PAGESIZE) - 1;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W)) {
            madvise((void *)(start & ~page_mask), segment->p_memsz + (start & page_mask),
                    MADV_POPULATE_READ);
        }
    }
    return 0;
}

bool pb_worker_serve(void) {
    pb_plan plan;
    pb_board *board = pb_board_map(PB_CREW_SHARED + 1);
    if (!board || !pb_plan_map(PB_CREW_SHARED, &plan) || !pb_plugins_inherit() ||
        !pb_crew_greet()) {
        return false;
    }
    pb_stage *stage = pb_stage_create(&plan, pb_strategy_find(board->strategy));
    pb_warmer warmer;
    pb_warmer_init(&warmer, stage, board->warming, pb_board_sizes(board));
    pb_timed_pass pass = {
        .stage = stage,
        .samples = {memset(pb_board_samples(board), 0, board->frame_count * sizeof(pb_sample)),
                    pb_buffer(plan.lane_count > 1 ? board->frame_count : 0, sizeof(pb_sample))},
        .warmer = pb_warms_at_startup(board->warming) ? NULL : &warmer,
        .evict_buffer = pb_buffer(board->evict_bytes, 1),
        .evict_bytes = board->evict_bytes,
        .planted_slowdown = board->planted_slowdown,
    };
    dl_iterate_phdr(page_in_code, NULL);
    pb_threads_run(&stage->threads, start_allocator, NULL);
    if (board->aged_heap) {
        stage->aged_heap_bytes = pb_age_heap();
    }

    bool opened = false;
    pb_order order;
    while (pb_crew_receive(&order, sizeof order)) {
        uint64_t reply = obey(&order, &pass, board);
        opened |= order.kind != PB_ORDER_READY;
        if (!pb_crew_reply(&reply, sizeof reply)) {
            return false;
        }
    }
    if (opened) {
        pb_stage_close(stage);
    }
    return true;
}
