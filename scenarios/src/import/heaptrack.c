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

#include "recording/address_space.h"
#include "recording/entries.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    OLDEST_FORMAT = 2,
    NEWEST_FORMAT = 3,
    MAX_DEFINITIONS = 50000000
};

typedef struct number_list {
    uint32_t *items;
    size_t count;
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

static void refuse(heaptrack_reader *reader, const char *problem) {
    reader->problem = reader->problem != NULL ? reader->problem : problem;
}

static void append(heaptrack_reader *reader, number_list *list, uint32_t number) {
    if (list->count == MAX_DEFINITIONS) {
        refuse(reader, "more definitions than the limit of 50 million");
    } else {
        SC_APPEND(list->items, list->count) = number;
    }
}

static void consume(heaptrack_reader *reader, size_t bytes) {
    if (bytes < reader->rest.length && reader->rest.start[bytes] == ' ') {
        bytes++;
    }
    reader->rest.start += bytes;
    reader->rest.length -= bytes;
}

static uint64_t read_number(heaptrack_reader *reader) {
    uint64_t number = 0;
    size_t length = 0;
    for (; length < reader->rest.length && reader->rest.start[length] != ' '; length++) {
        unsigned digit = (unsigned char)reader->rest.start[length] - (unsigned)'0';
        digit = digit < 10 ? digit : digit >= 'a' - '0' ? digit - ('a' - '0') + 10 : 16;
        if (digit >= 16 || length == 16) {
            refuse(reader, "a field is not a hexadecimal number");
        }
        number = number << 4 | digit;
    }
    if (length == 0) {
        refuse(reader, "a field is missing");
    }
    consume(reader, length);
    return number;
}

/* Gives SC_HEAP_NONE for 0, and otherwise counts from 0. */
static uint32_t read_reference(heaptrack_reader *reader, size_t count) {
    uint64_t number = read_number(reader);
    if (number > count) {
        refuse(reader, "it refers to something that no earlier line defines");
        return SC_HEAP_NONE;
    }
    return (uint32_t)(number - 1);
}

/* In format 2 a text is the rest of the line, or one word if fields follow it. */
static sc_text read_text(heaptrack_reader *reader, bool fields_follow) {
    uint64_t length = reader->rest.length;
    if (reader->format == NEWEST_FORMAT) {
        length = read_number(reader);
    } else if (fields_follow) {
        const char *space = memchr(reader->rest.start, ' ', reader->rest.length);
        length = space != NULL ? (size_t)(space - reader->rest.start) : length;
    }
    if (length > reader->rest.length) {
        refuse(reader, "a text is shorter than its stated length");
        length = 0;
    }
    sc_text text = {reader->rest.start, length};
    consume(reader, length);
    return text;
}

static uint32_t no_text(heaptrack_reader *reader) {
    return sc_heap_add_text(reader->heap, sc_text_of(""));
}

static uint32_t read_text_reference(heaptrack_reader *reader) {
    uint32_t index =
        reader->rest.length > 0 ? read_reference(reader, reader->texts.count) : SC_HEAP_NONE;
    return index != SC_HEAP_NONE ? reader->texts.items[index] : no_text(reader);
}

static void read_location(heaptrack_reader *reader) {
    uint64_t address = read_number(reader);
    uint32_t location = sc_heap_add_location(reader->heap, read_text_reference(reader), address);
    for (bool first = true; reader->rest.length > 0 && reader->problem == NULL; first = false) {
        sc_heap_source source = {.function = read_text_reference(reader)};
        source.file = read_text_reference(reader);
        source.line = reader->rest.length > 0 ? (uint32_t)read_number(reader) : 0;
        sc_heap_add_source(reader->heap, location, first, source);
    }
}

static void read_module(heaptrack_reader *reader) {
    sc_text path = read_text(reader, true);
    if (path.length == 1 && path.start[0] == '-') {
        sc_id_map_free(&reader->locations); /* the list starts again, after dlopen or dlclose */
        return;
    }
    bool is_program = path.length == 1 && path.start[0] == 'x';
    sc_mapping mapping = {.module =
                              is_program ? reader->program : sc_heap_add_text(reader->heap, path)};
    mapping.bias = read_number(reader);
    while (reader->rest.length > 0 && reader->problem == NULL) {
        mapping.start = mapping.bias + read_number(reader);
        mapping.end = mapping.start + read_number(reader);
        if (!sc_address_space_map(&reader->space, mapping)) {
            refuse(reader, "too many modules");
        }
    }
}

static uint32_t location_at(heaptrack_reader *reader, uint64_t address) {
    bool added;
    sc_object *known = sc_id_map_put(&reader->locations, address, &added);
    if (added) {
        const sc_mapping *mapping = sc_address_space_find(&reader->space, address);
        known->slot =
            mapping != NULL
                ? sc_heap_add_location(reader->heap, mapping->module, address - mapping->bias)
                : sc_heap_add_location(reader->heap, no_text(reader), address);
    }
    return known->slot;
}

static void read_stack(heaptrack_reader *reader) {
    uint32_t location = reader->is_raw ? location_at(reader, read_number(reader))
                                       : read_reference(reader, reader->heap->location_count);
    if (location == SC_HEAP_NONE) {
        refuse(reader, "a stack has no address");
    }
    sc_heap_add_stack(reader->heap, location, read_reference(reader, reader->heap->stack_count));
}

static uint32_t read_request(heaptrack_reader *reader) {
    uint64_t bytes = read_number(reader);
    return sc_heap_add_request(reader->heap, read_reference(reader, reader->heap->stack_count),
                               bytes);
}

static void read_raw_event(heaptrack_reader *reader, bool allocates) {
    uint32_t request = allocates ? read_request(reader) : 0;
    uint64_t address = read_number(reader);
    sc_object block = {.slot = SC_HEAP_NONE};
    if (reader->problem != NULL) {
        return;
    }
    const bool was_live = sc_id_map_take(&reader->blocks, address, &block);
    if (was_live || !allocates) {
        sc_heap_release(reader->heap, block.slot);
    }
    if (allocates) {
        bool added;
        sc_object *fresh = sc_id_map_put(&reader->blocks, address, &added);
        fresh->slot = sc_heap_allocate(reader->heap, request);
    }
}

/* Which block was freed is lost. Taking the newest keeps temporary blocks short-lived. */
static void read_interpreted_event(heaptrack_reader *reader, bool allocates) {
    uint64_t request = read_number(reader);
    if (request >= reader->requests.count) {
        refuse(reader, "it refers to something that no earlier line defines");
    }
    if (reader->problem != NULL) {
        return;
    }
    uint32_t *newest = &reader->newest_live.items[request];
    if (allocates) {
        const uint32_t block = sc_heap_allocate(reader->heap, reader->requests.items[request]);
        if (block == reader->older_live.count) {
            SC_APPEND(reader->older_live.items, reader->older_live.count) = 0;
        }
        reader->older_live.items[block] = *newest;
        *newest = block;
    } else {
        sc_heap_release(reader->heap, *newest);
        *newest = *newest != SC_HEAP_NONE ? reader->older_live.items[*newest] : SC_HEAP_NONE;
    }
}

static void read_clock(heaptrack_reader *reader) {
    uint64_t clock_ms = read_number(reader);
    if (clock_ms > reader->clock_ms) {
        sc_heap_pass_time(reader->heap, (clock_ms - reader->clock_ms) * 1000);
        reader->clock_ms = clock_ms;
    }
}

static void read_version(heaptrack_reader *reader) {
    read_number(reader);
    uint64_t format = read_number(reader);
    if (reader->format != 0) {
        refuse(reader, "a second heaptrack file starts here");
    } else if (format < OLDEST_FORMAT || format > NEWEST_FORMAT) {
        refuse(reader, "this poolbench reads heaptrack's formats 2 and 3, and this is another");
    }
    reader->format = format;
}

static void read_line(heaptrack_reader *reader, char letter) {
    reader->is_raw |= letter == 'x' || letter == 'm';
    reader->is_interpreted |= letter == 's' || letter == 'i' || letter == 'a';
    const bool is_event = letter == '+' || letter == '-';
    if (reader->is_raw && reader->is_interpreted) {
        refuse(reader, "lines of the raw and the interpreted form are mixed");
    } else if (is_event && reader->is_raw) {
        read_raw_event(reader, letter == '+');
    } else if (is_event) {
        read_interpreted_event(reader, letter == '+');
    } else if (letter == 't') {
        read_stack(reader);
    } else if (letter == 'c') {
        read_clock(reader);
    } else if (letter == 'a') {
        append(reader, &reader->requests, read_request(reader));
        append(reader, &reader->newest_live, SC_HEAP_NONE);
    } else if (letter == 'i') {
        read_location(reader);
    } else if (letter == 's') {
        append(reader, &reader->texts, sc_heap_add_text(reader->heap, read_text(reader, false)));
    } else if (letter == 'm') {
        read_module(reader);
    } else if (letter == 'x') {
        reader->program = sc_heap_add_text(reader->heap, read_text(reader, false));
    } else if (letter == 'v') {
        read_version(reader);
    }
}

/* Gives false if the last line is incomplete. */
static bool read_lines(heaptrack_reader *reader, sc_input *input) {
    bool ended;
    const uint64_t most_lines =
        reader->heap->play != NULL ? reader->heap->play->surveyed->extent : UINT64_MAX;
    bool in_command = false; /* whose arguments may hold line breaks */
    while (reader->problem == NULL && !reader->heap->stopped && reader->heap->extent < most_lines &&
           sc_input_line(input, &reader->rest, &ended)) {
        if (!ended) {
            return false;
        }
        reader->heap->extent++;
        if (reader->rest.length == 0 || reader->rest.start[0] == '#') {
            continue;
        }
        char letter = reader->rest.start[0];
        bool is_record = reader->rest.length == 1 || reader->rest.start[1] == ' ';
        in_command = letter == 'X' || (in_command && !(is_record && strchr("Ism", letter)));
        if (is_record && !in_command) {
            consume(reader, 1);
            read_line(reader, letter);
        } else if (!in_command) {
            refuse(reader, "this is not a line of a heaptrack file");
        }
    }
    return !sc_input_truncated(input);
}

static bool read_heaptrack(sc_input *input, sc_heap *heap, sc_error *error) {
    heaptrack_reader reader = {.heap = heap};
    heap->coarse = true;
    sc_heap_add_process(heap, sc_text_of(""));
    heap->cut_off = !read_lines(&reader, input);
    heap->absolute_offsets = reader.is_interpreted;
    sc_heap_add_note(heap, "heaptrack stores no threads and reads its clock every 10 ms, so "
                           "lifetimes are approximate.");
    sc_heap_add_note(heap, reader.is_raw
                               ? "A raw heaptrack file has no function names, so sites are modules "
                                 "and offsets."
                               : "An interpreted heaptrack file does not say which block of a site "
                                 "is freed. Counts and peaks are exact; lifetimes are approximate, "
                                 "taking the newest block.");
    sc_address_space_free(&reader.space);
    sc_id_map_free(&reader.locations);
    sc_id_map_free(&reader.blocks);
    free(reader.texts.items);
    free(reader.requests.items);
    free(reader.newest_live.items);
    free(reader.older_live.items);
    if (reader.problem != NULL) {
        return sc_input_fail(input, sc_input_line_number(input), error, "%s", reader.problem);
    }
    return true;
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
