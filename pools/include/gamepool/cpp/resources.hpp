/* gp::arena and gp::size_classes: memory of any size, as std::pmr resources where the C++ library
 * has those. Containers point at them, so they can be neither copied nor moved. For one thread at a
 * time. */
#ifndef GAMEPOOL_CPP_RESOURCES_HPP
#define GAMEPOOL_CPP_RESOURCES_HPP

#include <gamepool/arena.h>
#include <gamepool/cpp/common.hpp>
#include <gamepool/size_classes.h>

#include <cstring>
#include <exception>
#if __has_include(<memory_resource>)
#include <memory_resource>
#endif

namespace gp {
namespace detail {

#ifdef __cpp_lib_memory_resource
using resource = std::pmr::memory_resource;
#else
/* What is left of one where the C++ library has none, as libc++ before 16. */
class resource {
  public:
    virtual ~resource() = default;
    void deallocate(void *block, std::size_t size,
                    std::size_t alignment = alignof(std::max_align_t)) {
        do_deallocate(block, size, alignment);
    }

  private:
    virtual void *do_allocate(std::size_t size, std::size_t alignment) = 0;
    virtual void do_deallocate(void *block, std::size_t size, std::size_t alignment) = 0;
    virtual bool do_is_equal(const resource &other) const noexcept = 0;
};
#endif

/* A resource may not give nullptr. Without exceptions this ends the program, as a failed `new`
 * does.
 */
[[noreturn]] GP_PRIVATE_NOINLINE inline void throw_bad_alloc() {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw std::bad_alloc();
#else
    std::terminate();
#endif
}

inline void *or_bad_alloc(void *block) {
    if (!GP_PRIVATE_LIKELY(block != nullptr)) {
        throw_bad_alloc();
    }
    return block;
}

} // namespace detail

/* Deallocation does nothing, and a reset runs no destructor: end the containers first. */
class arena final : public detail::resource {
  public:
    /* Rewinds, when it ends, to where the arena was when it was made. */
    class scope {
      public:
        explicit scope(arena &of) noexcept : arena_(of), mark_(of.mark()) {
        }
        scope(const scope &) = delete;
        scope &operator=(const scope &) = delete;
        ~scope() {
            (void)arena_.rewind(mark_); /* after a reset there is nothing left to take back */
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
    [[nodiscard]] gp_status rewind(gp_arena_position mark) noexcept {
        return gp_arena_rewind(&arena_, mark);
    }
    [[nodiscard]] gp_status prewarm(std::size_t capacity_bytes) noexcept {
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
    [[nodiscard]] gp_status status() const noexcept {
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
    bool do_is_equal(const detail::resource &other) const noexcept override {
        return this == &other;
    }

    gp_arena arena_;
    gp_status status_;
};

/* Its end releases every block, so declare it before the containers that use it.
 *
 * It always refuses a second return: a returned block's bytes are dead, so it leaves a mark in
 * them. desc.checked also refuses a foreign block and a wrong size, and costs more. Marks cannot
 * serve where returned memory is out of reach, so it turns those checks on by itself under a memory
 * checker, with plain_malloc, and once a trim has released memory. */
class size_classes final : public detail::resource {
  public:
    size_classes() noexcept : size_classes(gp_size_classes_desc{}) {
    }
    explicit size_classes(const gp_size_classes_desc &desc) noexcept
        : status_(gp_size_classes_init(&classes_, &desc)) {
        const bool can_mark = status_ == GP_OK && !desc.checked && !desc.plain_malloc &&
                              !classes_.classes->store.watched;
        if (can_mark) {
            marked_below_ = classes_.desc.max_size + 1;
        } else {
            gp_private_size_classes_check(&classes_);
        }
    }
    size_classes(const size_classes &) = delete;
    size_classes &operator=(const size_classes &) = delete;
    ~size_classes() override {
        gp_size_classes_destroy(&classes_);
    }

    /* The resource's calls, inline where the type is known. */
    [[nodiscard]] GP_PRIVATE_INLINED void *
    allocate(std::size_t size, std::size_t alignment = alignof(std::max_align_t)) {
        return size_classes::do_allocate(size, alignment);
    }
    GP_PRIVATE_INLINED void deallocate(void *block, std::size_t size,
                                       std::size_t alignment = alignof(std::max_align_t)) {
        size_classes::do_deallocate(block, size, alignment);
    }

    /* As the C calls of these names. */
    [[nodiscard]] gp_status prewarm(std::size_t size, std::size_t capacity) noexcept {
        return gp_size_classes_prewarm(&classes_, size, capacity);
    }
    std::size_t trim(std::size_t keep_idle = 0) noexcept {
        const std::size_t released = gp_size_classes_trim(&classes_, keep_idle);
        if (released != 0 && gp_private_size_classes_check(&classes_)) {
            marked_below_ = 0;
        }
        return released;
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
    [[nodiscard]] gp_status status() const noexcept {
        return status_;
    }
    gp_size_classes *native() noexcept {
        return &classes_;
    }

  private:
    GP_PRIVATE_INLINED void *do_allocate(std::size_t size, std::size_t alignment) override {
        void *block = detail::or_bad_alloc(gp_size_classes_get_aligned(&classes_, size, alignment));
        if (alignment <= GP_PRIVATE_CLASS_STEP || is_marked(size, alignment)) { /* it has room */
            write_mark(block, 0);
        }
        return block;
    }
    GP_PRIVATE_INLINED void do_deallocate(void *block, std::size_t size,
                                          std::size_t alignment) override {
        if (GP_PRIVATE_LIKELY(is_marked(size, alignment) && block != nullptr)) {
            const std::uintptr_t returned = ~reinterpret_cast<std::uintptr_t>(block);
            if (!GP_PRIVATE_LIKELY(read_mark(block) != returned) &&
                !gp_private_size_classes_confirm(&classes_, block, size, alignment)) {
                return;
            }
            write_mark(block, returned);
        }
        gp_size_classes_return_aligned(&classes_, block, size, alignment);
    }
    /* Whether marks are in use, and the block is of a class, where it has room for one. */
    bool is_marked(std::size_t size, std::size_t alignment) const noexcept {
        if (alignment <= GP_PRIVATE_CLASS_STEP) {
            return size < marked_below_;
        }
        return alignment <= 64 && size < marked_below_ &&
               ((size != 0 ? size - 1 : 0) | (alignment - 1)) + 1 < marked_below_;
    }
    /* The block's object has ended, so any value may be there. A chance match is only confirmed. */
    GP_PRIVATE_BEGIN_UNSET_READS
    static std::uintptr_t read_mark(const void *block) noexcept {
        std::uintptr_t mark = 0;
        memcpy(&mark, block, sizeof mark);
        return mark;
    }
    GP_PRIVATE_END_UNSET_READS
    static void write_mark(void *block, std::uintptr_t mark) noexcept {
        memcpy(block, &mark, sizeof mark);
    }
    bool do_is_equal(const detail::resource &other) const noexcept override {
        return this == &other;
    }

    gp_size_classes classes_;
    std::size_t marked_below_ = 0;
    gp_status status_;
};

} // namespace gp

#endif
