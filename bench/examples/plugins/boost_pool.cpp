// boost::pool as a strategy:
//     c++ -O3 -shared -fPIC boost_pool.cpp -o boost_pool.so
//     poolbench run --plugin ./boost_pool.so
#include <poolbench_plugin.h>

#include <boost/pool/pool.hpp>

#include <new>

namespace {

using pool = boost::pool<>;

// Its blocks are as aligned as their size, up to what new gives.
void *open_pool(size_t size, size_t /*alignment*/, size_t capacity) {
    auto *made = new (std::nothrow) pool(size, capacity > 0 ? capacity : 32);
    if (made != nullptr && capacity > 0) {
        made->free(made->malloc());
    }
    return made;
}

void *get(void *state) {
    return static_cast<pool *>(state)->malloc();
}

void put(void *state, void *object) {
    static_cast<pool *>(state)->free(object);
}

void close_pool(void *state) {
    delete static_cast<pool *>(state);
}

} // namespace

POOLBENCH_POOL("boost", open_pool, get, put, close_pool)
