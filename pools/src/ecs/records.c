/* The array of entity records: its growth, and the generations that it starts from. */
#include "ecs/ecs_storage.h"

#include "backing.h"
#include "platform.h"

size_t gp_ecs_records_bytes(size_t count) {
    return gp_size_add(gp_size_multiply(count, sizeof(gp_ecs_record)), gp_ecs_doomed_bytes(count));
}

gp_status gp_ecs_records_prepare(gp_ecs *world, size_t spare, bool for_pool,
                                 gp_ecs_record_block *block) {
    *block = (gp_ecs_record_block){0};
    if (spare >= GP_ECS_NONE) {
        return GP_ERROR_SIZE;
    }
    int64_t missing = (int64_t)spare - world->spare_records;
    if (missing <= 0) {
        return GP_OK;
    }
    size_t old_count = world->record_count;
    if (missing >= (int64_t)(GP_ECS_NONE - old_count)) {
        return GP_ERROR_SIZE;
    }
    /* A pool has already chosen how far to grow, so it gets just enough slack to keep many small
     * steps linear. Single spawns need the usual doubling. */
    size_t needed = old_count + (size_t)missing;
    size_t slack = for_pool ? old_count / 16 : gp_size_max(old_count, 4);
    size_t count = gp_size_min(gp_size_max(needed, gp_size_add(old_count, slack)), GP_ECS_NONE - 1);
    size_t bytes = gp_ecs_records_bytes(count);
    *block = (gp_ecs_record_block){gp_allocate(&world->backing, bytes, GP_MAX_ALIGN), count};
    world->reserved_bytes += block->records != NULL ? bytes : 0;
    return block->records != NULL ? GP_OK : GP_ERROR_MEMORY;
}

void gp_ecs_records_finish(gp_ecs *world, gp_ecs_record_block block, bool wanted) {
    gp_ecs_record *records = block.records;
    size_t count = block.count;
    size_t old_count = world->record_count;
    if (records == NULL || !wanted) {
        gp_ecs_release(world, records, gp_ecs_records_bytes(count));
        return;
    }
    memset(records + count, 0, gp_ecs_doomed_bytes(count));
    if (old_count > 0) {
        memcpy(records + count, gp_ecs_doomed(world), gp_ecs_doomed_bytes(old_count));
        memcpy(records, world->records, old_count * sizeof *records);
    }
    gp_ecs_release(world, world->records, gp_ecs_records_bytes(old_count));

    for (size_t i = old_count; i < count; i++) {
        records[i] = (gp_ecs_record){.generation = world->first_generation,
                                     .row = i + 1 < count ? (uint32_t)(i + 1) : world->free_record};
    }
    world->free_record = (uint32_t)old_count;
    world->records = records;
    world->record_count = (uint32_t)count;
    world->spare_records += (int64_t)(count - old_count);
}

gp_status gp_ecs_records_reserve(gp_ecs *world, size_t spare, bool for_pool) {
    gp_ecs_record_block block;
    gp_status status = gp_ecs_records_prepare(world, spare, for_pool, &block);
    if (block.records != NULL) {
        gp_ecs_records_finish(world, block, true);
    }
    return status;
}

void gp_private_ecs_succeed(gp_ecs *heir, const gp_ecs *old) {
    uint32_t highest = old->first_generation;
    for (size_t i = 0; i < old->record_count; i++) {
        highest = old->records[i].generation > highest ? old->records[i].generation : highest;
    }
    if (highest > UINT32_MAX / 2) {
        return; /* or the heir's records would soon all retire */
    }
    uint32_t first = highest + highest % 2;
    heir->first_generation = first > heir->first_generation ? first : heir->first_generation;
    for (uint32_t i = heir->free_record; i != GP_ECS_NONE; i = heir->records[i].row) {
        gp_ecs_record *record = &heir->records[i];
        record->generation = first > record->generation ? first : record->generation;
    }
}
