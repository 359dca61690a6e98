/* The game of bullets.h in each C++ container, with the loop that its users write. */
#include "bullets.h"

#include <gamepool/gamepool.hpp>

#include <memory>
#include <vector>

#ifdef HAVE_COLONY
#include <plf_colony.h>
#endif

namespace {

/* A Store has add, move_all and checksum. */
template <class Store> class Game {
  public:
    static void *create(uint32_t burst) {
        auto game = std::make_unique<Game>();
        game->gun_.burst = burst;
        for (int frame = 0; frame < PB_FRAMES_BEFORE_TIMING; frame++) {
            if (!play_frame(game.get())) {
                return nullptr;
            }
        }
        return game.release();
    }
    static void destroy(void *state) {
        delete static_cast<Game *>(state);
    }
    static bool play_frame(void *state) {
        Game &game = *static_cast<Game *>(state);
        for (uint32_t shots = pb_gun_next_frame(&game.gun_); shots > 0; shots--) {
            if (!game.store_.add(pb_gun_fire(&game.gun_))) {
                return false;
            }
        }
        game.store_.move_all();
        return true;
    }
    static uint64_t checksum(void *state) {
        return static_cast<Game *>(state)->store_.checksum();
    }
    static constexpr pb_simulation simulation = {Store::name, create,     destroy,
                                                 nullptr,     play_frame, checksum};

  private:
    Store store_;
    pb_gun gun_ = {};
};

template <class Bullets> uint64_t checksum_of(Bullets &bullets) {
    uint64_t sum = 0;
    for (const pb_bullet &bullet : bullets) {
        sum += pb_bullet_hash(&bullet);
    }
    return sum;
}

class Pooled {
  public:
    static constexpr const char *name = "gp::pool, range-for";
    bool add(const pb_bullet &bullet) {
        return bullets_.create(bullet) != nullptr;
    }
    void move_all() {
        for (pb_bullet &bullet : bullets_) {
            if (!pb_bullet_move(&bullet)) {
                (void)bullets_.destroy(&bullet);
            }
        }
    }
    uint64_t checksum() {
        return checksum_of(bullets_);
    }

  private:
    gp::pool<pb_bullet> bullets_;
};

class Owners {
  public:
    static constexpr const char *name = "vector<unique_ptr>";
    bool add(const pb_bullet &bullet) {
        bullets_.push_back(std::make_unique<pb_bullet>(bullet));
        return true;
    }
    void move_all() {
        for (size_t i = bullets_.size(); i-- > 0;) {
            if (!pb_bullet_move(bullets_[i].get())) {
                bullets_[i] = std::move(bullets_.back());
                bullets_.pop_back();
            }
        }
    }
    uint64_t checksum() const {
        uint64_t sum = 0;
        for (const auto &bullet : bullets_) {
            sum += pb_bullet_hash(bullet.get());
        }
        return sum;
    }

  private:
    std::vector<std::unique_ptr<pb_bullet>> bullets_;
};

#ifdef HAVE_COLONY
class Colony {
  public:
    static constexpr const char *name = "plf::colony of bullets";
    bool add(const pb_bullet &bullet) {
        bullets_.insert(bullet);
        return true;
    }
    void move_all() {
        for (auto at = bullets_.begin(); at != bullets_.end();) {
            if (pb_bullet_move(&*at)) {
                ++at;
            } else {
                at = bullets_.erase(at);
            }
        }
    }
    uint64_t checksum() {
        return checksum_of(bullets_);
    }

  private:
    plf::colony<pb_bullet> bullets_;
};
#endif

} // namespace

const pb_simulation *const pb_bullet_games[] = {&Game<Pooled>::simulation, &pb_c_bullets,
                                                &Game<Owners>::simulation,
#ifdef HAVE_COLONY
                                                &Game<Colony>::simulation,
#endif
                                                nullptr};
