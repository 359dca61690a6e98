/* Assumptions and doubts that the readers of text files share, each with its note. */
#ifndef SCENARIOS_IMPORT_NOTES_H
#define SCENARIOS_IMPORT_NOTES_H

#include "import/importer.h"

/* Gives the default size to every type whose size is still 0. */
void sc_assume_sizes(sc_builder *builder, const sc_load_options *options);

/* Notes a row skipped at `cut_line`, unless that is 0, and a truncated compressed stream. */
void sc_note_cut(sc_builder *builder, const sc_input *input, uint64_t cut_line);

/* Notes the first two types whose names differ only in letter case, in Unicode's form of a letter
 * or in a final full stop. */
void sc_note_similar_names(sc_builder *builder);

#endif
