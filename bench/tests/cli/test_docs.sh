#!/usr/bin/env bash
# The manual's C and C++ examples compile and run, its commands and links exist, and its command reference
# is current.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
only_in_plain_build
library=$(dirname "$poolbench")/libgamepool.a
mapfile -d '' pages < <(find "$root/README.md" "$root/docs" -name '*.md' -print0)

expect 0 generate markdown
diff stdout "$root/docs/commands.md" || fail "run: poolbench generate markdown -o docs/commands.md"

# The examples of the tuning and C++ pages include the header that is made from this scenario.
expect 0 tune bullet_hell --quick --seconds 2 --rounds 3 --allocator system --out .

awk '/^```(c|cpp)$/ { name = FILENAME; sub(/.*\//, "", name); file = name "." FNR "." substr($0, 4); next }
     /^```/ { file = "" }
     file { print > file }' "${pages[@]}"
examples=(*.md.*.c *.md.*.cpp)
((${#examples[@]} >= 15)) || fail "only ${#examples[@]} examples were found"
grep -qF '#include "pool_tuning.h"' "${examples[@]}" || fail "no example includes the tuning header"
for example in "${examples[@]}"; do
    compile=("${CC:-cc}" -std=c11)
    [[ $example == *.c ]] || compile=("${CXX:-c++}" -std=c++17)
    "${compile[@]}" -Wall -Wextra -Werror -I . -I "$root/pools/include" \
        -I "$root/bench/preload/include" "$example" "$library" -pthread -lm -o example ||
        fail "$example does not compile"
    ./example >stdout 2>stderr || fail "$example fails"
done

links=0 options=0 targets=0
for page in "${pages[@]}"; do
    awk '/^```/ { inside = $0 == "```sh"; next } inside' "$page" >shell_lines
    while read -r link; do
        [[ -e $(dirname "$page")/$link ]] || fail "$page links to $link, which does not exist"
        ((++links))
    done < <(grep -oE '\]\([^)#]+' "$page" | grep -vF :// | cut -c 3-)

    while read -r command words; do
        expect 0 "$command" --help
        words=" $words"
        while read -r option; do
            grep -qE -- "$option( |$)" stdout || fail "$page: $command has no option $option"
            ((++options))
        done < <(grep -oE -- '--[a-z][a-z-]+' <<<"${words%% -- *}")
    done < <(sed -nE 's/^(\$ )?(build\/)?poolbench ([a-z]+( [^#|]*)?).*/\3/p' shell_lines)

    # shellcheck disable=SC2016 # the backquotes are markdown's
    while read -r target; do
        grep -q "^$target:" "$root/Makefile" || fail "$page: there is no make $target"
        ((++targets))
    done < <(grep -ohE '(`|^(\$ )?)make [a-z][a-z-]+' <(grep -oE '`make [^`]*' "$page") shell_lines | sed 's/.*make //')
done
((links > 100 && options > 10 && targets > 20)) ||
    fail "only $links links, $options options and $targets make targets were checked"
