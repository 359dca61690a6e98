#include <scenarios/words.h>

#include <stddef.h>

const char *const sc_origin_words[] = {"native", "call_site", "engine", NULL};
const char *const sc_marker_words[] = {"loading", "scene", "wave", "bulk_return", NULL};
const char *const sc_trait_words[] = {
    "stable",       "entity",       "crosses_threads", "growing_buffer",
    "size_assumed", "skips_at_cap", "replaces_oldest", NULL};
