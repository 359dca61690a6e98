/* Turns a class with get and put into a strategy of micro's loops. */
#ifndef BENCH_PEERS_ADAPTER_HPP
#define BENCH_PEERS_ADAPTER_HPP

#include "adapters/loops/batch.h"
#include "peers.h"

#include <type_traits>

namespace peers {

constexpr size_t object_size = 64;

/* The parameter of Pool::put says what the loops keep: a pointer, a gp_handle or a row. With the
 * last two, Pool has a `find` too. */
template <class Pool> struct Adapter {
    template <class Key>
    static constexpr bool keeps = std::is_invocable_v<decltype(&Pool::put), Pool, Key>;

    static Pool &of(const pb_pool *pool) {
        return *static_cast<Pool *>(pool->state);
    }
    static gp_status open(pb_pool *pool, pb_pool_setup /*setup*/) {
        pool->state = pool->size == object_size ? new Pool : nullptr;
        return pool->state != nullptr ? GP_OK : GP_ERROR_ARGUMENT;
    }
    static void close(const pb_pool *pool) {
        delete &of(pool);
    }
    template <class... Handle>
    [[gnu::always_inline]] static void *get(const pb_pool *pool, Handle... handle) {
        return of(pool).get(handle...);
    }
    template <class Key> [[gnu::always_inline]] static gp_status put(const pb_pool *pool, Key key) {
        if constexpr (std::is_void_v<decltype(of(pool).put(key))>) {
            of(pool).put(key);
            return GP_OK;
        } else {
            return of(pool).put(key);
        }
    }
    static void *find(const pb_pool *pool, pb_ref ref) {
        return of(pool).find(ref);
    }
    static constexpr pb_calls calls = [] {
        pb_calls made{};
        if constexpr (keeps<gp_handle>) {
            made.get_handle = get<gp_handle *>;
            made.put_handle = put<gp_handle>;
            made.find = find;
        } else if constexpr (keeps<size_t>) {
            made.get = get<>;
            made.put_row = put<size_t>;
            made.find = find;
        } else {
            made.get = get<>;
            made.put = put<void *>;
        }
        return made;
    }();
    /* Flattened, so that no peer loses to an inlining limit that these many loops would hit. */
    [[gnu::flatten]] static void run(const pb_pool *pool, pb_live_set *set, pb_batch_kind kind) {
        pb_batch_run(&calls, pool, set, kind);
    }
    static const pb_head *peek(const pb_pool *pool, pb_ref ref) {
        return pb_batch_peek(&calls, pool, ref);
    }
    static constexpr pb_batch_loop loop = {run, peek};
    static constexpr pb_strategy strategy = {Pool::name, nullptr, Pool::traits, 0,
                                             nullptr,    &loop,   open,         close,
                                             nullptr,    nullptr, nullptr};
};

} // namespace peers

#endif
