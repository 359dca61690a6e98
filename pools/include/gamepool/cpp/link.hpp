/* Private: a counted pointer to the record that a pool or a world shares with all that refers to
 * it. The record outlives the pool, and says so. For one thread at a time. */
#ifndef GAMEPOOL_CPP_LINK_HPP
#define GAMEPOOL_CPP_LINK_HPP

#include <gamepool/cpp/common.hpp>

namespace gp::detail {

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDelete*): it loses track of the count
/* Record has a `holders` that starts at 0. A link has no move, so a moved-from holder stays whole.
 */
template <class Record> class link {
  public:
    link() noexcept = default;
    /* Null if memory ran out. */
    static link make() noexcept {
        return link(new (std::nothrow) Record());
    }
    link(const link &other) noexcept : link(other.record_) {
    }
    link &operator=(link other) noexcept {
        std::swap(record_, other.record_);
        return *this;
    }
    ~link() {
        if (record_ != nullptr && --record_->holders == 0) {
            forget(record_);
        }
    }

    explicit operator bool() const noexcept {
        return record_ != nullptr;
    }
    Record *operator->() const noexcept {
        return record_;
    }

  private:
    explicit link(Record *record) noexcept : record_(record) {
        if (record_ != nullptr) {
            record_->holders++;
        }
    }
    /* Apart, or gcc 12 takes two links' ends in a row for a use after free. */
    GP_PRIVATE_NOINLINE static void forget(Record *record) noexcept {
        delete record;
    }
    Record *record_ = nullptr;
};
// NOLINTEND(clang-analyzer-cplusplus.NewDelete*)

} // namespace gp::detail

#endif
