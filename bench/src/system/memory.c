#include "system/memory.h"

#include "system/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void pb_out_of_memory(void) {
    pb_error("out of memory");
    exit(1);
}

static void *required(void *block) {
    if (!block) {
        pb_out_of_memory();
    }
    return block;
}

void *pb_alloc(size_t count, size_t size) {
    return required(calloc(count ? count : 1, size ? size : 1));
}

void *pb_resize(void *block, size_t count, size_t size) {
    return required(reallocarray(block, count ? count : 1, size ? size : 1));
}

/* The capacity is the next power of two, so it needs no field of its own. */
void *pb_make_room(void *items, size_t count, size_t size) {
    return (count & (count - 1)) == 0 ? pb_resize(items, 2 * count, size) : items;
}

char *pb_copy_text(const char *text) {
    return required(strdup(text));
}

char *pb_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return required(length < 0 ? NULL : text);
}
