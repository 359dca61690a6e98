#include "recording/source.h"

#include "recording/entries.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

const sc_heap_format *sc_recognise_heap_format(sc_input *input) {
    static const sc_heap_format *const formats[] = {&sc_pbt_recording_format, &sc_heaptrack_format};
    for (size_t i = 0; i < SC_COUNT(formats); i++) {
        if (formats[i]->recognises(input)) {
            return formats[i];
        }
    }
    return NULL;
}

/* tmpfile ignores TMPDIR, and /tmp is often too small for an hour's recording. */
static FILE *open_nameless_file(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/poolbench-XXXXXX", folder);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0) {
        return NULL;
    }
    unlink(path);
    FILE *file = fdopen(descriptor, "w+b");
    if (file == NULL) {
        close(descriptor);
    }
    return file;
}

static bool copy_rest(sc_input *input, FILE *copy) {
    for (sc_text rest; (rest = sc_input_peek(input, 1)).length > 0;) {
        if (fwrite(rest.start, 1, rest.length, copy) < rest.length) {
            return false;
        }
        sc_input_skip(input, rest.length);
    }
    return fflush(copy) == 0;
}

bool sc_source_open(sc_source *source, sc_input *input, sc_error *error) {
    source->path = sc_copy_text(sc_input_path(input));
    if (source->start >= 0) {
        return true;
    }
    const char *folder = getenv("TMPDIR");
    folder = folder != NULL && folder[0] != '\0' ? folder : P_tmpdir;
    source->file = open_nameless_file(folder);
    source->is_copy = source->file != NULL;
    source->start = 0;
    if (!source->is_copy || !copy_rest(input, source->file)) {
        return sc_input_fail(input, 0, error,
                             "a piped recording is read more than once, and cannot be copied to "
                             "%s: %s; give it as a file, or set TMPDIR",
                             folder, strerror(errno));
    }
    source->cut_off = sc_input_truncated(input);
    if (sc_input_failure(input) != NULL) {
        return sc_input_fail(input, 0, error, "%s", sc_input_failure(input));
    }
    return true;
}

void sc_source_close(sc_source *source) {
    if (source->is_copy) {
        fclose(source->file);
    }
    free(source->path);
}

bool sc_source_read(const sc_source *source, sc_heap *heap, sc_error *error) {
    if (fseeko(source->file, source->start, SEEK_SET) != 0) {
        return sc_fail(error, "%s: cannot read it again: %s", source->path, strerror(errno));
    }
    sc_input *input = sc_input_create(source->file, source->path);
    bool read = source->format->read(input, heap, error);
    if (heap->play != NULL) {
        sc_heap_end_play(heap);
    }
    heap->cut_off |= source->cut_off;
    const char *failure = sc_input_failure(input) != NULL ? sc_input_failure(input) : heap->failure;
    if (failure != NULL) {
        read = sc_input_fail(input, 0, error, "%s", failure);
    }
    sc_input_destroy(input);
    return read;
}
