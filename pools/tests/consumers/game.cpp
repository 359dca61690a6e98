// A game in C++17 that reaches gamepool by whichever route is being tested.
#ifdef TWO_FILES
#include "gamepool.h"
#else
#include <gamepool/gamepool.h>
#endif

#include <cstdio>
#include <new>
#include <string>

struct alignas(32) Enemy {
    std::string name = "a name long enough to be on the heap";
};

int main() {
    gp_pool_desc desc{};
    desc.object_size = sizeof(Enemy);
    desc.alignment = alignof(Enemy);
    desc.hooks.construct = [](void *object, void *) { return new (object) Enemy != nullptr; };
    desc.hooks.destruct = [](void *object, void *) { static_cast<Enemy *>(object)->~Enemy(); };

    gp_handle_pool pool;
    if (gp_handle_pool_init(&pool, &desc) != GP_OK) {
        return 1;
    }
    gp_handle handle{};
    const auto *enemy = static_cast<Enemy *>(gp_handle_pool_get(&pool, &handle));
    const bool built = enemy != nullptr && enemy->name.front() == 'a';
    const gp_status status = gp_handle_pool_return(&pool, handle);
    const bool stale = gp_handle_pool_resolve(&pool, handle) == nullptr;
    std::printf("game: %s\n", gp_status_text(status));
    return gp_handle_pool_destroy(&pool) == 0 && built && stale ? 0 : 1;
}
