/* A game written against gamepool 1.0, in what C11 and C++17 share. It uses every public name.
 *
 * NEVER EDIT THIS FILE. If it stops building or passing, the library has broken its users: fix the
 * library. Names that a later release adds go in a file of their own. */
#include <gamepool/gamepool.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check((condition), __LINE__, #condition)
#define OK(call) CHECK((call) == GP_OK)
#define ZEROED(type, name)                                                                         \
    type name;                                                                                     \
    memset(&(name), 0, sizeof(name))

static void check(bool holds, int line, const char *text) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\n", line, text);
        exit(1);
    }
}

/* What the callbacks have counted. Each is given this as its user pointer. */
typedef struct tally {
    size_t built, destructed, gets, returns, moves, leaks, bytes;
} tally;

static bool count_built(void *object, void *user) {
    ((tally *)user)->built++;
    return object != NULL;
}
static void count_destructed(void *object, void *user) {
    ((tally *)user)->destructed += object != NULL;
}
static void count_get(void *object, void *user) {
    ((tally *)user)->gets += object != NULL;
}
static void count_return(void *object, void *user) {
    ((tally *)user)->returns += object != NULL;
}
static void count_leak(void *object, void *user) {
    ((tally *)user)->leaks += object != NULL;
}
static void count_leaked_row(size_t row, void *user) {
    ((tally *)user)->leaks += row != GP_NO_ROW;
}
static void count_leaked_entity(gp_entity entity, void *user) {
    ((tally *)user)->leaks += entity.generation != 0;
}
static void observe_get(uint64_t key, void *user) {
    (void)key;
    ((tally *)user)->gets++;
}
static void observe_return(uint64_t key, void *user) {
    (void)key;
    ((tally *)user)->returns++;
}
static void observe_move(size_t from_row, size_t to_row, void *user) {
    ((tally *)user)->moves += from_row != to_row;
}

static tally heap;

static void *heap_allocate(void *user, size_t size, size_t alignment) {
    char *start = (char *)malloc(size + alignment + sizeof(char *));
    CHECK(start != NULL);
    char *block = start + sizeof start;
    block += (0 - (uintptr_t)block) % alignment;
    memcpy(block - sizeof start, &start, sizeof start);
    ((tally *)user)->bytes += size;
    return block;
}

static void heap_release(void *user, void *block, size_t size, size_t alignment) {
    CHECK((uintptr_t)block % alignment == 0);
    char *start;
    memcpy(&start, (char *)block - sizeof start, sizeof start);
    ((tally *)user)->bytes -= size;
    free(start);
}

static gp_allocator heap_allocator(void) {
    ZEROED(gp_allocator, allocator);
    allocator.allocate = heap_allocate;
    allocator.release = heap_release;
    allocator.user = &heap;
    return allocator;
}

static gp_pool_desc plain_desc(void) {
    ZEROED(gp_pool_desc, desc);
    desc.object_size = 32;
    desc.allocator = heap_allocator();
    return desc;
}

static size_t live_of(gp_pool_ref ref) {
    return ref.stats(ref.pool).live;
}

static void use_constants(void) {
    const gp_status all[] = {
        GP_OK,           GP_ERROR_ARGUMENT, GP_ERROR_SIZE,          GP_ERROR_ALIGNMENT,
        GP_ERROR_MEMORY, GP_ERROR_LIMIT,    GP_ERROR_DOUBLE_RETURN, GP_ERROR_FOREIGN,
        GP_ERROR_STALE,  GP_ERROR_RANGE,    GP_ERROR_NOT_FOUND,     GP_ERROR_EXISTS,
        GP_ERROR_BUSY,   GP_ERROR_THREAD,   GP_ERROR_WRITE};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
        CHECK((size_t)all[i] == i && gp_status_text(all[i])[0] != '\0');
    }
    const int pinned[][2] = {{GP_RING_DROP_NEW, 0},     {GP_RING_OVERWRITE_OLDEST, 1},
                             {GP_ECS_POOL_TAG, 0},      {GP_ECS_POOL_BIT, 1},
                             {GP_ECS_ACTIVE, 0},        {GP_ECS_INACTIVE, 1},
                             {GP_ECS_ALL, 2},           {GP_VOICE_STEAL_OLDEST, 0},
                             {GP_VOICE_REFUSE, 1},      {GP_VOICE_FINISHED, 0},
                             {GP_VOICE_STOPPED, 1},     {GP_VOICE_STOLEN, 2},
                             {GP_WARNING_TOO_SMALL, 1}, {GP_WARNING_TOO_LARGE, 2},
                             {GP_WARNING_LEAKING, 4}};
    for (size_t i = 0; i < sizeof pinned / sizeof pinned[0]; i++) {
        CHECK(pinned[i][0] == pinned[i][1]);
    }
    CHECK(GP_ECS_MAX_TERMS >= 8 && sizeof(gp_handle) == 8);
}

