/* A particle system in each container. A frame moves and ages every particle, removes the dead and
 * spawns as many. Lives last 30 to 88 frames, so 1.7% are replaced in each. */
#include "peers.h"

#include <gamepool/gamepool.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#ifdef HAVE_BOOST
#include <boost/pool/pool.hpp>
#endif
#ifdef HAVE_COLONY
#include <plf_colony.h>
#endif

namespace {

constexpr float frame_s = 1.0F / 64; /* exact, so that every container sees the same deaths */
constexpr int ageing_frames = 256;

/* What the update does not touch. */
struct Look {
    uint32_t id;
    float colour[4];
    float texture[4];
};

struct Particle {
    float position[3];
    float velocity[3];
    float life_s;
    Look look;
};
static_assert(sizeof(Particle) == 64);

Particle spawn(uint32_t id) {
    const uint64_t scattered = id * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    const auto frames = static_cast<int>(30 + (scattered * 59 >> 32));
    return {{0, 1, 2},
            {static_cast<float>(frames), 2, -1},
            static_cast<float>(frames) * frame_s,
            {id, {1, 1, 1, 1}, {0, 0, 1, 1}}};
}

/* Gives false once the particle is dead. */
bool update(Particle &particle) {
    for (int axis = 0; axis < 3; axis++) {
        particle.position[axis] += particle.velocity[axis] * frame_s;
    }
    particle.life_s -= frame_s;
    return particle.life_s > 0;
}

template <class Item> Item *or_throw(Item *item) {
    if (item == nullptr) {
        throw std::bad_alloc();
    }
    return item;
}

/* A Store has add, size, update_all and visit. */
template <class Store> class System {
  public:
    explicit System(uint32_t count) : store_(count), count_(count) {
    }
    static void *create(uint32_t count) {
        auto system = std::make_unique<System>(count);
        for (int frame = 0; frame < ageing_frames; frame++) {
            iterate(system.get());
        }
        return system.release();
    }
    static void destroy(void *state) {
        delete static_cast<System *>(state);
    }
    [[gnu::flatten]] static bool iterate(void *state) {
        System &system = *static_cast<System *>(state);
        system.store_.update_all();
        for (size_t live = system.store_.size(); live < system.count_; live++) {
            system.store_.add(spawn(system.next_id_++));
        }
        return true;
    }
    static uint64_t checksum(void *state) {
        uint64_t sum = 0;
        static_cast<System *>(state)->store_.visit([&sum](const Particle &particle) {
            uint64_t words[sizeof particle / sizeof(uint64_t)];
            std::memcpy(words, &particle, sizeof words);
            uint64_t hash = 0;
            for (const uint64_t word : words) {
                hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x100000001b3);
            }
            sum += hash;
        });
        return sum;
    }
    static constexpr pb_simulation simulation = {Store::name, create,  destroy,
                                                 nullptr,     iterate, checksum};

  private:
    Store store_;
    uint32_t count_;
    uint32_t next_id_ = 0;
};

class StructArray {
  public:
    static constexpr const char *name = "struct array";
    explicit StructArray(uint32_t count) {
        gp_array_desc desc = {};
        desc.object_size = sizeof(Particle);
        desc.capacity = count;
        if (gp_array_init(&array_, &desc) != GP_OK) {
            throw std::bad_alloc();
        }
    }
    ~StructArray() {
        gp_array_destroy(&array_);
    }
    size_t size() const {
        return gp_array_count(&array_);
    }
    void add(const Particle &particle) {
        new (or_throw(gp_array_get(&array_))) Particle(particle);
    }
    void update_all() {
        gp_array_sweep(&array_, keep, nullptr);
    }
    template <class Visitor> void visit(Visitor visitor) {
        for (size_t row = 0; row < size(); row++) {
            visitor(*static_cast<const Particle *>(gp_array_at(&array_, row)));
        }
    }

  private:
    static bool keep(void *object, void *) {
        return update(*static_cast<Particle *>(object));
    }
    gp_array array_;
};

