#!/usr/bin/env bash
# Clicks through profile.html in Chromium, for a game whose file names hold markup.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"
need chromium

build_game "<script>game" "-fdebug-prefix-map=$root/bench/tests/data=</script><img><b>"
expect 0 record -o "<img src=y>.pbt" -- "./<script>game" 60 explode=20
expect 0 profile "<img src=y>.pbt" --out .
if grep -qE '(src|href)="?https?:' profile.html; then fail "the page needs the network"; fi
{ cat profile.html && echo '<script>' && cat "$root/bench/tests/data/click_profile.js" && echo '</script>'; } >used.html

browser=(chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync "--user-data-dir=$PWD/browser" "--window-size=1280,900")
((EUID != 0)) || browser+=(--no-sandbox)
timeout 120 "${browser[@]}" --dump-dom "file://$PWD/used.html" >dom.html 2>stderr
equal "$(grep -m 1 -oP '(?<=<title>).*?(?=</title>)' dom.html)" \
    "burst:yes calm:yes keys:yes zoom:yes sort:yes callers:yes markup:yes"
