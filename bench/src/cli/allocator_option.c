#include "cli/allocator_option.h"

#include "system/memory.h"

#include <stdlib.h>
#include <string.h>

pb_exit pb_arg_allocators(const pb_args *args, pb_allocators *allocators) {
    char *list = NULL;
    for (size_t i = 0; i < args->option_count; i++) {
        if (strcmp(args->options[i].name, "allocator") == 0) {
            char *longer =
                pb_format("%s%s%s", list ? list : "", list ? "," : "", args->options[i].value);
            free(list);
            list = longer;
        }
    }
    const pb_allocator_status status = pb_allocators_find(list, allocators);
    free(list);
    return status == PB_ALLOCATOR_OK        ? PB_EXIT_OK
           : status == PB_ALLOCATOR_UNKNOWN ? PB_EXIT_USAGE
                                            : PB_EXIT_FAILED;
}
