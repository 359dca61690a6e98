/* Other people's pools, each used as its manual shows, in the same loops as ours. */
#include "micro/loops.h"
#include "peers.h"

#include <memory_resource>
#include <new>

#ifdef HAVE_BOOST
#include <boost/pool/pool.hpp>
#endif
#ifdef HAVE_FOONATHAN
#include <foonathan/memory/memory_pool.hpp>
#endif
#ifdef HAVE_MOODYCAMEL
#include <concurrentqueue/concurrentqueue.h>
#endif

namespace {

/* Turns a class with get and put into a subject. All are measured with 64-byte objects. */
constexpr size_t object_size = 64;

template <class Pool> struct Adapter {
    static void *create(const pb_subject_setup *setup) {
        return setup->object_size == object_size ? new Pool : nullptr;
    }
    static void destroy(void *pool) {
        delete static_cast<Pool *>(pool);
    }
    [[gnu::always_inline]] static void *get(void *pool, pb_ref *ref) {
        return *pb_pointer_in(ref) = static_cast<Pool *>(pool)->get();
    }
    [[gnu::always_inline]] static bool put(void *pool, pb_ref *ref) {
        static_cast<Pool *>(pool)->put(*pb_pointer_in(ref));
        return true;
    }
    /* Flattened, so that no peer loses to an inlining limit that these many loops would hit. */
    [[gnu::flatten]] static void run(void *pool, pb_live_set *set, pb_batch_loop loop) {
        pb_run_loop(pool, set, loop, get, put, pb_iterate_pointers);
    }
    static constexpr pb_subject subject = {Pool::name, Pool::sharing, PB_RETURNS_ANY,  create,
                                           destroy,    run,           pb_peek_pointer, nullptr};
};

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
    static constexpr pb_sharing sharing = PB_SHARING_NONE;
};

struct PmrShared : Pmr<std::pmr::synchronized_pool_resource> {
    static constexpr const char *name = "std::pmr synchronized";
    static constexpr pb_sharing sharing = PB_SHARING_FULL;
};

#ifdef HAVE_BOOST
/* malloc and free, which are O(1); not the ordered forms. */
class Boost {
  public:
    static constexpr const char *name = "boost::pool";
    static constexpr pb_sharing sharing = PB_SHARING_NONE;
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
    static constexpr pb_sharing sharing = PB_SHARING_NONE;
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
    static constexpr pb_sharing sharing = PB_SHARING_FULL;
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
        thread_local Tokens *own = nullptr;
        if (own == nullptr) {
            own = &tokens_[claimed_++];
        }
        return *own;
    }
    Queue idle_;
    std::atomic<size_t> claimed_{0};
    Tokens tokens_[2] = {Tokens(idle_), Tokens(idle_)};
};
#endif

} // namespace

const pb_subject *const pb_peer_pools[] = {
#ifdef HAVE_BOOST
    &Adapter<Boost>::subject,
#endif
#ifdef HAVE_FOONATHAN
    &Adapter<Foonathan>::subject,
#endif
#ifdef HAVE_MOODYCAMEL
    &Adapter<Moodycamel>::subject,
#endif
    &Adapter<PmrAlone>::subject,   &Adapter<PmrShared>::subject, nullptr};
