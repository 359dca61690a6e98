/* heaptrack's files, formats 2 and 3: lines of a letter and hexadecimal fields.
 *
 *   both         v VERSION FORMAT, c MILLISECONDS, t LOCATION CALLER (counted from 1)
 *   raw          x PROGRAM, m MODULE BIAS [START BYTES]..., + BYTES STACK ADDRESS, - ADDRESS;
 *                a location is an address
 *   interpreted  s TEXT, i ADDRESS MODULE [FUNCTION [FILE LINE]]... (both counted from 1),
 *                a BYTES STACK (counted from 0), + REQUEST, - REQUEST
 *
 * Format 3 puts its length in front of a text. Other letters say nothing that a trace holds. */
#include "import/importer.h"

#include "array.h"
#include "recording/address_space.h"
#include "recording/entries.h"

#include <ctype.h>

enum {
    OLDEST_FORMAT = 2,
    NEWEST_FORMAT = 3,
    MAX_DEFINITIONS = 50000000
};

typedef struct number_list {
    uint32_t *items;
    size_t count, capacity;
} number_list;

typedef struct heaptrack_reader {
    sc_heap *heap;
    sc_text rest;        /* of the line */
    const char *problem; /* with the line */
    uint64_t format;
    uint64_t clock_ms;
    bool is_raw, is_interpreted;

    uint32_t program; /* a text */
    sc_address_space space;
    sc_id_map locations; /* by address */
    sc_id_map blocks;    /* by address */

    number_list texts;
    number_list requests;
    number_list newest_live; /* of each of the file's requests: a block, or SC_HEAP_NONE */
    number_list older_live;  /* of each block: the one before it of the same request */
} heaptrack_reader;

static void refuse(heaptrack_reader *r, const char *problem) {
    r->problem = r->problem != NULL ? r->problem : problem;
}

static void append(heaptrack_reader *r, number_list *list, uint32_t number) {
    if (list != &r->older_live && list->count == MAX_DEFINITIONS) {
        refuse(r, "more definitions than the limit of 50 million");
    } else if (sc_array_reserve(&list->items, &list->capacity, list->count + 1, sizeof number)) {
        list->items[list->count++] = number;
    } else {
        refuse(r, "out of memory");
    }
}

static void consume(heaptrack_reader *r, size_t bytes) {
    bytes += bytes < r->rest.length && r->rest.start[bytes] == ' ';
    r->rest.start += bytes;
    r->rest.length -= bytes;
}

static uint64_t read_number(heaptrack_reader *r) {
    uint64_t number = 0;
    size_t length = 0;
    for (; length < r->rest.length && r->rest.start[length] != ' '; length++) {
        unsigned digit = (unsigned char)r->rest.start[length] - (unsigned)'0';
        digit = digit < 10 ? digit : digit >= 'a' - '0' ? digit - ('a' - '0') + 10 : 16;
        if (digit >= 16 || length == 16) {
            refuse(r, "a field is not a hexadecimal number");
        }
        number = number << 4 | digit;
    }
    if (length == 0) {
        refuse(r, "a field is missing");
    }
    consume(r, length);
    return number;
}

/* Gives SC_HEAP_NONE for 0, and otherwise counts from 0. */
static uint32_t read_reference(heaptrack_reader *r, size_t count) {
    uint64_t number = read_number(r);
    if (number > count) {
        refuse(r, "it refers to something that no earlier line defines");
        return SC_HEAP_NONE;
    }
    return (uint32_t)(number - 1);
}

/* In format 2 a text is the rest of the line, or one word if fields follow it. */
static sc_text read_text(heaptrack_reader *r, bool fields_follow) {
    uint64_t length = r->rest.length;
    if (r->format == NEWEST_FORMAT) {
        length = read_number(r);
    } else if (fields_follow) {
        const char *space = memchr(r->rest.start, ' ', r->rest.length);
        length = space != NULL ? (size_t)(space - r->rest.start) : length;
    }
    if (length > r->rest.length) {
        refuse(r, "a text is shorter than its stated length");
        length = 0;
    }
    sc_text text = {r->rest.start, length};
    consume(r, length);
    return text;
}

static uint32_t no_text(heaptrack_reader *r) {
    return sc_heap_add_text(r->heap, sc_text_of(""));
}

static uint32_t read_text_reference(heaptrack_reader *r) {
    uint32_t index = r->rest.length > 0 ? read_reference(r, r->texts.count) : SC_HEAP_NONE;
    return index != SC_HEAP_NONE ? r->texts.items[index] : no_text(r);
}

