#include "game/desktop.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define X_SOCKET "/tmp/.X11-unix/X"

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value != NULL ? value : "";
}

static void add_matches(glob_t *found, const char *folder, const char *pattern) {
    char *whole = pattern[0] == '/' ? sc_copy_text(pattern) : sc_format("%s/%s", folder, pattern);
    glob(whole, found->gl_pathv != NULL ? GLOB_APPEND : 0, NULL, found);
    free(whole);
}

/* NULL for a server that is not named by a path. */
static const char *pulse_socket(void) {
    return strchr(variable("PULSE_SERVER"), '/');
}

glob_t pb_desktop_sockets(void) {
    const char *const patterns[] = {(X_SOCKET "*"),
                                    "wayland-*",
                                    "gamescope-*",
                                    "pipewire-*",
                                    "pulse/native",
                                    "/run/pulse/native",
                                    "/run/nvidia-xdriver-*",
                                    "/run/nscd/socket",
                                    "/run/systemd/userdb/*",
                                    "/var/lib/sss/pipes/nss",
                                    getenv("WAYLAND_DISPLAY"),
                                    pulse_socket()};
    glob_t found = {0};
    for (size_t i = 0; i < SC_COUNT(patterns); i++) {
        if (patterns[i] != NULL) {
            add_matches(&found, variable("XDG_RUNTIME_DIR"), patterns[i]);
        }
    }
    return found;
}

static bool display_needs_network(const char *display) {
    const char *colon = strrchr(display, ':');
    if (colon == NULL || display[0] == '/') {
        return false;
    }
    if (colon != display && strncmp(display, "unix:", strlen("unix:")) != 0) {
        return true;
    }
    char *path = sc_format(X_SOCKET "%ld", strtol(colon + 1, NULL, 10));
    const bool has_file = access(path, F_OK) == 0;
    free(path);
    return !has_file;
}

bool pb_desktop_needs_network(void) {
    const bool remote_sound = *variable("PULSE_SERVER") != '\0' && pulse_socket() == NULL;
    return remote_sound || display_needs_network(variable("DISPLAY"));
}
