/* What the single-threaded pools with stable addresses share: the lives of their objects, their
 * owners, their loop and their end. A Store, such as stack_store, makes the C calls. */
#ifndef GAMEPOOL_CPP_POOL_BASE_HPP
#define GAMEPOOL_CPP_POOL_BASE_HPP

#include <gamepool/cpp/activity.hpp>
#include <gamepool/cpp/owner.hpp>

#include <iterator>

namespace gp::detail {

template <class Store> class pool_base;

template <class Store, class T> class pool_iterator {
  public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = std::remove_const_t<T>;
    using difference_type = std::ptrdiff_t;
    using pointer = T *;
    using reference = T &;

    pool_iterator() noexcept = default;
    GP_PRIVATE_INLINED explicit pool_iterator(const pool_base<Store> *pool) noexcept : pool_(pool) {
        ++*this;
    }
    T &operator*() const noexcept {
        return *Store::object_in(at_.slot);
    }
    T *operator->() const noexcept {
        return Store::object_in(at_.slot);
    }
    /* In a handle_pool, the object's handle. O(1). */
    gp::handle<value_type> handle() const noexcept {
        return pool_->store_.handles.template stamp<value_type>(at_.handle);
    }
    GP_PRIVATE_INLINED pool_iterator &operator++() noexcept {
        at_ = pool_->store_.next(walk_, pool_->running_);
        return *this;
    }
    pool_iterator operator++(int) noexcept {
        pool_iterator before = *this;
        ++*this;
        return before;
    }
    friend bool operator==(const pool_iterator &a, const pool_iterator &b) noexcept {
        return a.at_.slot == b.at_.slot;
    }
    friend bool operator!=(const pool_iterator &a, const pool_iterator &b) noexcept {
        return a.at_.slot != b.at_.slot;
    }

  private:
    friend class pool_base<Store>;
    const pool_base<Store> *pool_ = nullptr;
    typename Store::walk walk_ = {};
    place at_;
};

template <class Store> class pool_base {
  public:
    using value_type = typename Store::value_type;
    using iterator = pool_iterator<Store, value_type>;
    using const_iterator = pool_iterator<Store, const value_type>;

    pool_base(const pool_base &) = delete;
    pool_base &operator=(const pool_base &) = delete;

    /* GP_OK, or why the pool could not be made. GP_ERROR_STALE once it has been moved from, and
     * GP_ERROR_BUSY if a move into it was refused. */
    [[nodiscard]] gp_status status() const noexcept {
        return status_;
    }
    std::size_t size() const noexcept {
        return stats().live;
    }
    [[nodiscard]] bool empty() const noexcept {
        return size() == 0;
    }

    /* The objects whose constructors have ended and whose destructors have not begun. Any may be
     * destroyed on the way; one that is created on the way may or may not be visited. The loop ends
     * if the pool is assigned to or moved. */
    GP_PRIVATE_INLINED iterator begin() noexcept {
        return iterator(this);
    }
    iterator end() noexcept {
        return {};
    }
    GP_PRIVATE_INLINED const_iterator begin() const noexcept {
        return const_iterator(this);
    }
    const_iterator end() const noexcept {
        return {};
    }

    /* Destroys each object for which `doomed` gives true, and gives their number. An object that
     * `doomed` itself has ended is not counted, and its slot's next object is left alone. */
    template <class Predicate> std::size_t destroy_if(Predicate doomed) {
        std::size_t count = 0;
        activity asking(running_, task::asking);
        for (iterator each = begin(); each != end(); ++each) {
            asking.slot = each.at_.slot;
            const bool goes = static_cast<bool>(doomed(*each));
            asking.require_pool();
            if (goes && asking.slot != nullptr && end_at(each.at_) == GP_OK) {
                count++;
            }
        }
        return count;
    }

    /* Ends every object, and keeps the memory. Objects with no owner go first, so that they end the
     * children that they own. The rest follow, oldest owner first, and their owners are empty.
     * Meanwhile a create gives nothing, and a destroy of what has already ended is no misuse. */
    void clear() noexcept {
        end_all(Store::destructs());
    }

    /* As the C calls of these names. A reference lasts until the pool is moved or ends. */
    [[nodiscard]] gp_status prewarm(std::size_t capacity) noexcept {
        return store_.prewarm(capacity);
    }
    std::size_t trim(std::size_t keep_idle = 0) noexcept {
        const activity trimming(running_, task::trimming);
        return store_.trim(keep_idle);
    }
    gp_stats stats() const noexcept {
        return store_.stats();
    }
    gp_pool_ref ref() noexcept {
        return store_.ref();
    }

    /* Replaces the misuse hook. Call it after a reload of the code that made the pool. */
    gp_status set_hooks(gp_misuse_hook *on_misuse = nullptr, void *user = nullptr) noexcept {
        misuse_ = {on_misuse, user};
        return store_.set_hooks(misuse_hooks(on_misuse, user));
    }

    /* Private: what an owner casts its pool to. */
    using base = pool_base;

  protected:
    explicit pool_base(const options &given) noexcept
        : misuse_{given.on_misuse, given.user}, status_(store_.open(given)) {
    }
    pool_base(pool_base &&other) noexcept {
        if (other.refuses_move()) {
            store_.open_empty();
            status_ = GP_ERROR_BUSY;
        } else {
            take(other);
        }
    }
    pool_base &operator=(pool_base &&other) noexcept {
        if (this == &other) {
            return *this;
        }
        if (refuses_move() || other.refuses_move()) {
            status_ = GP_ERROR_BUSY;
            return *this;
        }
        pool_base heir(std::move(other)); /* which one of our objects may hold */
        end_objects();
        heir.store_.succeed(store_);
        close();
        take(heir);
        return *this;
    }
    /* A constructor or a predicate that calls exit ends a static pool, and never returns to it. So
     * the memory stays for those two, and only their return is fatal. An exit from a destructor
     * aborts, as does one from a recycling or concurrent pool's constructors. */
    ~pool_base() {
        if (activity::any(running_, task::clearing) || activity::any(running_, task::trimming) ||
            store_.runs_object_code()) {
            abort_early_end();
        }
        end_objects();
        if (running_ == nullptr) {
            close();
        }
        activity::orphan_all(running_);
    }

    /* Takes a slot, and gives what `build` makes in it; nullptr if there is none. */
    template <class Build> auto create_with(place &made, Build build) -> decltype(build(nullptr)) {
        if ((Store::destructs() || Store::recycles()) && !GP_PRIVATE_LIKELY(running_ == nullptr) &&
            activity::any(running_, task::clearing)) {
            return nullptr;
        }
        made = store_.get();
        return made.slot != nullptr ? build(made.slot) : nullptr;
    }

    /* Constructs a T at the start of a new slot. One that throws gives the slot back. */
    template <class T, class... Arguments> T *create_in(place &made, Arguments &&...arguments) {
        return create_with(made, [&](void *slot) {
            if constexpr (std::is_trivially_constructible_v<T, Arguments...>) {
                return construct<T>(slot, std::forward<Arguments>(arguments)...);
            } else {
                activity building(running_, task::building, slot);
                store_.alert_walks();
                const auto undo = [&] {
                    building.require_pool();
                    if (building.age != nullptr) {
                        roster::hand_in(building.age);
                    }
                    store_.give_back(made);
                };
                T *object = construct_or<T>(undo, slot, std::forward<Arguments>(arguments)...);
                building.require_pool();
                if (!GP_PRIVATE_LIKELY(building.age == nullptr)) {
                    roster_->bind(building.age, made);
                }
                return object;
            }
        });
    }

    /* Gives an owner to what `make(place &)` gives. The ticket comes first, so that an object is
     * older than the children that its constructor makes. */
    template <class Pool, class Make> auto make_owner(Make make) {
        place made;
        using result = owner<std::remove_pointer_t<decltype(make(made))>, Pool>;
        struct guard {
            ticket *unbound;
            ~guard() {
                if (unbound != nullptr) {
                    roster::hand_in(unbound);
                }
            }
        } issued{issue_ticket()};
        auto *object = issued.unbound != nullptr ? make(made) : nullptr;
        if (object == nullptr) {
            return result();
        }
        retire_ticket(made);
        roster_->bind(issued.unbound, made);
        issued.unbound->has_owner = true;
        return result(object, claim<Pool>(std::exchange(issued.unbound, nullptr)));
    }

    template <class Pool, class T> owner<T, Pool> adopt_object(T *object) noexcept {
        const place at = store_.place_of(object);
        gp_status status = store_.is_live(at) ? GP_OK : GP_ERROR_FOREIGN;
        if (status == GP_OK && (has_owner(at) || activity::builds(running_, at.slot))) {
            status = GP_ERROR_EXISTS;
        }
        if (status != GP_OK) {
            misuse_.report({status, memory_of(object), at.handle});
            return {};
        }
        if (ticket *kept = ticket_of(at)) {
            kept->has_owner = true;
            return owner<T, Pool>(object, claim<Pool>(kept));
        }
        return make_owner<Pool>([&](place &made) {
            made = at;
            return object;
        });
    }

    template <class T> gp_status destroy_object(T *object) noexcept {
        return destroy_at(store_.place_of(object));
    }
    gp_status destroy_at(place at) noexcept {
        if (GP_PRIVATE_LIKELY(is_plain())) {
            return store_.end(at);
        }
        return destroy_with_care(Store::key_of(at));
    }
    /* Whether a destroy has nothing to do but the store's part. It is one test, not two. */
    bool is_plain() const noexcept {
        return (reinterpret_cast<std::uintptr_t>(running_) |
                reinterpret_cast<std::uintptr_t>(roster_.operator->())) == 0;
    }
    GP_PRIVATE_NOINLINE gp_status destroy_with_care(typename Store::key key) noexcept {
        const place at = store_.place_at(key);
        if (activity::any(running_, task::clearing) && !store_.is_live(at)) {
            return GP_OK;
        }
        if (at.slot != nullptr && activity::builds(running_, at.slot)) {
            return misuse_.report({GP_ERROR_BUSY, at.slot, at.handle});
        }
        return end_at(at);
    }

    mutable Store store_; /* an unchecked pool's first loop makes it checked */

  private:
    template <class, class> friend class pool_iterator;
    template <class> friend class claim;
    template <class> friend class gp::deleter;

    gp_status end_at(place at) noexcept {
        retire_ticket(at);
        return end_unowned(at);
    }
    gp_status end_unowned(place at) noexcept {
        activity::forget(running_, at.slot);
        return store_.end(at);
    }
    void retire_ticket(place at) noexcept {
        if (ticket *held = ticket_of(at)) {
            roster_->retire(held);
        }
    }
    bool has_owner(place at) noexcept {
        const ticket *held = ticket_of(at);
        return held != nullptr && held->has_owner;
    }
    ticket *ticket_of(place at) noexcept {
        return roster_ ? roster_->find(at.slot) : nullptr;
    }
    ticket *oldest_ticket() noexcept {
        return roster_ ? roster_->oldest() : nullptr;
    }
    ticket *issue_ticket() noexcept {
        if (!roster_) {
            roster_ = link<roster>::make();
            if (!roster_) {
                return nullptr;
            }
            roster_->pool = this;
            roster_->handles = store_.issued_by();
        }
        return note_ages(running_) ? roster::issue(roster_) : nullptr;
    }
    /* Gives each object that is being built a ticket, outermost first. If it is adopted later, it
     * is then older than the children that its constructor made. False if memory ran out. */
    bool note_ages(activity *list) noexcept {
        if (list == nullptr || list->age != nullptr) {
            return true;
        }
        if (!note_ages(list->outer)) {
            return false;
        }
        if (list->doing == task::building) {
            list->age = roster::issue(roster_);
            return list->age != nullptr;
        }
        return true;
    }

    /* The call that runs a constructor or a destructor would go on in a pool that is not there. */
    bool refuses_move() noexcept {
        const activity *other_work = running_;
        while (other_work != nullptr && other_work->doing == task::asking) {
            other_work = other_work->outer;
        }
        const bool refuses = other_work != nullptr || store_.runs_object_code();
        if (refuses) {
            misuse_.report({GP_ERROR_BUSY, nullptr, {0, 0}});
        }
        return refuses;
    }

    void end_all(bool destructs) noexcept {
        if (activity::any(running_, task::clearing)) {
            return;
        }
        const activity clearing(running_, task::clearing);
        if (destructs || activity::any(running_, task::building)) {
            end_one_by_one();
        } else {
            while (ticket *oldest = oldest_ticket()) {
                roster_->retire(oldest);
            }
            activity::forget_all(running_);
            store_.return_all();
        }
        if (roster_) {
            roster_->clears++;
        }
    }
    /* Before the memory goes. Recycled objects that have owners need the order of a clear too. */
    void end_objects() noexcept {
        if constexpr (Store::recycles()) {
            if (oldest_ticket() != nullptr) {
                store_.stop_recycling([this] { end_all(true); });
                return;
            }
        }
        clear();
    }
    void close() noexcept {
        const activity trimming(running_, task::trimming);
        store_.close();
    }

    /* A destructor may release or adopt an object that a pass has already left behind. */
    void end_one_by_one() noexcept {
        for (bool found = true; found;) {
            found = false;
            for (iterator each = begin(); each != end(); ++each) {
                if (!has_owner(each.at_)) {
                    found = true;
                    end_at(each.at_);
                }
            }
            while (ticket *oldest = oldest_ticket()) {
                found = true;
                end_at(oldest->object);
            }
        }
    }

    void take(pool_base &other) noexcept {
        activity::forget_all(other.running_);
        store_.take(other.store_);
        misuse_ = other.misuse_;
        status_ = std::exchange(other.status_, GP_ERROR_STALE);
        roster_ = std::exchange(other.roster_, {});
        if (roster_) {
            roster_->pool = this;
        }
    }

    activity *running_ = nullptr;
    link<roster> roster_;
    misuse_reporter misuse_;
    gp_status status_ = GP_OK;
};

} // namespace gp::detail

#endif