class Columns {
  public:
    static constexpr const char *name = "columns";
    explicit Columns(uint32_t count) : expired_(count) {
        gp_field fields[look_field + 1] = {};
        for (gp_field &field : fields) {
            field.size = &field == &fields[look_field] ? sizeof(Look) : sizeof(float);
        }
        gp_columns_desc desc = {};
        desc.fields = fields;
        desc.field_count = look_field + 1;
        desc.capacity = count;
        if (gp_columns_init(&columns_, &desc) != GP_OK) {
            throw std::bad_alloc();
        }
        /* The pool never outgrows its capacity, so the arrays stay where they are. */
        for (size_t axis = 0; axis < 3; axis++) {
            view_.position[axis] = static_cast<float *>(gp_columns_field(&columns_, axis));
            view_.velocity[axis] = static_cast<float *>(gp_columns_field(&columns_, 3 + axis));
        }
        view_.life_s = static_cast<float *>(gp_columns_field(&columns_, life_field));
        view_.expired = expired_.data();
        looks_ = static_cast<Look *>(gp_columns_field(&columns_, look_field));
    }
    ~Columns() {
        gp_columns_destroy(&columns_);
    }
    size_t size() const {
        return gp_columns_count(&columns_);
    }
    void add(const Particle &particle) {
        const size_t row = gp_columns_get(&columns_);
        if (row == GP_NO_ROW) {
            throw std::bad_alloc();
        }
        for (size_t axis = 0; axis < 3; axis++) {
            view_.position[axis][row] = particle.position[axis];
            view_.velocity[axis][row] = particle.velocity[axis];
        }
        view_.life_s[row] = particle.life_s;
        looks_[row] = particle.look;
    }
    void update_all() {
        view_.count = size();
        gp_particles_update(&view_, frame_s);
        gp_columns_return_masked(&columns_, view_.expired, view_.count);
    }
    template <class Visitor> void visit(Visitor visitor) {
        for (size_t row = 0; row < size(); row++) {
            visitor({{view_.position[0][row], view_.position[1][row], view_.position[2][row]},
                     {view_.velocity[0][row], view_.velocity[1][row], view_.velocity[2][row]},
                     view_.life_s[row],
                     looks_[row]});
        }
    }

  private:
    static constexpr size_t life_field = 6;
    static constexpr size_t look_field = 7;
    gp_columns columns_;
    gp_particles view_ = {};
    Look *looks_ = nullptr;
    std::vector<uint8_t> expired_;
};

/* Swap and pop, last to first, for a vector of particles or of pointers to them. */
template <class Item, class Keep> void sweep(std::vector<Item> &items, Keep keep) {
    Item *const first = items.data();
    for (Item *item = first + items.size(); item != first;) {
        if (!keep(*--item)) {
            *item = items.back();
            items.pop_back();
        }
    }
}

template <class Heap> class PointerList {
  public:
    static constexpr const char *name = Heap::name;
    explicit PointerList(uint32_t count) {
        live_.reserve(count);
    }
    ~PointerList() {
        for (Particle *particle : live_) {
            heap_.free(particle);
        }
    }
    size_t size() const {
        return live_.size();
    }
    void add(const Particle &particle) {
        live_.push_back(new (or_throw(heap_.malloc())) Particle(particle));
    }
    void update_all() {
        sweep(live_, [this](Particle *particle) {
            const bool alive = update(*particle);
            if (!alive) {
                heap_.free(particle);
            }
            return alive;
        });
    }
    template <class Visitor> void visit(Visitor visitor) {
        for (const Particle *particle : live_) {
            visitor(*particle);
        }
    }

  private:
    Heap heap_;
    std::vector<Particle *> live_;
};

struct MallocHeap {
    static constexpr const char *name = "malloc list";
    static void *malloc() {
        return std::malloc(sizeof(Particle));
    }
    static void free(void *particle) {
        std::free(particle);
    }
};

#ifdef HAVE_BOOST
struct BoostHeap : boost::pool<> {
    static constexpr const char *name = "boost::pool list";
    BoostHeap() : boost::pool<>(sizeof(Particle)) {
    }
};
#endif

template <class Container> class Contained {
  public:
    explicit Contained(uint32_t count) {
        live_.reserve(count);
    }
    size_t size() const {
        return live_.size();
    }
    template <class Visitor> void visit(Visitor visitor) {
        for (const Particle &particle : live_) {
            visitor(particle);
        }
    }

  protected:
    Container live_;
};

struct Vector : Contained<std::vector<Particle>> {
    static constexpr const char *name = "std::vector";
    using Contained::Contained;
    void add(const Particle &particle) {
        live_.push_back(particle);
    }
    void update_all() {
        sweep(live_, [](Particle &particle) { return update(particle); });
    }
};

#ifdef HAVE_COLONY
struct Colony : Contained<plf::colony<Particle>> {
    static constexpr const char *name = "plf::colony";
    using Contained::Contained;
    void add(const Particle &particle) {
        live_.insert(particle);
    }
    void update_all() {
        for (auto at = live_.begin(); at != live_.end();) {
            if (update(*at)) {
                ++at;
            } else {
                at = live_.erase(at);
            }
        }
    }
};
#endif

} // namespace

const pb_simulation *const pb_particle_systems[] = {&System<StructArray>::simulation,
                                                    &System<Columns>::simulation,
                                                    &System<Vector>::simulation,
                                                    &System<PointerList<MallocHeap>>::simulation,
#ifdef HAVE_BOOST
                                                    &System<PointerList<BoostHeap>>::simulation,
#endif
#ifdef HAVE_COLONY
                                                    &System<Colony>::simulation,
#endif
                                                    nullptr};
