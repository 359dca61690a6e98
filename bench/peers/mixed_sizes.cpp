/* Blocks of 16 to 256 bytes. Each step gives all of them back, in random order or by one reset, and
 * gets them again. */
#include "micro/order.h"
#include "peers.h"

#include <gamepool/gamepool.hpp>

#include <cstdlib>
#include <memory>
#include <vector>

namespace {

constexpr size_t least_size = 16;
constexpr size_t most_size = 256;
constexpr size_t alignment = 16;

/* A Source has get, and either put or, if it is `in_bulk`, reset. */
template <class Source> class Blocks {
  public:
    explicit Blocks(uint32_t count)
        : source_(count), blocks_(count), sizes_(count), order_(pb_order_shuffled(count)) {
        for (uint32_t slot = 0; slot < count; slot++) {
            sizes_[slot] = static_cast<uint32_t>(least_size + order_[order_[slot]] %
                                                                  (most_size - least_size + 1));
        }
    }

    static void *create(uint32_t count) {
        auto blocks = std::make_unique<Blocks>(count);
        return blocks->get_all() ? blocks.release() : nullptr;
    }
    static void destroy(void *state) {
        static_cast<Blocks *>(state)->put_all();
        delete static_cast<Blocks *>(state);
    }
    [[gnu::flatten]] static bool step(void *state) {
        Blocks &blocks = *static_cast<Blocks *>(state);
        return blocks.put_all() && blocks.get_all();
    }
    static uint64_t checksum(void *state) {
        uint64_t sum = 0;
        for (const void *block : static_cast<Blocks *>(state)->blocks_) {
            sum = sum * 31 + static_cast<const pb_head *>(block)->stamp;
        }
        return sum;
    }

    static constexpr pb_simulation simulation = {Source::name, create, destroy,
                                                 nullptr,      step,   checksum};

  private:
    bool get_all() {
        void **blocks = blocks_.data();
        const uint32_t *sizes = sizes_.data();
        const uint64_t serial = ++serial_ << 32;
        for (size_t slot = 0, count = blocks_.size(); slot < count; slot++) {
            void *block = source_.get(sizes[slot]);
            if (block == nullptr) {
                return false;
            }
            blocks[slot] = block;
            static_cast<pb_head *>(block)->stamp = serial | slot;
        }
        return true;
    }
    bool put_all() {
        if constexpr (Source::in_bulk) {
            source_.reset();
        } else {
            void *const *blocks = blocks_.data();
            const uint32_t *sizes = sizes_.data();
            for (const uint32_t *slot = order_, *end = slot + blocks_.size(); slot < end; slot++) {
                if (!source_.put(blocks[*slot], sizes[*slot])) {
                    return false;
                }
            }
        }
        return true;
    }

    Source source_;
    std::vector<void *> blocks_;
    std::vector<uint32_t> sizes_;
    const uint32_t *order_;
    uint64_t serial_ = 0;
};

struct Malloc {
    static constexpr const char *name = "malloc, mixed";
    static constexpr bool in_bulk = false;
    explicit Malloc(uint32_t /*count*/) {
    }
    static void *get(size_t size) {
        return std::malloc(size);
    }
    static bool put(void *block, size_t /*size*/) {
        std::free(block);
        return true;
    }
};

/* With a buffer that holds a whole step, so that it never goes upstream. */
struct Monotonic {
    static constexpr const char *name = "std::pmr monotonic";
    static constexpr bool in_bulk = true;
    explicit Monotonic(uint32_t count)
        : buffer(count * most_size), resource(buffer.data(), buffer.size()) {
    }
    void *get(size_t size) {
        return resource.allocate(size, alignment);
    }
    void reset() {
        resource.release();
    }
    std::vector<unsigned char> buffer;
    std::pmr::monotonic_buffer_resource resource;
};

template <bool wrapped> struct Arena {
    static constexpr const char *name = wrapped ? "gp::arena" : "arena, mixed";
    static constexpr bool in_bulk = true;
    explicit Arena(uint32_t /*count*/) {
    }
    void *get(size_t size) {
        return wrapped ? arena.allocate(size, alignment)
                       : gp_arena_get(arena.native(), size, alignment);
    }
    void reset() {
        arena.reset();
    }
    gp::arena arena;
};

template <bool wrapped> struct SizeClasses {
    static constexpr const char *name = wrapped ? "gp::size_classes" : "size classes, mixed";
    static constexpr bool in_bulk = false;
    explicit SizeClasses(uint32_t /*count*/) {
    }
    void *get(size_t size) {
        return wrapped ? classes.allocate(size, alignment)
                       : gp_size_classes_get(classes.native(), size);
    }
    bool put(void *block, size_t size) {
        if (wrapped) {
            classes.deallocate(block, size, alignment);
            return true;
        }
        return gp_size_classes_return(classes.native(), block, size) == GP_OK;
    }
    gp::size_classes classes;
};

} // namespace

const pb_simulation *const pb_mixed_sizes[] = {&Blocks<Malloc>::simulation,
                                               &Blocks<Monotonic>::simulation,
                                               &Blocks<Arena<false>>::simulation,
                                               &Blocks<Arena<true>>::simulation,
                                               &Blocks<SizeClasses<false>>::simulation,
                                               &Blocks<SizeClasses<true>>::simulation,
                                               nullptr};
