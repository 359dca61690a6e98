#include "record/name_gaps.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

enum {
    LISTED_BYTES = 100
};

/* The words before and after the names. */
static const char *const sentences[PB_GAP_COUNT][2] = {
    [PB_GAP_FILE_GONE] = {"No functions are named in ",
                          ": the file was deleted, replaced or unreadable when it was first used."},
    [PB_GAP_FILE_CHANGED] = {"There are no lines for ",
                             ": the file was overwritten during the recording."},
    [PB_GAP_NO_DWARF] = {"There are no lines for ", ": build with -g, and do not strip."},
    [PB_GAP_PARTLY_NO_DWARF] = {"Lines are missing in ", ": some code was built without -g."},
    [PB_GAP_NO_DEBUG_FILE] = {"There are no lines for ",
                              ": the separate debug file is missing, or of another build."},
    [PB_GAP_BAD_DWARF] = {"There are no lines for ",
                          ": this libdw cannot read the debug information."},
    [PB_GAP_NO_DWO] = {"Lines are missing in ",
                       ": the .dwo files of -gsplit-dwarf are gone, of another build or "
                       "unreadable. A .dwp file can replace them only with libdw 0.191 or later."},
    [PB_GAP_DROPPED_CODE] = {"Lines are missing in ",
                             ": they are mixed with those of code that the linker dropped. Link "
                             "without --gc-sections."},
    [PB_GAP_FOLDED] = {"Identical functions were merged with ",
                       ", which has no lines and stands for them all. Build without --icf and "
                       "-fipa-icf to tell them apart."}};

void pb_name_gaps_add(pb_name_gaps *gaps, pb_name_gap gap, const char *name) {
    if (gap == PB_GAP_NONE) {
        return;
    }
    sc_string *listed = &gaps->names[gap];
    char *quoted = sc_format("'%.100s'", name);
    const bool is_new = listed->length == 0 || strstr(listed->text, quoted) == NULL;
    if (is_new && listed->length > LISTED_BYTES) {
        gaps->more[gap] = true;
    } else if (is_new) {
        sc_append_item(listed, ", ", "%s", quoted);
    }
    free(quoted);
}

void pb_name_gaps_note(pb_name_gaps *gaps, sc_recording *recording) {
    for (pb_name_gap gap = 0; gap < PB_GAP_COUNT; gap++) {
        if (gaps->names[gap].length > 0) {
            char *note = sc_format("%s%s%s%s", sentences[gap][0], gaps->names[gap].text,
                                   gaps->more[gap] ? " and others" : "", sentences[gap][1]);
            sc_recording_add_note(recording, note);
            free(note);
            sc_string_free(&gaps->names[gap]);
        }
    }
    *gaps = (pb_name_gaps){0};
}
