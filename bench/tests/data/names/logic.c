/* Game code, built under the function name and size that the test gives. */
#include <stdlib.h>

#ifndef NAME
#define NAME fire
#define SIZE 48
#endif

void NAME(void);
void update(void);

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