static void use_stack(void) {
    ZEROED(tally, seen);
    ZEROED(gp_hooks, hooks);
    hooks.construct = count_built;
    hooks.destruct = count_destructed;
    hooks.on_get = count_get;
    hooks.on_return = count_return;
    hooks.on_leak = count_leak;
    hooks.user = &seen;
    gp_pool_desc desc = plain_desc();
    desc.alignment = 64;
    desc.capacity = 2;
    desc.max_live = 5;
    desc.growth_step = 2;
    desc.checked = true;
    desc.hooks = hooks;
    gp_stack pool;
    void *objects[6];
    OK(gp_stack_init(&pool, &desc));
    OK(gp_stack_prewarm(&pool, 3));
    CHECK(gp_stack_get_many(&pool, objects, 6) == 5 && (uintptr_t)objects[4] % 64 == 0);
    OK(gp_stack_return(&pool, objects[0]));
    CHECK(gp_stack_return(&pool, objects[0]) == GP_ERROR_DOUBLE_RETURN);
    CHECK(gp_stack_return(&pool, &seen) == GP_ERROR_FOREIGN);
    const gp_stats stats = gp_stack_stats(&pool);
    CHECK(stats.live == 4 && stats.idle == 1 && stats.peak_live == 5 && stats.created == 5);
    CHECK(stats.misses == 1 && stats.refusals == 1 && stats.reserved_bytes == heap.bytes);
    OK(gp_stack_return_many(&pool, objects + 1, 4));
    CHECK(gp_stack_trim(&pool, 0) == 5);
    CHECK(gp_stack_get(&pool) != NULL && live_of(gp_stack_ref(&pool)) == 1);
    CHECK(gp_stack_destroy(&pool) == 1);
    CHECK(seen.built == 7 && seen.destructed == 7 && seen.gets == 6 && seen.returns == 5);
    CHECK(seen.leaks == 1);
}

static void use_stack_modes(void) {
    static unsigned char memory[GP_BUFFER_SIZE(sizeof(int), 0, 3)];
    const int fresh = 7;
    ZEROED(gp_pool_desc, desc);
    desc.object_size = sizeof(int);
    desc.reset_template = &fresh;
    desc.buffer = memory;
    desc.buffer_size = sizeof memory;
    gp_stack pool;
    void *objects[4];
    OK(gp_stack_init(&pool, &desc));
    CHECK(gp_stack_get_many(&pool, objects, 4) == 3 && *(int *)objects[2] == 7);
    CHECK(gp_stack_destroy(&pool) == 3);
    for (size_t kept = 0; kept <= 1; kept++) {
        desc = plain_desc();
        desc.max_idle = kept;
        desc.plain_malloc = kept == 0;
        OK(gp_stack_init(&pool, &desc));
        CHECK(gp_stack_get_many(&pool, objects, 4) == 4);
        OK(gp_stack_return_many(&pool, objects, 4));
        CHECK(gp_stack_stats(&pool).idle == kept && gp_stack_destroy(&pool) == 0);
    }
}

