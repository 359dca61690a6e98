/* Is this the same site? Within one recording, two places are one site when their texts are equal.
 * Between recordings, or a recording and a tuning file, a rebuild may have moved lines, changed
 * sizes and renamed functions, so there are degrees of likeness. */
#ifndef BENCH_ANALYSIS_SAME_SITE_H
#define BENCH_ANALYSIS_SAME_SITE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* It borrows its texts. */
typedef struct pb_site_key {
    const char *place; /* as sc_place.site has it; empty for a type that is no call site */
    /* What a rebuild leaves the same: the function, or without its name the system library. It is
     * empty for the rest of a stripped game, and does not end in a NUL. */
    const char *function;
    size_t function_length;
    uint32_t bytes;
} pb_site_key;

/* The key is made from the text, since that is all that a tuning file holds of a site. */
pb_site_key pb_key_of_site(const char *place, bool is_system, uint32_t bytes);

/* A log's type is known by its name alone, whatever its size. */
pb_site_key pb_key_of_type(const char *name);

typedef enum pb_likeness {
    PB_SAME_PLACE_AND_SIZE,
    PB_SAME_PLACE_AND_CLASS, /* the sizes round up to one power of two */
    PB_SAME_FUNCTION_AND_SIZE,
    PB_SAME_FUNCTION
} pb_likeness;

/* An order for sorting and searching, in which sites that are alike compare as 0. Sorting by
 * function and size also sorts by function. */
int pb_compare_sites(const pb_site_key *a, const pb_site_key *b, pb_likeness likeness);

/* Whether one may be the other after its function was renamed or inlined. */
bool pb_may_be_renamed(const pb_site_key *a, const pb_site_key *b);

#endif
