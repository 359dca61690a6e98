/* Is this the same site? Within one recording, two places are one site when their texts are equal.
 * Between recordings, or a recording and a tuning file, a rebuild may have moved lines, changed
 * sizes, and renumbered or renamed functions, so there are degrees of likeness. */
#ifndef BENCH_ANALYSIS_SAME_SITE_H
#define BENCH_ANALYSIS_SAME_SITE_H

#include <scenarios/recorded_game.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* It owns every text but the place. A zeroed key may be freed. */
typedef struct pb_site_key {
    const char *place; /* as sc_place.site has it; empty for a type that is no call site */
    char *heap;        /* the mark of one of the game's own heaps, or empty */
    /* The whole name, or without one the system library. It is empty for the rest of a stripped
     * game. */
    char *function;
    char *signature; /* the same without what a compiler numbers */
    char *name;      /* its shortest form */
    char *path;      /* of the source file, or else the module; empty without a function */
    uint64_t line;   /* or else the offset in the module */
    uint32_t bytes;
} pb_site_key;

/* From a site's text, which is all that a tuning file or a converted recording holds of it. */
pb_site_key pb_key_of_site(const char *place, bool is_system, uint32_t bytes);

/* From a recording, which has the function's whole name. */
pb_site_key pb_key_of_place(const sc_place *place, uint32_t bytes);

/* A log's type is known by its name alone, whatever its size. */
pb_site_key pb_key_of_type(const char *name);

void pb_site_key_free(pb_site_key *key);

/* What two sites have in common, besides their heap. Any of these may be combined. */
typedef enum pb_likeness {
    PB_SAME_PLACE = 1 << 0,
    PB_SAME_FUNCTION = 1 << 1, /* the whole name, and the path */
    PB_SAME_SIGNATURE = 1 << 2,
    PB_SAME_NAME = 1 << 3,
    PB_SAME_FILE = 1 << 4,  /* in whatever folder */
    PB_SAME_CLASS = 1 << 5, /* the sizes round up to one power of two */
    PB_SAME_SIZE = 1 << 6
} pb_likeness;

/* An order for sorting and searching, in which sites that are alike compare as 0. Sorting by
 * function and size also sorts by function. */
int pb_compare_sites(const pb_site_key *a, const pb_site_key *b, unsigned likeness);

/* Whether a compiler numbered its function, so that the next build may give that name to another.
 */
bool pb_is_numbered(const pb_site_key *key);

/* Whether one may be the other after its function was renamed or inlined. A site without a name has
 * no function to keep it when its size changes a little, so that counts too. */
bool pb_may_be_renamed(const pb_site_key *a, const pb_site_key *b);

/* Whether one name may be a piece of the other, as "operator()" is of a lambda's. That is all that
 * lean debug information gives, and all that files from before 1.2 hold of many functions. */
bool pb_shares_a_name(const pb_site_key *a, const pb_site_key *b);

/* A NULL key is left out. */
typedef struct pb_site_keys {
    const pb_site_key **items;
    size_t count;
} pb_site_keys;

/* Takes the two indexes, and gives true to end the offers for `site`. */
typedef bool pb_site_offer(void *context, size_t site, size_t other);

/* Offers each site the others that are like it. Both come in the order of their lines, which a
 * rebuild seldom changes. A site without a function is like none but by its place. */
void pb_offer_like_sites(pb_site_keys sites, pb_site_keys others, unsigned likeness,
                         pb_site_offer *offer, void *context);

#endif
