/* gp::ring<T>: a fixed number of plain objects in age order, for decals and trails. Only its
 * constructor allocates. For one thread at a time. */
#ifndef GAMEPOOL_CPP_RING_HPP
#define GAMEPOOL_CPP_RING_HPP

#include <gamepool/cpp/common.hpp>
#include <gamepool/ring.h>

#include <iterator>

namespace gp {
namespace detail {

/* Counts the objects that have left, so that it keeps its place when the oldest go. */
template <class Ring, class T> class ring_iterator {
  public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = std::remove_const_t<T>;
    using difference_type = std::ptrdiff_t;
    using pointer = T *;
    using reference = T &;

    ring_iterator() noexcept = default;
    explicit ring_iterator(Ring *ring) noexcept
        : ring_(ring), number_(ring->departed_), last_(number_ + ring->size()) {
        arrive();
    }
    T &operator*() const noexcept {
        return *object_;
    }
    T *operator->() const noexcept {
        return object_;
    }
    ring_iterator &operator++() noexcept {
        number_ = number_ < ring_->departed_ ? ring_->departed_ : number_ + 1;
        arrive();
        return *this;
    }
    ring_iterator operator++(int) noexcept {
        ring_iterator before = *this;
        ++*this;
        return before;
    }
    friend bool operator==(const ring_iterator &a, const ring_iterator &b) noexcept {
        return a.object_ == b.object_;
    }
    friend bool operator!=(const ring_iterator &a, const ring_iterator &b) noexcept {
        return a.object_ != b.object_;
    }

  private:
    friend Ring;
    void arrive() noexcept {
        const auto age = static_cast<std::size_t>(number_ - ring_->departed_);
        object_ = number_ < last_ ? static_cast<T *>(ring_->at(age)) : nullptr;
    }
    Ring *ring_ = nullptr;
    std::uint64_t number_ = 0, last_ = 0;
    T *object_ = nullptr;
};

} // namespace detail

/* It holds options.max_live objects, or without that the larger of capacity and max_capacity.
 * max_idle and plain_malloc are refused. The members that pool<T> has too do the same here. */
template <class T> class ring {
    static_assert(std::is_trivially_copyable_v<T>,
                  "gp::ring overwrites its objects, so they must be trivially copyable; "
                  "keep others in a gp::pool");

  public:
    using value_type = T;
    using iterator = detail::ring_iterator<ring, T>;
    using const_iterator = detail::ring_iterator<const ring, const T>;

    explicit ring(const options &given,
                  gp_ring_policy when_full = GP_RING_OVERWRITE_OLDEST) noexcept {
        gp_ring_desc desc = misuse_desc(given.on_misuse, given.user);
        desc.object_size = sizeof(T);
        desc.alignment = alignof(T);
        desc.capacity = given.capacity > given.max_capacity ? given.capacity : given.max_capacity;
        desc.capacity = given.max_live != 0 ? given.max_live : desc.capacity;
        desc.when_full = when_full;
        desc.allocator = given.allocator;
        const bool refused = given.max_idle != 0 || given.plain_malloc;
        status_ = gp_ring_init(&ring_, refused ? nullptr : &desc);
    }
    ring(ring &&other) noexcept {
        take(other);
    }
    ring &operator=(ring &&other) noexcept {
        if (this != &other) {
            clear();
            gp_ring_destroy(&ring_);
            take(other);
        }
        return *this;
    }
    ~ring() {
        gp_ring_destroy(&ring_);
    }

    /* The new newest object; nullptr if a full ring drops it. The arguments may refer to the
     * oldest.
     */
    template <class... Arguments> T *create(Arguments &&...arguments) {
        alignas(T) unsigned char early[sizeof(T)];
        const T *value = detail::construct<T>(early, std::forward<Arguments>(arguments)...);
        if (gap_width_ != 0 && gp_ring_count(&ring_) == ring_.counts.capacity) {
            close_gap();
        }
        const std::size_t overwritten = gp_ring_overwritten(&ring_);
        void *slot = gp_ring_get(&ring_);
        departed_ += gp_ring_overwritten(&ring_) - overwritten;
        return slot != nullptr ? detail::object_at<T>(memcpy(slot, value, sizeof(T))) : nullptr;
    }

    /* As gp_ring_return_many. */
    gp_status destroy_oldest(std::size_t count = 1) noexcept {
        close_gap();
        const gp_status status = gp_ring_return_many(&ring_, count);
        departed_ += status == GP_OK ? count : 0;
        return status;
    }

    /* Calls `doomed` on each object, oldest first, and destroys those for which it gives true. The
     * rest keep their order, but may move. `doomed` may do what a loop may, and finds the objects
     * that it has doomed gone. A destroy_if within it is refused. */
    template <class Predicate> std::size_t destroy_if(Predicate doomed) {
        if (sweeping_) {
            const detail::misuse_reporter misuse = {ring_.desc.on_misuse, ring_.desc.user};
            misuse.report({GP_ERROR_BUSY, nullptr, {0, 0}});
            return 0;
        }
        struct guard {
            ring &of;
            ~guard() { /* also when `doomed` throws */
                of.close_gap();
                of.sweeping_ = false;
            }
        } const closes{*this};
        sweeping_ = true;
        std::size_t count = 0;
        for (iterator each = begin(); each != end(); ++each) {
            const bool goes = static_cast<bool>(doomed(*each));
            if (each.number_ < departed_) {
                continue; /* `doomed` has ended it */
            }
            gap_age_ = static_cast<std::size_t>(each.number_ - departed_);
            if (goes) {
                gap_width_++;
                departed_++;
                count++;
            } else if (gap_width_ != 0) {
                copy(gap_age_, gap_age_ + gap_width_);
                gap_age_++;
            }
        }
        return count;
    }

    /* Index 0 is the oldest. It must be below size(). */
    T &operator[](std::size_t index) noexcept {
        return *static_cast<T *>(at(index));
    }
    const T &operator[](std::size_t index) const noexcept {
        return *static_cast<const T *>(at(index));
    }

    /* Oldest first. A loop may create, destroy_oldest and clear; it does not visit what it creates.
     * It must not call destroy_if. In a full ring, a create may overwrite the current object. */
    iterator begin() noexcept {
        return iterator(this);
    }
    iterator end() noexcept {
        return {};
    }
    const_iterator begin() const noexcept {
        return const_iterator(this);
    }
    const_iterator end() const noexcept {
        return {};
    }

    void clear() noexcept {
        destroy_oldest(size());
    }
    [[nodiscard]] gp_status status() const noexcept {
        return status_;
    }
    std::size_t size() const noexcept {
        return gp_ring_count(&ring_) - gap_width_;
    }
    [[nodiscard]] bool empty() const noexcept {
        return size() == 0;
    }
    gp_stats stats() const noexcept {
        return gp_ring_stats(&ring_);
    }
    gp_pool_ref ref() noexcept {
        return gp_ring_ref(&ring_);
    }
    gp_status set_hooks(gp_misuse_hook *on_misuse = nullptr, void *user = nullptr) noexcept {
        const gp_ring_desc desc = misuse_desc(on_misuse, user);
        return gp_ring_set_hooks(&ring_, &desc);
    }

  private:
    template <class, class> friend class detail::ring_iterator;

    static gp_ring_desc misuse_desc(gp_misuse_hook *on_misuse, void *user) noexcept {
        gp_ring_desc desc = {};
        desc.on_misuse = on_misuse;
        desc.user = user;
        return desc;
    }
    void *at(std::size_t age) const noexcept {
        return gp_ring_at(&ring_, age < gap_age_ ? age : age + gap_width_);
    }
    /* Between places in the C ring, which count the gap. */
    void copy(std::size_t to, std::size_t from) noexcept {
        memcpy(gp_ring_at(&ring_, to), gp_ring_at(&ring_, from), sizeof(T));
    }
    /* Only older objects move, so the one that destroy_if is asking about stays. */
    void close_gap() noexcept {
        if (gap_width_ == 0) {
            return;
        }
        for (std::size_t age = gap_age_; age-- > 0;) {
            copy(age + gap_width_, age);
        }
        gp_ring_return_many(&ring_, std::exchange(gap_width_, 0));
    }
    void take(ring &other) noexcept {
        other.close_gap();
        other.departed_ += other.size();
        ring_ = other.ring_;
        status_ = std::exchange(other.status_, GP_ERROR_STALE);
        gp_ring_init(&other.ring_, nullptr);
    }

    gp_ring ring_;
    std::uint64_t departed_ = 0;
    std::size_t gap_age_ = 0, gap_width_ = 0; /* the slots that a running destroy_if has emptied */
    bool sweeping_ = false;
    gp_status status_ = GP_OK;
};

} // namespace gp

#endif
