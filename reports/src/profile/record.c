#include <reports/profile.h>

#include <stdlib.h>

void rp_profile_free(rp_profile *profile) {
    for (size_t i = 0; i < profile->place_count; i++) {
        free(profile->places[i].name);
        free(profile->places[i].site);
        free((char *)profile->places[i].module);
        free((char *)profile->places[i].file);
    }
    for (size_t i = 0; i < profile->thread_count; i++) {
        free(profile->threads[i].name);
    }
    for (size_t i = 0; i < profile->note_count; i++) {
        free(profile->notes[i]);
    }
    for (size_t i = 0; i < profile->unseen_count; i++) {
        free(profile->unseen[i]);
    }
    if (profile->detail != NULL) {
        free(profile->detail->sites);
        free(profile->detail->calls);
    }
    for (size_t i = 0; i < profile->collection_count; i++) {
        for (uint32_t maker = 0; maker < profile->collections[i].maker_count; maker++) {
            free(profile->collections[i].makers[maker].method);
        }
    }
    free(profile->collections);
    rp_garbage_free(&profile->garbage);
    free(profile->name);
    free(profile->unseen);
    free(profile->slowest);
    free(profile->frames);
    free(profile->frame_sites);
    free(profile->detail);
    free(profile->places);
    free(profile->sites);
    free(profile->by_growth);
    free(profile->threads);
    free(profile->calls);
    free(profile->memory);
    free(profile->notes);
    *profile = (rp_profile){0};
}