static void read_location(heaptrack_reader *r) {
    uint64_t address = read_number(r);
    uint32_t location = sc_heap_add_location(r->heap, read_text_reference(r), address);
    for (bool first = true; r->rest.length > 0 && r->problem == NULL; first = false) {
        sc_heap_source source = {.function = read_text_reference(r)};
        source.file = read_text_reference(r);
        source.line = r->rest.length > 0 ? (uint32_t)read_number(r) : 0;
        sc_heap_add_source(r->heap, location, first, source);
    }
}

static void read_module(heaptrack_reader *r) {
    sc_text path = read_text(r, true);
    if (path.length == 1 && path.start[0] == '-') {
        sc_id_map_free(&r->locations); /* the list starts again, after dlopen or dlclose */
        return;
    }
    bool is_program = path.length == 1 && path.start[0] == 'x';
    sc_mapping mapping = {.module = is_program ? r->program : sc_heap_add_text(r->heap, path)};
    mapping.bias = read_number(r);
    while (r->rest.length > 0 && r->problem == NULL) {
        mapping.start = mapping.bias + read_number(r);
        mapping.end = mapping.start + read_number(r);
        if (!sc_address_space_map(&r->space, mapping)) {
            refuse(r, "too many modules");
        }
    }
}

static uint32_t location_at(heaptrack_reader *r, uint64_t address) {
    bool added;
    sc_object *known = sc_id_map_put(&r->locations, address, &added);
    if (known == NULL) {
        refuse(r, "out of memory");
        return 0;
    }
    if (added) {
        const sc_mapping *mapping = sc_address_space_find(&r->space, address);
        known->slot = mapping != NULL
                          ? sc_heap_add_location(r->heap, mapping->module, address - mapping->bias)
                          : sc_heap_add_location(r->heap, no_text(r), address);
    }
    return known->slot;
}

static void read_stack(heaptrack_reader *r) {
    uint32_t location =
        r->is_raw ? location_at(r, read_number(r)) : read_reference(r, r->heap->location_count);
    if (location == SC_HEAP_NONE) {
        refuse(r, "a stack has no address");
    }
    sc_heap_add_stack(r->heap, location, read_reference(r, r->heap->stack_count));
}

static uint32_t read_request(heaptrack_reader *r) {
    uint64_t bytes = read_number(r);
    return sc_heap_add_request(r->heap, read_reference(r, r->heap->stack_count), bytes);
}

static void read_raw_event(heaptrack_reader *r, bool allocates) {
    uint32_t request = allocates ? read_request(r) : 0;
    uint64_t address = read_number(r);
    sc_object block = {.slot = SC_HEAP_NONE};
    if (r->problem != NULL) {
        return;
    }
    if (sc_id_map_take(&r->blocks, address, &block) || !allocates) {
        sc_heap_release(r->heap, block.slot);
    }
    bool added;
    sc_object *fresh = allocates ? sc_id_map_put(&r->blocks, address, &added) : NULL;
    if (fresh != NULL) {
        fresh->slot = sc_heap_allocate(r->heap, request);
    } else if (allocates) {
        refuse(r, "out of memory");
    }
}

/* Which block was freed is lost. Taking the newest keeps temporary blocks short-lived. */
static void read_interpreted_event(heaptrack_reader *r, bool allocates) {
    uint64_t request = read_number(r);
    if (request >= r->requests.count) {
        refuse(r, "it refers to something that no earlier line defines");
    }
    if (r->problem != NULL) {
        return;
    }
    uint32_t *newest = &r->newest_live.items[request];
    if (allocates) {
        const uint32_t block = sc_heap_allocate(r->heap, r->requests.items[request]);
        if (block == r->older_live.count) {
            append(r, &r->older_live, 0);
        }
        if (r->problem == NULL) {
            r->older_live.items[block] = *newest;
            *newest = block;
        }
    } else {
        sc_heap_release(r->heap, *newest);
        *newest = *newest != SC_HEAP_NONE ? r->older_live.items[*newest] : SC_HEAP_NONE;
    }
}

static void read_clock(heaptrack_reader *r) {
    uint64_t clock_ms = read_number(r);
    if (clock_ms > r->clock_ms) {
        sc_heap_pass_time(r->heap, (clock_ms - r->clock_ms) * 1000);
        r->clock_ms = clock_ms;
    }
}

