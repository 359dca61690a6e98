#include "analysis/site_table.h"

#include "analysis/order.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void list_recorded_sites(pb_model *model) {
    uint32_t *site_of_place = NULL; /* + 1 */
    size_t place_count = 0;
    model->stack_count = model->facts->origin_count;
    model->stacks = sc_alloc(model->stack_count, sizeof *model->stacks);
    for (uint32_t origin = 0; origin < model->stack_count; origin++) {
        const uint32_t place = sc_game_site(model->game, origin);
        while (place_count <= place) {
            SC_APPEND(site_of_place, place_count) = 0;
        }
        if (site_of_place[place] == 0) {
            const sc_place *facts = sc_game_place(model->game, place);
            SC_APPEND(model->sites, model->site_count) = (pb_site){.label = facts->site,
                                                                   .place = place,
                                                                   .is_system = facts->is_system,
                                                                   .form = facts->form};
            site_of_place[place] = (uint32_t)model->site_count;
        }
        const uint32_t site = site_of_place[place] - 1;
        model->stacks[origin].site = site;
        model->sites[site].role = sc_game_role(model->game, origin);
        model->sites[site].grows_buffers |= sc_game_site_grows_buffers(model->game, place);
    }
    free(site_of_place);
}

static void list_recorded_requests(pb_model *model) {
    model->request_count = model->facts->request_count;
    model->requests = sc_alloc(model->request_count, sizeof *model->requests);
    for (size_t i = 0; i < model->request_count; i++) {
        const sc_request request = model->facts->requests[i];
        model->requests[i] = (pb_request_use){.stack = request.origin, .bytes = request.bytes};
    }
}

static const char *label_of(const sc_type *type) {
    return type->site != NULL ? type->site : type->name;
}

static int by_label(const void *left, const void *right, void *context) {
    const sc_type *types = context;
    return strcmp(label_of(&types[*(const uint32_t *)left]),
                  label_of(&types[*(const uint32_t *)right]));
}

/* A trace that was cut from a recording has a type for each size of a site. */
static void list_types(pb_model *model) {
    const sc_outline *outline = sc_stream_outline(model->stream);
    model->stack_count = outline->type_count;
    model->request_count = outline->type_count;
    model->stacks = sc_alloc(outline->type_count, sizeof *model->stacks);
    model->requests = sc_alloc(outline->type_count, sizeof *model->requests);
    uint32_t *order = sc_alloc(outline->type_count, sizeof *order);
    for (uint32_t t = 0; t < outline->type_count; t++) {
        order[t] = t;
        model->requests[t] = (pb_request_use){.stack = t, .bytes = outline->types[t].size};
    }
    qsort_r(order, outline->type_count, sizeof *order, by_label, outline->types);
    for (uint32_t i = 0; i < outline->type_count; i++) {
        const sc_type *type = &outline->types[order[i]];
        if (i == 0 || by_label(&order[i - 1], &order[i], outline->types) != 0) {
            SC_APPEND(model->sites, model->site_count) =
                (pb_site){.label = label_of(type), .is_system = type->is_system};
        }
        const uint32_t site = (uint32_t)model->site_count - 1;
        model->stacks[order[i]].site = site;
        model->sites[site].grows_buffers |= (type->traits & SC_TRAIT_GROWING_BUFFER) != 0;
    }
    free(order);
}

void pb_list_sites(pb_model *model) {
    if (model->game == NULL) {
        list_types(model);
        return;
    }
    list_recorded_sites(model);
    list_recorded_requests(model);
}

static int by_site_and_bytes(const void *left, const void *right) {
    const pb_size_use *a = left;
    const pb_size_use *b = right;
    return pb_then(pb_rising(a->site, b->site), pb_rising(a->bytes, b->bytes));
}

/* One for each request that was made, in order. Gives how many. */
static size_t sort_requests(const pb_model *model, pb_size_use *sizes) {
    size_t count = 0;
    for (size_t i = 0; i < model->request_count; i++) {
        const pb_request_use *request = &model->requests[i];
        if (request->allocations > 0) {
            sizes[count++] = (pb_size_use){model->stacks[request->stack].site, request->bytes,
                                           request->allocations, request->play_allocations};
        }
    }
    qsort(sizes, count, sizeof *sizes, by_site_and_bytes);
    return count;
}

/* Among the allocations whose rates are compared, if it has any: see pb_parts. */
static uint32_t usual_bytes(const pb_model *model, const pb_site *site) {
    const bool whole_run = model->parts->play_frames == 0 || site->play.allocations == 0;
    uint32_t bytes = 0;
    uint64_t most = 0;
    for (size_t i = 0; i < site->size_count; i++) {
        const pb_size_use *size = &model->sizes[site->first_size + i];
        const uint64_t allocations = whole_run ? size->allocations : size->play_allocations;
        if (allocations > most) {
            most = allocations;
            bytes = (uint32_t)MIN(size->bytes, UINT32_MAX);
        }
    }
    return bytes;
}

static void make_keys(pb_model *model) {
    const sc_outline *outline = sc_stream_outline(model->stream);
    for (size_t i = 0; i < model->site_count; i++) {
        pb_site *site = &model->sites[i];
        /* A managed site has its type in its key, and a string's size tells nothing. */
        const uint32_t bytes = site->form == SC_FORM_NONE ? usual_bytes(model, site) : 0;
        site->key = model->game != NULL
                        ? pb_key_of_place(sc_game_place(model->game, site->place), bytes)
                        : pb_key_of_site(site->label, site->is_system, bytes);
    }
    if (model->game != NULL) {
        return;
    }
    for (uint32_t t = 0; t < outline->type_count; t++) {
        if (outline->types[t].site == NULL) {
            pb_site_key *key = &pb_site_of_request(model, t)->key;
            pb_site_key_free(key);
            *key = pb_key_of_type(outline->types[t].name);
        }
    }
}

void pb_list_sizes(pb_model *model) {
    model->sizes = sc_alloc(model->request_count, sizeof *model->sizes);
    const size_t request_count = sort_requests(model, model->sizes);
    for (size_t i = 0; i < request_count; i++) {
        const pb_size_use size = model->sizes[i];
        pb_site *site = &model->sites[size.site];
        if (site->size_count == 0) {
            site->first_size = model->size_count;
        }
        if (site->size_count > 0 && model->sizes[model->size_count - 1].bytes == size.bytes) {
            model->sizes[model->size_count - 1].allocations += size.allocations;
            model->sizes[model->size_count - 1].play_allocations += size.play_allocations;
        } else {
            model->sizes[model->size_count++] = size;
            site->size_count++;
        }
    }
    make_keys(model);
}
