/* gp::concurrent_pool<T>: create and destroy from any thread. It has no loop, since other threads
 * are changing its objects. Each object costs a word more, or its alignment if that is larger. */
#ifndef GAMEPOOL_CPP_CONCURRENT_POOL_HPP
#define GAMEPOOL_CPP_CONCURRENT_POOL_HPP

#include <gamepool/cpp/concurrent_owner.hpp>

namespace gp {

/* The members that pool<T> has too do the same here. A move, clear, destroy_if, set_hooks and the
 * pool's end need the other threads to keep away from it and from its owners. */
template <class T> class concurrent_pool {
    using state = detail::slot_state;
    using marks = detail::marked_slots<T>;

  public:
    using value_type = T;
    /* It may go to any thread. */
    using unique_ptr = owner<T, concurrent_pool>;

    concurrent_pool() noexcept : concurrent_pool(options{}) {
    }
    explicit concurrent_pool(const options &given) noexcept : misuse_{given.on_misuse, given.user} {
        gp_pool_desc desc = detail::describe<T>(given, false);
        desc.object_size += marks::offset();
        desc.alignment = marks::offset();
        desc.hooks = {};
        checked_ = desc.checked;
        status_ = gp_concurrent_create(&slots_.pool, &desc);
        set_clearing(false);
    }
    concurrent_pool(concurrent_pool &&other) noexcept {
        take(other);
    }
    concurrent_pool &operator=(concurrent_pool &&other) noexcept {
        if (this != &other) {
            concurrent_pool heir(std::move(other)); /* which one of our objects may hold */
            finish();
            take(heir);
        }
        return *this;
    }
    ~concurrent_pool() {
        finish();
    }

    template <class... Arguments> T *create(Arguments &&...arguments) {
        const marks from = creating_;
        void *slot =
            GP_PRIVATE_LIKELY(from.pool != nullptr) ? gp_concurrent_get(from.pool) : nullptr;
        if (slot == nullptr) {
            return nullptr;
        }
        T *object =
            detail::construct_or<T>([=] { gp_concurrent_return(from.pool, slot); },
                                    marks::memory_in(slot), std::forward<Arguments>(arguments)...);
        from.mark(object, state::live);
        return object;
    }
    template <class... Arguments> unique_ptr make_unique(Arguments &&...arguments) {
        T *object = create(std::forward<Arguments>(arguments)...);
        unique_ptr made = object != nullptr ? adopt(object) : nullptr;
        if (object != nullptr && !made) {
            slots_.end(object);
        }
        return made;
    }
    [[nodiscard]] unique_ptr adopt(T *object) noexcept {
        const state found = state_of(object);
        if (found != state::live || clearing_) {
            refuse(object, found == state::idle ? GP_ERROR_FOREIGN : GP_ERROR_EXISTS);
            return {};
        }
        detail::owners_record *record = open_record();
        if (record == nullptr) {
            return {};
        }
        slots_.mark(object, state::owned);
        return unique_ptr(object, detail::claim<concurrent_pool>(record));
    }

    /* GP_ERROR_DOUBLE_RETURN for what is not a live object of this pool, judged by the word before
     * it. options.checked asks the pool instead, which also tells a foreign pointer, and stops two
     * threads that destroy one object at the same moment. GP_ERROR_BUSY for an object that has an
     * owner, which another thread may be using. */
    gp_status destroy(const T *object) noexcept {
        const marks from = destroying_;
        if (GP_PRIVATE_LIKELY(from.pool != nullptr) && GP_PRIVATE_LIKELY(object != nullptr) &&
            GP_PRIVATE_LIKELY(from.state(object) == state::live)) {
            return from.end(object);
        }
        return destroy_with_care(object);
    }
    template <class Other, class = detail::if_other<Other, T>> gp_status destroy(Other *) = delete;

    template <class Predicate> std::size_t destroy_if(Predicate doomed) {
        std::size_t count = 0;
        each_slot([&](void *memory, state found) {
            if ((found == state::live || found == state::owned) &&
                doomed(*detail::object_at<T>(memory)) &&
                destroy(detail::object_at<T>(memory)) == GP_OK) {
                count++;
            }
        });
        return count;
    }

    /* Objects with no owner go first, and the rest in no set order. */
    void clear() noexcept {
        if (clearing_) {
            return;
        }
        set_clearing(true);
        detail::owners_record *record = record_.exchange(nullptr);
        if (record != nullptr) {
            each_slot([&](void *, state found) { record->holders += found == state::owned; });
            record->now = detail::owners_record::phase::clearing;
        }
        while (end_all(state::live) || end_all(state::owned)) {
        }
        if (record != nullptr) {
            record->now = detail::owners_record::phase::over;
            record->leave();
        }
        each_slot([this](void *memory, state found) {
            if (found == state::ended) {
                slots_.mark(memory, state::idle);
                gp_concurrent_return(slots_.pool, marks::slot_of(memory));
            }
        });
        set_clearing(false);
    }

    [[nodiscard]] gp_status status() const noexcept {
        return status_;
    }
    /* Exact once the threads are quiet. */
    std::size_t size() const noexcept {
        return stats().live;
    }
    [[nodiscard]] bool empty() const noexcept {
        return size() == 0;
    }
    [[nodiscard]] gp_status prewarm(std::size_t capacity) noexcept {
        return is_open() ? gp_concurrent_prewarm(slots_.pool, capacity) : GP_ERROR_BUSY;
    }
    /* As gp_concurrent_flush. */
    void flush() noexcept {
        if (is_open()) {
            gp_concurrent_flush(slots_.pool);
        }
    }
    std::size_t trim(std::size_t keep_idle = 0) noexcept {
        return is_open() ? gp_concurrent_trim(slots_.pool, keep_idle) : 0;
    }
    gp_stats stats() const noexcept {
        return is_open() ? gp_concurrent_stats(slots_.pool) : gp_stats{};
    }
    gp_pool_ref ref() noexcept {
        gp_pool_ref made = is_open() ? gp_concurrent_ref(slots_.pool) : gp_pool_ref{};
        made.object_size = sizeof(T);
        return made;
    }
    gp_status set_hooks(gp_misuse_hook *on_misuse = nullptr, void *user = nullptr) noexcept {
        misuse_ = {on_misuse, user};
        return is_open() ? GP_OK : GP_ERROR_BUSY;
    }

  private:
    bool is_open() const noexcept {
        return slots_.pool != nullptr;
    }
    void set_clearing(bool clearing) noexcept {
        clearing_ = clearing;
        creating_ = clearing ? marks() : slots_;
        destroying_ = checked_ ? marks() : creating_;
    }
    state state_of(const T *object) const noexcept {
        return object != nullptr && is_open() ? slots_.state(object) : state::idle;
    }
    gp_status refuse(const T *object, gp_status status) const noexcept {
        return misuse_.report({status, detail::memory_of(object), {0, 0}});
    }

    GP_PRIVATE_NOINLINE gp_status destroy_with_care(const T *object) noexcept {
        if (object == nullptr || !is_open()) {
            return refuse(object, object == nullptr ? GP_ERROR_ARGUMENT : GP_ERROR_BUSY);
        }
        if (clearing_) {
            if (const state found = state_of(object);
                found == state::live || found == state::owned) {
                slots_.end_in_clear(object);
            }
            return GP_OK;
        }
        if (record_.load() != nullptr && state_of(object) == state::owned) {
            return refuse(object, GP_ERROR_BUSY);
        }
        const gp_status status =
            checked_
                ? gp_private_concurrent_return(slots_.pool, marks::slot_of(object), marks::end_slot)
                : GP_ERROR_DOUBLE_RETURN;
        return status == GP_OK ? status : refuse(object, status);
    }

    detail::owners_record *open_record() noexcept {
        detail::owners_record *record = record_.load(std::memory_order_acquire);
        if (GP_PRIVATE_LIKELY(record != nullptr)) {
            return record;
        }
        auto *made = new (std::nothrow) detail::owners_record(slots_.pool);
        if (record_.compare_exchange_strong(record, made)) {
            return made;
        }
        delete made;
        return record;
    }

    template <class Visit> void each_slot(Visit visit) {
        gp_walk walk = {};
        while (void *slot = is_open() ? gp_private_concurrent_next(slots_.pool, &walk) : nullptr) {
            void *memory = marks::memory_in(slot);
            visit(memory, slots_.state(memory));
        }
    }
    /* Whether there were any. */
    bool end_all(state wanted) noexcept {
        bool any = false;
        each_slot([&](void *memory, state found) {
            if (found == wanted) {
                any = true;
                slots_.end_in_clear(memory);
            }
        });
        return any;
    }
    void finish() noexcept {
        if (!std::is_trivially_destructible_v<T> || record_.load() != nullptr) {
            clear();
        }
        gp_concurrent_destroy(slots_.pool);
    }
    void take(concurrent_pool &other) noexcept {
        slots_ = std::exchange(other.slots_, {});
        checked_ = other.checked_;
        record_ = other.record_.exchange(nullptr);
        misuse_ = other.misuse_;
        status_ = std::exchange(other.status_, GP_ERROR_STALE);
        set_clearing(false);
        other.set_clearing(false);
    }

    marks slots_;
    marks creating_, destroying_; /* copies that are null while that call's inline path is closed */
    bool checked_ = false;
    bool clearing_ = false;
    gp_status status_ = GP_OK;
    std::atomic<detail::owners_record *> record_{nullptr};
    detail::misuse_reporter misuse_;
};

} // namespace gp

#endif
