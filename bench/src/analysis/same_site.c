#include "analysis/same_site.h"

#include "analysis/order.h"

#include <string.h>
#include <sys/param.h>

enum {
    SMALLEST_CLASS_BYTES = 16
};

/* A place is "FUNCTION at FILE:LINE", "FUNCTION (ADDRESS)" or "ADDRESS". */
static size_t function_length(const char *place) {
    const char *end = strstr(place, " at ");
    if (end == NULL) {
        end = strstr(place, " (");
    }
    return end != NULL ? (size_t)(end - place) : 0;
}

/* An address is "MODULE+0x...", or "MODULE@0x..." in a heaptrack file. */
static size_t module_length(const char *address) {
    const char *end = strstr(address, "+0x");
    if (end == NULL) {
        end = strstr(address, "@0x");
    }
    return end != NULL ? (size_t)(end - address) : 0;
}

pb_site_key pb_key_of_site(const char *place, bool is_system, uint32_t bytes) {
    const size_t function = function_length(place);
    const size_t module = module_length(place);
    const bool starts_with_address = module > 0 && (function == 0 || module < function);
    pb_site_key key = {.place = place, .function = place, .bytes = bytes};
    if (!starts_with_address) {
        key.function_length = function;
    } else if (is_system) {
        key.function_length = module;
    }
    return key;
}

pb_site_key pb_key_of_type(const char *name) {
    return (pb_site_key){.place = "", .function = name, .function_length = strlen(name)};
}

static uint64_t class_of(uint32_t bytes) {
    uint64_t class_bytes = SMALLEST_CLASS_BYTES;
    while (class_bytes < bytes) {
        class_bytes *= 2;
    }
    return class_bytes;
}

static int compare_functions(const pb_site_key *a, const pb_site_key *b) {
    const int order = memcmp(a->function, b->function, MIN(a->function_length, b->function_length));
    return pb_then(order, pb_rising(a->function_length, b->function_length));
}

int pb_compare_sites(const pb_site_key *a, const pb_site_key *b, pb_likeness likeness) {
    switch (likeness) {
    case PB_SAME_PLACE_AND_SIZE:
        return pb_then(strcmp(a->place, b->place), pb_rising(a->bytes, b->bytes));
    case PB_SAME_PLACE_AND_CLASS:
        return pb_then(strcmp(a->place, b->place),
                       pb_rising(class_of(a->bytes), class_of(b->bytes)));
    case PB_SAME_FUNCTION_AND_SIZE:
        return pb_then(compare_functions(a, b), pb_rising(a->bytes, b->bytes));
    case PB_SAME_FUNCTION:
        break;
    }
    return compare_functions(a, b);
}

bool pb_may_be_renamed(const pb_site_key *a, const pb_site_key *b) {
    return a->bytes != 0 && a->bytes == b->bytes;
}
