/* Other people's pools, each used as its manual shows, in the same loops as ours. */
#include "adapter.hpp"

#include <cstdlib>
#include <memory_resource>
#include <new>

#ifdef HAVE_BOOST
#include <boost/pool/pool.hpp>
#endif
#ifdef HAVE_FOONATHAN
#include <foonathan/memory/memory_pool.hpp>
#endif
#ifdef HAVE_MOODYCAMEL
#include <concurrentqueue.h>
#endif

namespace peers {
namespace {

template <class Resource> class Pmr {
  public:
    void *get() {
        return resource_.allocate(object_size);
    }
    void put(void *object) {
        resource_.deallocate(object, object_size);
    }

  private:
    Resource resource_;
};

struct PmrAlone : Pmr<std::pmr::unsynchronized_pool_resource> {
    static constexpr const char *name = "std::pmr";
    static constexpr uint32_t traits = 0;
};

struct PmrShared : Pmr<std::pmr::synchronized_pool_resource> {
    static constexpr const char *name = "std::pmr synchronized";
    static constexpr uint32_t traits = PB_STRATEGY_ANY_THREAD;
};

/* malloc and free with the work of stack_hooked's hooks, which costs them no call. */
class MallocCounting {
  public:
    static constexpr const char *name = "malloc, counting";
    static constexpr uint32_t traits = 0;
    void *get() {
        in_use_++;
        return std::malloc(object_size);
    }
    void put(void *object) {
        in_use_--;
        std::free(object);
    }

  private:
    size_t in_use_ = 0;
};

#ifdef HAVE_BOOST
/* malloc and free, which are O(1); not the ordered forms. */
class Boost {
  public:
    static constexpr const char *name = "boost::pool";
    static constexpr uint32_t traits = 0;
    void *get() {
        return pool_.malloc();
    }
    void put(void *object) {
        pool_.free(object);
    }

  private:
    boost::pool<> pool_{object_size};
};
#endif

#ifdef HAVE_FOONATHAN
/* node_pool is its fastest free list. */
class Foonathan {
  public:
    static constexpr const char *name = "foonathan";
    static constexpr uint32_t traits = 0;
    void *get() {
        return pool_.allocate_node();
    }
    void put(void *object) {
        pool_.deallocate_node(object);
    }

  private:
    using Pool = foonathan::memory::memory_pool<foonathan::memory::node_pool>;
    Pool pool_{object_size, Pool::min_block_size(object_size, 256)};
};
#endif

#ifdef HAVE_MOODYCAMEL
/* The object pool of its samples: a queue of idle objects, here with the tokens that it advises
 * for speed. A worker has one such pool, whose two threads claim a set of tokens each. */
class Moodycamel {
  public:
    static constexpr const char *name = "moodycamel";
    static constexpr uint32_t traits = PB_STRATEGY_ANY_THREAD;
    ~Moodycamel() {
        for (void *object = nullptr; idle_.try_dequeue(object);) {
            ::operator delete(object);
        }
    }
    void *get() {
        void *object = nullptr;
        return idle_.try_dequeue(own_tokens().consumer, object) ? object
                                                                : ::operator new(object_size);
    }
    void put(void *object) {
        idle_.enqueue(own_tokens().producer, object);
    }

  private:
    using Queue = moodycamel::ConcurrentQueue<void *>;
    struct alignas(128) Tokens {
        explicit Tokens(Queue &queue) : producer(queue), consumer(queue) {
        }
        moodycamel::ProducerToken producer;
        moodycamel::ConsumerToken consumer;
    };
    Tokens &own_tokens() {
        thread_local Tokens *tokens = nullptr;
        if (tokens == nullptr) {
            tokens = &tokens_[claimed_++];
        }
        return *tokens;
    }
    Queue idle_;
    std::atomic<size_t> claimed_{0};
    Tokens tokens_[2] = {Tokens(idle_), Tokens(idle_)};
};
#endif

} // namespace
} // namespace peers

using namespace peers;

const pb_strategy *const pb_peer_pools[] = {
#ifdef HAVE_BOOST
    &Adapter<Boost>::strategy,
#endif
#ifdef HAVE_FOONATHAN
    &Adapter<Foonathan>::strategy,
#endif
#ifdef HAVE_MOODYCAMEL
    &Adapter<Moodycamel>::strategy,
#endif
    &Adapter<MallocCounting>::strategy, &Adapter<PmrAlone>::strategy,
    &Adapter<PmrShared>::strategy,      nullptr};
