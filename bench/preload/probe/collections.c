/* Counts the collections of a .NET game, by which a setting of its collector is proven. */
#include "game/scoreboard.h"
#include "hooking/dotnet.h"

static pb_scoreboard *board;

static pb_result on_collection(pb_interface *self, int generations, const int *is_collected,
                               int reason) {
    (void)self, (void)generations, (void)is_collected;
    if (reason != PB_GC_INDUCED) {
        board->collections++;
        board->later_collections += board->frames_ended > 0;
    }
    return PB_DONE;
}

static pb_result on_suspending(pb_interface *self, int reason) {
    (void)self;
    board->background_pauses += reason == PB_SUSPEND_FOR_GC_PREP;
    return PB_DONE;
}

void pb_set_dotnet_callbacks(pb_function *callbacks) {
    callbacks[PB_GARBAGE_COLLECTION_STARTED] = (pb_function)on_collection;
    callbacks[PB_RUNTIME_SUSPEND_STARTED] = (pb_function)on_suspending;
}

bool pb_dotnet_starts(pb_interface *info) {
    board = pb_scoreboard_find();
    if (board == NULL || info == NULL ||
        !pb_ask_for_events(info, PB_MONITOR_SUSPENDS, PB_HIGH_BASIC_GC)) {
        return false;
    }
    board->counts_collections = true;
    return true;
}

void pb_module_seen(const pb_image *image) {
    static bool is_told;
    if (!is_told && (pb_image_defines(image, PB_CORECLR_SYMBOL) ||
                     pb_image_defines(image, PB_SINGLE_FILE_SYMBOL))) {
        is_told = true;
        pb_scoreboard *found = pb_scoreboard_find();
        if (found != NULL) {
            found->has_dotnet = true;
        }
    }
}
