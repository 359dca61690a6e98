// Ten blocks through each form of new and delete, told apart by size, and the ways new can fail.
#include <cstdint>
#include <cstdlib>
#include <map>
#include <new>
#include <vector>

// clang declares these only with -fsized-deallocation.
void operator delete(void *, std::size_t) noexcept;                     // NOLINT
void operator delete[](void *, std::size_t) noexcept;                   // NOLINT
void operator delete(void *, std::size_t, std::align_val_t) noexcept;   // NOLINT
void operator delete[](void *, std::size_t, std::align_val_t) noexcept; // NOLINT

namespace game {

volatile std::size_t too_much = SIZE_MAX / 2;
int handler_calls;

[[gnu::noinline]] void every_form() {
    const std::align_val_t align{64};
    operator delete(operator new(64));
    operator delete(operator new(128), 128);
    operator delete(operator new(192, std::nothrow), std::nothrow);
    operator delete(operator new(256, align), align);
    operator delete(operator new(320, align), 320, align);
    operator delete(operator new(384, align, std::nothrow), align, std::nothrow);
    operator delete[](operator new[](448));
    operator delete[](operator new[](512), 512);
    operator delete[](operator new[](576, std::nothrow), std::nothrow);
    operator delete[](operator new[](640, align), align);
    operator delete[](operator new[](704, align), 704, align);
    operator delete[](operator new[](768, align, std::nothrow), align, std::nothrow);
}

template <typename Item> struct Level {
    [[gnu::noinline]] static std::size_t collect(int count) {
        std::vector<Item> items;
        while (static_cast<int>(items.size()) < count) {
            items.push_back(Item{});
        }
        return items.size();
    }
};

[[gnu::noinline]] std::size_t index_tiles(int count) {
    std::map<int, int> tiles;
    for (int i = 0; i < count; i++) {
        tiles[i] = i;
    }
    return tiles.size();
}

bool fails_as_it_should() {
    std::set_new_handler([] {
        handler_calls++;
        std::set_new_handler(nullptr);
    });
    try {
        operator delete(operator new(too_much));
    } catch (const std::bad_alloc &) {
        void *block = operator new(too_much, std::nothrow);
        bool refused = block == nullptr;
        operator delete(block);
        return refused && handler_calls == 1;
    }
    return false;
}

} // namespace game

// Give any argument to try the failures first.
int main(int argc, char ** /*argv*/) {
    if (argc > 1 && !game::fails_as_it_should()) {
        return 1;
    }
    std::size_t total = 0;
    for (int i = 0; i < 10; i++) {
        game::every_form();
        total += game::Level<double>::collect(7 + argc / 8) + game::index_tiles(5);
    }
    return total == 120 ? 0 : 1;
}
