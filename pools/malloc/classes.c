#include "classes.h"

#define EIGHT_AFTER(n) (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7, (n) + 8
#define DOUBLING_OF(n) (n) / 4 * 5, (n) / 4 * 6, (n) / 4 * 7, (n) / 4 * 8

const int32_t gpm_class_steps[GPM_CLASSES] = {
    1 << 30,          EIGHT_AFTER(0),   EIGHT_AFTER(8),   EIGHT_AFTER(16),   EIGHT_AFTER(24),
    EIGHT_AFTER(32),  EIGHT_AFTER(40),  EIGHT_AFTER(48),  EIGHT_AFTER(56),   DOUBLING_OF(64),
    DOUBLING_OF(128), DOUBLING_OF(256), DOUBLING_OF(512), DOUBLING_OF(1024), DOUBLING_OF(2048)};
