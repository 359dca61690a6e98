#include "import/notes.h"

#include "text/name_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <utf8proc.h>

enum {
    MOST_COMPARED_BYTES = 256 /* of a name; ordering a long run of accents takes quadratic time */
};

void sc_assume_sizes(sc_builder *builder, const sc_load_options *options) {
    uint32_t size = options->default_size != 0 ? options->default_size : SC_DEFAULT_SIZE;
    sc_outline *outline = sc_builder_outline(builder);
    const char *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; sc_builder_failure(builder) == NULL && i < outline->type_count; i++) {
        if (outline->types[i].size == 0) {
            outline->types[i].size = size;
            outline->types[i].traits |= SC_TRAIT_SIZE_ASSUMED;
            if (count == 0) {
                first = outline->types[i].name;
            }
            count++;
        }
    }
    char others[48] = "";
    if (count > 1) {
        snprintf(others, sizeof others, " and %" PRIu32 " more type%s", count - 1,
                 count == 2 ? "" : "s");
    }
    if (count > 0) {
        sc_builder_note(builder,
                        "No size is given for '%.100s'%s, so the default of %" PRIu32
                        " bytes is assumed (--default-size).",
                        first, others, size);
    }
}

void sc_note_cut(sc_builder *builder, const sc_input *input, uint64_t cut_line) {
    if (sc_input_truncated(input)) {
        sc_builder_note(builder, "The compressed file is cut short; it was read up to the cut.");
    }
    if (cut_line != 0) {
        sc_builder_note(
            builder, "Skipped 1 incomplete row: the file ends in the middle of line %" PRIu64 ".",
            cut_line);
    }
}

/* The name without what a reader overlooks. The caller frees it. */
static char *folded(const char *name) {
    char *text = sc_required(utf8proc_NFKC_Casefold((const uint8_t *)name));
    const size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '.') {
        text[length - 1] = '\0';
    }
    return text;
}

void sc_note_similar_names(sc_builder *builder) {
    const sc_outline *outline = sc_builder_outline(builder);
    sc_name_table seen = {0};
    bool found = false;
    for (uint32_t i = 0; !found && i < outline->type_count; i++) {
        if (strlen(outline->types[i].name) > MOST_COMPARED_BYTES) {
            continue;
        }
        char *key = folded(outline->types[i].name);
        uint32_t other;
        found = sc_name_table_find(&seen, sc_text_of(key), &other);
        if (found) {
            sc_builder_note(builder, "'%s' and '%s' are counted as different types.",
                            outline->types[other].name, outline->types[i].name);
        } else {
            sc_name_table_add(&seen, sc_text_of(key), i);
        }
        free(key);
    }
    sc_name_table_free(&seen);
}
