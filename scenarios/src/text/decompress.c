#include "text/decompress.h"

#include <scenarios/base.h>

#include <errno.h>
#include <string.h>

static size_t read_file(sc_decompressor *source, void *out, size_t room) {
    size_t size = feof(source->file) ? 0 : fread(out, 1, room, source->file);
    if (ferror(source->file)) {
        source->failure = strerror(errno);
    }
    return size;
}

static void start(sc_decompressor *source) {
    source->started = true;
    source->size = read_file(source, source->packed, sizeof source->packed);
    const uint8_t *head = source->packed;
    if (source->size < 4) {
        return;
    }
    bool skippable_frame = (head[0] & 0xF0) == 0x50 && memcmp(head + 1, "\x2A\x4D\x18", 3) == 0;
    if (memcmp(head, "\x1F\x8B\x08", 3) == 0) {
        if (inflateInit2(&source->gzip, MAX_WBITS + 16) != Z_OK) {
            sc_out_of_memory();
        }
        source->is_gzip = true;
    } else if (memcmp(head, "\x28\xB5\x2F\xFD", 4) == 0 || skippable_frame) {
        source->zstd = sc_required(ZSTD_createDStream());
    }
}

static size_t step_gzip(sc_decompressor *source, void *out, size_t room) {
    z_stream *stream = &source->gzip;
    stream->next_in = source->packed + source->at;
    stream->avail_in = (uInt)(source->size - source->at);
    stream->next_out = out;
    stream->avail_out = (uInt)room;
    int status = inflate(stream, Z_NO_FLUSH);
    size_t written = room - stream->avail_out;
    source->at = source->size - stream->avail_in;
    source->mid_stream = status != Z_STREAM_END;
    if (status == Z_STREAM_END) {
        inflateReset(stream); /* appending to a gzip file adds a member */
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
        source->failure = "the gzip data is damaged";
    }
    return written;
}

static size_t step_zstd(sc_decompressor *source, void *out, size_t room) {
    ZSTD_inBuffer from = {source->packed, source->size, source->at};
    ZSTD_outBuffer to = {out, room, 0};
    size_t status = ZSTD_decompressStream(source->zstd, &to, &from);
    source->at = from.pos;
    source->mid_stream = status != 0;
    if (ZSTD_isError(status)) {
        source->failure = "the zstd data is damaged, or needs a window above 128 MiB";
    }
    return to.pos;
}

static size_t read_plain(sc_decompressor *source, void *out, size_t room) {
    size_t size = source->size - source->at < room ? source->size - source->at : room;
    memcpy(out, source->packed + source->at, size);
    source->at += size;
    return size > 0 ? size : read_file(source, out, room);
}

size_t sc_decompressor_read(sc_decompressor *source, void *out, size_t room) {
    if (!source->started) {
        start(source);
    }
    size_t written = 0;
    while (written == 0 && source->failure == NULL && !source->truncated) {
        if (!source->is_gzip && source->zstd == NULL) {
            return read_plain(source, out, room);
        }
        if (source->at == source->size) {
            source->at = 0;
            source->size = read_file(source, source->packed, sizeof source->packed);
        }
        if (source->size == 0 && !source->mid_stream) {
            break;
        }
        written = source->is_gzip ? step_gzip(source, out, room) : step_zstd(source, out, room);
        source->truncated = written == 0 && source->size == 0 && source->mid_stream;
    }
    return written;
}

void sc_decompressor_free(sc_decompressor *source) {
    if (source->is_gzip) {
        inflateEnd(&source->gzip);
    }
    ZSTD_freeDStream(source->zstd);
}
