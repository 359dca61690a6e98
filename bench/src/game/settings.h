/* The settings of mallocs that are known to matter, and the proof that a malloc took its settings.
 * Most ignore a name that they do not know, and names change between versions. */
#ifndef BENCH_GAME_SETTINGS_H
#define BENCH_GAME_SETTINGS_H

#include "system/allocator.h"

/* Each is an item for pb_allocators_add; NULL past the last. */
const char *pb_known_setting(size_t index);

/* Asks a trial process on the allocator. Gives the first setting that the malloc did not take, or
 * NULL. Variables that are not a known malloc's are not judged, and jemalloc complains by itself.
 */
const char *pb_ignored_setting(const pb_allocator *allocator);

/* Whether what such a process printed shows the NAME=VALUE setting in effect, in the malloc of
 * that pb_provider version. */
bool pb_setting_is_taken(const char *report, const char *version, const char *setting);

bool pb_asks_for_huge_pages(const pb_allocator *allocator);

/* For `poolbench probe --settings`: has glibc or tcmalloc print its settings. */
void pb_answer_settings(void);

#endif
