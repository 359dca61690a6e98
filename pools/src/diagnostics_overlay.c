/* The diagnostics as a table of text. */
#include "diagnostics_state.h"

#include "backing.h"

#include <stdio.h>
#include <string.h>

typedef struct overlay_text {
    char *bytes;
    size_t size;
    size_t length;      /* of the whole table so far */
    size_t kept_length; /* of the whole lines that fit */
} overlay_text;

static void overlay_put(overlay_text *text, char byte) {
    if (text->length + 1 < text->size) {
        text->bytes[text->length] = byte;
        text->kept_length = byte == '\n' ? text->length + 1 : text->kept_length;
    }
    text->length++;
}

static void overlay_put_text(overlay_text *text, const char *part) {
    for (; *part != '\0'; part++) {
        overlay_put(text, *part);
    }
}

/* Counts UTF-8 characters. */
static size_t overlay_width(const char *name) {
    size_t width = 0;
    for (; *name != '\0'; name++) {
        width += ((unsigned char)*name & 0xC0) != 0x80;
    }
    return width;
}

static void overlay_put_name(overlay_text *text, const char *name, size_t width) {
    for (const char *at = name; *at != '\0'; at++) {
        if ((unsigned char)*at < ' ' || *at == 0x7F) {
            overlay_put(text, '?');
        } else {
            overlay_put(text, *at);
        }
    }
    for (size_t column = overlay_width(name); column < width; column++) {
        overlay_put(text, ' ');
    }
}

static void overlay_put_pool(overlay_text *text, gp_snapshot pool, size_t name_width) {
    const gp_stats *stats = &pool.stats;
    const size_t counts[] = {stats->live,    stats->idle,   pool.recent_peak,
                             stats->created, stats->misses, stats->refusals};
    char cell[24];
    overlay_put_name(text, pool.name, name_width);
    for (size_t index = 0; index < sizeof counts / sizeof counts[0]; index++) {
        snprintf(cell, sizeof cell, " %7llu", (unsigned long long)counts[index]);
        overlay_put_text(text, cell);
    }
    /* Rounded down, so that 100% means full. */
    uint64_t percent =
        stats->live == 0 ? 0 : UINT64_C(100) * stats->live / (stats->live + stats->idle);
    snprintf(cell, sizeof cell, " %3u%%", (unsigned)percent);
    overlay_put_text(text, cell);
    overlay_put_text(text, pool.warnings & GP_WARNING_TOO_SMALL ? "  too small" : "");
    overlay_put_text(text, pool.warnings & GP_WARNING_TOO_LARGE ? "  too large" : "");
    overlay_put_text(text, pool.warnings & GP_WARNING_LEAKING ? "  leaking\n" : "\n");
}

size_t gp_diagnostics_overlay(const gp_diagnostics *diagnostics, char *text, size_t size) {
    size_t name_width = strlen("pool");
    for (gp_registered *entry = diagnostics->registry.first; entry != NULL; entry = entry->next) {
        name_width = gp_size_max(name_width, overlay_width(entry->name));
    }
    overlay_text table = {.bytes = text, .size = size};
    overlay_put_name(&table, "pool", name_width);
    overlay_put_text(&table, "    live    idle    peak created  misses refused  use\n");
    for (gp_registered *entry = diagnostics->registry.first; entry != NULL; entry = entry->next) {
        overlay_put_pool(&table, gp_diagnose(diagnostics, entry), name_width);
    }
    if (size > 0) {
        text[table.kept_length] = '\0';
    }
    return table.length;
}
