/* Tells the collector of the calls that the hooks cannot see, so that it can warn by name. */
#include "connection.h"
#include "hooking/hook.h"

#include <dlfcn.h>
#include <string.h>

/* An empty path is the program's. */
static void report(sc_gap gap, const char *path) {
    if (!pb_recorder_enter()) {
        return;
    }
    pb_connection *connection = pb_connected();
    sc_channel *channel = connection != NULL ? atomic_load(&connection->channel) : NULL;
    if (channel != NULL && channel->gaps[gap][0] == '\0') {
        const char *slash = strrchr(path, '/');
        const char *name = slash != NULL ? slash + 1 : path[0] != '\0' ? path : channel->name;
        memcpy(channel->gaps[gap], name, strnlen(name, SC_CHANNEL_NAME_BYTES - 1));
    }
    pb_recorder_leave();
}

void pb_hook_failed(const char *path) {
    report(SC_GAP_UNHOOKED, path);
}

/* Ends in a tail call, since where it searches depends on its return address. */
static void *open_apart(void *(*real)(Lmid_t, const char *, int), Lmid_t space, const char *path,
                        int flags) {
    if (space != LM_ID_BASE && path != NULL) {
        report(SC_GAP_NAMESPACE, path);
    }
    return real(space, path, flags);
}

PB_HOOK(dlmopen, open_apart, NULL, void *, (Lmid_t space, const char *path, int flags),
        (space, path, flags))

static int check_program(struct dl_phdr_info *loaded, size_t size, void *context) {
    (void)size, (void)context;
    pb_image program = pb_image_of(loaded);
    if (pb_replaces_malloc(&program)) {
        report(SC_GAP_OWN_MALLOC, "");
    }
    return 1;
}

__attribute__((constructor)) static void check_at_start(void) {
    dl_iterate_phdr(check_program, NULL);
}
