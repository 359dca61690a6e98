#include "genres/scenario/ini.h"
#include "genres/scenario/quantity.h"
#include "text/name_table.h"

#include <scenarios/words.h>

#include <math.h>
#include <stdlib.h>

/* The first keys of a type are its settings, in their order. */
#define SETTING_KEYS "count", "rate", "burst", "every", "delay", "warning", "lifetime"
static const char *const setting_keys[] = {SETTING_KEYS, NULL};
static const char *const type_keys[] = {SETTING_KEYS, "size",   "prewarm", "cap",        "at_cap",
                                        "traits",     "origin", "cost",    "persistent", NULL};
static const char *const scenario_keys[] = {"version", "seconds", "fps", NULL};
static const char *const phase_keys[] = {"seconds", "loading", NULL};
static const char *const section_words[] = {"scenario", "type", "phase", "scene", NULL};

typedef enum section_kind {
    NO_SECTION = -1,
    SCENARIO,
    TYPE,
    PHASE,
    SCENE
} section_kind;

typedef struct ini_parser {
    sc_input *input;
    sc_error *error;
    sc_scenario *scenario;
    sc_name_table type_names;
    sc_name_table keys_seen; /* in this section */
    section_kind section;
    bool had_scenario;
    sc_ini_line line;
} ini_parser;

#define FAIL(parser, ...)                                                                          \
    sc_input_fail((parser)->input, sc_input_line_number((parser)->input), (parser)->error,         \
                  __VA_ARGS__)

static bool choose(ini_parser *parser, const char *what, sc_text text, const char *const *words,
                   int *index) {
    *index = sc_text_among(text, words);
    if (*index < 0) {
        return FAIL(parser, "unknown %s '%.*s'; did you mean '%s'?", what, SC_QUOTE(text),
                    sc_nearest_word(text, words));
    }
    return true;
}

static bool read_range(ini_parser *parser, const sc_quantity *quantity, sc_range *range) {
    if (!sc_parse_range(parser->line.value, quantity, range)) {
        return FAIL(parser,
                    "'%.*s' is no value for %.*s, which takes %s (no thousands separators; a "
                    "range goes from low to high)",
                    SC_QUOTE(parser->line.value), SC_QUOTE(parser->line.key), quantity->wanted);
    }
    return true;
}

static bool read_real(ini_parser *parser, const sc_quantity *quantity, double *value) {
    sc_range range = {0};
    if (!read_range(parser, quantity, &range)) {
        return false;
    }
    if (range.low != range.high) {
        return FAIL(parser, "%.*s takes one value, not a range", SC_QUOTE(parser->line.key));
    }
    *value = range.low;
    return true;
}

static bool read_whole(ini_parser *parser, const sc_quantity *quantity, uint32_t *value) {
    double real = 0;
    if (!read_real(parser, quantity, &real)) {
        return false;
    }
    *value = (uint32_t)real;
    return true;
}

static bool read_setting(ini_parser *parser, sc_setting setting, sc_range *range) {
    if (setting == SC_SETTING_LIFETIME && sc_text_is(parser->line.value, "forever")) {
        *range = (sc_range){INFINITY, INFINITY};
        return true;
    }
    bool counts = setting == SC_SETTING_COUNT || setting == SC_SETTING_BURST;
    return read_range(parser,
                      counts                       ? &sc_object_count
                      : setting == SC_SETTING_RATE ? &sc_spawn_rate
                                                   : &sc_duration,
                      range);
}

/* The words alternate between false and true. */
static bool read_switch(ini_parser *parser, const char *const *words, bool *value) {
    int index;
    bool read = choose(parser, "value", parser->line.value, words, &index);
    *value = index % 2 == 1;
    return read;
}

static bool read_traits(ini_parser *parser, uint32_t *traits) {
    const char *const words[] = {sc_trait_words[0], sc_trait_words[1], sc_trait_words[2], NULL};
    for (sc_text rest = parser->line.value; rest.length > 0;) {
        sc_text word = sc_text_trim(sc_text_split(&rest, ", \t+"));
        int bit;
        if (word.length > 0) {
            if (!choose(parser, "trait", word, words, &bit)) {
                return false;
            }
            *traits |= 1U << bit;
        }
    }
    return true;
}

