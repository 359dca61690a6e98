/* gp::array<T>: the struct array. Live objects are packed in one C array, and a destroy moves the
 * last into the hole, so keep no pointer to one. For one thread at a time. */
#ifndef GAMEPOOL_CPP_ARRAY_HPP
#define GAMEPOOL_CPP_ARRAY_HPP

#include <gamepool/array.h>
#include <gamepool/cpp/common.hpp>

namespace gp {

/* The members that pool<T> has too do the same here. max_idle and plain_malloc are refused. */
template <class T> class array {
    static_assert(std::is_trivially_copyable_v<T>,
                  "gp::array moves objects with memcpy, so they must be trivially copyable; "
                  "keep others in a gp::pool");

  public:
    using value_type = T;
    using iterator = T *;
    using const_iterator = const T *;

    array() noexcept : array(options{}) {
    }
    explicit array(const options &given) noexcept : misuse_{given.on_misuse, given.user} {
        gp_array_desc desc = misuse_desc(given.on_misuse, given.user);
        desc.object_size = sizeof(T);
        desc.alignment = alignof(T);
        desc.capacity = given.capacity;
        desc.max_live = given.max_live;
        desc.growth_step = given.growth_step;
        desc.allocator = given.allocator;
        const bool refused = given.max_idle != 0 || given.plain_malloc;
        status_ = gp_array_init(&array_, refused ? nullptr : &desc);
    }
    array(array &&other) noexcept {
        take(other);
    }
    array &operator=(array &&other) noexcept {
        if (this != &other) {
            gp_array_destroy(&array_);
            take(other);
        }
        return *this;
    }
    ~array() {
        gp_array_destroy(&array_);
    }

    /* Appends an object. The arguments may refer to another of this array. Like a vector's, all
     * pointers and iterators may be invalid afterwards. */
    template <class... Arguments> T *create(Arguments &&...arguments) {
        alignas(T) unsigned char early[sizeof(T)];
        const T *value = detail::construct<T>(early, std::forward<Arguments>(arguments)...);
        void *slot = gp_array_get(&array_);
        return slot != nullptr ? detail::object_at<T>(memcpy(slot, value, sizeof(T))) : nullptr;
    }

    /* As gp_array_return. GP_ERROR_BUSY where a running destroy_if would then visit an object
     * twice.
     */
    gp_status destroy_at(std::size_t index) noexcept {
        if (!GP_PRIVATE_LIKELY(index >= unsettled_)) {
            if (index + 1 != unsettled_) {
                return refuse();
            }
            unsettled_ = index;
        }
        return gp_array_return(&array_, index);
    }

    /* Calls `doomed` once on each object, last to first, and destroys those for which it gives
     * true. Gives their number. It may update its object, and may create more once it is done with
     * that one; those are not visited. A destroy_if within it is refused. It may also clear, and
     * destroy its own object or one at a higher index, but not one at a lower index. */
    template <class Predicate> std::size_t destroy_if(Predicate doomed) {
        if (unsettled_ != 0) {
            refuse();
            return 0;
        }
        struct guard {
            std::size_t &unsettled;
            ~guard() { /* also when `doomed` throws */
                unsettled = 0;
            }
        } const settles{unsettled_};
        std::size_t count = 0;
        unsettled_ = size();
        while (unsettled_ != 0) {
            const std::size_t index = unsettled_ - 1;
            const bool goes = static_cast<bool>(doomed(data()[index]));
            if (index < unsettled_) { /* or `doomed` has ended it */
                unsettled_ = index;
                count += goes && gp_array_return(&array_, index) == GP_OK;
            }
        }
        return count;
    }

    T *data() noexcept {
        return static_cast<T *>(gp_array_span(&array_).data);
    }
    const T *data() const noexcept {
        return static_cast<const T *>(gp_array_span(&array_).data);
    }
    T &operator[](std::size_t index) noexcept {
        return data()[index];
    }
    const T &operator[](std::size_t index) const noexcept {
        return data()[index];
    }
    T *begin() noexcept {
        return data();
    }
    T *end() noexcept {
        return data() + size();
    }
    const T *begin() const noexcept {
        return data();
    }
    const T *end() const noexcept {
        return data() + size();
    }

    void clear() noexcept {
        unsettled_ = 0;
        gp_array_return_all(&array_);
    }
    [[nodiscard]] gp_status status() const noexcept {
        return status_;
    }
    std::size_t size() const noexcept {
        return gp_array_count(&array_);
    }
    [[nodiscard]] bool empty() const noexcept {
        return size() == 0;
    }
    [[nodiscard]] gp_status prewarm(std::size_t capacity) noexcept {
        return gp_array_prewarm(&array_, capacity);
    }
    gp_status trim(std::size_t keep_idle = 0) noexcept {
        return gp_array_trim(&array_, keep_idle);
    }
    gp_stats stats() const noexcept {
        return gp_array_stats(&array_);
    }
    gp_pool_ref ref() noexcept {
        return gp_array_ref(&array_);
    }
    gp_status set_hooks(gp_misuse_hook *on_misuse = nullptr, void *user = nullptr) noexcept {
        misuse_ = {on_misuse, user};
        const gp_array_desc desc = misuse_desc(on_misuse, user);
        return gp_array_set_hooks(&array_, &desc);
    }

  private:
    static gp_array_desc misuse_desc(gp_misuse_hook *on_misuse, void *user) noexcept {
        gp_array_desc desc = {};
        desc.on_misuse = on_misuse;
        desc.user = user;
        return desc;
    }
    GP_PRIVATE_NOINLINE gp_status refuse() const noexcept {
        return misuse_.report({GP_ERROR_BUSY, nullptr, {0, 0}});
    }
    void take(array &other) noexcept {
        unsettled_ = 0;
        other.unsettled_ = 0;
        misuse_ = other.misuse_;
        array_ = other.array_;
        status_ = std::exchange(other.status_, GP_ERROR_STALE);
        gp_array_init(&other.array_, nullptr);
    }

    gp_array array_;
    std::size_t unsettled_ = 0; /* the objects that a running destroy_if has no answer for yet */
    detail::misuse_reporter misuse_;
    gp_status status_ = GP_OK;
};

} // namespace gp

#endif
