/* pool_tuning.h. It holds only macros, so it needs no other header and warns of nothing unused.
 * No ending of a macro's name is the end of another, so distinct identifiers never collide. Users'
 * text appears only in string literals, never in a comment. */
#include "tuning/identifiers.h"

#include "tuning/sections.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_UNPOOLED_SITES = 256
};

static const char preamble[] =
    "/* Pool sizes from `poolbench tune`. Tuning again replaces this file; tuning.md has the\n"
    " * reasons. For a type X:\n"
    " *\n"
    " *     gp_pool_desc desc = {0};\n"
    " *     desc.object_size = sizeof(MyObject);\n"
    " *     POOL_X_APPLY(&desc);\n"
    " *\n"
    " * POOL_X_MAX is the capacity worth keeping when trimming, and refuses nothing. Only a type\n"
    " * with a declared cap has POOL_X_MAX_LIVE. To spread the work over a loading screen, zero\n"
    " * desc.capacity again, register the pool as POOL_X_NAME and give the warmer the WARM_HINTS,\n"
    " * which list every type that is not judged dont_pool, or comes in waves. */\n"
    "#ifndef POOL_TUNING_H\n"
    "#define POOL_TUNING_H\n"
    "\n"
    "/* gamepool.h, before or after this file, replaces this with one that also takes a ring's, "
    "an\n"
    " * adaptive pool's or a sound's description. */\n"
    "#ifndef GP_APPLY_SIZES\n"
    "#define GP_APPLY_SIZES(desc, initial, max, step, cap) \\\n"
    "    (void)((desc)->capacity = (initial), (desc)->growth_step = (step), \\\n"
    "           (desc)->max_live = (cap) != 0 ? (cap) : (desc)->max_live)\n"
    "#endif\n"
    "#ifndef GP_SKIP_AT_CAP\n"
    "#define GP_SKIP_AT_CAP(desc) (void)0\n"
    "#endif\n";

/* Octal escapes cannot swallow the next character as hexadecimal ones do, and an escaped question
 * mark starts no trigraph. */
static void write_literal(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text != '\0'; text++) {
        const unsigned char c = (unsigned char)*text;
        if (c == '"' || c == '\\' || c == '?') {
            fprintf(out, "\\%c", c);
        } else if (c < ' ' || c > '~') {
            fprintf(out, "\\%03o", c);
        } else {
            fputc(c, out);
        }
    }
    fputc('"', out);
}

static void write_type(FILE *out, const rp_tuned_type *type, const char *id) {
    const rp_pool_plan *plan = &type->plan;
    fprintf(out, "\n/* Verdict: %s. Strategy: %s. Peak: %s%" PRIu32 ". */\n",
            rp_verdict_name(type->decision.verdict), type->decision.strategy,
            type->uncollected   ? "(with destroyed actors) "
            : type->lower_bound ? "at least "
                                : "",
            type->usage.peak_live);
    if (rp_must_replace_by_hand(type)) {
        fputs("/* At its cap this pool refuses a get, so return the oldest object first. */\n",
              out);
    }
    fprintf(out, "#define POOL_%s_NAME ", id);
    write_literal(out, type->name);
    fprintf(out, "\n#define POOL_%s_SIZE %" PRIu32 "\n", id, type->size);
    fprintf(out, "#define POOL_%s_INITIAL %" PRIu32 "\n", id, plan->initial);
    fprintf(out, "#define POOL_%s_MAX %" PRIu32 "\n", id, plan->max);
    fprintf(out, "#define POOL_%s_GROWTH_STEP %" PRIu32 "\n", id, plan->growth_step);
    if (plan->max_live > 0) {
        fprintf(out, "#define POOL_%s_MAX_LIVE %" PRIu32 "\n", id, plan->max_live);
    }
    fprintf(out, "#define POOL_%s_APPLY(desc) \\\n", id);
    const bool skips = type->at_cap == RP_AT_CAP_SKIP;
    fprintf(out, "    %sGP_APPLY_SIZES(desc, POOL_%s_INITIAL, POOL_%s_MAX, POOL_%s_GROWTH_STEP, ",
            skips ? "(" : "", id, id, id);
    if (plan->max_live > 0) {
        fprintf(out, "POOL_%s_MAX_LIVE)", id);
    } else {
        fputs("0)", out);
    }
    fputs(skips ? ", \\\n     GP_SKIP_AT_CAP(desc))\n" : "\n", out);
}

