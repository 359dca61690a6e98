#include "import/columns.h"

/* The first entries are the roles' own names, in the order of sc_role. */
static const sc_column_name names[] = {
    {"frame", SC_ROLE_FRAME, 0},
    {"time", SC_ROLE_TIME, 0},
    {"op", SC_ROLE_OP, 0},
    {"type", SC_ROLE_TYPE, 0},
    {"id", SC_ROLE_ID, 0},
    {"size", SC_ROLE_SIZE, 0},
    {"thread", SC_ROLE_THREAD, 0},
    {"poolbench", SC_ROLE_RECORD, 0},
    {"", SC_ROLE_NONE, 0},
    {"framenumber", SC_ROLE_FRAME, 0},
    {"frameno", SC_ROLE_FRAME, 0},
    {"frameindex", SC_ROLE_FRAME, 0},
    {"framecount", SC_ROLE_FRAME, 0},
    {"frameid", SC_ROLE_FRAME, 0},
    {"tick", SC_ROLE_FRAME, 0},
    {"t", SC_ROLE_TIME, 0},
    {"timestamp", SC_ROLE_TIME, 0},
    {"seconds", SC_ROLE_TIME, 1},
    {"times", SC_ROLE_TIME, 1},
    {"timesec", SC_ROLE_TIME, 1},
    {"timeseconds", SC_ROLE_TIME, 1},
    {"timestamps", SC_ROLE_TIME, 1},
    {"ms", SC_ROLE_TIME, 1e-3},
    {"timems", SC_ROLE_TIME, 1e-3},
    {"timemsec", SC_ROLE_TIME, 1e-3},
    {"timestampms", SC_ROLE_TIME, 1e-3},
    {"timeus", SC_ROLE_TIME, 1e-6},
    {"timeusec", SC_ROLE_TIME, 1e-6},
    {"time\xC2\xB5s", SC_ROLE_TIME, 1e-6},
    {"timestampus", SC_ROLE_TIME, 1e-6},
    {"timens", SC_ROLE_TIME, 1e-9},
    {"timestampns", SC_ROLE_TIME, 1e-9},
    {"operation", SC_ROLE_OP, 0},
    {"event", SC_ROLE_OP, 0},
    {"action", SC_ROLE_OP, 0},
    {"typename", SC_ROLE_TYPE, 0},
    {"objecttype", SC_ROLE_TYPE, 0},
    {"class", SC_ROLE_TYPE, 0},
    {"prefab", SC_ROLE_TYPE, 0},
    {"pool", SC_ROLE_TYPE, 0},
    {"objectid", SC_ROLE_ID, 0},
    {"instanceid", SC_ROLE_ID, 0},
    {"entityid", SC_ROLE_ID, 0},
    {"address", SC_ROLE_ID, 0},
    {"pointer", SC_ROLE_ID, 0},
    {"ptr", SC_ROLE_ID, 0},
    {"bytes", SC_ROLE_SIZE, 0},
    {"sizebytes", SC_ROLE_SIZE, 0},
    {"sizeb", SC_ROLE_SIZE, 0},
    {"threadid", SC_ROLE_THREAD, 0},
    {"tid", SC_ROLE_THREAD, 0},
};

const sc_column_name *sc_column_named(sc_text name) {
    char letters[16] = "";
    size_t length = 0;
    name = sc_text_trim(name);
    for (size_t i = 0; i < name.length; i++) {
        char letter = sc_lower(name.start[i]);
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
            (uint8_t)letter >= 0x80) {
            if (length == sizeof letters - 1) {
                return &names[SC_ROLE_NONE];
            }
            letters[length++] = letter;
        }
    }
    for (size_t i = 0; i < SC_COUNT(names); i++) {
        if (letters[0] == names[i].letters[0] && strcmp(letters, names[i].letters) == 0) {
            return &names[i];
        }
    }
    return &names[SC_ROLE_NONE];
}

static sc_text renamed(sc_text heading, const sc_load_options *options) {
    sc_text bare = heading;
    if (bare.length >= 2 && bare.start[0] == '"' && bare.start[bare.length - 1] == '"') {
        bare = (sc_text){bare.start + 1, bare.length - 2};
    }
    for (size_t i = 0; i < options->column_count; i++) {
        sc_text rest = sc_text_of(options->columns[i]);
        const sc_text name = sc_text_split(&rest, "=");
        if (sc_text_is(bare, rest.start)) {
            return name;
        }
    }
    return heading;
}

void sc_rename_columns(sc_rows *header, const sc_load_options *options) {
    for (size_t i = 0; i < header->count; i++) {
        header->cells[i] = renamed(header->cells[i], options);
    }
}

bool sc_read_header_row(sc_rows *header, const sc_load_options *options) {
    if (!sc_rows_next(header)) {
        return header->failed ? false : SC_ROWS_FAIL(header, "the header is missing");
    }
    sc_rename_columns(header, options);
    for (size_t i = 0; i < options->column_count; i++) {
        size_t at = 0;
        while (at < header->count && header->cells[at].start != options->columns[i]) {
            at++;
        }
        if (at == header->count) {
            return SC_ROWS_FAIL(header, "--column %.200s: no column has that heading",
                                options->columns[i]);
        }
    }
    return true;
}

