#include "tuning/identifiers.h"

#include <scenarios/base.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NAME_CHARACTERS = 48
};

static uint32_t fnv1a(uint32_t hash, const char *text) {
    for (; *text != '\0'; text++) {
        hash = (hash ^ (unsigned char)*text) * UINT32_C(16777619);
    }
    return hash;
}

static char capital_or_digit(char c) {
    if (c >= 'a' && c <= 'z') {
        return (char)(c - 'a' + 'A');
    }
    return (char)((c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ? c : '\0');
}

/* Gives false if the words leave out part of what tells this name from others. */
static bool spell(const char *name, char words[MOST_NAME_CHARACTERS + 2]) {
    size_t length = 0;
    bool gap = false;
    bool ascii = true;
    for (; *name != '\0' && length < MOST_NAME_CHARACTERS; name++) {
        const char c = capital_or_digit(*name);
        ascii = ascii && (unsigned char)*name < 0x80;
        if (c != '\0') {
            if (gap && length > 0) {
                words[length++] = '_';
            }
            words[length++] = c;
        }
        gap = c == '\0';
    }
    words[length] = '\0';
    return ascii && length > 0 && *name == '\0';
}

/* A salt of 0 asks for no hash. */
static void compose(rp_identifier *identifier, uint32_t salt) {
    const char *prefix = identifier->prefix != NULL ? identifier->prefix : "";
    char words[MOST_NAME_CHARACTERS + 2];
    char hash[16] = "";
    if (!spell(identifier->name, words) || salt != 0) {
        const uint32_t seed = UINT32_C(2166136261) + (salt > 1 ? salt : 0);
        snprintf(hash, sizeof hash, "%s%08" PRIX32, words[0] != '\0' ? "_" : "",
                 fnv1a(fnv1a(seed, prefix), identifier->name));
    }
    snprintf(identifier->text, sizeof identifier->text, "%.100s%s%s%s", prefix,
             prefix[0] != '\0' ? "_" : "", words, hash);
}

static int by_text(const void *left, const void *right) {
    return strcmp((*(rp_identifier *const *)left)->text, (*(rp_identifier *const *)right)->text);
}

/* Gives true if any were alike. From the second round on each gets a salt of its own, which also
 * parts names that are the same. */
static bool part_alike(rp_identifier **sorted, size_t count, uint32_t round) {
    bool any = false;
    qsort(sorted, count, sizeof(rp_identifier *), by_text);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(sorted[first]->text, sorted[end]->text) == 0) {
            end++;
        }
        for (size_t i = first; i < end && end - first > 1; i++) {
            compose(sorted[i], round == 1 ? 1 : round + (uint32_t)(i - first));
            any = true;
        }
    }
    return any;
}

void rp_make_identifiers(rp_identifier *identifiers, size_t count) {
    rp_identifier **sorted = sc_alloc(count, sizeof(rp_identifier *));
    for (size_t i = 0; i < count; i++) {
        compose(&identifiers[i], 0);
        sorted[i] = &identifiers[i];
    }
    uint32_t round = 1;
    while (part_alike(sorted, count, round)) {
        round++;
    }
    free(sorted);
}
