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
    explicit array(const options &given) noexcept {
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

    /* As gp_array_return. */
    gp_status destroy_at(std::size_t index) noexcept {
        return gp_array_return(&array_, index);
    }

    /* Calls `doomed` once on each object, last to first, and destroys those for which it gives
     * true. Gives their number. It may update its object, and may create more once it is done
     * with that one; those are not visited. */
    template <class Predicate> std::size_t destroy_if(Predicate doomed) {
        std::size_t count = 0;
        for (std::size_t index = size(); index-- > 0;) {
            if (index < size() && doomed(data()[index]) && destroy_at(index) == GP_OK) {
                count++;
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
    void take(array &other) noexcept {
        array_ = other.array_;
        status_ = std::exchange(other.status_, GP_ERROR_STALE);
        gp_array_init(&other.array_, nullptr);
    }

    gp_array array_;
    gp_status status_ = GP_OK;
};

} // namespace gp

#endif
