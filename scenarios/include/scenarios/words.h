/* The words that files and summaries use for a trace's enumerations. Each list ends with NULL. */
#ifndef SCENARIOS_WORDS_H
#define SCENARIOS_WORDS_H

extern const char *const sc_origin_words[]; /* by sc_origin */
extern const char *const sc_marker_words[]; /* by sc_marker_kind */
extern const char *const sc_trait_words[];  /* by the number of the trait's bit */

#endif
