#include "import/notes.h"

#include "text/name_table.h"

#include <inttypes.h>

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

void sc_note_similar_names(sc_builder *builder) {
    const sc_outline *outline = sc_builder_outline(builder);
    sc_name_table seen = {0};
    for (uint32_t i = 0; i < outline->type_count; i++) {
        char folded[256];
        sc_text name = sc_text_of(outline->types[i].name);
        if (name.length > sizeof folded) {
            continue;
        }
        for (size_t at = 0; at < name.length; at++) {
            folded[at] = sc_lower(name.start[at]);
        }
        sc_text key = {folded, name.length - (name.length > 0 && folded[name.length - 1] == '.')};
        uint32_t other;
        if (sc_name_table_find(&seen, key, &other)) {
            sc_builder_note(builder, "'%s' and '%s' are counted as different types.",
                            outline->types[other].name, name.start);
            break;
        }
        sc_name_table_add(&seen, key, i);
    }
    sc_name_table_free(&seen);
}
