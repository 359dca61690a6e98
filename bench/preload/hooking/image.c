#include "hooking/image.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#if __ELF_NATIVE_CLASS == 64
#define SYMBOL_OF ELF64_R_SYM
#else
#define SYMBOL_OF ELF32_R_SYM
#endif

typedef ElfW(Phdr) segment;

/* Of that type, and holding `address` unless that is 0. */
static const segment *find_segment(const struct dl_phdr_info *loaded, uint32_t type,
                                   uintptr_t address) {
    for (size_t i = 0; i < loaded->dlpi_phnum; i++) {
        const segment *each = &loaded->dlpi_phdr[i];
        if (each->p_type == type &&
            (address == 0 || address - loaded->dlpi_addr - each->p_vaddr < each->p_memsz)) {
            return each;
        }
    }
    return NULL;
}

bool pb_image_holds(const pb_image *image, uintptr_t address) {
    return find_segment(image->loaded, PT_LOAD, address) != NULL;
}

pb_image pb_image_of(const struct dl_phdr_info *loaded) {
    pb_image image = {.loaded = loaded, .relocation_bytes = sizeof(ElfW(Rela))};
    const segment *dynamic = find_segment(loaded, PT_DYNAMIC, 0);
    if (dynamic == NULL) {
        return image;
    }
    for (const ElfW(Dyn) *entry = (const void *)(loaded->dlpi_addr + dynamic->p_vaddr);
         entry->d_tag != DT_NULL; entry++) {
        /* The loader adds the bias to these where it can write. */
        uintptr_t value = entry->d_un.d_ptr;
        void *table = (void *)(value < loaded->dlpi_addr ? value + loaded->dlpi_addr : value);
        if (entry->d_tag == DT_SYMTAB) {
            image.symbols = table;
        } else if (entry->d_tag == DT_STRTAB) {
            image.names = table;
        } else if (entry->d_tag == DT_GNU_HASH) {
            image.gnu_hash = table;
        } else if (entry->d_tag == DT_HASH) {
            image.sysv_hash = table;
        } else if (entry->d_tag == DT_RELA || entry->d_tag == DT_REL) {
            image.data.start = table;
        } else if (entry->d_tag == DT_RELASZ || entry->d_tag == DT_RELSZ) {
            image.data.bytes = value;
        } else if (entry->d_tag == DT_JMPREL) {
            image.calls.start = table;
        } else if (entry->d_tag == DT_PLTRELSZ) {
            image.calls.bytes = value;
        } else if (entry->d_tag == DT_RELENT || (entry->d_tag == DT_PLTREL && value == DT_REL)) {
            image.relocation_bytes = sizeof(ElfW(Rel));
        }
    }
    return image;
}

/* The index of the symbol that follows `after` in the name's bucket, or of the first for 0. */
static uint32_t next_in_gnu_bucket(const uint32_t *table, const char *name, uint32_t after) {
    uint32_t bucket_count = table[0];
    uint32_t first_hashed = table[1];
    const uint32_t *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof *table);
    if (after != 0) {
        bool last = buckets[bucket_count + after - first_hashed] & 1;
        return last ? 0 : after + 1;
    }
    uint32_t hash = 5381;
    for (; *name != '\0'; name++) {
        hash = hash * 33 + (uint8_t)*name;
    }
    return bucket_count > 0 ? buckets[hash % bucket_count] : 0;
}