static void use_concurrent(void) {
    const gp_pool_desc desc = plain_desc();
    gp_concurrent *pool;
    void *objects[3];
    OK(gp_concurrent_create(&pool, &desc));
    OK(gp_concurrent_prewarm(pool, 8));
    OK(gp_concurrent_return(pool, gp_concurrent_get(pool)));
    CHECK(gp_concurrent_get_many(pool, objects, 3) == 3 && live_of(gp_concurrent_ref(pool)) == 3);
    OK(gp_concurrent_return_many(pool, objects, 3));
    gp_concurrent_flush(pool);
    CHECK(gp_concurrent_stats(pool).idle == 8 && gp_concurrent_trim(pool, 0) == 8);
    CHECK(gp_concurrent_destroy(pool) == 0);
}

static void use_thread_local(void) {
    const gp_pool_desc desc = plain_desc();
    gp_thread_local *pool;
    void *objects[3];
    OK(gp_thread_local_create(&pool, &desc));
    OK(gp_thread_local_prewarm(pool, 8));
    OK(gp_thread_local_return(pool, gp_thread_local_get(pool)));
    CHECK(gp_thread_local_get_many(pool, objects, 3) == 3 &&
          live_of(gp_thread_local_ref(pool)) == 3);
    OK(gp_thread_local_return_many(pool, objects, 3));
    CHECK(gp_thread_local_stats(pool).idle == 8 && gp_thread_local_trim(pool, 0) == 8);
    CHECK(gp_thread_local_destroy(pool) == 0);
}

static void use_handles(void) {
    const gp_pool_desc desc = plain_desc();
    gp_handle_pool pool;
    gp_handle one, many[3], each = {0, 0};
    void *objects[3];
    OK(gp_handle_pool_init(&pool, &desc));
    OK(gp_handle_pool_prewarm(&pool, 8));
    void *object = gp_handle_pool_get(&pool, &one);
    CHECK(object != NULL && gp_handle_pool_resolve(&pool, one) == object);
    CHECK(gp_handle_pool_next(&pool, &each) == object);
    CHECK(each.index == one.index && each.generation == one.generation);
    OK(gp_handle_pool_return(&pool, one));
    CHECK(gp_handle_pool_get_many(&pool, many, objects, 3) == 3);
    CHECK(gp_handle_pool_return(&pool, one) == GP_ERROR_STALE);
    CHECK(live_of(gp_handle_pool_ref(&pool)) == 3);
    OK(gp_handle_pool_return_many(&pool, many, 3));
    CHECK(gp_handle_pool_stats(&pool).idle == 8 && gp_handle_pool_trim(&pool, 0) == 8);
    CHECK(gp_handle_pool_destroy(&pool) == 0);
}

static void use_keyed(void) {
    const gp_pool_desc usual = plain_desc();
    ZEROED(gp_keyed_desc, desc);
    desc.first_use = &usual;
    desc.allocator = heap_allocator();
    const gp_key seven = gp_key_id(7), blast = gp_key_name("blast");
    CHECK(seven.id == 7 && strcmp(blast.name, "blast") == 0);
    gp_keyed *pool;
    gp_stats stats;
    gp_pool_ref ref;
    void *objects[3];
    OK(gp_keyed_create(&pool, &desc));
    OK(gp_keyed_register(pool, blast, &usual));
    OK(gp_keyed_prewarm(pool, seven, 8));
    OK(gp_keyed_return(pool, seven, gp_keyed_get(pool, seven)));
    CHECK(gp_keyed_get_many(pool, seven, objects, 3) == 3);
    CHECK(gp_keyed_return(pool, blast, objects[0]) == GP_ERROR_FOREIGN);
    OK(gp_keyed_key_stats(pool, seven, &stats));
    OK(gp_keyed_key_ref(pool, blast, &ref));
    CHECK(stats.live == 3 && live_of(ref) == 0 && live_of(gp_keyed_ref(pool)) == 3);
    OK(gp_keyed_return_many(pool, seven, objects, 3));
    CHECK(gp_keyed_stats(pool).idle == 8 && gp_keyed_trim(pool, 0) == 8);
    CHECK(gp_keyed_destroy(pool) == 0);
}

