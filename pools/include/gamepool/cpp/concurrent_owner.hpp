/* Private: how a gp::concurrent_pool tells a live object from an idle one, and how its owners learn
 * of a clear. Neither takes a lock or changes a shared count while the pool is in use. */
#ifndef GAMEPOOL_CPP_CONCURRENT_OWNER_HPP
#define GAMEPOOL_CPP_CONCURRENT_OWNER_HPP

#include <gamepool/concurrent.h>
#include <gamepool/cpp/owner.hpp>

#include <atomic>

#if defined(__GNUC__) || defined(__clang__)
#define GP_PRIVATE_MAY_READ_IDLE __attribute__((no_sanitize_address))
#else
#define GP_PRIVATE_MAY_READ_IDLE
#endif

namespace gp {

template <class T> class concurrent_pool;

namespace detail {

enum class slot_state : std::uintptr_t {
    live,
    owned,
    dying,    /* a destroy_if is running the destructor of an owned object */
    deserted, /* and has finished; the owner returns the slot, whose word it still reads */
    ended,    /* by a clear, which has yet to return the slot */
    idle
};

/* A slot is a word and then the object. The word is the state mixed with the pool's address, so
 * whatever else a bad pointer leads to counts as idle: another pool's slot, or trimmed memory. */
template <class T> class marked_slots {
  public:
    marked_slots() noexcept = default;
    explicit marked_slots(gp_concurrent *of) noexcept : pool(of) {
    }

    static constexpr std::size_t offset() noexcept {
        return alignof(T) > sizeof(std::uintptr_t) ? alignof(T) : sizeof(std::uintptr_t);
    }
    static void *slot_of(const void *object) noexcept {
        return reinterpret_cast<void *>(reinterpret_cast<std::uintptr_t>(object) - offset());
    }
    static void *memory_in(void *slot) noexcept {
        return static_cast<unsigned char *>(slot) + offset();
    }

    GP_PRIVATE_MAY_READ_IDLE slot_state state(const void *object) const noexcept {
        const std::uintptr_t state = *word_of(object) ^ key();
        return state < std::uintptr_t(slot_state::idle) ? slot_state(state) : slot_state::idle;
    }
    /* The same for one state, in fewer instructions. */
    GP_PRIVATE_MAY_READ_IDLE bool is(const void *object, slot_state wanted) const noexcept {
        return *word_of(object) == (key() ^ std::uintptr_t(wanted));
    }
    void mark(const void *object, slot_state state) const noexcept {
        *word_of(object) = key() ^ std::uintptr_t(state);
    }

    static void end_slot(void *slot) noexcept {
        *word_of(memory_in(slot)) = 0;
        destruct<T>(memory_in(slot));
    }
    gp_status end(const void *object) const noexcept {
        end_slot(slot_of(object));
        return gp_concurrent_return(pool, slot_of(object));
    }
    void give_back(const void *object) const noexcept {
        mark(object, slot_state::idle);
        gp_concurrent_return(pool, slot_of(object));
    }
    void end_in_clear(const void *object) const noexcept {
        mark(object, slot_state::ended);
        destruct<T>(memory_of(object));
    }

    gp_concurrent *pool = nullptr;

  private:
    static std::uintptr_t *word_of(const void *object) noexcept {
        return reinterpret_cast<std::uintptr_t *>(reinterpret_cast<std::uintptr_t>(object) -
                                                  sizeof(std::uintptr_t));
    }
    std::uintptr_t key() const noexcept {
        return ~reinterpret_cast<std::uintptr_t>(pool);
    }
};

/* What the owners that were made between two clears share. They are counted only at the clear, from
 * the words of their objects, and the last to leave after that deletes the record. */
struct owners_record {
    enum class phase {
        running,
        clearing,
        over
    };

    explicit owners_record(gp_concurrent *of) noexcept : pool(of) {
    }
    GP_PRIVATE_NOINLINE void leave() noexcept {
        if (holders.fetch_sub(1, std::memory_order_acq_rel) == 1) {
            delete this;
        }
    }

    gp_concurrent *pool;
    phase now = phase::running;
    std::atomic<std::size_t> holders{1};
    std::atomic<std::size_t> deserted{0};
};

template <class T> class claim<concurrent_pool<T>> {
    using phase = owners_record::phase;

  public:
    claim() noexcept = default;
    explicit claim(owners_record *record) noexcept : record_(record) {
    }
    bool holds(const void *object) const noexcept {
        return record_->now != phase::over && marks().is(object, slot_state::owned);
    }
    void end(const void *object) const noexcept {
        if (!GP_PRIVATE_LIKELY(holds(object))) {
            leave_ended(object);
        } else if (GP_PRIVATE_LIKELY(record_->now == phase::running)) {
            marks().end(object);
        } else {
            marks().end_in_clear(object);
            record_->leave();
        }
    }
    void release(const void *object) const noexcept {
        if (!holds(object)) {
            leave_ended(object);
            return;
        }
        marks().mark(object, slot_state::live);
        if (record_->now != phase::running) {
            record_->leave();
        }
    }
    std::uintptr_t key(const void *object) const noexcept {
        return reinterpret_cast<std::uintptr_t>(object);
    }
    deleter<concurrent_pool<T>> get_deleter() const noexcept {
        const bool runs = record_ != nullptr && record_->now == phase::running;
        return deleter<concurrent_pool<T>>(runs ? record_->pool : nullptr);
    }

  private:
    GP_PRIVATE_NOINLINE void leave_ended(const void *object) const noexcept {
        if (record_->now != phase::running) {
            record_->leave();
        } else if (marks().is(object, slot_state::dying)) {
            marks().mark(object, slot_state::idle);
        } else {
            record_->deserted--;
            marks().give_back(object);
        }
    }
    marked_slots<T> marks() const noexcept {
        return marked_slots<T>(record_->pool);
    }
    owners_record *record_ = nullptr;
};

} // namespace detail

/* Destroys an object that an owner has released. Unlike an owner, it must not outlive the pool. */
template <class T> class deleter<concurrent_pool<T>> {
  public:
    gp_status operator()(const T *object) const noexcept {
        const bool is_live = slots_.pool != nullptr && object != nullptr &&
                             gp_private_concurrent_has(slots_.pool, slots_.slot_of(object)) &&
                             slots_.state(object) == detail::slot_state::live;
        return is_live ? slots_.end(object) : GP_ERROR_STALE;
    }

  private:
    friend class detail::claim<concurrent_pool<T>>;
    explicit deleter(gp_concurrent *pool) noexcept : slots_(pool) {
    }
    detail::marked_slots<T> slots_;
};

} // namespace gp

#endif
