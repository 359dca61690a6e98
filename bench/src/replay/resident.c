#include "replay/resident.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

double pb_resident_bytes(void) {
    static const char key[] = "\nAnonymous:";
    char text[2048];
    int descriptor = open("/proc/self/smaps_rollup", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return NAN;
    }
    ssize_t length = read(descriptor, text, sizeof text - 1);
    close(descriptor);
    text[length > 0 ? length : 0] = '\0';
    const char *line = strstr(text, key);
    return line ? (double)strtoull(line + strlen(key), NULL, 10) * 1024 : NAN;
}

void pb_touch_stack(void *context, uint32_t lane) {
    (void)context;
    (void)lane;
    volatile char pages[32 * 1024];
    for (size_t at = 0; at < sizeof pages; at += 1024) {
        pages[at] = 0;
    }
}
