#include "record/elf_file.h"

#include <scenarios/base.h>
#include <scenarios/file_stamp.h>

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#define DEBUG_FOLDER "/usr/lib/debug"

enum {
    COMPRESSED_BY_ZSTD = 2, /* ELFCOMPRESS_ZSTD, which older headers lack */
    MAX_BUILD_ID_BYTES = 64
};

bool pb_elf_open(pb_elf_file *file, const char *path) {
    *file = (pb_elf_file){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return false;
    }
    struct stat status;
    elf_version(EV_CURRENT);
    Elf *elf = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)
                   ? elf_begin(descriptor, ELF_C_READ, NULL)
                   : NULL;
    if (elf == NULL) {
        close(descriptor);
        return false;
    }
    *file = (pb_elf_file){.elf = elf,
                          .descriptor = descriptor,
                          .stamp = sc_file_stamp(&status),
                          .bytes = (uint64_t)status.st_size};
    return true;
}

void pb_elf_close(pb_elf_file *file) {
    if (file->elf != NULL) {
        elf_end(file->elf);
        close(file->descriptor);
    }
    for (size_t i = 0; i < file->expanded_count; i++) {
        free(file->expanded[i]);
    }
    free(file->expanded);
    memset(file, 0, sizeof *file);
}

bool pb_elf_unchanged(const pb_elf_file *file) {
    struct stat status;
    return fstat(file->descriptor, &status) == 0 && sc_file_stamp(&status) == file->stamp;
}

/* The next section after `section` whose name holds `part`, or NULL. */
static Elf_Scn *next_section(Elf *elf, Elf_Scn *section, const char *part) {
    size_t names;
    while (elf_getshdrstrndx(elf, &names) == 0 && (section = elf_nextscn(elf, section)) != NULL) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) != NULL ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name != NULL && strstr(name, part) != NULL && header.sh_type != SHT_NOBITS) {
            return section;
        }
    }
    return NULL;
}

bool pb_elf_has_dwarf(const pb_elf_file *file) {
    return next_section(file->elf, NULL, "debug_info") != NULL;
}

/* In hexadecimal; empty if there is none. */
static void read_build_id(Elf *elf, char text[2 * MAX_BUILD_ID_BYTES + 1]) {
    const void *id;
    ssize_t bytes = dwelf_elf_gnu_build_id(elf, &id);
    text[0] = '\0';
    for (ssize_t i = 0; i < bytes && i < MAX_BUILD_ID_BYTES; i++) {
        snprintf(text + 2 * i, 3, "%02x", ((const uint8_t *)id)[i]);
    }
}

static uint32_t checksum(const pb_elf_file *file) {
    uint8_t chunk[1 << 16];
    uLong sum = 0;
    for (ssize_t size; (size = read(file->descriptor, chunk, sizeof chunk)) > 0;) {
        sum = crc32(sum, chunk, (uInt)size);
    }
    return (uint32_t)sum;
}

/* Frees `path`. */
static bool open_if_same_build(pb_elf_file *debug, char *path, const char *id, uint32_t crc) {
    char its_id[2 * MAX_BUILD_ID_BYTES + 1];
    bool same = pb_elf_open(debug, path) && pb_elf_has_dwarf(debug);
    free(path);
    if (same) {
        read_build_id(debug->elf, its_id);
        same = id[0] != '\0' ? strcmp(id, its_id) == 0 : checksum(debug) == crc;
    }
    if (!same) {
        pb_elf_close(debug);
    }
    return same;
}

bool pb_elf_open_debug_file(pb_elf_file *debug, const pb_elf_file *module, const char *path) {
    static const char *const places[][2] = {{"", ""}, {"", "/.debug"}, {DEBUG_FOLDER, ""}};
    char id[2 * MAX_BUILD_ID_BYTES + 1];
    read_build_id(module->elf, id);
    if (id[0] != '\0' &&
        open_if_same_build(debug, sc_format(DEBUG_FOLDER "/.build-id/%.2s/%s.debug", id, id + 2),
                           id, 0)) {
        return true;
    }
    GElf_Word crc = 0;
    const char *link = dwelf_elf_gnu_debuglink(module->elf, &crc);
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; slash != NULL && i < SC_COUNT(places); i++) {
        char *candidate = sc_format("%s%.*s%s/%s%s", places[i][0], (int)(slash - path), path,
                                    places[i][1], link ? link : slash + 1, link ? "" : ".debug");
        if (open_if_same_build(debug, candidate, id, crc)) {
            return true;
        }
    }
    return false;
}

bool pb_elf_read_dwarf(pb_elf_file *file) {
    if (!file->dwarf_read) {
        for (Elf_Scn *at = NULL; (at = next_section(file->elf, at, "debug")) != NULL;) {
            elf_getdata(at, NULL);
        }
        file->dwarf_read = pb_elf_unchanged(file);
    }
    return file->dwarf_read;
}

void pb_elf_expand_dwarf(pb_elf_file *file) {
    for (Elf_Scn *at = NULL; (at = next_section(file->elf, at, "debug")) != NULL;) {
        GElf_Chdr packing;
        GElf_Shdr header;
        Elf_Data *data = elf_getdata(at, NULL);
        if (data == NULL || gelf_getchdr(at, &packing) == NULL ||
            packing.ch_type != COMPRESSED_BY_ZSTD || gelf_getshdr(at, &header) == NULL) {
            continue;
        }
        /* A libdw that knows zstd reads a section's raw bytes, which only libelf can replace. */
        if (elf_compress(at, 0, 0) > 0) {
            continue;
        }
        size_t skipped = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
        void *plain = malloc(packing.ch_size);
        SC_APPEND(file->expanded, file->expanded_count) = plain;
        if (plain != NULL && ZSTD_decompress(plain, packing.ch_size, (char *)data->d_buf + skipped,
                                             data->d_size - skipped) == packing.ch_size) {
            data->d_buf = plain;
            data->d_size = header.sh_size = packing.ch_size;
            data->d_type = ELF_T_BYTE;
            header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
            gelf_update_shdr(at, &header);
        }
    }
}
