#include "import/population.h"

#include "array.h"
#include "import/notes.h"

const char *sc_population_set(sc_population *population, sc_builder *builder, uint64_t live) {
    size_t had = population->end - population->oldest;
    for (; had > live; had--) {
        sc_builder_despawn(builder, population->type, population->slots[population->oldest++], 0);
    }
    if (population->oldest > had) {
        memmove(population->slots, population->slots + population->oldest, had * sizeof(uint32_t));
        population->oldest = 0;
        population->end = had;
    }
    if (sc_builder_expect(builder, population->type, live - had)) {
        if (!sc_array_reserve(&population->slots, &population->capacity, population->oldest + live,
                              sizeof(uint32_t))) {
            return "out of memory";
        }
        for (; had < live; had++) {
            population->slots[population->end++] = sc_builder_spawn(builder, population->type, 0);
        }
    }
    return sc_builder_failure(builder);
}

void sc_population_free(sc_population *population) {
    free(population->slots);
}

void sc_population_conclude(sc_builder *builder, const sc_load_options *options) {
    sc_builder_trace(builder)->lower_bound = true;
    sc_builder_note(builder,
                    "Made from live counts, so spawns, despawns and peaks are lower bounds "
                    "and lifetimes are not known.");
    sc_assume_sizes(builder, options);
}
