/* Game code, built under the function name and size that the test gives. */
#include <stdlib.h>

static void *volatile kept;

__attribute__((noinline)) void NAME(void) {
    kept = malloc(SIZE);
    free(kept);
}

void update(void) {
    for (int i = 0; i < 500; i++) {
        NAME();
    }
}
