/* gp::arena and gp::size_classes: memory of any size, as std::pmr resources. Containers point at
 * them, so they can be neither copied nor moved. For one thread at a time. */
#ifndef GAMEPOOL_CPP_RESOURCES_HPP
#define GAMEPOOL_CPP_RESOURCES_HPP

#include <gamepool/arena.h>
#include <gamepool/cpp/common.hpp>
#include <gamepool/size_classes.h>

#include <memory_resource>

namespace gp {
namespace detail {

/* A resource may not give nullptr. The standard library throws std::bad_alloc for us, which works
 * in code built without exceptions too, where it ends the program as a failed `new` does. */
inline void *or_bad_alloc(void *block) {
    return GP_PRIVATE_LIKELY(block != nullptr) ? block
                                               : std::pmr::null_memory_resource()->allocate(1);
}

} // namespace detail

/* Deallocation does nothing, and a reset runs no destructor: end the containers first. */
class arena final : public std::pmr::memory_resource {
  public:
    /* Rewinds, when it ends, to where the arena was when it was made. */
    class scope {
      public:
        explicit scope(arena &of) noexcept : arena_(of), mark_(of.mark()) {
        }
        scope(const scope &) = delete;
        scope &operator=(const scope &) = delete;
        ~scope() {
            arena_.rewind(mark_);
        }

      private:
        arena &arena_;
        gp_arena_position mark_;
    };

    arena() noexcept : status_(gp_arena_init(&arena_, nullptr)) {
    }
    explicit arena(const gp_arena_desc &desc) noexcept : status_(gp_arena_init(&arena_, &desc)) {
    }
    explicit arena(std::size_t capacity_bytes) noexcept : arena() {
        status_ = prewarm(capacity_bytes);
    }
    arena(const arena &) = delete;
    arena &operator=(const arena &) = delete;
    ~arena() override {
        gp_arena_destroy(&arena_);
    }

    /* An object that lasts until the reset. nullptr at max_bytes or when memory runs out. */
    template <class T, class... Arguments> T *create(Arguments &&...arguments) {
        static_assert(std::is_trivially_destructible_v<T>,
                      "gp::arena runs no destructors; keep this type in a gp::pool");
        void *memory = gp_arena_get(&arena_, sizeof(T), alignof(T));
        return memory != nullptr
                   ? detail::construct<T>(memory, std::forward<Arguments>(arguments)...)
                   : nullptr;
    }

    /* The resource's call, inline where the type is known. */
    [[nodiscard]] void *allocate(std::size_t size,
                                 std::size_t alignment = alignof(std::max_align_t)) {
        return arena::do_allocate(size, alignment);
    }

    /* As the C calls of these names. */
    void reset() noexcept {
        gp_arena_reset(&arena_);
    }
    gp_arena_position mark() const noexcept {
        return gp_arena_mark(&arena_);
    }
    gp_status rewind(gp_arena_position mark) noexcept {
        return gp_arena_rewind(&arena_, mark);
    }
    gp_status prewarm(std::size_t capacity_bytes) noexcept {
        return gp_arena_prewarm(&arena_, capacity_bytes);
    }
    std::size_t trim(std::size_t keep_idle_bytes = 0) noexcept {
        return gp_arena_trim(&arena_, keep_idle_bytes);
    }
    gp_stats stats() const noexcept {
        return gp_arena_stats(&arena_);
    }
    gp_pool_ref ref() noexcept {
        return gp_arena_ref(&arena_);
    }
    gp_allocator allocator() noexcept {
        return gp_arena_allocator(&arena_);
    }
    gp_status status() const noexcept {
        return status_;
    }
    gp_arena *native() noexcept {
        return &arena_;
    }

  private:
    void *do_allocate(std::size_t size, std::size_t alignment) override {
        return detail::or_bad_alloc(gp_private_arena_bump(&arena_, size, alignment));
    }
    void do_deallocate(void *, std::size_t, std::size_t) override {
    }
    bool do_is_equal(const memory_resource &other) const noexcept override {
        return this == &other;
    }

    gp_arena arena_;
    gp_status status_;
};

/* Its end releases every block, so declare it before the containers that use it. */
class size_classes final : public std::pmr::memory_resource {
  public:
    size_classes() noexcept : status_(gp_size_classes_init(&classes_, nullptr)) {
    }
    explicit size_classes(const gp_size_classes_desc &desc) noexcept
        : status_(gp_size_classes_init(&classes_, &desc)) {
    }
    size_classes(const size_classes &) = delete;
    size_classes &operator=(const size_classes &) = delete;
    ~size_classes() override {
        gp_size_classes_destroy(&classes_);
    }

    /* The resource's calls, inline where the type is known. */
    [[nodiscard]] void *allocate(std::size_t size,
                                 std::size_t alignment = alignof(std::max_align_t)) {
        return size_classes::do_allocate(size, alignment);
    }
    void deallocate(void *block, std::size_t size,
                    std::size_t alignment = alignof(std::max_align_t)) {
        size_classes::do_deallocate(block, size, alignment);
    }

    /* As the C calls of these names. */
    gp_status prewarm(std::size_t size, std::size_t capacity) noexcept {
        return gp_size_classes_prewarm(&classes_, size, capacity);
    }
    std::size_t trim(std::size_t keep_idle = 0) noexcept {
        return gp_size_classes_trim(&classes_, keep_idle);
    }
    gp_stats stats() const noexcept {
        return gp_size_classes_stats(&classes_);
    }
    gp_pool_ref ref() noexcept {
        return gp_size_classes_ref(&classes_);
    }
    gp_allocator allocator() noexcept {
        return gp_size_classes_allocator(&classes_);
    }
    gp_status status() const noexcept {
        return status_;
    }
    gp_size_classes *native() noexcept {
        return &classes_;
    }

  private:
    void *do_allocate(std::size_t size, std::size_t alignment) override {
        return detail::or_bad_alloc(gp_size_classes_get_aligned(&classes_, size, alignment));
    }
    void do_deallocate(void *block, std::size_t size, std::size_t alignment) override {
        gp_size_classes_return_aligned(&classes_, block, size, alignment);
    }
    bool do_is_equal(const memory_resource &other) const noexcept override {
        return this == &other;
    }

    gp_size_classes classes_;
    gp_status status_;
};

} // namespace gp

#endif
