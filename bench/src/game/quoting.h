#ifndef BENCH_GAME_QUOTING_H
#define BENCH_GAME_QUOTING_H

/* The words, which end in NULL, as one line that hyperfine splits into the same words.
 * Free it. */
char *pb_quote_words(const char *const *words);

/* A word, or such words as a command, for a user to paste into a shell: on one line, and with no
 * character that a report would spell out. Free it. */
char *pb_shell_word(const char *word);
char *pb_shell_command(const char *const *words);

/* The only way to end such a word with a newline. It needs bash, zsh or another recent shell. */
#define PB_SHELL_NEWLINE "$'\\n'"

#endif
