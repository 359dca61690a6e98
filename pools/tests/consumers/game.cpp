// A game in C++17 that reaches gamepool by whichever route is being tested.
#ifdef TWO_FILES
#include "gamepool.hpp"
#else
#include <gamepool/gamepool.hpp>
#endif

#include <cstdio>
#include <string>

struct alignas(32) Enemy {
    std::string name = "a name long enough to be on the heap";
};

int main() {
    gp::handle_pool<Enemy> enemies;
    const gp::handle<Enemy> target = enemies.create();
    const bool built = target && enemies.get(target)->name.front() == 'a';
    std::printf("game: %s\n", gp_status_text(enemies.destroy(target)));
    return built && enemies.get(target) == nullptr ? 0 : 1;
}
