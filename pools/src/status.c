#include <gamepool/common.h>

int gp_version(void) {
    return GP_VERSION;
}

const char *gp_status_text(gp_status status) {
    switch (status) {
    case GP_OK:
        return "ok";
    case GP_ERROR_ARGUMENT:
        return "a null argument, or settings that contradict each other";
    case GP_ERROR_SIZE:
        return "a size is zero or overflows";
    case GP_ERROR_ALIGNMENT:
        return "the alignment is not a power of two";
    case GP_ERROR_MEMORY:
        return "out of memory";
    case GP_ERROR_LIMIT:
        return "the pool is at its limit";
    case GP_ERROR_DOUBLE_RETURN:
        return "the object was already returned";
    case GP_ERROR_FOREIGN:
        return "the pointer is not the start of an object of this pool";
    case GP_ERROR_STALE:
        return "the handle is null or its object was returned";
    case GP_ERROR_RANGE:
        return "the index is not below the live count";
    case GP_ERROR_NOT_FOUND:
        return "no such key, name or component";
    case GP_ERROR_EXISTS:
        return "the key, name or component is already there";
    case GP_ERROR_BUSY:
        return "an iteration or a hook is in progress";
    case GP_ERROR_THREAD:
        return "the object belongs to another thread";
    case GP_ERROR_WRITE:
        return "the write callback failed";
    }
    return "unknown status";
}
