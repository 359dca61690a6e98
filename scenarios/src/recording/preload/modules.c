#include "modules.h"

#include <dlfcn.h>
#include <link.h>

#ifdef DLFO_EH_SEGMENT_TYPE

/* From glibc 2.35. It takes no lock, so it is safe in the child of a threaded program's fork. */
bool sc_module_find(uintptr_t address, sc_module *module) {
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0) {
        return false;
    }
    *module = (sc_module){.start = (uintptr_t)found.dlfo_map_start,
                          .end = (uintptr_t)found.dlfo_map_end,
                          .bias = found.dlfo_link_map->l_addr,
                          .path = found.dlfo_link_map->l_name,
                          .eh_frame_hdr = found.dlfo_eh_frame};
    return true;
}

#else

typedef struct module_search {
    uintptr_t address;
    sc_module *module;
} module_search;

static int visit_module(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    module_search *search = context;
    sc_module module = {.start = UINTPTR_MAX, .bias = info->dlpi_addr, .path = info->dlpi_name};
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

bool sc_module_find(uintptr_t address, sc_module *module) {
    module_search search = {address, module};
    return dl_iterate_phdr(visit_module, &search) != 0;
}

#endif
