/* gp::handle_pool<T>: objects at stable addresses, named by a gp::handle<T> that goes stale when
 * its object is destroyed. For one thread at a time. */
#ifndef GAMEPOOL_CPP_HANDLE_POOL_HPP
#define GAMEPOOL_CPP_HANDLE_POOL_HPP

#include <gamepool/cpp/owner.hpp>
#include <gamepool/handle.h>

#include <iterator>

namespace gp {

template <class T> class handle_pool;

/* An owner whose object was destroyed by its handle leaves the slot's next object alone. */
template <class T> class deleter<handle_pool<T>> {
  public:
    deleter() noexcept = default;
    deleter(detail::shared_pool_ptr link, gp::handle<T> owned) noexcept
        : link_(std::move(link)), owned_(owned) {
    }
    gp::handle<T> handle() const noexcept {
        return owned_;
    }
    void operator()(T *object) const noexcept {
        auto *pool = static_cast<handle_pool<T> *>(link_.pool());
        if (pool != nullptr && pool->get(owned_) == object) {
            pool->destroy(owned_);
        }
    }

  private:
    detail::shared_pool_ptr link_;
    gp::handle<T> owned_;
};

namespace detail {

template <class T> class handle_iterator {
  public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = std::remove_const_t<T>;
    using difference_type = std::ptrdiff_t;
    using pointer = T *;
    using reference = T &;

    handle_iterator() noexcept = default;
    explicit handle_iterator(const gp_handle_pool *pool) noexcept : pool_(pool) {
        ++*this;
    }
    gp::handle<value_type> handle() const noexcept {
        return gp::handle<value_type>(at_);
    }
    T &operator*() const noexcept {
        return *object_at<T>(slot_);
    }
    T *operator->() const noexcept {
        return object_at<T>(slot_);
    }
    handle_iterator &operator++() noexcept {
        slot_ = gp_handle_pool_next(pool_, &at_);
        return *this;
    }
    handle_iterator operator++(int) noexcept {
        handle_iterator before = *this;
        ++*this;
        return before;
    }
    friend bool operator==(const handle_iterator &a, const handle_iterator &b) noexcept {
        return a.slot_ == b.slot_;
    }
    friend bool operator!=(const handle_iterator &a, const handle_iterator &b) noexcept {
        return a.slot_ != b.slot_;
    }

  private:
    const gp_handle_pool *pool_ = nullptr;
    gp_handle at_ = {0, 0};
    void *slot_ = nullptr;
};

} // namespace detail

/* The members that pool<T> has too do the same here. max_idle and plain_malloc are refused. */
template <class T> class handle_pool {
  public:
    using value_type = T;
    using iterator = detail::handle_iterator<T>;
    using const_iterator = detail::handle_iterator<const T>;
    using unique_ptr = std::unique_ptr<T, deleter<handle_pool>>;

    handle_pool() noexcept : handle_pool(options{}) {
    }
    explicit handle_pool(const options &given) noexcept {
        const gp_pool_desc desc = detail::describe<T>(given, true);
        status_ = gp_handle_pool_init(&pool_, &desc);
    }
    handle_pool(handle_pool &&other) noexcept {
        take(other);
    }
    handle_pool &operator=(handle_pool &&other) noexcept {
        if (this != &other) {
            finish();
            take(other);
        }
        return *this;
    }
    ~handle_pool() {
        finish();
    }

    /* Null at max_live or when memory runs out. */
    template <class... Arguments> handle<T> create(Arguments &&...arguments) {
        gp_handle made;
        void *slot = gp_handle_pool_get(&pool_, &made);
        detail::construct_or<T>([&] { gp_handle_pool_return(&pool_, made); }, slot,
                                std::forward<Arguments>(arguments)...);
        return handle<T>(made);
    }

    /* The owner's handle is owner.get_deleter().handle(). */
    template <class... Arguments> unique_ptr make_unique(Arguments &&...arguments) {
        if (!link_.open(this)) {
            return {};
        }
        detail::shared_pool_ptr link = link_;
        const handle<T> made = create(std::forward<Arguments>(arguments)...);
        return unique_ptr(get(made), {std::move(link), made});
    }

    /* nullptr for a null or stale handle. O(1). */
    T *get(handle<T> which) noexcept {
        void *slot = gp_handle_pool_resolve(&pool_, which.native());
        return slot != nullptr ? detail::object_at<T>(slot) : nullptr;
    }
    const T *get(handle<T> which) const noexcept {
        return const_cast<handle_pool *>(this)->get(which);
    }

    /* GP_ERROR_STALE for a null or stale handle. It is stale already during the destructor. */
    gp_status destroy(handle<T> which) noexcept {
        const gp_handle untyped = which.native();
        if constexpr (!std::is_trivially_destructible_v<T>) {
            if (T *object = get(which)) {
                pool_.generations[untyped.index] = 0; /* neither live nor idle */
                object->~T();
                pool_.generations[untyped.index] = untyped.generation;
            }
        }
        return gp_handle_pool_return(&pool_, untyped);
    }

    /* Destroys each object for which `doomed` gives true, and gives their number. */
    template <class Predicate> std::size_t destroy_if(Predicate doomed) {
        std::size_t count = 0;
        for (iterator each = begin(); each != end(); ++each) {
            if (doomed(*each) && destroy(each.handle()) == GP_OK) {
                count++;
            }
        }
        return count;
    }

    /* Null unless the object is a live one of this pool. O(chunks); an iterator's is O(1). */
    handle<T> handle_of(const T *object) const noexcept {
        return handle<T>(gp_handle_pool_handle_of(&pool_, object));
    }
    bool owns(const T *object) const noexcept {
        return gp_handle_pool_owns(&pool_, object);
    }

    iterator begin() noexcept {
        return iterator(&pool_);
    }
    iterator end() noexcept {
        return {};
    }
    const_iterator begin() const noexcept {
        return const_iterator(&pool_);
    }
    const_iterator end() const noexcept {
        return {};
    }

    void clear() noexcept {
        do { /* a destructor may create more */
            link_.disown();
        } while (destroy_if([](const T &) { return true; }) != 0);
    }

    gp_status status() const noexcept {
        return status_;
    }
    std::size_t size() const noexcept {
        return stats().live;
    }
    bool empty() const noexcept {
        return size() == 0;
    }
    gp_status prewarm(std::size_t capacity) noexcept {
        return gp_handle_pool_prewarm(&pool_, capacity);
    }
    std::size_t trim(std::size_t keep_idle = 0) noexcept {
        return gp_handle_pool_trim(&pool_, keep_idle);
    }
    gp_stats stats() const noexcept {
        return gp_handle_pool_stats(&pool_);
    }
    gp_pool_ref ref() noexcept {
        return gp_handle_pool_ref(&pool_);
    }
    gp_status set_hooks(gp_misuse_hook *on_misuse = nullptr, void *user = nullptr) noexcept {
        const gp_hooks hooks = detail::misuse_hooks(on_misuse, user);
        return gp_handle_pool_set_hooks(&pool_, &hooks);
    }

  private:
    void finish() noexcept {
        clear();
        link_.follow(nullptr);
        gp_handle_pool_destroy(&pool_);
    }
    void take(handle_pool &other) noexcept {
        pool_ = other.pool_;
        status_ = std::exchange(other.status_, GP_ERROR_STALE);
        gp_handle_pool_init(&other.pool_, nullptr);
        link_ = std::move(other.link_);
        link_.follow(this);
    }

    gp_handle_pool pool_;
    detail::shared_pool_ptr link_;
    gp_status status_ = GP_OK;
};

} // namespace gp

#endif
