#!/usr/bin/env bash
# Copies of a game change no file and share no port, as root and as an ordinary user.
# shellcheck source=record_lib.sh
source "$(dirname "$0")/record_lib.sh"

# It fails unless it finds the user's files or what one first run made of them, and has its lock and
# its port to itself. It then overwrites, renames and deletes in each folder that it is given.
cat >game.c <<'C'
#include <arpa/inet.h>
#include <fcntl.h>
#include <poolbench_frame.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#define NEED(truth) do if (!(truth)) { perror(#truth); exit(9); } while (0)
static int reaches(const char *path) {
    struct sockaddr_un address = {AF_UNIX};
    strcpy(address.sun_path, path);
    return connect(socket(AF_UNIX, SOCK_DGRAM, 0), (void *)&address, sizeof address) == 0;
}
int main(int count, char **folders) {
    struct sockaddr_in port = {AF_INET, htons(5556), {htonl(INADDR_LOOPBACK)}};
    NEED(bind(socket(AF_INET, SOCK_STREAM, 0), (void *)&port, sizeof port) == 0);
    NEED(flock(open("lock", O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB) == 0);
    if (getenv("STALE")) NEED(mkdir("running", 0700) == 0);
    if (getenv("DESKTOP")) NEED(reaches("run/wayland-0") && !reaches("run/bus"));
    for (int i = 1; i < count; i++) {
        char save[4096], old[4096];
        snprintf(save, sizeof save, "%s/save", folders[i]);
        snprintf(old, sizeof old, "%s/old", folders[i]);
        struct stat file;
        NEED(stat(save, &file) == 0 && file.st_size <= 2);
        /* Only the first run has no probe and no file of an earlier one. */
        if (getenv("POOLBENCH_PROBE_LOG") && !getenv("STALE")) NEED(file.st_size == 2);
        NEED(write(open(save, O_WRONLY | O_APPEND), "+", 1) == 1);
        NEED(rename(save, old) == 0 && link(old, save) == 0 && unlink(old) == 0);
    }
    for (int frame = 0; frame < 20; frame++) {
        for (int i = 0; i < 100000; i++) free(*(void *volatile *)&(void *){malloc(40)});
        poolbench_frame();
    }
}
C
"${CC:-cc}" -I "$root/bench/preload/include" game.c -o game
race=(race --rounds 2 --loading 1 --allocator system:A=1)

# Without a view, nothing runs unless the user says so.
refuses_without_view() {
    ! POOLBENCH_REAL_FILES='' "$@" "$poolbench" "${race[@]}" -- touch harmed 2>stderr || fail "it ran without a view"
    contains stderr "add --real-files"
    [[ ! -e harmed ]] || fail "a file was written"
}
forbidding=(unshare -Ur sh -c 'echo 0 >/proc/sys/user/max_mnt_namespaces && exec "$@"' -)
if ! has_view; then
    refuses_without_view env
elif "${forbidding[@]}" true 2>/dev/null; then
    refuses_without_view "${forbidding[@]}"
fi
has_view || exit 0

mkdir -p "files/a, b:c" files/disk run
ln -s "a, b:c" files/link
printf x | tee files/save "files/a, b:c/save" >/dev/null
listing() { find files lock running -printf '%p %s %m %T@\n' 2>/dev/null | sort || true; }
before=$(listing)
untouched() { equal "$(listing)" "$before"; }

expect 0 "${race[@]}" -- ./game files "$PWD/files/link"
untouched
if hyperfine --shell=none --runs 1 true >/dev/null 2>&1; then
    expect 0 allocators --rounds 2 --allocator system -- ./game files
    untouched
fi

# A lock that the first run leaves is not handed on.
STALE=1 expect 0 "${race[@]}" --frames 10 -- ./game files
contains stderr "each copy starts from yours"
untouched

# The display is reached, and a service that could write files is not.
cat >desktop.c <<'C'
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
int main(int count, char **words) {
    struct sockaddr_un names[] = {{AF_UNIX, "run/wayland-0"}, {AF_UNIX, "run/bus"}};
    for (int i = 0; i < 2; i++) bind(socket(AF_UNIX, SOCK_DGRAM, 0), (void *)&names[i], sizeof *names);
    return count < 2 || execv(words[1], words + 1);
}
C
"${CC:-cc}" desktop.c -o desktop
DESKTOP=1 XDG_RUNTIME_DIR=$PWD/run ./desktop "$poolbench" "${race[@]}" -- ./game >stdout 2>stderr ||
    fail "the desktop's sockets"

# With a mount inside the working folder, which is HOME too; and as an ordinary user whose files lie
# in folders that are not theirs.
# shellcheck disable=SC2016 # the inner shell expands these
with_mount='mount -t tmpfs none files/disk && printf x >files/disk/save && chmod 666 files/disk/save &&
    HOME=$PWD "$@" -- ./game files files/link files/disk && [ "$(cat files/disk/save)" = x ]'
if ((EUID != 0)); then
    ! unshare -Urm true || unshare -Urm sh -c "$with_mount" - "$poolbench" "${race[@]}" >stdout 2>stderr ||
        fail "with a mount"
elif unshare -m setpriv --reuid 4321 --regid 4321 --clear-groups unshare -U true 2>/dev/null; then
    mkdir -p "my bin" out
    cp "$(plain_poolbench)" "my bin/poolbench"
    cp "${poolbench%/*}"/libpoolbench_*.so "my bin"
    chown 4321 . out "files/a, b:c" && chmod 755 . && chmod 777 files && chmod 666 files/save "files/a, b:c/save"
    before=$(listing)
    user=(setpriv --reuid 4321 --regid 4321 --clear-groups "my bin/poolbench" "${race[@]}" --out out)
    "${user[@]}" -- ./game files files/link >stdout 2>stderr || fail "as an ordinary user"
    unshare -m sh -c "$with_mount" - "${user[@]}" >stdout 2>stderr || fail "with a mount"
fi
untouched

# However poolbench ends, nothing is left: no process, no mount and no temporary file.
mkdir temporary
copies() { find /proc/[0-9]*/exe -maxdepth 0 -lname "$PWD/game" 2>/dev/null | wc -l; }
none_left() { (($(copies) == 0)); }
some() { (($(copies) > 0)); }
for signal in INT TERM KILL; do
    TMPDIR=$PWD/temporary env --default-signal=INT "$poolbench" race --rounds 1000 --vs "./game files" \
        -- ./game files >stdout 2>stderr &
    await some
    kill "-$signal" $!
    wait $! || true
    await none_left
    untouched
    equal "$(ls -A temporary)" ""
    ! grep -q '^poolbench ' /proc/self/mounts || fail "a view is still mounted"
done
