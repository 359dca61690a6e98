# shellcheck shell=bash
# The real programs that the benchmarks run. Source this after offline.sh, in an empty folder, with `root` set.
# shellcheck disable=SC2034,SC2154
cp "$root"/bench/examples/recorded/* "$root/bench/preload/include/poolbench_frame.h" .
touch project.godot
export HOME=$PWD SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy TERM=xterm PATH=$PATH:/usr/games
godot=(godot3-server --path . --fixed-fps 60 -s bodies.gd)

# prepare_game NAME: sets `game` to its command, and `limit` and `game_libraries` to its options.
# `as_player` goes before the command, or before the poolbench that starts it.
prepare_game() {
    limit=() game_libraries=() as_player=()
    case $1 in
    godot) game=("${godot[@]}") ;;
    supertux) game=(supertux2 --renderer sdl --disable-sound --disable-music -w -g 640x480) limit=(--frames 200) ;;
    crawl)
        game=(crawl -seed 1 -no-save -arena '10 orc warrior v 10 gnoll t:3 delay:0')
        "${game[@]}" </dev/null >/dev/null # the first run builds a cache
        ;;
    lua)
        "${CC:-cc}" -O2 -g -I . lua_host.c -llua5.4 -o lua_host
        game=(./lua_host entities.lua 1000) game_libraries=(--own 'liblua*')
        ;;
    bullet)
        # shellcheck disable=SC2046
        "${CXX:-c++}" -O2 -g -I . physics.cpp $(pkg-config --cflags --libs bullet) -o physics
        game=(./physics 500) game_libraries=(--own 'libBullet*,libLinearMath*')
        ;;
    freeciv)
        printf '%s\n' 'set gameseed 1' 'set mapseed 1' 'set minplayers 0' 'set aifill 5' 'set size 1' \
            'set timeout -1' 'set endturn 40' 'set autosaves ""' start >game.serv
        game=(freeciv-server -A none -b 127.0.0.1 -e -s saves -r game.serv)
        if ((EUID == 0)); then # which it refuses to run as
            chmod a+rwx . && chmod a+r game.serv
            as_player=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
        fi
        ;;
    warzone)
        # Two computer players, and a script that ends their game after two minutes of its time.
        mkdir -p warzone/tests
        echo 'function endGame() { gameOverMessage(true); }
            function eventStartLevel() { queue("endGame", 120000); }' >warzone/tests/end.js
        echo '{"challenge": {"map": "Sk-HighGround", "maxPlayers": 2, "bases": 3, "powerLevel": 1, "version": 2},
            "scripts": {"extra": "end.js"},
            "player_0": {"team": 0, "ai": "multiplay/skirmish/semperfi.js"},
            "player_1": {"team": 1, "ai": "multiplay/skirmish/semperfi.js", "difficulty": "Medium"}}' \
            >warzone/tests/short.json
        game=(warzone2100 "--configdir=$PWD/warzone" --nosound --headless --autogame --skirmish=short.json)
        ;;
    doom)
        game=(chocolate-doom -iwad freedoom1.wad -nosound -nogui -nomouse -window -geometry 320x200 -timedemo demo1)
        ;;
    *) echo "$0: there is no game $1" >&2 && exit 2 ;;
    esac
}
