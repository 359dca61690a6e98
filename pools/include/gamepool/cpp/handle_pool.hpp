/* gp::handle_pool<T>: objects at stable addresses, named by a gp::handle<T> that goes stale when
 * its object is destroyed. For one thread at a time. */
#ifndef GAMEPOOL_CPP_HANDLE_POOL_HPP
#define GAMEPOOL_CPP_HANDLE_POOL_HPP

#include <gamepool/cpp/pool_base.hpp>
#include <gamepool/handle.h>

namespace gp {
namespace detail {

/* As stack_store. */
template <class T> class handle_store {
  public:
    using value_type = T;
    using walk = gp_handle;

    static T *object_in(void *slot) noexcept {
        return object_at<T>(slot);
    }
    static constexpr bool destructs() noexcept {
        return !std::is_trivially_destructible_v<T>;
    }
    static constexpr bool recycles() noexcept {
        return false;
    }

    gp_status open(const options &given) noexcept {
        const gp_pool_desc desc = describe<T>(given, true);
        handles = issuer::next();
        return gp_handle_pool_init(&pool_, &desc);
    }
    void open_empty() noexcept {
        gp_handle_pool_init(&pool_, nullptr);
    }
    /* During its destructor an object still counts as live, but its generation is no longer odd. */
    bool runs_object_code() noexcept {
        std::size_t whole = 0;
        for (std::size_t slot = 0; destructs() && slot < pool_.slot_count; slot++) {
            whole += pool_.generations[slot] % 2;
        }
        return destructs() && whole != stats().live;
    }
    void close() noexcept {
        gp_handle_pool_destroy(&pool_);
    }
    void take(handle_store &other) noexcept {
        *this = other;
        gp_handle_pool_init(&other.pool_, nullptr);
    }
    /* An unpacked handle has no issuer, so only its generation can keep it stale. */
    void succeed(const handle_store &old) noexcept {
        gp_private_handle_succeed(&pool_, &old.pool_);
    }
    issuer issued_by() const noexcept {
        return handles;
    }

    place get() noexcept {
        place got;
        got.slot = gp_handle_pool_get(&pool_, &got.handle);
        return got;
    }
    void give_back(place at) noexcept {
        gp_handle_pool_return(&pool_, at.handle);
    }
    gp_status end(place at) noexcept {
        if constexpr (destructs()) {
            return gp_private_handle_end(&pool_, at.handle, destruct<T>);
        } else {
            return gp_handle_pool_return(&pool_, at.handle);
        }
    }
    void return_all() noexcept {
        gp_handle_pool_return_all(&pool_);
    }
    void alert_walks() noexcept {
    }
    place next(walk &from, const activity *running) noexcept {
        void *slot = gp_handle_pool_next(&pool_, &from);
        while (!GP_PRIVATE_LIKELY(running == nullptr) && slot != nullptr &&
               activity::builds(running, slot)) {
            slot = gp_handle_pool_next(&pool_, &from);
        }
        return {slot, from};
    }
    using key = gp_handle;
    static key key_of(place at) noexcept {
        return at.handle;
    }
    place place_at(key untyped) noexcept {
        return {gp_handle_pool_resolve(&pool_, untyped), untyped};
    }
    place place_of(const T *object) noexcept {
        return place_at(gp_handle_pool_handle_of(&pool_, object));
    }
    bool is_live(place at) noexcept {
        return gp_handle_pool_resolve(&pool_, at.handle) != nullptr;
    }

    gp_status prewarm(std::size_t capacity) noexcept {
        return gp_handle_pool_prewarm(&pool_, capacity);
    }
    std::size_t trim(std::size_t keep_idle) noexcept {
        return gp_handle_pool_trim(&pool_, keep_idle);
    }
    gp_stats stats() noexcept {
        return gp_handle_pool_stats(&pool_);
    }
    gp_pool_ref ref() noexcept {
        return gp_handle_pool_ref(&pool_);
    }
    gp_status set_hooks(gp_hooks hooks) noexcept {
        return gp_handle_pool_set_hooks(&pool_, &hooks);
    }

    issuer handles;

  private:
    gp_handle_pool pool_;
};

/* A range of pairs, each of a handle and a reference. */
template <class Iterator> class handle_range {
  public:
    class iterator {
      public:
        explicit iterator(Iterator at) noexcept : at_(at) {
        }
        std::pair<handle<typename Iterator::value_type>, typename Iterator::reference>
        operator*() const noexcept {
            return {at_.handle(), *at_};
        }
        iterator &operator++() noexcept {
            ++at_;
            return *this;
        }
        bool operator!=(const iterator &other) const noexcept {
            return at_ != other.at_;
        }

      private:
        Iterator at_;
    };

    explicit handle_range(
        const pool_base<handle_store<typename Iterator::value_type>> *pool) noexcept
        : pool_(pool) {
    }
    iterator begin() const noexcept {
        return iterator(Iterator(pool_));
    }
    iterator end() const noexcept {
        return iterator(Iterator());
    }

  private:
    const pool_base<handle_store<typename Iterator::value_type>> *pool_;
};

} // namespace detail

/* The members that pool<T> has too do the same here. max_idle and plain_malloc are refused. */
template <class T> class handle_pool : public detail::pool_base<detail::handle_store<T>> {
  public:
    /* The owner's handle is owner.get_deleter().handle(). */
    using unique_ptr = owner<T, handle_pool>;

    handle_pool() noexcept : handle_pool(options{}) {
    }
    explicit handle_pool(const options &given) noexcept : handle_pool::pool_base(given) {
    }

    /* Null where pool<T>::create gives nullptr. */
    template <class... Arguments> handle<T> create(Arguments &&...arguments) {
        detail::place made;
        this->template create_in<T>(made, std::forward<Arguments>(arguments)...);
        return this->store_.handles.template stamp<T>(made.handle);
    }
    template <class... Arguments> unique_ptr make_unique(Arguments &&...arguments) {
        return this->template make_owner<handle_pool>([&](detail::place &made) {
            return this->template create_in<T>(made, std::forward<Arguments>(arguments)...);
        });
    }
    /* O(chunks). */
    [[nodiscard]] unique_ptr adopt(T *object) noexcept {
        return this->template adopt_object<handle_pool>(object);
    }

    /* nullptr for a null or stale handle. O(1). */
    T *get(handle<T> which) noexcept {
        void *slot = this->store_.place_at(this->store_.handles.accept(which)).slot;
        return slot != nullptr ? detail::object_at<T>(slot) : nullptr;
    }
    const T *get(handle<T> which) const noexcept {
        return const_cast<handle_pool *>(this)->get(which);
    }

    /* GP_ERROR_STALE for a null or stale handle. It is stale already during the destructor. */
    gp_status destroy(handle<T> which) noexcept {
        return this->destroy_at({nullptr, this->store_.handles.accept(which)});
    }

    /* for (auto [handle, enemy] : enemies.with_handles()) {} */
    auto with_handles() noexcept {
        return detail::handle_range<typename handle_pool::iterator>(this);
    }
    auto with_handles() const noexcept {
        return detail::handle_range<typename handle_pool::const_iterator>(this);
    }

    /* Null unless the object is a live one of this pool. O(chunks); a loop's handles are O(1). */
    handle<T> handle_of(const T *object) const noexcept {
        return this->store_.handles.template stamp<T>(this->store_.place_of(object).handle);
    }
    bool owns(const T *object) const noexcept {
        return static_cast<bool>(handle_of(object));
    }
};

} // namespace gp

#endif
