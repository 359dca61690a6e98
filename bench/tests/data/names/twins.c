/* Two functions that a linker can merge, and one that it can drop. */
#include <stdlib.h>

void *volatile kept;

__attribute__((noinline)) void fire_gun(void) {
    kept = malloc(48);
}

__attribute__((noinline)) void fire_laser(void) {
    kept = malloc(48);
}

#ifdef UNUSED_CODE
void never_called(void) {
    __asm__(".skip 65536");
    kept = NULL;
}
#endif

int main(void) {
    for (int i = 0; i < 500; i++) {
        fire_gun();
        free(kept);
        fire_laser();
        free(kept);
    }
}
