/* Linked into the sanitized poolbench that the tests run. Nothing can be preloaded under a
 * sanitizer, and its malloc is not the one that a game has. So where poolbench starts itself to ask
 * about a game's malloc, or a test asks for it, the child is the program of an ordinary build. */
#include "system/preload.h"

#include <stdlib.h>
#include <string.h>

const char *__real_pb_self_path(void);
const char *__wrap_pb_self_path(void);

static const char *plain_program;

/* glibc gives constructors the program's arguments. */
__attribute__((constructor)) static void choose_children(int count, char **words) {
    const char *command = count > 1 ? words[1] : "";
    if (strcmp(command, "race") == 0 || strcmp(command, "allocators") == 0 ||
        strcmp(command, "diagnose") == 0 || getenv("POOLBENCH_PLAIN_CHILDREN") != NULL) {
        plain_program = pb_find_companion("poolbench-plain");
    }
}

const char *__wrap_pb_self_path(void) {
    return plain_program != NULL ? plain_program : __real_pb_self_path();
}