static bool read_type_key(ini_parser *parser, sc_scenario_type *type) {
    int index;
    if (!choose(parser, "key", parser->line.key, type_keys, &index)) {
        return false;
    }
    if (index < SC_SETTINGS) {
        return read_setting(parser, (sc_setting)index, &type->behaviour.of[index]);
    }
    const char *key = type_keys[index];
    sc_type *declared = &type->declared;
    if (strcmp(key, "size") == 0) {
        return read_whole(parser, &sc_byte_size, &declared->size);
    }
    if (strcmp(key, "prewarm") == 0) {
        return read_whole(parser, &sc_object_count, &declared->prewarm);
    }
    if (strcmp(key, "cap") == 0) {
        return read_whole(parser, &sc_object_count, &declared->cap);
    }
    if (strcmp(key, "at_cap") == 0) {
        return read_switch(parser, (const char *const[]){"skip", "replace_oldest", NULL},
                           &type->replaces_oldest);
    }
    if (strcmp(key, "traits") == 0) {
        return read_traits(parser, &declared->traits);
    }
    if (strcmp(key, "cost") == 0) {
        return read_real(parser, &sc_cost_ns, &declared->cost_ns);
    }
    if (strcmp(key, "persistent") == 0) {
        return read_switch(parser, (const char *const[]){"no", "yes", "false", "true", NULL},
                           &type->persistent);
    }
    bool engine;
    bool read = read_switch(parser, (const char *const[]){"native", "engine", NULL}, &engine);
    declared->origin = engine ? SC_ORIGIN_ENGINE : SC_ORIGIN_NATIVE;
    return read;
}

static bool read_scenario_key(ini_parser *parser) {
    int index;
    if (!choose(parser, "key", parser->line.key, scenario_keys, &index)) {
        return false;
    }
    if (strcmp(scenario_keys[index], "seconds") == 0) {
        return read_real(parser, &sc_play_time, &parser->scenario->seconds);
    }
    if (strcmp(scenario_keys[index], "fps") == 0) {
        return read_real(parser, &sc_frame_rate, &parser->scenario->fps);
    }
    uint32_t version;
    if (!read_whole(parser, &sc_object_count, &version)) {
        return false;
    }
    if (version > SC_SCENARIO_VERSION) {
        return FAIL(parser, "the file has version %u, newer than the %d that this poolbench reads",
                    version, SC_SCENARIO_VERSION);
    }
    return true;
}

static bool fail_unknown_type(ini_parser *parser, sc_text name) {
    const sc_scenario *scenario = parser->scenario;
    const char *nearest = NULL;
    for (uint32_t i = 0; i < scenario->type_count; i++) {
        nearest = sc_nearest_word(
            name, (const char *const[]){scenario->types[i].declared.name, nearest, NULL});
    }
    return FAIL(parser, "no [type %.*s] stands above this line%s%.100s%s", SC_QUOTE(name),
                nearest != NULL ? "; did you mean '" : "", nearest != NULL ? nearest : "",
                nearest != NULL ? "'?" : "");
}

static bool read_phase_key(ini_parser *parser, sc_phase *phase) {
    sc_scenario *scenario = parser->scenario;
    sc_text key = parser->line.key;
    const char *dot = memrchr(key.start, '.', key.length);
    int index;
    if (dot == NULL) {
        if (sc_text_among(key, type_keys) >= 0) {
            return FAIL(parser, "name the type as well, as in TYPE.%.*s", SC_QUOTE(key));
        }
        if (!choose(parser, "key", key, phase_keys, &index)) {
            return false;
        }
        return index == 0 ? read_real(parser, &sc_play_time, &phase->seconds)
                          : read_real(parser, &sc_duration, &phase->loading_seconds);
    }
    sc_text name = {key.start, (size_t)(dot - key.start)};
    sc_text setting = {dot + 1, key.length - name.length - 1};
    sc_override override;
    if (!sc_name_table_find(&parser->type_names, name, &override.type)) {
        return fail_unknown_type(parser, name);
    }
    if (sc_text_among(setting, type_keys) >= SC_SETTINGS) {
        return FAIL(parser, "%.*s cannot change during the game; set it in [type %.*s]",
                    SC_QUOTE(setting), SC_QUOTE(name));
    }
    if (!choose(parser, "key", setting, setting_keys, &index)) {
        return false;
    }
    if (!read_setting(parser, (sc_setting)index, &override.value)) {
        return false;
    }
    if (index == SC_SETTING_COUNT && !phase->is_scene) {
        return FAIL(parser, "count applies when a scene starts; in a phase, use burst");
    }
    override.setting = (sc_setting)index;
    SC_APPEND(scenario->overrides, scenario->override_count) = override;
    phase->override_count++;
    return true;
}

