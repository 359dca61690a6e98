// Each allocation is on the line that its comment names, which the test checks.
#include <cstdlib>
#include <memory>
#include <vector>

struct Bullet {
    char bytes[48];
};
std::unique_ptr<Bullet> bullet;
void *volatile kept;

void fire_gun();
__attribute__((noinline)) void fire_gun() {
    bullet = std::make_unique<Bullet>(); // site fire_gun 48
}

static inline __attribute__((always_inline)) void emit_spark() {
    kept = malloc(112); // site emit_spark 112
    free(kept);
}

namespace world {
struct Map {
    __attribute__((noinline)) void find_path(size_t steps) {
        std::vector<char> path(steps); // site world::Map::find_path 200
        kept = path.data();
    }
};
} // namespace world

int main(int count, char **) {
    world::Map map;
    for (int i = 0; i < 500; i++) {
        fire_gun();
        emit_spark();
        map.find_path(199 + static_cast<size_t>(count));
    }
}
