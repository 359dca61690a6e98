// What the engine and the gameplay library share. The engine owns the world, so it outlives each
// reload of the gameplay.
#ifndef GAMEPOOL_EXAMPLES_WORLD_HPP
#define GAMEPOOL_EXAMPLES_WORLD_HPP

#include <gamepool/gamepool.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

struct Enemy {
    Enemy(std::string_view title, std::pmr::memory_resource *memory) : name(title, memory) {
    }
    std::pmr::string name;
    int health = 30;
};

struct World;

// The subclasses are the gameplay's own, and may change with a reload.
struct Projectile {
    virtual ~Projectile() = default;
    virtual bool fly(World &world) = 0; // false once it is spent
};

// Costly to make, so it is built once and keeps its buffer between uses.
struct Trail {
    Trail() {
        points.reserve(64);
    }
    std::vector<float> points;
};

struct Spark {
    float x, dx;
    int frames_left;
};

struct World {
    explicit World(const gp::options &options)
        : scratch(gp_arena_desc{0, 0, 0, false, options.allocator, nullptr, 0}),
          nodes(gp_size_classes_desc{0, false, false, options.allocator, nullptr, nullptr}),
          enemies(options), projectiles(options), sparks(options) {
    }
    gp::arena scratch; // ends with the frame
    gp::size_classes nodes;
    std::optional<gp::recycling_pool<Trail>> trails; // the gameplay makes it
    gp::handle_pool<Enemy> enemies;
    gp::poly_pool<Projectile, 64> projectiles;
    gp::array<Spark> sparks;
    std::pmr::map<std::pmr::string, int> kills{&nodes};
    int frame = 0;
};

struct Gameplay {
    int version;
    void (*load)(World &world);
    void (*update)(World &world);
    void (*unload)(World &world);
};

#endif
