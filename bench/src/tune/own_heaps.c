#include "tune/own_heaps.h"

#include "tune/verdict.h"

#include <scenarios/heap_mark.h>

#include <stdlib.h>
#include <string.h>

typedef struct member {
    char *heap;
    rp_tuned_type *type;
} member;

static int by_heap(const void *left, const void *right) {
    return strcmp(((const member *)left)->heap, ((const member *)right)->heap);
}

static rp_heap_kind kind_of(const member *members, size_t count, bool has_frames) {
    /* A gamepool pool keeps its sizes, however briefly its objects live. */
    if (strncmp(members->heap, "gamepool", strlen("gamepool")) == 0) {
        return RP_HEAP_POOL;
    }
    bool is_emptied = has_frames;
    bool has_one_size = true;
    for (size_t i = 0; i < count; i++) {
        const rp_tuned_type *type = members[i].type;
        is_emptied &= type->usage.play_spawns == 0 || pb_ends_in_its_frame(&type->usage);
        has_one_size &= type->size == members->type->size;
    }
    if (is_emptied) {
        return RP_HEAP_ARENA;
    }
    return has_one_size ? RP_HEAP_POOL : RP_HEAP_GENERAL;
}

void pb_classify_heaps(rp_tuned_scenario *scenario) {
    member *members = sc_alloc(scenario->type_count, sizeof *members);
    size_t count = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        char *heap = sc_heap_of_site(scenario->types[t].site);
        if (heap != NULL) {
            members[count++] = (member){heap, &scenario->types[t]};
        }
    }
    qsort(members, count, sizeof *members, by_heap);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_heap(&members[first], &members[end]) == 0) {
            end++;
        }
        const rp_heap_kind kind = kind_of(members + first, end - first, !scenario->sliced);
        for (size_t i = first; i < end; i++) {
            members[i].type->heap = kind;
        }
    }
    for (size_t i = 0; i < count; i++) {
        free(members[i].heap);
    }
    free(members);
}
