/* A game in C that reaches gamepool by whichever route is being tested. */
#ifdef TWO_FILES
#include "gamepool.h"
#else
#include <gamepool/gamepool.h>
#endif

#include <stdio.h>

int main(void) {
    gp_pool_desc desc = {0};
    desc.object_size = 48;
    desc.checked = true;

    gp_stack pool;
    gp_concurrent *shared;
    if (gp_stack_init(&pool, &desc) != GP_OK || gp_concurrent_create(&shared, &desc) != GP_OK) {
        return 1;
    }
    void *bullet = gp_stack_get(&pool);
    gp_status wrong_pool = gp_concurrent_return(shared, bullet);
    gp_status right_pool = gp_stack_return(&pool, bullet);
    size_t leaked = gp_stack_destroy(&pool) + gp_concurrent_destroy(shared);
    printf("game: %s\n", gp_status_text(right_pool));
    return wrong_pool != GP_ERROR_FOREIGN || right_pool != GP_OK || leaked != 0;
}
