/* A game written against gamepool 1.1's arena and size classes, in what C11 and C++17 share. It
 * uses every public name of theirs.
 *
 * NEVER EDIT THIS FILE. If it stops building or passing, the library has broken its users: fix the
 * library. Names that a later release adds go in a file of their own. */
#include <gamepool/arena.h>
#include <gamepool/monitor.h>
#include <gamepool/size_classes.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
#define OK(call) CHECK((call) == GP_OK)

static void use_arena(gp_allocator heap) {
    gp_arena_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.capacity_bytes = 1024;
    desc.max_bytes = 8192;
    desc.growth_bytes = 512;
    desc.double_buffered = true;
    desc.allocator = heap;
    gp_arena arena;
    OK(gp_arena_init(&arena, &desc));

    int *last_frame = GP_ARENA_GET(&arena, int, 4);
    CHECK(last_frame != NULL);
    last_frame[3] = 7;
    gp_arena_reset(&arena);
    const gp_arena_position mark = gp_arena_mark(&arena);
    memset(gp_arena_get(&arena, 100, 64), 0, 100);
    CHECK(last_frame[3] == 7 && gp_arena_stats(&arena).live == 100);
    OK(gp_arena_rewind(&arena, mark));

    OK(gp_arena_prewarm(&arena, 4096));
    const gp_pool_ref ref = gp_arena_ref(&arena);
    CHECK(ref.stats(ref.pool).idle == 4096);
    CHECK(gp_arena_trim(&arena, 0) == 4096);
    const gp_allocator allocator = gp_arena_allocator(&arena);
    CHECK(allocator.allocate(allocator.user, 24, 8) != NULL);
    CHECK(gp_arena_destroy(&arena) == 24);

    static unsigned char memory[256];
    memset(&desc, 0, sizeof desc);
    desc.buffer = memory;
    desc.buffer_size = sizeof memory;
    OK(gp_arena_init(&arena, &desc));
    CHECK(gp_arena_get(&arena, 192, 0) != NULL && gp_arena_get(&arena, 256, 0) == NULL);
    gp_arena_destroy(&arena);
}

static void count_misuse(const gp_misuse *misuse, void *count) {
    *(int *)count += misuse->status == GP_ERROR_FOREIGN;
}

static void use_size_classes(gp_allocator heap) {
    int misuses = 0;
    gp_size_classes_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.max_size = 256;
    desc.checked = true;
    desc.plain_malloc = false;
    desc.allocator = heap;
    gp_size_classes pool;
    OK(gp_size_classes_init(&pool, &desc));
    desc.on_misuse = count_misuse;
    desc.user = &misuses;
    OK(gp_size_classes_set_hooks(&pool, &desc));

    CHECK(gp_size_classes_class_size(&pool, 20) == 32);
    OK(gp_size_classes_prewarm(&pool, 20, 10));
    void *block = gp_size_classes_get(&pool, 20);
    CHECK(gp_size_classes_return(&pool, block, 200) == GP_ERROR_FOREIGN && misuses == 1);
    block = gp_size_classes_resize(&pool, block, 20, 1000);
    OK(gp_size_classes_return(&pool, block, 1000));
    block = gp_size_classes_get_aligned(&pool, 8, 64);
    CHECK(block != NULL && (uintptr_t)block % 64 == 0);
    OK(gp_size_classes_return_aligned(&pool, block, 8, 64));

    gp_stats stats;
    gp_pool_ref ref;
    OK(gp_size_classes_class_stats(&pool, 20, &stats));
    OK(gp_size_classes_class_ref(&pool, 20, &ref));
    CHECK(stats.idle == 10 && ref.object_size == 32);
    CHECK(gp_size_classes_trim(&pool, 0) >= 10 && gp_size_classes_stats(&pool).idle == 0);
    const gp_allocator allocator = gp_size_classes_allocator(&pool);
    CHECK(allocator.allocate(allocator.user, 24, 8) != NULL);
    ref = gp_size_classes_ref(&pool);
    CHECK(ref.stats(ref.pool).live == 1 && gp_size_classes_destroy(&pool) == 1);
}

int main(void) {
    gp_monitor monitor;
    OK(gp_monitor_init(&monitor, NULL));
    use_arena(gp_monitor_allocator(&monitor));
    use_size_classes(gp_monitor_allocator(&monitor));
    const gp_monitor_counts total = gp_monitor_total(&monitor);
    CHECK(total.allocated_bytes != 0 && total.allocated_bytes == total.released_bytes);
    return 0;
}