static uint32_t next_in_sysv_bucket(const uint32_t *table, const char *name, uint32_t after) {
    uint32_t bucket_count = table[0];
    const uint32_t *buckets = table + 2;
    if (after != 0) {
        return buckets[bucket_count + after];
    }
    uint32_t hash = 0;
    for (; *name != '\0'; name++) {
        hash = (hash << 4) + (uint8_t)*name;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    return bucket_count > 0 ? buckets[hash % bucket_count] : 0;
}

static pb_symbol *find_symbol(const pb_image *image, const char *name, int type,
                              const pb_symbol *after) {
    uint32_t index = after != NULL ? (uint32_t)(after - image->symbols) : 0;
    while (image->gnu_hash != NULL || image->sysv_hash != NULL) {
        index = image->gnu_hash != NULL ? next_in_gnu_bucket(image->gnu_hash, name, index)
                                        : next_in_sysv_bucket(image->sysv_hash, name, index);
        if (index == 0) {
            break;
        }
        pb_symbol *symbol = &image->symbols[index];
        if (symbol->st_shndx != SHN_UNDEF && ELF32_ST_TYPE(symbol->st_info) == type &&
            strcmp(image->names + symbol->st_name, name) == 0) {
            return symbol;
        }
    }
    return NULL;
}

pb_symbol *pb_image_function(const pb_image *image, const char *name, const pb_symbol *after) {
    return find_symbol(image, name, STT_FUNC, after);
}

bool pb_image_defines(const pb_image *image, const char *name) {
    return find_symbol(image, name, STT_FUNC, NULL) != NULL ||
           find_symbol(image, name, STT_OBJECT, NULL) != NULL;
}

/* As the loader left the page, which it protects only if all of it is to be read-only. */
static int protection_of(const struct dl_phdr_info *loaded, uintptr_t address, size_t page_bytes) {
    const segment *relro = find_segment(loaded, PT_GNU_RELRO, 0);
    if (relro != NULL) {
        uintptr_t start = loaded->dlpi_addr + relro->p_vaddr;
        if (address / page_bytes >= start / page_bytes &&
            address / page_bytes < (start + relro->p_memsz) / page_bytes) {
            return PROT_READ;
        }
    }
    uint32_t flags = find_segment(loaded, PT_LOAD, address)->p_flags;
    return PROT_READ | (flags & PF_W ? PROT_WRITE : 0) | (flags & PF_X ? PROT_EXEC : 0);
}

/* Other threads may be using the word, and one that has just stored to it keeps its value. */
static bool replace_word(const pb_image *image, uintptr_t *word, uintptr_t old, uintptr_t value) {
    size_t page_bytes = getauxval(AT_PAGESZ);
    void *page = (void *)((uintptr_t)word / page_bytes * page_bytes);
    int protection = protection_of(image->loaded, (uintptr_t)word, page_bytes);
    bool writable = protection & PROT_WRITE;
    if (!writable && mprotect(page, page_bytes, protection | PROT_WRITE) != 0) {
        return false;
    }
    __atomic_compare_exchange_n(word, &old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    return writable || mprotect(page, page_bytes, protection) == 0;
}

bool pb_image_redefine(const pb_image *image, pb_symbol *symbol, uintptr_t address) {
    return replace_word(image, &symbol->st_value, symbol->st_value,
                        address - image->loaded->dlpi_addr);
}

static bool rebind_slot(const pb_image *image, uintptr_t address, const char *name,
                        pb_rebinding *rebinding) {
    uintptr_t *slot = (uintptr_t *)address;
    uintptr_t old = __atomic_load_n(slot, __ATOMIC_RELAXED);
    uintptr_t value = rebinding(name, old);
    return value == old || replace_word(image, slot, old, value);
}

static bool rebind_table(const pb_image *image, pb_relocations table, pb_rebinding *rebinding) {
    bool done = true;
    for (size_t at = 0; at < table.bytes; at += image->relocation_bytes) {
        const ElfW(Rel) *relocation = (const void *)(table.start + at);
        uintptr_t slot = image->loaded->dlpi_addr + relocation->r_offset;
        const pb_symbol *symbol = &image->symbols[SYMBOL_OF(relocation->r_info)];
        int type = ELF32_ST_TYPE(symbol->st_info);
        if (symbol != image->symbols && (type == STT_FUNC || type == STT_NOTYPE) &&
            slot % sizeof slot == 0) {
            done &= rebind_slot(image, slot, image->names + symbol->st_name, rebinding);
        }
    }
    return done;
}

/* From glibc 2.32 the loader keeps malloc and its kin in pointers that no relocation names. */
static bool rebind_loader(const pb_image *image, pb_rebinding *rebinding) {
    const segment *relro = find_segment(image->loaded, PT_GNU_RELRO, 0);
    bool done = true;
    for (size_t at = 0; relro != NULL && at < relro->p_filesz; at += sizeof(uintptr_t)) {
        done &= rebind_slot(image, image->loaded->dlpi_addr + relro->p_vaddr + at, NULL, rebinding);
    }
    return done;
}

bool pb_image_rebind(const pb_image *image, pb_rebinding *rebinding) {
    bool done = rebind_table(image, image->data, rebinding);
    done &= rebind_table(image, image->calls, rebinding);
    if (pb_image_function(image, "_dl_debug_state", NULL) != NULL) {
        done &= rebind_loader(image, rebinding);
    }
    return done;
}
