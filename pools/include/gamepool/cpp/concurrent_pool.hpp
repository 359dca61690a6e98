/* gp::concurrent_pool<T>: create and destroy from any thread. It has no loop, since other threads
 * are changing its objects. Each object costs a word more, or its alignment if that is larger. */
#ifndef GAMEPOOL_CPP_CONCURRENT_POOL_HPP
#define GAMEPOOL_CPP_CONCURRENT_POOL_HPP

#include <gamepool/cpp/activity.hpp>
#include <gamepool/cpp/concurrent_owner.hpp>
#include <gamepool/cpp/mapped_pages.hpp>

namespace gp {

/* The members that pool<T> has too do the same here. A move, clear, destroy_if, set_hooks and the
 * pool's end need the other threads to keep away from it and from its owners. */
template <class T> class concurrent_pool {
    using state = detail::slot_state;
    using activity = detail::activity;
    using task = detail::task;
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
        has_released_ = given.max_idle != 0 || given.plain_malloc;
        releases_at_return_ = has_released_;
        open_paths();
    }
    concurrent_pool(concurrent_pool &&other) noexcept {
        if (other.refuses_move()) {
            status_ = GP_ERROR_BUSY;
        } else {
            take(other);
        }
    }
    concurrent_pool &operator=(concurrent_pool &&other) noexcept {
        if (this == &other) {
            return *this;
        }
        if (refuses_move() || other.refuses_move()) {
            status_ = GP_ERROR_BUSY;
            return *this;
        }
        concurrent_pool heir(std::move(other)); /* which one of our objects may hold */
        finish();
        take(heir);
        return *this;
    }
    ~concurrent_pool() {
        if (running_ != nullptr || runs_object_code()) {
            detail::abort_early_end();
        }
        finish();
    }

