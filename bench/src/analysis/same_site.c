#include "analysis/same_site.h"

#include "analysis/order.h"

#include <scenarios/function_name.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_CLASS_BYTES = 16
};

static char *copy_between(const char *start, const char *end) {
    return sc_format("%.*s", (int)(end - start), start);
}

/* A site in one of the game's heaps starts "[HEAP] " or "memory for [HEAP] from ". */
static const char *skip_heap(const char *place) {
    static const char backing[] = "memory for [";
    const bool backs = strncmp(place, backing, strlen(backing)) == 0;
    const char *ending = backs ? "] from " : "] ";
    const char *end = backs || place[0] == '[' ? strstr(place, ending) : NULL;
    return end != NULL ? end + strlen(ending) : place;
}

/* An address is "MODULE+0x...", or "MODULE@0x..." in a heaptrack file. Gives the module's end. */
static const char *find_offset(const char *address) {
    const char *end = strstr(address, "+0x");
    return end != NULL ? end : strstr(address, "@0x");
}

/* The bracket in front of a closing "(ADDRESS)", or NULL. A name and a module may hold others. */
static const char *find_address(const char *place) {
    size_t open = 0;
    for (const char *at = place + strlen(place); at-- > place;) {
        open += *at == ')';
        if (open == 0) {
            return NULL;
        }
        open -= *at == '(';
        if (open == 0) {
            return at > place && at[-1] == ' ' ? at : NULL;
        }
    }
    return NULL;
}

/* Takes the name over. */
static void set_function(pb_site_key *key, char *whole) {
    free(key->function);
    free(key->signature);
    free(key->name);
    key->function = whole;
    key->signature = sc_unnumbered_function_name(whole);
    key->name = sc_short_function_name(whole, 0);
}

static void read_function(pb_site_key *key, const char *start, const char *end) {
    char *shown = copy_between(start, end);
    set_function(key, sc_whole_function_name(shown));
    free(shown);
}

/* A place is "FUNCTION at FILE:LINE", "FUNCTION (ADDRESS)" or "ADDRESS". */
pb_site_key pb_key_of_site(const char *place, bool is_system, uint32_t bytes) {
    const char *start = skip_heap(place);
    pb_site_key key = {.place = place, .heap = copy_between(place, start), .bytes = bytes};
    const char *at = strstr(start, " at ");
    const char *line = at != NULL ? strrchr(at, ':') : NULL;
    const char *address = find_address(start);
    const char *offset = find_offset(start);
    if (line != NULL && (offset == NULL || offset > at)) {
        read_function(&key, start, at);
        key.path = copy_between(at + strlen(" at "), line);
        key.line = strtoull(line + 1, NULL, 10);
    } else if (address != NULL && offset != NULL && offset > address) {
        read_function(&key, start, address - 1);
        key.path = copy_between(address + 1, offset);
        key.line = strtoull(offset + 1, NULL, 16);
    } else {
        set_function(&key, copy_between(start, is_system && offset != NULL ? offset : start));
        key.path = sc_copy_text("");
    }
    return key;
}

pb_site_key pb_key_of_place(const sc_place *place, uint32_t bytes) {
    pb_site_key key = pb_key_of_site(place->site, place->is_system, bytes);
    if (place->has_function) {
        set_function(&key, sc_copy_text(place->function));
        free(key.path);
        key.path = sc_copy_text(place->file[0] != '\0' ? place->file : place->module);
    }
    return key;
}

pb_site_key pb_key_of_type(const char *name) {
    return (pb_site_key){.place = "",
                         .heap = sc_copy_text(""),
                         .function = sc_copy_text(name),
                         .signature = sc_copy_text(name),
                         .name = sc_copy_text(name),
                         .path = sc_copy_text("")};
}

void pb_site_key_free(pb_site_key *key) {
    free(key->heap);
    free(key->function);
    free(key->signature);
    free(key->name);
    free(key->path);
    *key = (pb_site_key){0};
}

static uint64_t class_of(uint32_t bytes) {
    uint64_t class_bytes = SMALLEST_CLASS_BYTES;
    while (class_bytes < bytes) {
        class_bytes *= 2;
    }
    return class_bytes;
}

static const char *file_of(const pb_site_key *key) {
    const char *slash = strrchr(key->path, '/');
    return slash != NULL ? slash + 1 : key->path;
}

