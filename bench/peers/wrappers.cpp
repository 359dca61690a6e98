/* gamepool.hpp's pools, to be timed beside the C calls beneath them. */
#include "adapter.hpp"

#include <gamepool/gamepool.hpp>

namespace peers {
namespace {

/* The constructor writes only what the loops write over, as they do for the C calls. */
struct alignas(16) Plain {
    Plain() : stamp(0) {
    }
    uint64_t stamp;
    unsigned char rest[object_size - sizeof stamp];
};

struct WithDestructor : Plain {
    WithDestructor() : Plain() {
    }
    ~WithDestructor() {
        pb_escape(this);
    }
};

template <class Pool> class Creating {
  public:
    static constexpr uint32_t traits = 0;
    void *get() {
        return pool_.create();
    }
    gp_status put(void *object) {
        return pool_.destroy(static_cast<typename Pool::value_type *>(object));
    }

  private:
    Pool pool_;
};

struct Stack : Creating<gp::pool<Plain>> {
    static constexpr const char *name = "gp::pool";
};

struct Destructing : Creating<gp::pool<WithDestructor>> {
    static constexpr const char *name = "gp::pool, with a destructor";
};

struct Concurrent : Creating<gp::concurrent_pool<Plain>> {
    static constexpr const char *name = "gp::concurrent_pool";
    static constexpr uint32_t traits = PB_STRATEGY_ANY_THREAD;
};

class Recycling {
  public:
    static constexpr const char *name = "gp::recycling_pool";
    static constexpr uint32_t traits = 0;
    void *get() {
        return pool_.acquire();
    }
    gp_status put(void *object) {
        return pool_.release(static_cast<Plain *>(object));
    }

  private:
    gp::recycling_pool<Plain> pool_;
};

/* What is beneath that one: with a construct hook, a pool grows by smaller chunks. */
class Constructing {
  public:
    static constexpr const char *name = "stack_checked, constructing";
    static constexpr uint32_t traits = 0;
    Constructing() {
        gp_pool_desc desc = {};
        desc.object_size = object_size;
        desc.checked = true;
        desc.hooks.construct = [](void * /*object*/, void * /*user*/) { return true; };
        gp_stack_init(&pool_, &desc);
    }
    Constructing(const Constructing &) = delete;
    ~Constructing() {
        gp_stack_destroy(&pool_);
    }
    void *get() {
        return gp_stack_get(&pool_);
    }
    gp_status put(void *object) {
        return gp_stack_return(&pool_, object);
    }

  private:
    gp_stack pool_;
};

class Handles {
  public:
    static constexpr const char *name = "gp::handle_pool";
    static constexpr uint32_t traits = 0;
    void *get(gp_handle *handle) {
        void *object = nullptr;
        *handle = pool_.create(&object).native();
        return object;
    }
    gp_status put(gp_handle handle) {
        return pool_.destroy(gp::handle<Object>(handle));
    }
    void *find(pb_ref ref) {
        return pool_.get(gp::handle<Object>(ref.handle));
    }

  private:
    /* A game writes a new object in its constructor, so the loop's write must cost no look-up. */
    struct alignas(16) Object {
        explicit Object(void **self) {
            *self = this;
        }
        unsigned char bytes[object_size];
    };
    gp::handle_pool<Object> pool_;
};

class Array {
  public:
    static constexpr const char *name = "gp::array";
    static constexpr uint32_t traits = 0;
    void *get() {
        return array_.create();
    }
    gp_status put(size_t row) {
        return array_.destroy_at(row);
    }
    void *find(pb_ref ref) {
        return &array_[ref.row];
    }

  private:
    gp::array<Plain> array_;
};

} // namespace
} // namespace peers

using namespace peers;

const pb_strategy *const pb_wrapped_pools[] = {
    &Adapter<Stack>::strategy,        &Adapter<Destructing>::strategy,
    &Adapter<Concurrent>::strategy,   &Adapter<Recycling>::strategy,
    &Adapter<Constructing>::strategy, &Adapter<Handles>::strategy,
    &Adapter<Array>::strategy,        nullptr};
