#include "genres/scenario/herd.h"

#include <stdlib.h>

typedef struct sc_herd_member {
    uint32_t older, newer;
    uint32_t serial; /* 0 once it has left */
} member;

typedef struct sc_herd_death {
    uint32_t frame, serial, member;
} death;

static bool earlier(death a, death b) {
    return a.frame != b.frame ? a.frame < b.frame : a.serial < b.serial;
}

static void push_death(sc_herd *herd, death added) {
    SC_RESERVE(herd->deaths, herd->death_capacity, herd->death_count + 1);
    size_t at = herd->death_count++;
    for (; at > 0 && earlier(added, herd->deaths[(at - 1) / 2]); at = (at - 1) / 2) {
        herd->deaths[at] = herd->deaths[(at - 1) / 2];
    }
    herd->deaths[at] = added;
}

static death pop_death(sc_herd *herd) {
    death *heap = herd->deaths;
    death first = heap[0];
    death last = heap[--herd->death_count];
    size_t at = 0;
    for (size_t child = 1; child < herd->death_count; child = 2 * at + 1) {
        if (child + 1 < herd->death_count && earlier(heap[child + 1], heap[child])) {
            child++;
        }
        if (!earlier(heap[child], last)) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return first;
}

bool sc_herd_spawn(sc_herd *herd, uint32_t death_frame) {
    uint32_t index = sc_builder_spawn(herd->builder, herd->type, 0) + 1;
    if (sc_builder_failure(herd->builder) != NULL) {
        return false;
    }
    SC_RESERVE(herd->members, herd->member_capacity, index + 1);
    member *members = herd->members;
    if (herd->live == 0) {
        members[0] = (member){0};
    }
    herd->live++;
    herd->last_serial++;
    members[index] = (member){.older = members[0].older, .serial = herd->last_serial};
    members[members[0].older].newer = index;
    members[0].older = index;
    if (death_frame != SC_NEVER) {
        push_death(herd, (death){death_frame, herd->last_serial, index});
    }
    return true;
}

static void remove_member(sc_herd *herd, uint32_t index) {
    member *leaving = &herd->members[index];
    herd->members[leaving->older].newer = leaving->newer;
    herd->members[leaving->newer].older = leaving->older;
    leaving->serial = 0;
    herd->live--;
    sc_builder_despawn(herd->builder, herd->type, index - 1, 0);
}

void sc_herd_remove_oldest(sc_herd *herd) {
    remove_member(herd, herd->members[0].newer);
}

void sc_herd_expire(sc_herd *herd, uint32_t frame) {
    while (herd->death_count > 0 && herd->deaths[0].frame <= frame) {
        death due = pop_death(herd);
        if (herd->members[due.member].serial == due.serial) {
            remove_member(herd, due.member);
        }
    }
}

void sc_herd_free(sc_herd *herd) {
    free(herd->members);
    free(herd->deaths);
}
