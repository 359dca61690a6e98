// The C++ pools with stable addresses behind one interface, so that a test of them compiles once.
#ifndef GAMEPOOL_TESTS_ANY_POOL_HPP
#define GAMEPOOL_TESTS_ANY_POOL_HPP

#include <functional>
#include <memory>

#include "support.hpp"

struct Thing;

struct AnyOwner {
    virtual ~AnyOwner() = default;
    virtual Thing *get() const = 0;
    virtual Thing *release() = 0;
};
using Owner = std::unique_ptr<AnyOwner>;

struct Thing {
    Thing() {
        constructed++;
    }
    virtual ~Thing() {
        for (const Owner &child : children) {
            assert_true(child->get() == nullptr || child->get()->is_whole);
        }
        is_whole = false;
        constructed--;
    }
    static inline std::size_t constructed = 0;
    volatile bool is_whole = true;
    int id = 0;
    std::vector<Owner> children;
};

struct Decoration {
    virtual ~Decoration() = default;
    char sprite[24] = {};
};
struct DecoratedThing : Decoration, Thing {};

struct AnyPool {
    virtual ~AnyPool() = default;
    virtual Thing *create() = 0;
    virtual Owner make_unique() = 0;
    virtual Owner adopt(Thing *thing) = 0;
    virtual gp_status destroy(Thing *thing) = 0;
    virtual std::size_t destroy_if(const std::function<bool(Thing &)> &doomed) = 0;
    virtual void loop(const std::function<void(Thing &)> &visit) = 0;
    virtual void clear() = 0;
    virtual void trim(std::size_t keep_idle) = 0;
    virtual std::size_t size() const = 0;
    virtual std::unique_ptr<AnyPool> moved() = 0;
    virtual void assign(AnyPool &from) = 0;
    // In a handle pool, a function that looks the thing's handle up in any pool of that kind.
    virtual std::function<Thing *(AnyPool &)> handle_of(Thing *thing) = 0;
};

using PolyPool = gp::poly_pool<Thing, sizeof(DecoratedThing)>;

template <class Pool> class PoolOf final : public AnyPool {
  public:
    static constexpr bool recycles = std::is_same_v<Pool, gp::recycling_pool<Thing>>;
    static constexpr bool has_handles = std::is_same_v<Pool, gp::handle_pool<Thing>>;
    static constexpr bool is_concurrent = std::is_same_v<Pool, gp::concurrent_pool<Thing>>;
    static constexpr bool adapts = std::is_same_v<Pool, gp::adaptive_pool<Thing>>;

    explicit PoolOf(Pool pool) : pool_(std::move(pool)) {
        assert_int_equal(pool_.status(), GP_OK);
    }
    Thing *create() override {
        if constexpr (recycles) {
            return pool_.acquire();
        } else if constexpr (has_handles) {
            return pool_.get(pool_.create());
        } else if constexpr (std::is_same_v<Pool, PolyPool>) {
            return pool_.template create<DecoratedThing>();
        } else {
            return pool_.create();
        }
    }
    Owner make_unique() override {
        if constexpr (recycles) {
            return wrap(pool_.acquire_unique());
        } else if constexpr (std::is_same_v<Pool, PolyPool>) {
            return wrap(pool_.template make_unique<DecoratedThing>());
        } else {
            return wrap(pool_.make_unique());
        }
    }
    Owner adopt(Thing *thing) override {
        return wrap(pool_.adopt(thing));
    }
    gp_status destroy(Thing *thing) override {
        if constexpr (recycles) {
            return pool_.release(thing);
        } else if constexpr (has_handles) {
            return pool_.destroy(pool_.handle_of(thing));
        } else {
            return pool_.destroy(thing);
        }
    }
    std::size_t destroy_if(const std::function<bool(Thing &)> &doomed) override {
        return pool_.destroy_if(doomed);
    }
    void loop(const std::function<void(Thing &)> &visit) override {
        if constexpr (is_concurrent) {
            pool_.destroy_if([&](Thing &each) { return visit(each), false; });
        } else if constexpr (has_handles) {
            for (auto [handle, each] : pool_.with_handles()) {
                assert_ptr_equal(pool_.get(handle), &each);
                visit(each);
            }
        } else {
            for (Thing &each : pool_) {
                visit(each);
            }
        }
    }
    void clear() override {
        pool_.clear();
    }
    void trim(std::size_t keep_idle) override {
        if constexpr (adapts) {
            assert_int_equal(pool_.update(10), GP_OK);
        }
        pool_.trim(keep_idle);
    }
    std::size_t size() const override {
        return pool_.size();
    }
    std::unique_ptr<AnyPool> moved() override {
        return std::unique_ptr<AnyPool>(new PoolOf(std::move(pool_)));
    }
    void assign(AnyPool &from) override {
        pool_ = std::move(static_cast<PoolOf &>(from).pool_);
    }
    std::function<Thing *(AnyPool &)> handle_of([[maybe_unused]] Thing *thing) override {
        if constexpr (has_handles) {
            return [handle = pool_.handle_of(thing)](AnyPool &in) {
                return static_cast<PoolOf &>(in).pool_.get(handle);
            };
        }
        return nullptr;
    }

  private:
    struct OwnerOf final : AnyOwner {
        Thing *get() const override {
            return held.get();
        }
        Thing *release() override {
            return held.release();
        }
        typename Pool::unique_ptr held;
    };
    static Owner wrap(typename Pool::unique_ptr owner) {
        auto *wrapped = new OwnerOf;
        wrapped->held = std::move(owner);
        return Owner(wrapped);
    }
    Pool pool_;
};

#endif
