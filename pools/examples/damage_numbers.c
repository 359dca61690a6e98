/* Damage numbers that rise and fade, on a stack pool with hooks.
 *
 * A number owns a costly text mesh. An object's bytes survive its return, so the construct hook
 * builds the mesh once, and the on-get hook resets only what a life changes. */
#include "check.h"

#include <gamepool/gamepool.h>

#include <string.h>

enum {
    MAX_NUMBERS = 32,
    LIFE_FRAMES = 45,
    MESH_BYTES = 16
};

typedef struct damage_number {
    char *mesh; /* stands for the engine's text object */
    float height;
    float opacity;
    int age_frames;
    bool critical;
} damage_number;

typedef struct combat_text {
    gp_stack pool;
    damage_number *shown[MAX_NUMBERS];
    size_t shown_count;
    int meshes_built;
} combat_text;

static bool build_mesh(void *object, void *user) {
    damage_number *number = object;
    number->mesh = malloc(MESH_BYTES);
    ((combat_text *)user)->meshes_built++;
    return number->mesh != NULL;
}

static void free_mesh(void *object, void *user) {
    (void)user;
    free(((damage_number *)object)->mesh);
}

static void reset_number(void *object, void *user) {
    (void)user;
    damage_number *number = object;
    *number = (damage_number){.mesh = number->mesh, .opacity = 1};
}

/* At the limit the hit goes without a number, which nobody misses in such a crowd. */
static damage_number *show_damage(combat_text *text, int damage) {
    damage_number *number = gp_stack_get(&text->pool);
    if (number != NULL) {
        if (damage >= 100) {
            number->critical = true;
        }
        snprintf(number->mesh, MESH_BYTES, "%d%s", damage, number->critical ? "!" : "");
        text->shown[text->shown_count++] = number;
    }
    return number;
}

static void update(combat_text *text) {
    for (size_t index = text->shown_count; index-- > 0;) {
        damage_number *number = text->shown[index];
        number->height += number->critical ? 2.0F : 1.0F;
        number->opacity = 1 - (float)++number->age_frames / LIFE_FRAMES;
        if (number->age_frames == LIFE_FRAMES) {
            text->shown[index] = text->shown[--text->shown_count];
            CHECK(gp_stack_return(&text->pool, number) == GP_OK);
        }
    }
}

static void let_all_fade(combat_text *text) {
    for (int frame = 0; frame < LIFE_FRAMES; frame++) {
        update(text);
    }
    CHECK(text->shown_count == 0);
}

int main(void) {
    combat_text text = {0};
    const gp_pool_desc desc = {
        .object_size = sizeof(damage_number),
        .capacity = MAX_NUMBERS,
        .max_live = MAX_NUMBERS,
        .hooks = {
            .construct = build_mesh, .destruct = free_mesh, .on_get = reset_number, .user = &text}};
    CHECK(gp_stack_init(&text.pool, &desc) == GP_OK);

    for (int frame = 0; frame < 600; frame += 3) {
        const bool critical = frame % 21 == 0;
        const damage_number *number = show_damage(&text, critical ? 250 : 12);
        CHECK(number != NULL && number->height == 0);
        CHECK(strcmp(number->mesh, critical ? "250!" : "12") == 0);
        update(&text);
        update(&text);
        update(&text);
    }
    let_all_fade(&text);

    for (int target = 0; target < MAX_NUMBERS + 8; target++) {
        show_damage(&text, 40); /* a bomb in a crowd */
    }
    CHECK(gp_stack_stats(&text.pool).refusals == 8);
    let_all_fade(&text);

    CHECK(text.meshes_built == MAX_NUMBERS);
    printf("232 numbers shown with %d meshes\n", text.meshes_built);
    CHECK(gp_stack_destroy(&text.pool) == 0);
    return 0;
}