static void read_version(heaptrack_reader *r) {
    read_number(r);
    uint64_t format = read_number(r);
    if (r->format != 0) {
        refuse(r, "a second heaptrack file starts here");
    } else if (format < OLDEST_FORMAT || format > NEWEST_FORMAT) {
        refuse(r, "this poolbench reads heaptrack's formats 2 and 3, and this is another");
    }
    r->format = format;
}

static void read_line(heaptrack_reader *r, char letter) {
    r->is_raw |= letter == 'x' || letter == 'm';
    r->is_interpreted |= letter == 's' || letter == 'i' || letter == 'a';
    if (r->is_raw && r->is_interpreted) {
        refuse(r, "lines of the raw and the interpreted form are mixed");
    } else if (letter == '+' || letter == '-') {
        (r->is_raw ? read_raw_event : read_interpreted_event)(r, letter == '+');
    } else if (letter == 't') {
        read_stack(r);
    } else if (letter == 'c') {
        read_clock(r);
    } else if (letter == 'a') {
        append(r, &r->requests, read_request(r));
        append(r, &r->newest_live, SC_HEAP_NONE);
    } else if (letter == 'i') {
        read_location(r);
    } else if (letter == 's') {
        append(r, &r->texts, sc_heap_add_text(r->heap, read_text(r, false)));
    } else if (letter == 'm') {
        read_module(r);
    } else if (letter == 'x') {
        r->program = sc_heap_add_text(r->heap, read_text(r, false));
    } else if (letter == 'v') {
        read_version(r);
    }
}

/* Gives false if the last line is incomplete. */
static bool read_lines(heaptrack_reader *r, sc_input *input) {
    bool ended;
    const uint64_t most_lines =
        r->heap->play != NULL ? r->heap->play->surveyed->extent : UINT64_MAX;
    bool in_command = false; /* whose arguments may hold line breaks */
    while (r->problem == NULL && !r->heap->stopped && r->heap->extent < most_lines &&
           sc_input_line(input, &r->rest, &ended)) {
        if (!ended) {
            return false;
        }
        r->heap->extent++;
        if (r->rest.length == 0 || r->rest.start[0] == '#') {
            continue;
        }
        char letter = r->rest.start[0];
        bool is_record = r->rest.length == 1 || r->rest.start[1] == ' ';
        in_command = letter == 'X' || (in_command && !(is_record && strchr("Ism", letter)));
        if (is_record && !in_command) {
            consume(r, 1);
            read_line(r, letter);
        } else if (!in_command) {
            refuse(r, "this is not a line of a heaptrack file");
        }
    }
    return !sc_input_truncated(input);
}

static bool read_heaptrack(sc_input *input, sc_heap *heap, sc_error *error) {
    heaptrack_reader r = {.heap = heap};
    heap->coarse = true;
    sc_heap_add_process(heap, sc_text_of(""));
    heap->cut_off = !read_lines(&r, input);
    heap->absolute_offsets = r.is_interpreted;
    sc_heap_add_note(heap, "heaptrack stores no threads and reads its clock every 10 ms, so "
                           "lifetimes are approximate.");
    sc_heap_add_note(heap, r.is_raw
                               ? "A raw heaptrack file has no function names, so sites are modules "
                                 "and offsets."
                               : "An interpreted heaptrack file does not say which block of a site "
                                 "is freed. Counts and peaks are exact; lifetimes are approximate, "
                                 "taking the newest block.");
    sc_address_space_free(&r.space);
    sc_id_map_free(&r.locations);
    sc_id_map_free(&r.blocks);
    free(r.texts.items);
    free(r.requests.items);
    free(r.newest_live.items);
    free(r.older_live.items);
    return r.problem == NULL ||
           sc_input_fail(input, sc_input_line_number(input), error, "%s", r.problem);
}

static bool recognises(sc_input *input) {
    const sc_text head = sc_input_peek(input, SC_HEAD_BYTES);
    size_t length = 2;
    size_t spaces = 0;
    if (head.length < length || memcmp(head.start, "v ", length) != 0) {
        return false;
    }
    for (; length < head.length &&
           (isxdigit((unsigned char)head.start[length]) || head.start[length] == ' ');
         length++) {
        spaces += head.start[length] == ' ';
    }
    return spaces == 1 && length < head.length &&
           (head.start[length] == '\r' || head.start[length] == '\n');
}

const sc_heap_format sc_heaptrack_format = {"heaptrack file", recognises, read_heaptrack};
