/* Private: the C calls of the pools that stand on a gp_stack, as pool_base asks for them. */
#ifndef GAMEPOOL_CPP_STACK_STORE_HPP
#define GAMEPOOL_CPP_STACK_STORE_HPP

#include <gamepool/cpp/pool_base.hpp>

namespace gp::detail {

/* Slots that hold one T each, from its create to its destroy. Other pools replace parts of this. */
template <class T> struct plain_slots {
    using value_type = T;

    static T *object_in(void *memory) noexcept {
        return object_at<T>(memory);
    }
    static constexpr std::size_t stride() noexcept {
        return sizeof(T);
    }
    static constexpr bool destructs() noexcept {
        return !std::is_trivially_destructible_v<T>;
    }
    static constexpr bool recycles() noexcept {
        return false;
    }
    static void end_object(void *memory) noexcept {
        destruct<T>(memory);
    }
    static void *slot_of(const gp_stack * /*stack*/, void *object) noexcept {
        return object;
    }
    static gp_hooks with_hooks(gp_hooks hooks) noexcept {
        return hooks;
    }
    static gp_pool_desc describe_slots(const options &given) noexcept {
        return describe<T>(given, true);
    }
};

/* The calls in which an adaptive pool differs. */
class plain_stack {
  public:
    gp_status init(const gp_pool_desc &desc, const options & /*given*/) noexcept {
        return gp_stack_init(&stack_, &desc);
    }
    gp_stack *stack() noexcept {
        return &stack_;
    }
    /* The C calls try an unchecked pool's path first, but in C++ the checked one is the default. */
    void *get_slot() noexcept {
        const std::size_t count = stack_.count;
        if (!GP_PRIVATE_LIKELY(count > stack_.checked_floor)) {
            return gp_stack_get(&stack_);
        }
        void *slot = gp_private_stack_unlist(&stack_, count - 1, GP_PRIVATE_MARK_LIVE);
        stack_.count = count - 1;
        return slot;
    }
    gp_status prewarm(std::size_t capacity) noexcept {
        return gp_stack_prewarm(&stack_, capacity);
    }
    std::size_t trim(std::size_t keep_idle) noexcept {
        return gp_stack_trim(&stack_, keep_idle);
    }
    gp_pool_ref ref() noexcept {
        return gp_stack_ref(&stack_);
    }

  private:
    gp_stack stack_;
};

template <class Slots, class Stack = plain_stack> class stack_store : public Slots, public Stack {
  public:
    struct walk {
        gp_walk steps = {};
        std::size_t tenancy = 0; /* 0 before the first step */
    };
    using Stack::stack;

    gp_status open(const options &given) noexcept {
        gp_pool_desc desc = Slots::describe_slots(given);
        desc.hooks = Slots::with_hooks(desc.hooks);
        return this->init(desc, given);
    }
    /* As a pool that makes nothing. */
    void open_empty() noexcept {
        static_cast<Stack &>(*this) = {};
        gp_stack_init(stack(), nullptr);
    }
    /* Whether the C pool is inside a destructor, or a recycled object's constructor. O(objects). */
    bool runs_object_code() noexcept {
        return (Slots::destructs() || Slots::recycles()) && gp_private_stack_is_busy(stack());
    }
    /* Makes every object live, and calls `return_each`, in which a return runs the destructor. An
     * observer is not told, since the game never used that many. */
    template <class Call> void stop_recycling(Call return_each) noexcept {
        const gp_observer *observer = std::exchange(stack()->store.observer, nullptr);
        gp_hooks hooks = stack()->store.desc.hooks;
        hooks.on_return = std::exchange(hooks.destruct, nullptr);
        gp_stack_set_hooks(stack(), &hooks);
        for (std::size_t idle = stats().idle; idle > 0; idle--) {
            this->get_slot();
        }
        return_each();
        stack()->store.observer = observer;
    }
    void close() noexcept {
        gp_stack_destroy(stack());
    }
    /* Takes the other's memory, and leaves it a pool that makes nothing. Loops over it end. */
    void take(stack_store &other) noexcept {
        *this = other;
        gp_stack_init(other.stack(), nullptr);
        other.succeed(*this);
    }
    /* Before this takes the place of `old`, whose loops are to end. */
    void succeed(stack_store &old) noexcept {
        stack()->store.layout += old.stack()->store.layout + 1;
        tenancy_ = old.tenancy_ + 1;
    }
    issuer issued_by() const noexcept {
        return {};
    }

    place get() noexcept {
        return {this->get_slot()};
    }
    /* For a slot that holds no object. */
    void give_back(place at) noexcept {
        gp_stack_return(stack(), at.slot);
    }
    gp_status end(place at) noexcept {
        if constexpr (Slots::destructs()) {
            return gp_private_stack_end(stack(), at.slot, Slots::end_object);
        } else {
            std::size_t number = 0;
            if (!GP_PRIVATE_LIKELY(gp_private_stack_accepts(stack(), at.slot, &number))) {
                return gp_private_stack_return_otherwise(stack(), at.slot);
            }
            stack()->count = gp_private_stack_list(stack(), at.slot, number);
            return GP_OK;
        }
    }
    void return_all() noexcept {
        gp_stack_return_all(stack());
    }
    /* The inline step does not ask whether an object is finished. A constructor instead changes the
     * layout's number, which sends every walk the slow way for as long as it runs. */
    void alert_walks() noexcept {
        stack()->store.layout++;
    }
    GP_PRIVATE_INLINED place next(walk &from, activity *const &running) noexcept {
        void *slot = gp_private_stack_step(stack(), &from.steps, Slots::stride());
        if (!GP_PRIVATE_LIKELY(slot != nullptr)) {
            if (from.tenancy != tenancy_ && from.tenancy != 0) {
                return {};
            }
            from.tenancy = tenancy_;
            gp_walk moved = from.steps; /* so that a loop can keep its own in registers */
            slot = GP_PRIVATE_LIKELY(running == nullptr) ? gp_private_stack_walk_on(stack(), &moved)
                                                         : walk_past_unfinished(moved, running);
            from.steps = moved;
        }
        return {slot};
    }
    /* The least that names an object, for a call that is not inline. */
    using key = void *;
    static key key_of(place at) noexcept {
        return at.slot;
    }
    place place_at(key slot) noexcept {
        return {slot};
    }
    template <class T> place place_of(T *object) noexcept {
        return {Slots::slot_of(stack(), memory_of(object))};
    }
    bool is_live(place at) noexcept {
        return gp_stack_owns(stack(), at.slot);
    }

    gp_stats stats() noexcept {
        return gp_stack_stats(stack());
    }
    gp_status set_hooks(gp_hooks hooks) noexcept {
        hooks = Slots::with_hooks(hooks);
        return gp_stack_set_hooks(stack(), &hooks);
    }

  private:
    GP_PRIVATE_NOINLINE void *walk_past_unfinished(gp_walk &from,
                                                   const activity *running) noexcept {
        void *slot = gp_private_stack_walk_on(stack(), &from);
        while (slot != nullptr && activity::builds(running, slot)) {
            slot = gp_private_stack_walk_on(stack(), &from);
        }
        if (activity::any(running, task::building)) {
            alert_walks();
        }
        return slot;
    }

    std::size_t tenancy_ = 1; /* changes when other objects move in, or these move out */
};

} // namespace gp::detail

#endif