/* An engine's recording has tens of thousands of types, which would make a header of megabytes. */
static bool is_listed(const rp_tuned_scenario *scenario, size_t index) {
    const rp_tuned_type *type = &scenario->types[index];
    return scenario->type_count <= MOST_UNPOOLED_SITES || !type->call_site ||
           type->decision.verdict != RP_VERDICT_DONT_POOL || type->was_advised;
}

static void write_scene_hints(FILE *out, const rp_tuned_scenario *scenario, const char *lead) {
    const rp_scene_hint *hints = scenario->scene_hints;
    for (size_t first = 0, end = 0; first < scenario->scene_hint_count; first = end) {
        fprintf(out, "#define %sWARM_HINTS_SCENE_%" PRIu32 " { \\\n", lead, hints[first].scene);
        for (; end < scenario->scene_hint_count && hints[end].scene == hints[first].scene; end++) {
            fputs("    {", out);
            write_literal(out, hints[end].type);
            fprintf(out, ", %" PRIu32 "}, \\\n", hints[end].count);
        }
        fprintf(out, "}\n#define %sWARM_HINT_COUNT_SCENE_%" PRIu32 " %zu\n", lead,
                hints[first].scene, end - first);
    }
}

/* `lead` is POOL_, or POOL_ and the scenario's identifier with its underscore. */
static void write_lists(FILE *out, const rp_tuned_scenario *scenario, const rp_identifier *ids,
                        const char *lead) {
    size_t hints = 0;
    fprintf(out, "\n/* Initialises an array of gp_warm_hint. */\n#define %sWARM_HINTS { \\\n",
            lead);
    for (size_t t = 0; t < scenario->type_count; t++) {
        if (scenario->types[t].decision.verdict != RP_VERDICT_DONT_POOL ||
            (scenario->types[t].usage.in_waves && !scenario->types[t].call_site)) {
            fprintf(out, "    {POOL_%s_NAME, POOL_%s_INITIAL}, \\\n", ids[t].text, ids[t].text);
            hints++;
        }
    }
    if (hints == 0) {
        fputs("    {\"\", 0}, /* not counted: an array cannot be empty */ \\\n", out);
    }
    fprintf(out, "}\n#define %sWARM_HINT_COUNT %zu\n", lead, hints);
    write_scene_hints(out, scenario, lead);

    fputs("\n/* Calls X for each type; paste a suffix to its argument, as in type##_NAME. */\n",
          out);
    fprintf(out, "#define %sTYPES(X)", lead);
    for (size_t t = 0; t < scenario->type_count; t++) {
        if (is_listed(scenario, t)) {
            fprintf(out, " \\\n    X(POOL_%s)", ids[t].text);
        }
    }
    fputc('\n', out);
}

static void write_scenarios(FILE *out, const rp_tuning *tuning, const rp_identifier *scenario_ids,
                            const rp_identifier *type_ids) {
    fprintf(out, "%s\n#define POOL_TUNING_VERSION %d\n", preamble, RP_TUNING_VERSION);
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const rp_tuned_scenario *scenario = &tuning->scenarios[s];
        char lead[sizeof scenario_ids->text + 8] = "POOL_";
        if (tuning->scenario_count > 1) {
            snprintf(lead, sizeof lead, "POOL_%s_", scenario_ids[s].text);
        }
        for (size_t t = 0; t < scenario->type_count; t++) {
            if (is_listed(scenario, t)) {
                write_type(out, &scenario->types[t], type_ids[t].text);
            }
        }
        write_lists(out, scenario, type_ids, lead);
        type_ids += scenario->type_count;
    }
    fputs("\n#endif\n", out);
}

/* `ids` has room for the scenarios, then for all their types. */
static void name_all(const rp_tuning *tuning, rp_identifier *ids) {
    rp_identifier *type_ids = ids + tuning->scenario_count;
    size_t count = 0;
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const rp_tuned_scenario *scenario = &tuning->scenarios[s];
        ids[s].name = scenario->name;
        for (size_t t = 0; t < scenario->type_count; t++, count++) {
            type_ids[count].prefix = tuning->scenario_count > 1 ? ids[s].text : NULL;
            type_ids[count].name = scenario->types[t].name;
        }
    }
    rp_make_identifiers(ids, tuning->scenario_count);
    rp_make_identifiers(type_ids, count);
}

bool rp_write_tuning_header(FILE *out, const rp_tuning *tuning) {
    size_t count = tuning->scenario_count;
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        count += tuning->scenarios[s].type_count;
    }
    rp_identifier *ids = sc_alloc(count, sizeof *ids);
    name_all(tuning, ids);
    write_scenarios(out, tuning, ids, ids + tuning->scenario_count);
    free(ids);
    return !ferror(out);
}
