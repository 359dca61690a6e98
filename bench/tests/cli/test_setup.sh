#!/usr/bin/env bash
# scripts/setup.sh, against stand-ins for apt-get, sudo and id.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

mkdir bin
for tool in bash env grep dirname; do
    ln -s "$(command -v "$tool")" bin/
done
stand_in() { printf '#!%s\n%s\n' "$BASH" "$2" >"bin/$1" && chmod +x "bin/$1"; }
cat >packages <<'LIST'
build       present      command:grep
build       absent-dev   command:no-such-tool
allocators  absent-lib   command:no-such-tool
test        present      command:grep
LIST
setup() {
    local wanted=$1 status=0
    shift
    : >calls
    PATH="$PWD/bin" PACKAGE_LIST=packages "$root/scripts/setup.sh" "$@" 2>stderr || status=$?
    equal "$status" "$wanted"
}
unset AUTO_INSTALL

setup 1 build
contains stderr "no apt. Install these packages (Debian's names): absent-dev"
setup 0 allocators
contains stderr "absent-lib"

stand_in apt-get 'echo "apt-get $*" >>calls'
stand_in id 'echo 0'
setup 0 test
equal "$(cat calls stderr)" ""
setup 0 build allocators
contains stderr "installing with apt-get"
contains calls "install -y --no-install-recommends absent-dev absent-lib"
AUTO_INSTALL=0 setup 1 build
equal "$(cat calls)" ""

stand_in id 'echo 1000'
setup 1 build
contains stderr "sudo is absent"
stand_in sudo 'echo sudo >>calls; exec "$@"'
setup 0 build
contains calls sudo

stand_in apt-get 'exit 100'
setup 1 build
contains stderr "apt-get failed"

echo 'moved moved-dev header:old/place.h|stdio.h
gone gone-dev header:old/place.h|new/place.h' >packages
AUTO_INSTALL=0 PACKAGE_LIST=packages "$root/scripts/setup.sh" moved || fail "a moved header was not found"
if AUTO_INSTALL=0 PACKAGE_LIST=packages "$root/scripts/setup.sh" gone 2>stderr; then
    fail "an absent header was found"
fi
contains stderr gone-dev
