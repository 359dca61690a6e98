/* The stack pool: plain, checked, and with a hook on each get and return. */
#include "adapters/loops/loops.h"
#include "adapters/stack_calls.h"

static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    return gp_stack_init(pool->state, &setup.desc);
}

static gp_status open_checked(pb_pool *pool, pb_pool_setup setup) {
    setup.desc.checked = true;
    return open_pool(pool, setup);
}

static void close_pool(const pb_pool *pool) {
    gp_stack_destroy(pool->state);
}

static gp_stats stats(const pb_pool *pool) {
    return gp_stack_stats(pool->state);
}

static gp_status prewarm(const pb_pool *pool, size_t capacity) {
    return gp_stack_prewarm(pool->state, capacity);
}

/* All three run this machine code, so the plain pool's time includes the test for the modes. */
PB_DEFINE_LOOPS(stack, .get = pb_stack_get, .put = pb_stack_put);

const pb_strategy pb_stack_strategy = {
    .name = "stack",
    .summary = "a stack of idle objects at stable addresses",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_ADVISED | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE,
    .state_bytes = sizeof(gp_stack),
    PB_LOOPS(stack),
    .open = open_pool,
    .close = close_pool,
    .stats = stats,
    .prewarm = prewarm,
};

const pb_strategy pb_stack_checked_strategy = {
    .name = "stack_checked",
    .summary = "the stack, refusing double returns and foreign objects",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE,
    .state_bytes = sizeof(gp_stack),
    PB_LOOPS(stack),
    .open = open_checked,
    .close = close_pool,
    .stats = stats,
    .prewarm = prewarm,
};

typedef struct hooked_stack {
    gp_stack stack;
    size_t in_use; /* by the hooks' count */
} hooked_stack;

static void count_get(void *object, void *user) {
    (void)object;
    ((hooked_stack *)user)->in_use++;
}

static void count_return(void *object, void *user) {
    (void)object;
    ((hooked_stack *)user)->in_use--;
}

static gp_status open_hooked(pb_pool *pool, pb_pool_setup setup) {
    setup.desc.hooks =
        (gp_hooks){.on_get = count_get, .on_return = count_return, .user = pool->state};
    return open_pool(pool, setup);
}

/* The live count is verified after the timing, which so proves that the hooks ran. */
static gp_stats stats_hooked(const pb_pool *pool) {
    return (gp_stats){.live = ((const hooked_stack *)pool->state)->in_use};
}

const pb_strategy pb_stack_hooked_strategy = {
    .name = "stack_hooked",
    .traits = PB_STRATEGY_MICRO_ONLY | PB_STRATEGY_POOLED | PB_STRATEGY_STABLE,
    .state_bytes = sizeof(hooked_stack),
    PB_LOOPS(stack),
    .open = open_hooked,
    .close = close_pool,
    .stats = stats_hooked,
};