static int compare_in(const pb_site_key *a, const pb_site_key *b, unsigned respect) {
    switch (respect) {
    case PB_SAME_PLACE:
        return strcmp(a->place, b->place);
    case PB_SAME_FUNCTION:
        return pb_then(strcmp(a->function, b->function), strcmp(a->path, b->path));
    case PB_SAME_SIGNATURE:
        return strcmp(a->signature, b->signature);
    case PB_SAME_NAME:
        return strcmp(a->name, b->name);
    case PB_SAME_FILE:
        return strcmp(file_of(a), file_of(b));
    case PB_SAME_CLASS:
        return pb_rising(class_of(a->bytes), class_of(b->bytes));
    case PB_SAME_SIZE:
        return pb_rising(a->bytes, b->bytes);
    default:
        return 0;
    }
}

int pb_compare_sites(const pb_site_key *a, const pb_site_key *b, unsigned likeness) {
    int order = strcmp(a->heap, b->heap);
    for (unsigned respect = 1; respect <= likeness && order == 0; respect *= 2) {
        order = compare_in(a, b, likeness & respect);
    }
    return order;
}

bool pb_is_numbered(const pb_site_key *key) {
    return strcmp(key->function, key->signature) != 0;
}

bool pb_may_be_renamed(const pb_site_key *a, const pb_site_key *b) {
    const bool are_nameless = a->function[0] == '\0' && b->function[0] == '\0';
    return a->bytes != 0 &&
           pb_compare_sites(a, b, are_nameless ? PB_SAME_CLASS : PB_SAME_SIZE) == 0;
}

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool has_last_part_of(const char *name, const char *other) {
    const char *colon = strrchr(other, ':');
    const char *part = colon != NULL ? colon + 1 : other;
    if (strcmp(part, "operator()") == 0 && strstr(name, "{lambda}") != NULL) {
        return true;
    }
    const size_t length = strlen(part);
    for (const char *at = name; length > 0 && (at = strstr(at, part)) != NULL; at++) {
        if ((at == name || !is_in_word(at[-1])) && !is_in_word(at[length])) {
            return true;
        }
    }
    return false;
}

/* Names that are both qualified, such as Gun::fire and Turret::fire, are no pieces. */
static bool is_piece_of(const char *piece, const char *name) {
    const char *colon = strchr(piece, ':');
    return (colon == NULL || colon == piece) && has_last_part_of(name, piece);
}

bool pb_shares_a_name(const pb_site_key *a, const pb_site_key *b) {
    return is_piece_of(a->name, b->name) || is_piece_of(b->name, a->name);
}

typedef struct ordering {
    pb_site_keys keys;
    unsigned likeness;
} ordering;

static int by_likeness_and_line(const void *left, const void *right, void *context) {
    const ordering *how = context;
    const size_t indexes[] = {*(const size_t *)left, *(const size_t *)right};
    const pb_site_key *a = how->keys.items[indexes[0]];
    const pb_site_key *b = how->keys.items[indexes[1]];
    const int order = pb_then(pb_compare_sites(a, b, how->likeness), pb_rising(a->line, b->line));
    return pb_then(pb_then(order, strcmp(a->function, b->function)),
                   pb_rising(indexes[0], indexes[1]));
}

/* The caller frees the indexes. */
static size_t *sort_keys(pb_site_keys keys, unsigned likeness, size_t *count) {
    size_t *order = sc_alloc(keys.count, sizeof *order);
    *count = 0;
    for (size_t i = 0; i < keys.count; i++) {
        const pb_site_key *key = keys.items[i];
        if (key != NULL && (key->function[0] != '\0' || (likeness & PB_SAME_PLACE) != 0)) {
            order[(*count)++] = i;
        }
    }
    qsort_r(order, *count, sizeof *order, by_likeness_and_line, &(ordering){keys, likeness});
    return order;
}

void pb_offer_like_sites(pb_site_keys sites, pb_site_keys others, unsigned likeness,
                         pb_site_offer *offer, void *context) {
    size_t site_count;
    size_t other_count;
    size_t *site_order = sort_keys(sites, likeness, &site_count);
    size_t *other_order = sort_keys(others, likeness, &other_count);
    size_t first = 0;
    for (size_t i = 0; i < site_count; i++) {
        const pb_site_key *key = sites.items[site_order[i]];
        for (size_t at = first; at < other_count; at++) {
            const int order = pb_compare_sites(others.items[other_order[at]], key, likeness);
            if (order < 0) {
                first = at + 1;
            } else if (order > 0 || offer(context, site_order[i], other_order[at])) {
                break;
            }
        }
    }
    free(site_order);
    free(other_order);
}