static void use_scoped(void) {
    const gp_pool_desc desc = plain_desc();
    gp_scoped pool;
    void *objects[3];
    OK(gp_scoped_init(&pool, &desc));
    OK(gp_scoped_prewarm(&pool, 8));
    CHECK(gp_scoped_get(&pool) != NULL && gp_scoped_get_many(&pool, objects, 3) == 3);
    CHECK(live_of(gp_scoped_ref(&pool)) == 4);
    OK(gp_scoped_return_all(&pool));
    CHECK(gp_scoped_stats(&pool).idle == 8 && gp_scoped_trim(&pool, 0) == 8);
    CHECK(gp_scoped_destroy(&pool) == 0);
}

static void use_adaptive(void) {
    ZEROED(gp_adaptive_desc, desc);
    desc.pool = plain_desc();
    desc.interval_s = 1;
    desc.window_intervals = GP_ADAPTIVE_MAX_INTERVALS;
    desc.min_intervals = 1;
    desc.grow_above = 0.5;
    desc.growth_factor = 2;
    desc.shrink_below = 0.1;
    desc.min_capacity = 4;
    desc.max_capacity = 64;
    gp_adaptive pool;
    void *objects[3];
    OK(gp_adaptive_init(&pool, &desc));
    OK(gp_adaptive_prewarm(&pool, 5));
    OK(gp_adaptive_return(&pool, gp_adaptive_get(&pool)));
    CHECK(gp_adaptive_get_many(&pool, objects, 3) == 3 && live_of(gp_adaptive_ref(&pool)) == 3);
    OK(gp_adaptive_return_many(&pool, objects, 3));
    OK(gp_adaptive_update(&pool, 1));
    CHECK(gp_adaptive_stats(&pool).idle == 10 && gp_adaptive_trim(&pool, 0) == 10);
    CHECK(gp_adaptive_destroy(&pool) == 0);
}

static bool is_at_least(void *object, void *least) {
    return *(int *)object >= *(int *)least;
}

static void use_array(void) {
    ZEROED(tally, seen);
    ZEROED(gp_array_desc, desc);
    desc.object_size = desc.alignment = sizeof(int);
    desc.capacity = desc.growth_step = 2;
    desc.max_live = 8;
    desc.allocator = heap_allocator();
    desc.on_leak = count_leak;
    desc.user = &seen;
    ZEROED(gp_observer, observer);
    observer.on_get = observe_get;
    observer.on_return = observe_return;
    observer.on_move = observe_move;
    observer.user = &seen;
    gp_array array;
    OK(gp_array_init(&array, &desc));
    OK(gp_array_prewarm(&array, 3));
    const gp_pool_ref ref = gp_array_ref(&array);
    OK(ref.prewarm(ref.pool, 4));
    OK(ref.observe(ref.pool, &observer));
    int *values = (int *)gp_array_get_many(&array, 4);
    for (int i = 0; i < 4; i++) {
        values[i] = i;
    }
    OK(gp_array_return(&array, 0));
    CHECK(*(int *)gp_array_at(&array, 0) == 3 && gp_array_return(&array, 3) == GP_ERROR_RANGE);
    CHECK(seen.gets == 4 && seen.returns == 1 && seen.moves == 1 && ref.object_size == sizeof(int));
    OK(ref.observe(ref.pool, NULL));
    int least = 2;
    CHECK(gp_array_sweep(&array, is_at_least, &least) == 1 && gp_array_count(&array) == 2);
    const gp_span span = gp_array_span(&array);
    CHECK(span.data == values && span.count == 2 && span.stride == sizeof(int));
    OK(gp_array_return_all(&array));
    OK(gp_array_trim(&array, 1));
    CHECK(gp_array_stats(&array).idle == 1 && gp_array_get(&array) != NULL);
    CHECK(gp_array_destroy(&array) == 1 && seen.leaks == 1);
}

