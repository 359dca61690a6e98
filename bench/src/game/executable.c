#include "game/executable.h"

#include "system/message.h"

#include <scenarios/base.h>

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    MAX_INTERPRETERS = 4 /* the kernel's own limit on nested #! lines */
};

extern const ElfW(Ehdr) __ehdr_start; /* poolbench's ELF header, from the linker */

static char *find_in_path(const char *command) {
    if (strchr(command, '/')) {
        return sc_copy_text(command);
    }
    const char *folder = getenv("PATH");
    folder = folder ? folder : "/usr/bin:/bin";
    for (;;) {
        int length = (int)strcspn(folder, ":");
        char *path = sc_format("%.*s%s%s", length, folder, length ? "/" : "./", command);
        struct stat file;
        if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0) {
            return path;
        }
        free(path);
        if (!folder[length]) {
            return NULL;
        }
        folder += length + 1;
    }
}

static bool has_loader(int descriptor, const ElfW(Ehdr) * header) {
    for (size_t i = 0; i < header->e_phnum; i++) {
        ElfW(Phdr) segment;
        off_t offset = (off_t)(header->e_phoff + i * header->e_phentsize);
        if (pread(descriptor, &segment, sizeof segment, offset) == sizeof segment &&
            segment.p_type == PT_INTERP) {
            return true;
        }
    }
    return false;
}

static bool elf_accepts_preload(const char *path, int descriptor, const ElfW(Ehdr) * header) {
    if (header->e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
        header->e_machine != __ehdr_start.e_machine) {
        return pb_error("%s is built for another processor or word size than poolbench, so our "
                        "libraries cannot be loaded into it",
                        path);
    }
    if (!has_loader(descriptor, header)) {
        return pb_error("%s is statically linked, so no library can be preloaded into it; link it "
                        "dynamically",
                        path);
    }
    return true;
}

static bool raises_privileges(const char *path, const struct stat *file) {
    return ((file->st_mode & S_ISUID) && file->st_uid != getuid()) ||
           ((file->st_mode & S_ISGID) && file->st_gid != getgid()) ||
           (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0);
}

static bool file_runs(const char *path, struct stat *file) {
    if (stat(path, file) != 0 || access(path, X_OK) != 0) {
        return pb_error("cannot run %s: %s", path, strerror(errno));
    }
    if (!S_ISREG(file->st_mode)) {
        return pb_error("cannot run %s: it is not a file", path);
    }
    return true;
}

static bool file_accepts_preload(const char *path, int depth) {
    struct stat file;
    if (!file_runs(path, &file)) {
        return false;
    }
    union {
        ElfW(Ehdr) header;
        char text[256];
    } start = {.text = ""};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool readable = descriptor >= 0 && read(descriptor, start.text, sizeof start.text - 1) > 0;
    bool accepts = true;
    if (readable && strncmp(start.text, "#!", 2) == 0) {
        char *interpreter = start.text + 2 + strspn(start.text + 2, " \t");
        interpreter[strcspn(interpreter, " \t\n")] = '\0';
        accepts = depth == MAX_INTERPRETERS || file_accepts_preload(interpreter, depth + 1);
    } else if (raises_privileges(path, &file)) {
        accepts = pb_error("%s is setuid, setgid or has capabilities, so the loader ignores "
                           "preloaded libraries; use a copy without them",
                           path);
    } else if (readable && memcmp(start.text, ELFMAG, SELFMAG) == 0) {
        accepts = elf_accepts_preload(path, descriptor, &start.header);
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    return accepts;
}

static char *find_command(const char *command) {
    char *path = find_in_path(command);
    if (!path) {
        pb_error("cannot run %s: it is not in PATH%s", command,
                 access(command, F_OK) == 0 ? "; put ./ in front of it" : "");
    }
    return path;
}

bool pb_command_runs(const char *command) {
    char *path = find_command(command);
    struct stat file;
    bool runs = path && file_runs(path, &file);
    free(path);
    return runs;
}

bool pb_preload_reaches(const char *command) {
    char *path = find_command(command);
    bool reaches = path && file_accepts_preload(path, 0);
    free(path);
    return reaches;
}
