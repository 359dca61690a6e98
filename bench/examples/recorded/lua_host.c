/* A game whose logic is a Lua script: lua_host SCRIPT FRAMES. It calls update() in each frame. */
#include <poolbench_frame.h>

#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>

#include <stdlib.h>

int main(int count, char **words) {
    if (count != 3) {
        fputs("usage: lua_host SCRIPT FRAMES\n", stderr);
        return 2;
    }
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    int failed = luaL_dofile(lua, words[1]);
    for (long left = strtol(words[2], NULL, 10); left > 0 && !failed; left--) {
        lua_getglobal(lua, "update");
        failed = lua_pcall(lua, 0, 0, 0);
        poolbench_frame();
    }
    if (failed) {
        fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    }
    lua_close(lua);
    return failed != 0;
}