/* A key's letter case does not matter, but that of the type's name before its dot does. */
static bool note_key(ini_parser *parser) {
    char *key = sc_text_to_utf8(parser->line.key);

    for (size_t end = strlen(key); end > 0 && key[end - 1] != '.'; end--) {
        key[end - 1] = sc_lower(key[end - 1]);
    }
    uint32_t line = (uint32_t)sc_input_line_number(parser->input);
    const bool repeated = sc_name_table_find(&parser->keys_seen, sc_text_of(key), &line);
    if (repeated) {
        FAIL(parser, "%.100s is already set on line %u", key, line);
    } else {
        sc_name_table_add(&parser->keys_seen, sc_text_of(key), line);
    }
    free(key);
    return !repeated;
}

static bool read_pair(ini_parser *parser) {
    sc_scenario *scenario = parser->scenario;
    if (!note_key(parser)) {
        return false;
    }
    switch (parser->section) {
    case SCENARIO:
        return read_scenario_key(parser);
    case TYPE:
        return read_type_key(parser, &scenario->types[scenario->type_count - 1]);
    case NO_SECTION:
        return FAIL(parser, "a key needs a section above it, such as [scenario] or [type bullet]");
    default:
        return read_phase_key(parser, &scenario->phases[scenario->phase_count - 1]);
    }
}

static bool add_type(ini_parser *parser, sc_text name) {
    sc_scenario *scenario = parser->scenario;
    uint32_t index = scenario->type_count;
    if (name.length == 0 || name.length > 1000) {
        return FAIL(parser, "a type needs a name of up to 1000 bytes, as in [type bullet]");
    }
    if (sc_name_table_find(&parser->type_names, name, &index)) {
        return FAIL(parser, "the type '%.*s' is already described above", SC_QUOTE(name));
    }
    if (index == SC_MAX_TYPES) {
        return FAIL(parser, "more types than the limit of %d", SC_MAX_TYPES);
    }
    sc_name_table_add(&parser->type_names, name, index);
    sc_scenario_type type = (sc_scenario_type){.declared.name = sc_text_to_utf8(name),
                                               .line = sc_input_line_number(parser->input)};
    type.behaviour.of[SC_SETTING_DELAY] = (sc_range){-1, -1};
    type.behaviour.of[SC_SETTING_LIFETIME] = (sc_range){INFINITY, INFINITY};
    SC_APPEND(scenario->types, scenario->type_count) = type;
    return true;
}

static bool add_phase(ini_parser *parser) {
    sc_scenario *scenario = parser->scenario;
    if (scenario->phase_count == SC_MAX_PHASES) {
        return FAIL(parser, "more phases and scenes than the limit of %d", SC_MAX_PHASES);
    }
    SC_APPEND(scenario->phases, scenario->phase_count) =
        (sc_phase){.is_scene = parser->section == SCENE,
                   .loading_seconds = -1,
                   .first_override = scenario->override_count,
                   .line = sc_input_line_number(parser->input)};
    return true;
}

static bool read_section(ini_parser *parser) {
    sc_name_table_free(&parser->keys_seen);
    sc_text word = parser->line.key;
    parser->section = (section_kind)sc_text_among(word, section_words);
    if (parser->section == NO_SECTION) {
        return FAIL(parser,
                    "unknown section '%.*s'; did you mean '%s'? Sections are [scenario], [type "
                    "NAME], [phase NAME] and [scene NAME]",
                    SC_QUOTE(word), sc_nearest_word(word, section_words));
    }
    if (parser->section == SCENARIO) {
        if (parser->had_scenario) {
            return FAIL(parser, "a second [scenario] section");
        }
        parser->had_scenario = true;
        return true;
    }
    return parser->section == TYPE ? add_type(parser, parser->line.value) : add_phase(parser);
}

static bool read_line(ini_parser *parser, sc_text line) {
    parser->line = sc_ini_split(line);
    switch (parser->line.kind) {
    case SC_INI_BLANK:
        return true;
    case SC_INI_PAIR:
        return read_pair(parser);
    case SC_INI_SECTION:
        return read_section(parser);
    default:
        return FAIL(parser, "'%.*s' is neither a [section] nor key = value", SC_QUOTE(line));
    }
}

bool sc_scenario_parse(sc_input *input, sc_scenario *scenario, sc_error *error) {
    ini_parser parser = {
        .input = input, .error = error, .scenario = scenario, .section = NO_SECTION};
    bool parsed = true;
    sc_text line;
    while (parsed && sc_input_line(input, &line, NULL)) {
        parsed = read_line(&parser, line);
    }
    sc_name_table_free(&parser.type_names);
    sc_name_table_free(&parser.keys_seen);
    return parsed;
}

void sc_scenario_free(sc_scenario *scenario) {
    for (uint32_t i = 0; i < scenario->type_count; i++) {
        free(scenario->types[i].declared.name);
    }
    free(scenario->types);
    free(scenario->phases);
    free(scenario->overrides);
}
