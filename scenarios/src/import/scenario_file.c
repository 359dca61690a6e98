/* A scenario file: parsed, checked as a whole, and played. */
#include "genres/scenario/ini.h"
#include "genres/scenario/scenario.h"
#include "import/columns.h"
#include "import/notes.h"

/* A section that a key follows. A log's title may be in brackets too, but no key follows that. */
static bool recognises(sc_text head, const sc_load_options *options) {
    (void)options;
    bool in_section = false;
    for (int seen = 0; head.length > 0 && seen < 20;) {
        sc_text text = sc_take_line(&head);
        sc_ini_line line = sc_ini_split(text);
        if (line.kind == SC_INI_SECTION &&
            (sc_text_is(line.key, "scenario") || sc_text_is(line.key, "type"))) {
            return true;
        }
        if (seen == 1 && in_section && line.kind == SC_INI_PAIR &&
            sc_text_among(line.key, (const char *const[]){"size", "rate", "version", NULL}) >= 0) {
            return true;
        }
        in_section |= line.kind == SC_INI_SECTION;
        seen += line.kind != SC_INI_BLANK;
    }
    return false;
}

static bool check_type(const sc_scenario_type *type, sc_input *input, sc_error *error) {
    const sc_type *declared = &type->declared;
    if (type->replaces_oldest && declared->cap == 0) {
        return sc_input_fail(input, type->line, error, "'%.100s' has at_cap but no cap",
                             declared->name);
    }
    if (declared->cap != 0 && declared->prewarm > declared->cap) {
        return sc_input_fail(input, type->line, error, "'%.100s' has a prewarm above its cap",
                             declared->name);
    }
    return true;
}

static bool check(const sc_scenario *scenario, sc_input *input, sc_error *error) {
    if (sc_input_truncated(input)) {
        return sc_input_fail(input, 0, error, "the compressed file is cut short");
    }
    if (scenario->type_count == 0) {
        return sc_input_fail(input, 0, error, "the scenario has no [type NAME] section");
    }
    for (uint32_t i = 0; i < scenario->type_count; i++) {
        if (!check_type(&scenario->types[i], input, error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < scenario->phase_count; i++) {
        if (scenario->phases[i].seconds == 0) {
            return sc_input_fail(input, scenario->phases[i].line, error,
                                 "a phase or scene needs its length, as in seconds = 20");
        }
    }
    return true;
}

static bool check_spawns(const sc_scenario *scenario, sc_input *input, sc_builder *builder,
                         sc_error *error) {
    const sc_outline *outline = sc_builder_outline(builder);
    if (sc_builder_event_count(builder) == 0) {
        return sc_input_fail(input, scenario->types[0].line, error,
                             "nothing spawns before the game ends; give a type a rate, a burst or "
                             "a count");
    }
    for (uint32_t i = 0; i < outline->type_count; i++) {
        if (outline->types[i].spawns == 0) {
            sc_builder_note(builder, "'%s' never spawns before the game ends.",
                            outline->types[i].name);
            break;
        }
    }
    return true;
}

static bool parse_and_play(sc_scenario *scenario, sc_input *input, const sc_load_options *options,
                           sc_builder *builder, sc_error *error) {
    if (!sc_scenario_parse(input, scenario, error)) {
        return false;
    }
    if (!check(scenario, input, error)) {
        return false;
    }
    sc_outline *outline = sc_builder_outline(builder);
    outline->loading_known = true;
    if (options->fps == 0 && scenario->fps > 0) {
        outline->frame_seconds = 1 / scenario->fps;
    }
    if (!sc_scenario_play(scenario, &options->simulation, builder, error)) {
        return sc_input_fail(input, 0, error, "%s", error->message);
    }
    if (!check_spawns(scenario, input, builder, error)) {
        return false;
    }
    sc_assume_sizes(builder, options);
    return true;
}

static bool read_scenario(sc_input *input, const sc_load_options *options, sc_builder *builder,
                          sc_error *error) {
    sc_scenario scenario = {0};
    const bool read = parse_and_play(&scenario, input, options, builder, error);
    sc_scenario_free(&scenario);
    return read;
}

const sc_importer sc_scenario_importer = {"scenario file", true, recognises, read_scenario};
