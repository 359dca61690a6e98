// A C++ game whose gameplay is in a shared library, and is reloaded as the game runs. Its enemies,
// their names and the score live on, and a steady frame allocates nothing.
//
// Usage: engine GAMEPLAY_LIBRARY...
#include "world.hpp"

#include <cstdio>
#include <dlfcn.h>

#include "../check.h"

// The rest of the game's heap is counted here, and the pools' by the monitor.
static std::size_t news;

void *operator new(std::size_t size) {
    news++;
    void *block = std::malloc(size);
    CHECK(block != nullptr);
    return block;
}
void *operator new(std::size_t size, const std::nothrow_t &) noexcept {
    return operator new(size);
}
void operator delete(void *block) noexcept {
    std::free(block);
}
void operator delete(void *block, std::size_t) noexcept {
    std::free(block);
}

static int total_kills(const World &world) {
    int total = 0;
    for (const auto &[name, kills] : world.kills) {
        total += kills;
    }
    return total;
}

static void play(World &world, const Gameplay &gameplay, gp_monitor &monitor) {
    const int kills_before = total_kills(world);
    gameplay.load(world);
    for (int frame = 0; frame < 300; frame++) {
        gameplay.update(world);
    }
    const std::size_t news_when_warm = news;
    gp_monitor_end_frame(&monitor);
    for (int frame = 0; frame < 1000; frame++) {
        gameplay.update(world);
    }
    const std::size_t allocations =
        news - news_when_warm + gp_monitor_end_frame(&monitor).allocations;
    gameplay.unload(world);
    std::printf("version %d: %d kills so far, %zu allocations in 1000 steady frames\n",
                gameplay.version, total_kills(world), allocations);
    CHECK(allocations == 0 && total_kills(world) > kills_before && !world.enemies.empty());
}

int main(int argc, char **argv) {
    gp_monitor monitor;
    CHECK(argc > 1 && gp_monitor_init(&monitor, nullptr) == GP_OK);
    gp::options options;
    options.capacity = 64;
    options.allocator = gp_monitor_allocator(&monitor);
    World world(options);

    for (int next = 1; next < argc; next++) {
        void *library = dlopen(argv[next], RTLD_NOW);
        CHECK(library != nullptr);
        play(world, *static_cast<const Gameplay *>(dlsym(library, "gameplay")), monitor);
        dlclose(library);
        CHECK(dlopen(argv[next], RTLD_NOW | RTLD_NOLOAD) == nullptr); // it has really gone
    }
    CHECK(world.trails->stats().created == 32); // they outlived the code that made them
    world.trails->set_hooks();                  // its end needs Trail's destructor: the engine's
    return 0;
}
