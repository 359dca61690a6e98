/* What game programmers start from when they have not measured, beside the genres' tuned sizes.
 *
 * The two differ since a rule assumes one game's rates, a cap overrides it, and its maximum is
 * often a hard limit, while `max` never makes a get fail. */
#include "tuning/sections.h"

#include <string.h>

typedef struct rule {
    const char *genre, *type, *objects, *initial, *most;
} rule;

static const rule rules[] = {
    {"bullet_hell", "player_bullet", "player bullets", "64–128", "256"},
    {"bullet_hell", "enemy_bullet", "enemy bullets", "1,024–2,048", "4,096"},
    {"bullet_hell", "particle", "particles", "2,048–4,096", "8,192"},
    {"bullet_hell", "hit_particle", "particles", "2,048–4,096", "8,192"},
    {"bullet_hell", "shot_voice", "voices of one sound", "4–8", "8–16"},
    {"survival", "creature", "enemies in an open world", "32–64", "256"},
    {"survival", "decal", "decals", "128–256", "512"},
    {"survival", "dropped_item", "dropped items", "32–64", "256"},
    {"roguelike", "projectile", "player bullets", "64–128", "256"},
    {"roguelike", "damage_number", "damage numbers", "16–32", "64"},
    {"tower_defense", "runner", "enemies in waves", "1.2 × the wave's peak", "2 ×"},
    {"tower_defense", "damage_number", "damage numbers", "16–32", "64"},
    {"pathfinding", "path_node", "path nodes of one search", "256–512", "2,048"},
    {"ui_list", "row", "rows of a list", "2 × those in view", "3 ×"}};

void rp_tuning_rules_of_thumb(rp_document *document, const rp_tuned_scenario *scenario) {
    static const rp_column columns[] = {{"type", RP_ALIGN_LEFT},     {"rule for", RP_ALIGN_LEFT},
                                        {"initial", RP_ALIGN_RIGHT}, {"by rule", RP_ALIGN_RIGHT},
                                        {"max", RP_ALIGN_RIGHT},     {"by rule", RP_ALIGN_RIGHT}};
    rp_table table = RP_TABLE(columns);
    for (const rule *guess = rules; guess < rules + SC_COUNT(rules); guess++) {
        for (size_t t = 0; strcmp(guess->genre, scenario->name) == 0 && t < scenario->type_count;
             t++) {
            const rp_tuned_type *type = &scenario->types[t];
            if (strcmp(guess->type, type->name) == 0) {
                rp_table_text(&table, type->name);
                rp_table_text(&table, guess->objects);
                rp_table_number(&table, type->plan.initial, rp_count(type->plan.initial));
                rp_table_text(&table, guess->initial);
                rp_table_number(&table, type->plan.max, rp_count(type->plan.max));
                rp_table_text(&table, guess->most);
            }
        }
    }
    if (table.cell_count > 0) {
        rp_heading(document, 3, "Beside the rules of thumb");
        rp_document_table(document, &table);
    }
}
