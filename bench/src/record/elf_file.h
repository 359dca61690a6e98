/* A program, library or debug file that a rebuild may overwrite at any moment. It is read, never
 * mapped, so what has been read stays valid. A zeroed file is closed. */
#ifndef BENCH_RECORD_ELF_FILE_H
#define BENCH_RECORD_ELF_FILE_H

#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct pb_elf_file {
    Elf *elf;
    int descriptor;
    uint64_t stamp; /* its sc_file_stamp when it was opened */
    uint64_t bytes;
    bool dwarf_read;
    void **expanded; /* sections that libelf borrows */
    size_t expanded_count;
} pb_elf_file;

bool pb_elf_open(pb_elf_file *file, const char *path);
void pb_elf_close(pb_elf_file *file);

/* Whether everything read so far is of the file as it was opened. */
bool pb_elf_unchanged(const pb_elf_file *file);

bool pb_elf_has_dwarf(const pb_elf_file *file);

/* Opens the separate debug file of this very build of the module at `path`, looking where gdb
 * does. libdwfl's own search would map it, and may send the build id to a server. */
bool pb_elf_open_debug_file(pb_elf_file *debug, const pb_elf_file *module, const char *path);

/* Takes the DWARF sections into memory. Gives false if the file has changed first. */
bool pb_elf_read_dwarf(pb_elf_file *file);

/* Expands the sections that zstd compressed, also with a libelf before 0.189, which cannot. */
void pb_elf_expand_dwarf(pb_elf_file *file);

#endif