static void use_columns(void) {
    ZEROED(tally, seen);
    ZEROED(gp_field, field);
    field.size = field.alignment = 1;
    ZEROED(gp_columns_desc, desc);
    desc.fields = &field;
    desc.field_count = 1;
    desc.capacity = desc.growth_step = 2;
    desc.max_live = 4;
    desc.allocator = heap_allocator();
    desc.on_leak = count_leaked_row;
    desc.user = &seen;
    gp_columns columns;
    OK(gp_columns_init(&columns, &desc));
    OK(gp_columns_prewarm(&columns, 4));
    CHECK(gp_columns_get_many(&columns, 4) == 0 && gp_columns_get(&columns) == GP_NO_ROW);
    uint8_t *mask = (uint8_t *)gp_columns_field(&columns, 0);
    memset(mask, 0, 4);
    *(uint8_t *)gp_columns_at(&columns, 0, 1) = 1;
    OK(gp_columns_return_masked(&columns, mask, 4));
    OK(gp_columns_return(&columns, 0));
    CHECK(gp_columns_count(&columns) == 2 && live_of(gp_columns_ref(&columns)) == 2);
    OK(gp_columns_return_all(&columns));
    OK(gp_columns_trim(&columns, 1));
    CHECK(gp_columns_stats(&columns).idle == 1 && gp_columns_get(&columns) == 0);
    CHECK(gp_columns_destroy(&columns) == 1 && seen.leaks == 1);
}

static void use_floats(void) {
    float x = 0, speed = 2, life_s = 3;
    uint8_t expired = 9;
    gp_floats_add(&x, 1, 1);
    gp_floats_add_scaled(&x, &speed, 2, 1);
    gp_floats_count_down(&life_s, 2, 1, &expired);
    CHECK(x == 5 && life_s == 1 && expired == 0 && gp_floats_path()[0] != '\0');
    ZEROED(gp_particles, particles);
    particles.position[2] = &x;
    particles.velocity[2] = &speed;
    particles.acceleration[2] = 3;
    particles.drag_per_s = 0.5F;
    particles.life_s = &life_s;
    particles.expired = &expired;
    particles.count = 1;
    gp_particles_update(&particles, 1);
    CHECK(speed == 4 && x == 9 && expired == 1);
}

static void use_ring(void) {
    ZEROED(tally, seen);
    const gp_ring_policy policy = GP_RING_OVERWRITE_OLDEST;
    ZEROED(gp_ring_desc, desc);
    desc.object_size = desc.alignment = sizeof(int);
    desc.capacity = 4;
    desc.when_full = policy;
    desc.allocator = heap_allocator();
    desc.on_overwrite = count_return;
    desc.on_leak = count_leak;
    desc.user = &seen;
    gp_ring ring;
    gp_span spans[2];
    OK(gp_ring_init(&ring, &desc));
    for (int i = 0; i < 5; i++) {
        *(int *)gp_ring_get(&ring) = i;
    }
    gp_ring_spans(&ring, spans);
    CHECK(spans[0].count + spans[1].count == 4 && gp_ring_overwritten(&ring) == 1);
    OK(gp_ring_return_oldest(&ring));
    OK(gp_ring_return_many(&ring, 2));
    CHECK(*(int *)gp_ring_at(&ring, 0) == 4 && gp_ring_count(&ring) == 1 && seen.returns == 1);
    OK(gp_ring_return_all(&ring));
    CHECK(gp_ring_stats(&ring).idle == 4 && gp_ring_get(&ring) != NULL);
    CHECK(live_of(gp_ring_ref(&ring)) == 1);
    CHECK(gp_ring_destroy(&ring) == 1 && seen.leaks == 1);
}

static void use_entities(gp_ecs *world, gp_ecs_value health, gp_component tag) {
    gp_ecs_template *from;
    gp_entity entity;
    void *component;
    size_t skipped;
    OK(gp_ecs_template_create(world, &health, 1, &from));
    OK(gp_ecs_spawn(from, &entity, &component));
    CHECK(*(int *)component == 9 && gp_ecs_component(world, entity, health.component) == component);
    OK(gp_ecs_add(world, entity, tag, NULL));
    CHECK(gp_ecs_has(world, entity, tag));
    OK(gp_ecs_remove(world, entity, tag));
    OK(gp_ecs_prewarm_commands(world, 8, 64));
    OK(gp_ecs_defer_add(world, entity, tag, NULL));
    OK(gp_ecs_defer_remove(world, entity, tag));
    OK(gp_ecs_defer_despawn(world, entity));
    OK(gp_ecs_defer_despawn(world, entity));
    OK(gp_ecs_defer_spawn(from, &health, 1));
    OK(gp_ecs_flush(world, &skipped));
    CHECK(skipped == 1 && !gp_ecs_is_live(world, entity));
    CHECK(gp_ecs_despawn(world, entity) == GP_ERROR_STALE);
}

