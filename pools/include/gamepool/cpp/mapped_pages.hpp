/* Private: the pages of a concurrent pool that have been found to exist since its last trim. A trim
 * may give memory back to the system, and asking the pool about an address takes its lock. */
#ifndef GAMEPOOL_CPP_MAPPED_PAGES_HPP
#define GAMEPOOL_CPP_MAPPED_PAGES_HPP

#include <gamepool/cpp/common.hpp>

#include <atomic>
#include <memory>

namespace gp::detail {

/* A cache, for any thread: it may forget a page at any time. */
class mapped_pages {
  public:
    /* For a pool of this size; nullptr if memory ran out. */
    static mapped_pages *make(std::size_t pool_bytes) noexcept {
        std::size_t count = 256;
        while (count < 2 * page_of(pool_bytes)) {
            count *= 2;
        }
        std::unique_ptr<mapped_pages> made(new (std::nothrow) mapped_pages(count));
        return made != nullptr && made->pages_ != nullptr ? made.release() : nullptr;
    }

    bool has(std::uintptr_t address) const noexcept {
        return entry(address).load(std::memory_order_relaxed) == ~page_of(address);
    }
    void add(std::uintptr_t address) noexcept {
        entry(address).store(~page_of(address), std::memory_order_relaxed);
    }
    void forget_all() noexcept {
        for (std::size_t i = 0; i < count_; i++) {
            pages_[i].store(0, std::memory_order_relaxed);
        }
    }

  private:
    using page = std::atomic<std::uintptr_t>; /* its number inverted, so that 0 is none */

    explicit mapped_pages(std::size_t count) noexcept
        : pages_(new (std::nothrow) page[count]()), count_(count) {
    }
    /* No system has smaller pages. */
    static std::uintptr_t page_of(std::uintptr_t address) noexcept {
        return address / 4096;
    }
    page &entry(std::uintptr_t address) const noexcept {
        return pages_[page_of(address) & (count_ - 1)];
    }

    std::unique_ptr<page[]> pages_;
    std::size_t count_;
};

} // namespace gp::detail

#endif
