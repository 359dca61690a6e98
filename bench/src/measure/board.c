#include "measure/board.h"

#include "system/message.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Populated, so that no timed frame takes a page fault on it. */
static void *map(int descriptor, int protection) {
    struct stat file;
    void *pages = fstat(descriptor, &file) != 0 ? MAP_FAILED
                                                : mmap(NULL, (size_t)file.st_size, protection,
                                                       MAP_SHARED | MAP_POPULATE, descriptor, 0);
    if (pages == MAP_FAILED) {
        pb_error("cannot map the memory shared with a worker: %s", strerror(errno));
        return NULL;
    }
    return pages;
}

static void *create(size_t bytes, int *descriptor) {
    *descriptor = memfd_create("poolbench", MFD_CLOEXEC);
    void *pages = NULL;
    if (*descriptor < 0 || ftruncate(*descriptor, (off_t)bytes) != 0) {
        pb_error("cannot make %zu bytes of shared memory: %s", bytes, strerror(errno));
    } else {
        pages = map(*descriptor, PROT_READ | PROT_WRITE);
    }
    if (!pages && *descriptor >= 0) {
        close(*descriptor);
        *descriptor = -1;
    }
    return pages;
}

static size_t board_bytes(uint32_t type_count, uint32_t frame_count) {
    return sizeof(pb_board) + type_count * sizeof(pb_pool_size) + frame_count * sizeof(pb_sample);
}

pb_board *pb_board_create(uint32_t type_count, uint32_t frame_count, int *descriptor) {
    pb_board *board = create(board_bytes(type_count, frame_count), descriptor);
    if (board) {
        board->type_count = type_count;
        board->frame_count = frame_count;
    }
    return board;
}

void pb_board_destroy(pb_board *board, int descriptor) {
    if (board) {
        munmap(board, board_bytes(board->type_count, board->frame_count));
        close(descriptor);
    }
}

pb_board *pb_board_map(int descriptor) {
    return map(descriptor, PROT_READ | PROT_WRITE);
}

pb_pool_size *pb_board_sizes(pb_board *board) {
    return (pb_pool_size *)(board + 1);
}

pb_sample *pb_board_samples(pb_board *board) {
    return (pb_sample *)(pb_board_sizes(board) + board->type_count);
}

/* Points the plan's arrays at their places after its header in `pages`, copying them there first
 * if asked. Gives the size of the whole; with NULL pages it does nothing else. */
static size_t lay_out(pb_plan *plan, unsigned char *pages, bool copy) {
    size_t used = sizeof *plan;
#define PLACE(array, count)                                                                        \
    if (pages) {                                                                                   \
        plan->array = copy ? memcpy(pages + used, plan->array, plan->count * sizeof *plan->array)  \
                           : pages + used;                                                         \
    }                                                                                              \
    used += plan->count * sizeof *plan->array
    PLACE(ops, op_count);
    PLACE(types, type_count);
    PLACE(runs, run_count);
    PLACE(steps, step_count);
    PLACE(markers, marker_count);
#undef PLACE
    return used;
}

int pb_plan_share(const pb_plan *plan) {
    pb_plan header = *plan;
    size_t bytes = lay_out(&header, NULL, false);
    int descriptor;
    unsigned char *pages = create(bytes, &descriptor);
    if (pages) {
        lay_out(&header, pages, true);
        memcpy(pages, &header, sizeof header);
        munmap(pages, bytes);
    }
    return descriptor;
}

bool pb_plan_map(int descriptor, pb_plan *plan) {
    unsigned char *pages = map(descriptor, PROT_READ);
    if (pages) {
        memcpy(plan, pages, sizeof *plan);
        lay_out(plan, pages, false);
    }
    return pages != NULL;
}
