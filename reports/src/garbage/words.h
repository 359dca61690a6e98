/* The sentences and tables about a collected heap, for a profile and for a tuning. */
#ifndef REPORTS_GARBAGE_WORDS_H
#define REPORTS_GARBAGE_WORDS_H

#include "render/sentence.h"

#include <reports/garbage.h>

/* These two say whole sentences. The second says nothing unless the pauses are known. */
void rp_say_garbage_rate(rp_sentence *words, const rp_garbage *garbage);
void rp_say_pauses(rp_sentence *words, const rp_garbage *garbage);

/* A frame, or a second where there are none. */
double rp_garbage_rate(const rp_garbage *garbage, uint64_t amount);

/* A name as a table's cell. On a terminal a long one loses its start. */
void rp_put_garbage_name(rp_table *table, const rp_document *document, const char *name);

/* By type, and by method with the framework's apart. Each table has at most `most` rows. */
void rp_put_garbage_tables(rp_document *document, const rp_garbage *garbage, size_t most);

/* advice.c: what `tune` advises, for the first `most` types. */
void rp_put_garbage_advice(rp_document *document, const rp_garbage *garbage, size_t most);

#endif
