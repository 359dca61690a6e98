/* Private: which of a pool's objects have owning pointers.
 *
 * An owner holds a ticket, and the ticket names the object. Whatever ends the object cancels the
 * ticket first, so the owner is empty from then on, whoever takes the slot. Nothing points at an
 * owner, which may therefore be moved by memcpy, as some engines' containers do.
 *
 * An object with no owner may have a ticket too, which keeps its age for a later adopt. */
#ifndef GAMEPOOL_CPP_ROSTER_HPP
#define GAMEPOOL_CPP_ROSTER_HPP

#include <gamepool/cpp/handle.hpp>
#include <gamepool/cpp/link.hpp>
#include <gamepool/stack.h>

namespace gp::detail {

/* Where an object is. Only a handle pool's have a handle. */
struct place {
    void *slot = nullptr;
    gp_handle handle = {0, 0};
};

class roster;

struct ticket {
    link<roster> from;
    place object; /* its slot is null until the object is built, and once the ticket is cancelled */
    ticket *next_in_bucket = nullptr;
    ticket *older = this, *newer = this; /* a ring of those that are not cancelled */
    bool has_owner = false;
};

/* It may outlive the pool's allocator, so its memory is the C heap's. */
class roster {
  public:
    roster() noexcept {
        gp_pool_desc desc = {};
        desc.object_size = sizeof(ticket);
        desc.alignment = alignof(ticket);
        gp_stack_init(&tickets_, &desc);
    }
    roster(const roster &) = delete;
    roster &operator=(const roster &) = delete;
    ~roster() {
        delete[] buckets_;
        gp_stack_destroy(&tickets_);
    }

    /* A ticket for an object that is yet to be built; nullptr if memory ran out. */
    static ticket *issue(const link<roster> &from) noexcept {
        const bool has_room = from->count_ < from->bucket_count_ || from->grow();
        void *memory = has_room ? gp_stack_get(&from->tickets_) : nullptr;
        if (memory == nullptr) {
            return nullptr;
        }
        ticket *ends = &from->ends_;
        ticket *made = ::new (memory) ticket{from, {}, nullptr, ends->older, ends};
        ends->older->newer = made;
        ends->older = made;
        from->count_++;
        return made;
    }
    static void hand_in(ticket *used) noexcept {
        const link<roster> from = used->from;
        from->cancel(used);
        used->~ticket();
        gp_stack_return(&from->tickets_, used);
    }

    void bind(ticket *issued, place object) noexcept {
        ticket *&first = bucket(object.slot);
        issued->object = object;
        issued->next_in_bucket = std::exchange(first, issued);
    }
    void cancel(ticket *issued) noexcept {
        if (issued->newer == issued) {
            return;
        }
        if (issued->object.slot != nullptr) {
            *search(issued->object.slot) = issued->next_in_bucket;
            issued->object.slot = nullptr;
        }
        issued->older->newer = issued->newer;
        issued->newer->older = issued->older;
        issued->newer = issued;
        count_--;
    }

    /* For an object that is ending. An owner hands its ticket in itself. */
    void retire(ticket *issued) noexcept {
        if (issued->has_owner) {
            cancel(issued);
        } else {
            hand_in(issued);
        }
    }

    /* These give nullptr if there is none. */
    ticket *find(const void *slot) noexcept {
        return count_ != 0 ? *search(slot) : nullptr;
    }
    ticket *oldest() noexcept {
        ticket *each = ends_.newer;
        while (each != &ends_ && each->object.slot == nullptr) {
            each = each->newer;
        }
        return each != &ends_ ? each : nullptr;
    }

    void *pool = nullptr; /* follows its moves */
    issuer handles;
    std::size_t clears = 0; /* the pool's end is one too */
    std::size_t holders = 0;

  private:
    ticket *&bucket(const void *slot) noexcept {
        const std::uint64_t hash = reinterpret_cast<std::uintptr_t>(slot) * 0x9E3779B97F4A7C15U;
        return buckets_[static_cast<std::size_t>(hash >> 32) & (bucket_count_ - 1)];
    }
    /* The pointer to the slot's ticket, or the null one that ends its bucket. */
    ticket **search(const void *slot) noexcept {
        ticket **at = &bucket(slot);
        while (*at != nullptr && (*at)->object.slot != slot) {
            at = &(*at)->next_in_bucket;
        }
        return at;
    }
    GP_PRIVATE_NOINLINE bool grow() noexcept {
        const std::size_t count = bucket_count_ != 0 ? bucket_count_ * 2 : 64;
        ticket **buckets = new (std::nothrow) ticket *[count]();
        if (buckets == nullptr) {
            return false;
        }
        delete[] std::exchange(buckets_, buckets);
        bucket_count_ = count;
        for (ticket *each = ends_.newer; each != &ends_; each = each->newer) {
            if (each->object.slot != nullptr) {
                bind(each, each->object);
            }
        }
        return true;
    }

    std::size_t count_ = 0; /* of the tickets in the ring */
    ticket **buckets_ = nullptr;
    std::size_t bucket_count_ = 0;
    ticket ends_; /* closes the ring */
    gp_stack tickets_;
};

} // namespace gp::detail

#endif