static bool is_letter(char letter) {
    return sc_lower(letter) >= 'a' && sc_lower(letter) <= 'z';
}

/* Removes and gives the last word of `heap_MB`, `GC Used` or `FrameTime`. */
static sc_text take_last_word(sc_text *text) {
    const char *letters = text->start;
    size_t end = text->length;
    while (end > 0 && !is_letter(letters[end - 1])) {
        end--;
    }
    size_t start = end;
    while (start > 0 && is_letter(letters[start - 1]) &&
           !(end - start > 1 && letters[start] <= 'Z' && letters[start - 1] >= 'a')) {
        start--;
    }
    text->length = start;
    return (sc_text){letters + start, end - start};
}

/* Only a heading's end counts, since a game may have a TimeBomb or CPUParticles. */
bool sc_names_a_measurement(sc_text heading) {
    static const char *const groups[] = {"time/", "memory/", "raster/", "video/", "audio/",
                                         "gc ",   "gc_",     "gc.",     NULL};
    static const char *const units[] = {
        "bytes",   "kb",       "mb",    "gb",   "kib",       "mib",  "gib", "mem",   "memory",
        "heap",    "ns",       "us",    "ms",   "usec",      "msec", "sec", "secs",  "seconds",
        "time",    "duration", "fps",   "pct",  "percent",   "cpu",  "gpu", "calls", "drawcalls",
        "latency", "tris",     "verts", "size", "allocated", NULL};
    static const char *const counted[] = {"calls", "triangles", "vertices", "batches", NULL};
    for (size_t i = 0; groups[i] != NULL; i++) {
        if (sc_text_starts(heading, groups[i])) {
            return true;
        }
    }
    const bool percentage = memchr(heading.start, '%', heading.length) != NULL;
    const sc_text last = take_last_word(&heading);
    const sc_text before = take_last_word(&heading);
    return percentage || sc_text_among(last, units) >= 0 ||
           (sc_text_is(last, "count") && sc_text_among(before, counted) >= 0) ||
           (sc_text_is(last, "used") && sc_text_among(before, units) >= 0);
}

sc_operation sc_operation_named(sc_text text) {
    static const char *const pairs[] = {
        "spawn",    "despawn",    "get",         "return",  "alloc",   "free",   "create",
        "destroy",  "new",        "delete",      "acquire", "release", "malloc", "dealloc",
        "allocate", "deallocate", "instantiate", "dispose", NULL};
    const int index = sc_text_among(text, pairs);
    return index < 0 ? SC_NO_OPERATION : (sc_operation)(index % 2);
}

const char *sc_role_name(sc_role role) {
    return names[role].letters;
}

static bool find_role(sc_columns *columns, sc_rows *header, sc_role role, bool by_main_name) {
    for (size_t i = 0; i < header->count; i++) {
        const sc_column_name *name = sc_column_named(header->cells[i]);
        if (name->role != role || (name == &names[role]) != by_main_name) {
            continue;
        }
        if (columns->of[role] != SC_NO_COLUMN) {
            return SC_ROWS_FAIL(header, "both '%.*s' and '%.*s' could be the %s column; rename one",
                                SC_QUOTE(header->cells[columns->of[role]]),
                                SC_QUOTE(header->cells[i]), sc_role_name(role));
        }
        columns->of[role] = i;
        columns->unit_seconds += name->unit_seconds;
    }
    return true;
}

bool sc_columns_read(sc_columns *columns, sc_rows *header, sc_role last) {
    *columns = (sc_columns){.count = header->count};
    for (sc_role role = 0; role < SC_ROLE_NONE; role++) {
        columns->of[role] = SC_NO_COLUMN;
        if (role > last || (role == SC_ROLE_TIME && columns->of[SC_ROLE_FRAME] != SC_NO_COLUMN)) {
            continue;
        }
        if (!find_role(columns, header, role, true)) {
            return false;
        }
        if (columns->of[role] == SC_NO_COLUMN && !find_role(columns, header, role, false)) {
            return false;
        }
    }
    return true;
}

sc_text sc_take_line(sc_text *text) {
    const char *end = text->start + text->length;
    sc_text line = sc_text_split(text, "\r\n");
    if (line.start + line.length < end && line.start[line.length] == '\r') {
        sc_text_take(text, "\n");
    }
    return line;
}

sc_header sc_header_find(sc_text head, const sc_load_options *options,
                         int (*score)(unsigned roles, size_t columns)) {
    static const char *const separators[] = {",", ";", "\t", "|"};
    sc_header best = {0};
    for (uint64_t above = 0; above < 100 && head.length > 0; above++) {
        sc_text line = sc_take_line(&head);
        for (size_t i = 0; i < SC_COUNT(separators); i++) {
            unsigned roles = 0;
            size_t columns = 0;
            for (sc_text rest = line; rest.length > 0;) {
                sc_text cell = sc_text_trim(sc_text_split(&rest, separators[i]));
                roles |= 1U << sc_column_named(renamed(cell, options))->role;
                columns += cell.length > 0;
            }
            int points = score(roles, columns);
            if (points > best.score) {
                best = (sc_header){points, separators[i][0], above};
            }
        }
    }
    return best;
}
