#ifndef BENCH_GAME_QUOTING_H
#define BENCH_GAME_QUOTING_H

/* The words, which end in NULL, as one line that a shell or hyperfine splits into the same words.
 * Free it. */
char *pb_quote_words(const char *const *words);

#endif
