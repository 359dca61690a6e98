/* stacks.folded: each stack with its number of allocations, for flame-graph tools. */
#include "profile/parts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The format has no escape for its separator. */
static void write_name(FILE *out, const char *name) {
    for (;;) {
        const size_t length = strcspn(name, ";");
        rp_write_text_part(out, RP_FORMAT_TERMINAL, name, length);
        if (name[length] == '\0') {
            return;
        }
        fputc(',', out);
        name += length + 1;
    }
}

bool rp_write_folded_stacks(FILE *out, const rp_profile *profile) {
    uint32_t *path = sc_alloc(profile->call_count, sizeof *path);
    for (size_t i = 0; i < profile->call_count; i++) {
        const rp_call_node *node = &profile->calls[i];
        path[node->depth] = node->place;
        if (node->self_allocations > 0) {
            for (uint32_t depth = 0; depth <= node->depth; depth++) {
                fputs(depth ? ";" : "", out);
                write_name(out, profile->places[path[depth]].name);
            }
            fprintf(out, " %" PRIu64 "\n", node->self_allocations);
        }
    }
    free(path);
    return true;
}
