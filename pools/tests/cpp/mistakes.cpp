// Each #ifdef is a mistake that must not compile. Its comment is what the compiler must say.
#include <gamepool/gamepool.hpp>

#include <string>

struct Enemy {
    virtual ~Enemy() = default;
};
struct Drawable {
    virtual ~Drawable() = default;
};
struct Boss : Drawable, Enemy {
    char plans[200];
};
struct alignas(64) Wide : Enemy {};
struct Item {};
struct Named {
    std::string name;
};

void mistakes() {
    gp::pool<Enemy> enemies;
    gp::pool<Boss> bosses;
    gp::poly_pool<Enemy, 64> small_enemies;
    gp::handle_pool<Enemy> targets;
    gp::handle_pool<Item> items;
    gp::arena scratch;
#ifdef COPY_A_POOL // deleted
    auto copy = enemies;
#endif
#ifdef STRING_IN_AN_ARRAY // trivially copyable
    gp::array<Named> named;
#endif
#ifdef STRING_IN_A_COMPONENT // trivially copyable
    gp::world<Named> world;
#endif
#ifdef STRING_IN_AN_ARENA // runs no destructors
    scratch.create<Named>();
#endif
#ifdef SUBCLASS_TO_ITS_BASES_POOL // deleted
    enemies.destroy(bosses.create());
#endif
#ifdef RETURN_THROUGH_A_SECOND_BASE // deleted
    bosses.destroy(static_cast<Enemy *>(bosses.create()));
#endif
#ifdef LARGER_SUBCLASS // larger than the slots
    small_enemies.create<Boss>();
#endif
#ifdef STRICTER_SUBCLASS // more alignment
    small_enemies.create<Wide>();
#endif
#ifdef ANOTHER_TYPES_HANDLE // convert|conversion
    targets.destroy(items.create());
#endif
#ifdef OWNER_OF_A_BARE_POINTER // no matching
    gp::unique_ptr<Enemy> owner(enemies.create());
#endif
#ifdef OWNER_RESET_TO_A_BARE_POINTER // convert|cannot initialize
    gp::unique_ptr<Enemy>().reset(enemies.create());
#endif
#ifdef WRITE_TO_A_CONST_WORLD // read-only|const-qualified|not assignable
    const gp::world<int> numbers;
    *numbers.get<int>({}) = 1;
#endif
#ifdef DESTROY_IN_A_CONST_WORLD // the world is const
    const gp::world<int> numbers;
    numbers.query<int>().destroy_if([](int) { return true; });
#endif
#ifdef STRING_IN_A_RING // trivially copyable
    gp::ring<Named> named{gp::options{}};
#endif
#ifdef UNKNOWN_COMPONENT // not one of its components
    gp::world<Item>().query<int>();
#endif
}
