/* Size classes as Lua's allocator. Lua names a block's size when it frees or resizes it, which is
 * all that they need. The script makes thousands of temporary vectors a frame, and once the
 * classes have seen a few collections, none of them reaches malloc. */
#include <gamepool/monitor.h>
#include <gamepool/size_classes.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include "../check.h"

enum {
    WARM_FRAMES = 60,
    PLAYED_FRAMES = 100
};

/* The whole adapter. Where `block` is NULL, Lua passes a type tag as `size`, which is ignored. */
static void *allocate_for_lua(void *classes, void *block, size_t size, size_t new_size) {
    return gp_size_classes_resize(classes, block, size, new_size);
}

static const char script[] =
    "local vector = {}\n"
    "local function vec(x, y) return setmetatable({x = x, y = y}, vector) end\n"
    "function vector.__add(a, b) return vec(a.x + b.x, a.y + b.y) end\n"
    "function vector.__mul(a, k) return vec(a.x * k, a.y * k) end\n"
    "local ships = {}\n"
    "for i = 1, 1000 do ships[i] = {at = vec(0, 0), speed = vec(i, 1)} end\n"
    "function update(dt)\n"
    "    local sum = 0\n"
    "    for _, ship in ipairs(ships) do\n"
    "        ship.at = ship.at + ship.speed * dt\n"
    "        sum = sum + ship.at.x\n"
    "    end\n"
    "    return sum\n"
    "end\n";

static double play(lua_State *lua, int frames) {
    double sum = 0;
    for (int frame = 0; frame < frames; frame++) {
        lua_getglobal(lua, "update");
        lua_pushnumber(lua, 0.5);
        CHECK(lua_pcall(lua, 1, 1, 0) == LUA_OK);
        sum = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
    return sum;
}

/* The collector's peaks vary a little, so each class gets a fifth more than it has needed. */
static void add_headroom(gp_size_classes *classes) {
    for (size_t size = 1; (size = gp_size_classes_class_size(classes, size)) != 0; size++) {
        gp_stats stats;
        CHECK(gp_size_classes_class_stats(classes, size, &stats) == GP_OK);
        CHECK(gp_size_classes_prewarm(classes, size, stats.peak_live * 6 / 5) == GP_OK);
    }
}

int main(void) {
    gp_monitor monitor;
    gp_size_classes classes;
    CHECK(gp_monitor_init(&monitor, NULL) == GP_OK);
    const gp_size_classes_desc desc = {.allocator = gp_monitor_allocator(&monitor)};
    CHECK(gp_size_classes_init(&classes, &desc) == GP_OK);

    lua_State *lua = lua_newstate(allocate_for_lua, &classes);
    CHECK(lua != NULL);
    luaL_openlibs(lua);
    CHECK(luaL_dostring(lua, script) == LUA_OK);

    play(lua, WARM_FRAMES);
    add_headroom(&classes);
    gp_monitor_end_frame(&monitor);
    double sum = play(lua, PLAYED_FRAMES);
    size_t mallocs = gp_monitor_end_frame(&monitor).allocations;
    printf("%d frames, %zu mallocs, %zu KiB held\n", PLAYED_FRAMES, mallocs,
           gp_size_classes_stats(&classes).reserved_bytes / 1024);
    CHECK(sum == 0.5 * (WARM_FRAMES + PLAYED_FRAMES) * 500500);
    CHECK(mallocs == 0);

    lua_close(lua);
    CHECK(gp_size_classes_destroy(&classes) == 0);
    return 0;
}