    template <class... Arguments> T *create(Arguments &&...arguments) {
        const marks from = slots_;
        void *slot =
            GP_PRIVATE_LIKELY(creates_inline_) ? gp_concurrent_get(from.pool) : get_with_care();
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
        if (found != state::live || is_clearing()) {
            refuse(object, is_whole(found) ? GP_ERROR_EXISTS : GP_ERROR_FOREIGN);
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
     * owner, which another thread may be using. It is slower once a trim has released memory, and
     * takes the pool's lock every time with max_idle or plain_malloc. */
    gp_status destroy(const T *object) noexcept {
        const marks from(destroying_.load(std::memory_order_relaxed));
        if (GP_PRIVATE_LIKELY(from.pool != nullptr) && GP_PRIVATE_LIKELY(object != nullptr) &&
            GP_PRIVATE_LIKELY(from.is(object, state::live))) {
            return from.end(object);
        }
        return destroy_with_care(object);
    }
    template <class Other, class = detail::if_other<Other, T>> gp_status destroy(Other *) = delete;

    /* It ends owned objects too. Such an object's slot comes back, and stops counting towards
     * max_live, when its empty owner is reset or ends, or at a clear. */
    template <class Predicate> std::size_t destroy_if(Predicate doomed) {
        std::size_t count = 0;
        exclusive asking(*this, task::asking);
        each_slot([&](void *memory, state found) {
            asking.work.slot = marks::slot_of(memory);
            if (is_whole(found) && doomed(*detail::object_at<T>(memory)) &&
                asking.work.slot != nullptr && end_doomed(detail::object_at<T>(memory))) {
                count++;
            }
        });
        return count;
    }

    /* Objects with no owner go first, and the rest in no set order. */
    void clear() noexcept {
        if (is_clearing()) {
            return;
        }
        const exclusive clearing(*this, task::clearing);
        detail::owners_record *record = record_.exchange(nullptr);
        if (record != nullptr) {
            each_slot([&](void *memory, state found) { count_owner(*record, memory, found); });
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
                slots_.give_back(memory);
            }
        });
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
    /* It does nothing within a destroy_if or a clear. */
    std::size_t trim(std::size_t keep_idle = 0) noexcept {
        if (!is_open() || running_ != nullptr) {
            return 0;
        }
        const std::size_t released = gp_concurrent_trim(slots_.pool, keep_idle);
        if (released != 0 && !releases_at_return_) {
            note_release(stats().reserved_bytes + released * (marks::offset() + sizeof(T)));
        }
        return released;
    }
    gp_stats stats() const noexcept {
        gp_stats counts = is_open() ? gp_concurrent_stats(slots_.pool) : gp_stats{};
        if (const detail::owners_record *record = record_.load()) {
            const std::size_t deserted = record->deserted;
            counts.live -= deserted < counts.live ? deserted : counts.live;
        }
        return counts;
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
    /* A call that has the pool to itself, and closes the inline paths meanwhile. */
    struct exclusive {
        exclusive(concurrent_pool &of, task what) noexcept : pool(of), work(of.running_, what) {
            pool.open_paths();
        }
        ~exclusive() {
            pool.running_ = work.outer;
            pool.open_paths();
        }
        concurrent_pool &pool;
        activity work;
    };

    static bool is_whole(state found) noexcept {
        return found == state::live || found == state::owned;
    }
    bool is_clearing() const noexcept {
        return activity::any(running_, task::clearing);
    }
    bool is_open() const noexcept {
        return slots_.pool != nullptr;
    }
    void open_paths() noexcept {
        creates_inline_ = is_open() && running_ == nullptr;
        destroying_ = creates_inline_ && !checked_ && !has_released_ ? slots_.pool : nullptr;
    }
    void note_release(std::size_t former_bytes) noexcept {
        detail::mapped_pages *pages = pages_.load();
        if (pages != nullptr) {
            pages->forget_all();
        } else if (auto *made = detail::mapped_pages::make(former_bytes);
                   !pages_.compare_exchange_strong(pages, made)) {
            delete made;
        }
        has_released_ = true;
        destroying_ = nullptr;
    }
    /* Whether the word before the object is still there to be read. */
    bool is_mapped(const T *object) const noexcept {
        if (!has_released_) {
            return true;
        }
        const auto word = reinterpret_cast<std::uintptr_t>(object) - sizeof(std::uintptr_t);
        detail::mapped_pages *pages = pages_.load(std::memory_order_acquire);
        if (pages != nullptr && pages->has(word)) {
            return true;
        }
        const bool found = gp_private_concurrent_has(slots_.pool, marks::slot_of(object));
        if (found && pages != nullptr) {
            pages->add(word);
        }
        return found;
    }
    state state_of(const T *object) const noexcept {
        return object != nullptr && is_open() && is_mapped(object) ? slots_.state(object)
                                                                   : state::idle;
    }
    gp_status refuse(const T *object, gp_status status) const noexcept {
        return misuse_.report({status, detail::memory_of(object), {0, 0}});
    }

    GP_PRIVATE_NOINLINE gp_status destroy_with_care(const T *object) noexcept {
        if (object == nullptr || !is_open()) {
            return refuse(object, object == nullptr ? GP_ERROR_ARGUMENT : GP_ERROR_BUSY);
        }
        const bool clearing = is_clearing();
        const bool reads_word = !checked_ || clearing || record_.load() != nullptr;
        const state found = reads_word ? state_of(object) : state::idle;
        if (clearing) {
            if (is_whole(found)) {
                slots_.end_in_clear(object);
            }
            return GP_OK;
        }
        if (found == state::owned) {
            return refuse(object, GP_ERROR_BUSY);
        }
        gp_status status = GP_ERROR_DOUBLE_RETURN;
        if (checked_ && found != state::dying && found != state::deserted) {
            status =
                gp_private_concurrent_return(slots_.pool, marks::slot_of(object), marks::end_slot);
        } else if (found == state::live) {
            status = slots_.end(object);
        }
        return status == GP_OK ? status : refuse(object, status);
    }
    GP_PRIVATE_NOINLINE void *get_with_care() noexcept {
        void *slot = is_open() && !is_clearing() ? gp_concurrent_get(slots_.pool) : nullptr;
        activity::forget(running_, slot);
        return slot;
    }

    /* False if the predicate has ended it. */
    bool end_doomed(T *object) noexcept {
        const state found = state_of(object);
        if (found != state::owned || is_clearing()) {
            return is_whole(found) && destroy(object) == GP_OK;
        }
        slots_.mark(object, state::dying);
        detail::destruct<T>(detail::memory_of(object));
        if (slots_.is(object, state::dying)) {
            slots_.mark(object, state::deserted);
            record_.load()->deserted++;
        } else {
            slots_.give_back(object); /* the destructor has ended the owner, or cleared the pool */
        }
        return true;
    }
    /* At a clear, after which an empty owner no longer returns its slot. */
    void count_owner(detail::owners_record &record, void *memory, state found) noexcept {
        if (found == state::dying || found == state::deserted) {
            slots_.mark(memory, found == state::dying ? state::idle : state::ended);
        } else if (found != state::owned) {
            return;
        }
        record.holders++;
    }

    /* A slot that is taken, and holds no whole object, is in a constructor or a destructor. */
    bool runs_object_code() noexcept {
        if (!is_open() || gp_private_concurrent_was_forked(slots_.pool) || empty()) {
            return false;
        }
        std::size_t whole = 0;
        each_slot([&](void *, state found) { whole += is_whole(found); });
        return whole != size();
    }
    bool refuses_move() noexcept {
        const bool refuses = is_clearing() || runs_object_code();
        if (refuses) {
            refuse(nullptr, GP_ERROR_BUSY);
        }
        return refuses;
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
        const std::size_t tenancy = tenancy_;
        while (is_open() && tenancy == tenancy_) {
            void *slot = gp_private_concurrent_next(slots_.pool, &walk);
            if (slot == nullptr) {
                return;
            }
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
    /* Plain objects are cleared too, or a later pool at this address could find their words. */
    void finish() noexcept {
        if (record_.load() != nullptr || !empty()) {
            clear();
        }
        gp_concurrent_destroy(slots_.pool);
        delete pages_.load();
    }
    void take(concurrent_pool &other) noexcept {
        slots_ = std::exchange(other.slots_, {});
        checked_ = other.checked_;
        releases_at_return_ = other.releases_at_return_;
        has_released_ = other.has_released_.load();
        pages_ = other.pages_.exchange(nullptr);
        record_ = other.record_.exchange(nullptr);
        misuse_ = other.misuse_;
        status_ = std::exchange(other.status_, GP_ERROR_STALE);
        for (concurrent_pool *each : {this, &other}) {
            activity::forget_all(each->running_);
            each->tenancy_++;
            each->open_paths();
        }
    }

    marks slots_;
    std::atomic<gp_concurrent *> destroying_{nullptr}; /* null while its inline path is closed */
    bool creates_inline_ = false;
    bool checked_ = false;
    bool releases_at_return_ = false;
    std::atomic<bool> has_released_{false}; /* memory, so that a stale pointer may lead nowhere */
    std::atomic<detail::mapped_pages *> pages_{nullptr};
    activity *running_ = nullptr;
    std::size_t tenancy_ = 0; /* changes when other objects move in, or these move out */
    gp_status status_ = GP_OK;
    std::atomic<detail::owners_record *> record_{nullptr};
    detail::misuse_reporter misuse_;
};

} // namespace gp

#endif