static void use_query(gp_ecs *world, gp_ecs_pool *pool, gp_component health, gp_component tag) {
    const gp_ecs_rows rows = GP_ECS_ALL;
    ZEROED(gp_ecs_query_desc, desc);
    desc.with[0] = health;
    desc.without[0] = tag;
    desc.rows = rows;
    desc.pool = pool;
    gp_ecs_query query;
    OK(gp_ecs_query_begin(world, &desc, &query));
    CHECK(gp_ecs_query_next(&query) && query.active && query.count == 1);
    CHECK(*(int *)gp_ecs_query_column(&query, 0) == 9);
    CHECK(gp_ecs_pool_return_all(pool) == GP_ERROR_BUSY);
    OK(gp_ecs_defer_return(pool, gp_ecs_query_entity(&query, 0)));
    OK(gp_ecs_defer_get(pool, NULL, 0));
    gp_ecs_query_end(&query);
    OK(gp_ecs_flush(world, NULL));
}

static void use_entity_pool(gp_ecs *world, gp_ecs_value health, gp_component tag,
                            gp_ecs_pool_mode mode) {
    ZEROED(tally, seen);
    ZEROED(gp_ecs_pool_desc, desc);
    desc.name = "shots";
    desc.values = &health;
    desc.value_count = 1;
    desc.mode = mode;
    desc.capacity = desc.growth_step = 1;
    desc.max_live = 4;
    desc.on_leak = count_leaked_entity;
    desc.user = &seen;
    gp_ecs_pool *pool;
    gp_entity one, many[4];
    OK(gp_ecs_pool_create(world, &desc, &pool));
    OK(gp_ecs_pool_prewarm(pool, 3));
    OK(gp_ecs_pool_get(pool, &one, NULL));
    CHECK(gp_ecs_pool_find(world, "shots") == pool && gp_ecs_pool_of(world, one) == pool);
    use_query(world, pool, health.component, tag);
    CHECK(!gp_ecs_pool_contains(pool, one) &&
          gp_ecs_pool_get_many(pool, many, 4) == GP_ERROR_LIMIT);
    OK(gp_ecs_pool_get_many(pool, many, 3));
    OK(gp_ecs_pool_return(pool, many[2]));
    OK(gp_ecs_pool_return_many(pool, many, 2));
    CHECK(live_of(gp_ecs_pool_ref(pool)) == 1);
    OK(gp_ecs_return_all(world));
    OK(gp_ecs_pool_trim(pool, 1));
    CHECK(gp_ecs_pool_stats(pool).idle == 1);
    OK(gp_ecs_pool_get(pool, &one, NULL));
    OK(gp_ecs_pool_destroy(pool));
    CHECK(seen.leaks == 1);
}

static void use_ecs(void) {
    const int full = 9;
    ZEROED(gp_ecs_desc, desc);
    desc.allocator = heap_allocator();
    ZEROED(gp_ecs_value, health);
    health.data = &full;
    gp_ecs *world;
    gp_component tag;
    OK(gp_ecs_create(&world, &desc));
    OK(gp_ecs_register(world, sizeof(int), 0, &health.component));
    OK(gp_ecs_register(world, 0, 0, &tag));
    use_entities(world, health, tag);
    use_entity_pool(world, health, tag, GP_ECS_POOL_TAG);
    use_entity_pool(world, health, tag, GP_ECS_POOL_BIT);
    OK(gp_ecs_trim(world));
    const gp_ecs_totals totals = gp_ecs_stats(world);
    CHECK(totals.tables > 0 && totals.pools == 0 && totals.misses == 2);
    CHECK(totals.reserved_bytes == heap.bytes && gp_ecs_destroy(world) == 0);
}

