/* Private: the calls of a pool that are running the game's code, which may call the pool again. */
#ifndef GAMEPOOL_CPP_ACTIVITY_HPP
#define GAMEPOOL_CPP_ACTIVITY_HPP

#include <gamepool/cpp/common.hpp>

#include <cstdio>
#include <cstdlib>

namespace gp::detail {

struct ticket;

enum class task {
    building, /* the constructor of the slot's object */
    asking,   /* the predicate of a destroy_if; the slot is null once its object has ended */
    clearing,
    trimming,
    orphaned /* one of the first two, whose pool has ended */
};

/* A pool's destructor cannot refuse, and the call that is running would go on in freed memory. */
[[noreturn]] GP_PRIVATE_NOINLINE inline void abort_early_end() noexcept {
    std::fputs("gamepool: a pool was ended by code that it is running\n", stderr);
    std::fflush(nullptr);
    std::abort();
}

/* Each is on its caller's stack, and in its pool's list, innermost first. */
class activity {
  public:
/* gcc does not always see that the destructor takes the address out of the list again. */
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif
    activity(activity *&list, task what, const void *of = nullptr) noexcept
        : outer(list), doing(what), slot(of), list_(list) {
        list = this;
    }
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic pop
#endif
    activity(const activity &) = delete;
    activity &operator=(const activity &) = delete;
    ~activity() {
        require_pool();
        list_ = outer;
    }

    /* Call it when the game's code has returned, before the pool is touched. */
    void require_pool() const noexcept {
        if (!GP_PRIVATE_LIKELY(doing != task::orphaned)) {
            abort_early_end();
        }
    }
    static void orphan_all(activity *list) noexcept {
        for (; list != nullptr; list = list->outer) {
            list->doing = task::orphaned;
        }
    }

    static bool any(const activity *list, task what) noexcept {
        while (list != nullptr && list->doing != what) {
            list = list->outer;
        }
        return list != nullptr;
    }
    static bool builds(const activity *list, const void *object) noexcept {
        while (list != nullptr && (list->doing != task::building || list->slot != object)) {
            list = list->outer;
        }
        return list != nullptr;
    }
    /* Tells each destroy_if that is asking about this slot that the object has gone. */
    static void forget(activity *list, const void *object) noexcept {
        for (; list != nullptr; list = list->outer) {
            if (list->doing == task::asking && list->slot == object) {
                list->slot = nullptr;
            }
        }
    }
    static void forget_all(activity *list) noexcept {
        for (activity *each = list; each != nullptr; each = each->outer) {
            forget(each, each->slot);
        }
    }

    activity *const outer;
    task doing;
    const void *slot;
    ticket *age = nullptr; /* a constructor's, once it has made an owner */

  private:
    activity *&list_;
};

} // namespace gp::detail

#endif
