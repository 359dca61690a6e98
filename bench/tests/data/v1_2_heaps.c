/* A game written against release 1.2, as C11 and C++17. Do not edit it: it holds the names of
 * poolbench_heap.h, poolbench_pool.h and poolbench_loading() to their promise. */
#include <gamepool/gamepool.h>
#include <poolbench_frame.h>
#include <poolbench_heap.h>
#include <poolbench_pool.h>

#include <string.h>

typedef struct spark {
    float x, y;
} spark;

static char memory[256];

int main(void) {
    gp_pool_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.object_size = sizeof(spark);
    gp_stack sparks;
    if (gp_stack_init(&sparks, &desc) != GP_OK) {
        return 1;
    }
    if (poolbench_report_pool(gp_stack_ref(&sparks), "Spark") != GP_OK) {
        return 2;
    }
    poolbench_loading(1);
    poolbench_alloc("level", memory, 128, "Map");
    poolbench_loading(0);
    for (int frame = 0; frame < 10; frame++) {
        gp_stack_return(&sparks, gp_stack_get(&sparks));
        poolbench_alloc("frame", memory + 128, 16, "One");
        poolbench_alloc("frame", memory + 144, 32, "Range");
        poolbench_alloc("frame", memory + 176, 48, NULL);
        poolbench_free("frame", memory + 128);
        poolbench_free_range("frame", memory + 144, memory + 176);
        poolbench_free_all("frame");
        poolbench_frame();
    }
    gp_stack_destroy(&sparks);
    return 0;
}