static bool create_channel(void *clip, void **channel, void *user) {
    *channel = clip;
    return count_built(clip, user);
}
static void start_voice(const gp_voice *voice, void *user) {
    count_get(voice->channel, user);
}
static void stop_voice(const gp_voice *voice, gp_voice_end reason, void *user) {
    ((tally *)user)->returns += voice->clip != NULL && reason == GP_VOICE_STOPPED;
}
static void adjust_voice(const gp_voice *voice, void *user) {
    ((tally *)user)->moves += voice->pan < 0;
}
static bool is_finished(const gp_voice *voice, void *user) {
    (void)user;
    return voice->gain == 0;
}

static void use_sound(gp_voice_pool *pool, gp_sound *sound) {
    ZEROED(gp_position, place);
    const gp_position origin = {0, 0, 0}, left = {-1, 0, 0};
    gp_handle handle;
    place.y = place.z = 100;
    OK(gp_sound_play_at(sound, place, &handle));
    CHECK(gp_voice_pool_resolve(pool, handle) == NULL);
    OK(gp_sound_play(sound, NULL));
    OK(gp_sound_play(sound, &handle));
    const gp_voice *voice = gp_voice_pool_resolve(pool, handle);
    CHECK(voice->handle.index == handle.index && voice->gain == 0.5F && voice->pitch >= 0.75F);
    place = origin;
    place.x = 6;
    OK(gp_voice_pool_set_listener(pool, origin, left));
    OK(gp_voice_pool_move(pool, handle, place));
    OK(gp_voice_pool_update(pool, 0.125F));
    CHECK(voice->gain == 0.25F && voice->pan == -1);
    CHECK(live_of(gp_sound_ref(sound)) == 1 && live_of(gp_voice_pool_ref(pool)) == 1);
    OK(gp_voice_pool_stop(pool, handle));
    OK(gp_sound_play(sound, NULL));
    OK(gp_sound_stop_all(sound));
    OK(gp_sound_play(sound, NULL));
    OK(gp_voice_pool_stop_all(pool));
    const gp_voice_stats stats = gp_sound_stats(sound);
    CHECK(stats.stolen == 1 && stats.culled == 1 && gp_voice_pool_stats(pool).voices.live == 0);
}

static void use_voices(void) {
    ZEROED(tally, seen);
    ZEROED(gp_mixer, mixer);
    mixer.create_channel = create_channel;
    mixer.destroy_channel = count_destructed;
    mixer.start = start_voice;
    mixer.stop = stop_voice;
    mixer.adjust = adjust_voice;
    mixer.is_finished = is_finished;
    mixer.user = &seen;
    const gp_voice_policy policy = GP_VOICE_REFUSE;
    ZEROED(gp_voice_pool_desc, desc);
    desc.max_voices = 4;
    desc.at_limit = policy;
    desc.seed = 1;
    desc.mixer = mixer;
    desc.allocator = heap_allocator();
    ZEROED(gp_sound_desc, shot);
    shot.clip = &shot;
    shot.max_voices = shot.capacity = 1;
    shot.at_limit = GP_VOICE_STEAL_OLDEST;
    shot.duration_s = 1;
    shot.volume = 0.5F;
    shot.pitch_variation = 0.25F;
    shot.min_distance = 2;
    shot.max_distance = 10;
    gp_voice_pool *pool;
    gp_sound *sound;
    OK(gp_voice_pool_create(&pool, &desc));
    OK(gp_voice_pool_add_sound(pool, &shot, &sound));
    use_sound(pool, sound);
    gp_voice_pool_destroy(pool);
    CHECK(seen.built == 1 && seen.destructed == 1 && seen.gets == 4 && seen.returns == 3);
    CHECK(seen.moves == 1);
}

static uint64_t read_clock(void *now_ns) {
    return *(uint64_t *)now_ns += 1000;
}

