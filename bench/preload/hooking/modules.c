#include "hooking/modules.h"

#include "hooking/module_list.h"

#include <scenarios/file_stamp.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* By system calls, since a thread can be cancelled in open and read, but must not be in malloc. */
static bool find_mapping(uintptr_t address, char line[PATH_MAX]) {
    long maps = syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
    char chunk[256];
    size_t length = 0;
    bool found = false;
    for (long size; !found && (size = syscall(SYS_read, maps, chunk, sizeof chunk)) > 0;) {
        for (long i = 0; !found && i < size; i++) {
            if (chunk[i] != '\n') {
                line[length] = chunk[i];
                if (length < PATH_MAX - 1) {
                    length++;
                }
                continue;
            }
            line[length] = '\0';
            length = 0;
            char *dash;
            found = strtoul(line, &dash, 16) <= address && address < strtoul(dash + 1, NULL, 16);
        }
    }
    syscall(SYS_close, maps);
    return found;
}

uint64_t pb_module_file(const pb_module *module, char path[PATH_MAX]) {
    static const char deleted[] = " (deleted)";
    const char *name = find_mapping(module->start, path) ? strchr(path, '/') : NULL;
    name = name != NULL ? name : module->path;
    size_t length = strnlen(name, PATH_MAX - 1);
    memmove(path, name, length);
    path[length] = '\0';
    struct stat file;
    if (path[0] == '/' && stat(path, &file) == 0) {
        return sc_file_stamp(&file);
    }
    if (length >= sizeof deleted && strcmp(path + length - strlen(deleted), deleted) == 0) {
        path[length - strlen(deleted)] = '\0';
    }
    return 0;
}

#ifdef DLFO_EH_SEGMENT_TYPE

/* From glibc 2.35. It takes no lock, so it is safe in the child of a threaded program's fork. */
bool pb_module_find(uintptr_t address, pb_module *module) {
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0) {
        return false;
    }
    *module = (pb_module){.start = (uintptr_t)found.dlfo_map_start,
                          .end = (uintptr_t)found.dlfo_map_end,
                          .bias = found.dlfo_link_map->l_addr,
                          .path = found.dlfo_link_map->l_name,
                          .eh_frame_hdr = found.dlfo_eh_frame};
    return true;
}

#else

typedef struct module_search {
    uintptr_t address;
    pb_module *module;
} module_search;

static int visit_module(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    module_search *search = context;
    pb_module module = {.start = UINTPTR_MAX, .bias = info->dlpi_addr, .path = info->dlpi_name};
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        uintptr_t start = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
        uintptr_t end = start + info->dlpi_phdr[i].p_memsz;
        if (info->dlpi_phdr[i].p_type == PT_LOAD) {
            module.start = start < module.start ? start : module.start;
            module.end = end > module.end ? end : module.end;
        } else if (info->dlpi_phdr[i].p_type == PT_GNU_EH_FRAME) {
            module.eh_frame_hdr = (const uint8_t *)start;
        }
    }
    *search->module = module;
    return search->address >= module.start && search->address < module.end;
}

bool pb_module_find(uintptr_t address, pb_module *module) {
    module_search search = {address, module};
    return pb_visit_modules(visit_module, &search) != 0;
}

#endif