static void use_warmer(gp_stack *pool) {
    uint64_t now_ns = 0;
    ZEROED(gp_warmer_desc, desc);
    desc.skip_unknown = true;
    desc.clock_ns = read_clock;
    desc.user = &now_ns;
    desc.allocator = heap_allocator();
    const gp_warm_hint hints[] = {{"spark", 40}, {"unknown", 1}};
    gp_warmer *warmer;
    OK(gp_warmer_create(&warmer, &desc));
    OK(gp_warmer_register(warmer, hints[0].name, gp_stack_ref(pool)));
    OK(gp_warmer_begin(warmer, hints, 2));
    OK(gp_warmer_step(warmer, 10));
    CHECK(gp_warmer_remaining(warmer) == 30 && gp_warmer_progress(warmer) == 0.25F);
    OK(gp_warmer_step_for(warmer, 0));
    CHECK(now_ns > 0 && !gp_warmer_done(warmer) && gp_warmer_failed_name(warmer) == NULL);
    OK(gp_wave_begin(warmer, hints, 1));
    OK(gp_wave_step(warmer, 0.01, 0.02));
    CHECK(gp_stack_stats(pool).idle == hints[0].count);
    OK(gp_warmer_unregister(warmer, "spark"));
    gp_warmer_destroy(warmer);
}

static bool count_lines(const char *bytes, size_t size, void *lines) {
    for (size_t i = 0; i < size; i++) {
        *(size_t *)lines += bytes[i] == '\n';
    }
    return true;
}

static void use_diagnostics(gp_stack *pool) {
    ZEROED(gp_diagnostics_desc, desc);
    desc.leak_window_frames = desc.leak_rises = 1;
    desc.allocator = heap_allocator();
    gp_diagnostics *diagnostics;
    gp_log_write *writer = count_lines;
    size_t lines = 0;
    OK(gp_diagnostics_create(&diagnostics, &desc));
    OK(gp_diagnostics_register(diagnostics, "spark", gp_stack_ref(pool)));
    OK(gp_diagnostics_mute(diagnostics, "spark", GP_WARNING_TOO_LARGE));
    gp_diagnostics_reset(diagnostics);
    OK(gp_diagnostics_start_log(diagnostics, writer, &lines));
    for (int frame = 0; frame < 2; frame++) {
        CHECK(gp_stack_get(pool) != NULL);
        gp_diagnostics_end_frame(diagnostics);
    }
    OK(gp_diagnostics_stop_log(diagnostics));
    gp_snapshot snapshot;
    char text[512];
    CHECK(gp_diagnostics_snapshot(diagnostics, &snapshot, 1) == 1 && lines == 3);
    CHECK(strcmp(snapshot.name, "spark") == 0 && snapshot.stats.live == 2 && snapshot.use > 0);
    CHECK(snapshot.warnings == GP_WARNING_LEAKING);
    CHECK(gp_diagnostics_overlay(diagnostics, text, sizeof text) < sizeof text);
    CHECK(strstr(text, "spark") != NULL);
    OK(gp_diagnostics_unregister(diagnostics, "spark"));
    gp_diagnostics_destroy(diagnostics);
}

static void use_monitor(void) {
    const gp_allocator inner = heap_allocator();
    gp_monitor monitor;
    OK(gp_monitor_init(&monitor, &inner));
    gp_pool_desc desc = plain_desc();
    desc.allocator = gp_monitor_allocator(&monitor);
    gp_stack pool;
    OK(gp_stack_init(&pool, &desc));
    use_warmer(&pool);
    CHECK(gp_monitor_end_frame(&monitor).allocations > 0);
    use_diagnostics(&pool);
    CHECK(gp_monitor_end_frame(&monitor).allocations == 0 && gp_stack_destroy(&pool) == 2);
    const gp_monitor_counts total = gp_monitor_total(&monitor);
    CHECK(total.failures == 0 && total.releases == total.allocations);
    CHECK(total.allocated_bytes == total.released_bytes);
}

int main(void) {
    void (*const parts[])(void) = {use_constants,    use_stack,   use_stack_modes, use_concurrent,
                                   use_thread_local, use_handles, use_keyed,       use_scoped,
                                   use_adaptive,     use_array,   use_columns,     use_floats,
                                   use_ring,         use_ecs,     use_voices,      use_monitor};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        parts[i]();
        CHECK(heap.bytes == 0);
    }
    return 0;
}
