/* The layout is that of DWARF 4, section 6.4, with the changes that the Linux Standard Base makes
 * for .eh_frame. The tables are the loaded code's own, and are trusted as that code is. */
#include "frame_rule.h"

#include "hooking/modules.h"

#include <stddef.h>
#include <string.h>

enum {
    RBP = 6,
    RSP = 7,
    RETURN_ADDRESS = 16,
    WORD_BYTES = 8,
    REMEMBERED_ROWS = 8
};

enum {
    POINTER_UDATA4 = 0x03,
    POINTER_SDATA4 = 0x0b,
    POINTER_DATAREL = 0x30
};

enum {
    CFA_NOP = 0x00,
    CFA_ADVANCE_LOC1 = 0x02,
    CFA_ADVANCE_LOC2 = 0x03,
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REGISTER = 0x09,
    CFA_REMEMBER_STATE = 0x0a,
    CFA_RESTORE_STATE = 0x0b,
    CFA_DEF_CFA = 0x0c,
    CFA_DEF_CFA_REGISTER = 0x0d,
    CFA_DEF_CFA_OFFSET = 0x0e,
    CFA_DEF_CFA_EXPRESSION = 0x0f,
    CFA_EXPRESSION = 0x10,
    CFA_OFFSET_EXTENDED_SF = 0x11,
    CFA_GNU_ARGS_SIZE = 0x2e,
    /* These three hold an operand in their low six bits. */
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0
};

enum {
    OP_DEREF = 0x06,
    OP_RBP_PLUS = 0x70 + RBP
};

/* As an offset from the frame's end, where nothing can be saved. */
enum {
    UNCHANGED,
    UNKNOWN,
    UNDEFINED,
    AT_RBP
};

/* As a base register. */
enum {
    STORED_BY_RBP = 1000,
    OTHER_EXPRESSION
};

typedef struct row {
    uint64_t base_register;
    int64_t frame_bytes;
    int64_t rbp_offset;
    int64_t return_offset;
} row;

typedef struct machine {
    row current;
    row remembered[REMEMBERED_ROWS];
    size_t remembered_count;
    uintptr_t location;
    uint64_t code_factor;
    int64_t data_factor;
} machine;

static uint64_t read_fixed(const uint8_t **at, size_t bytes) {
    uint64_t value = 0;
    memcpy(&value, *at, bytes);
    *at += bytes;
    return value;
}

static uint64_t read_leb(const uint8_t **at, bool is_signed) {
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7f) << shift % 64;
        shift += 7;
    } while (byte & 0x80);
    return is_signed && (byte & 0x40) && shift < 64 ? value | UINT64_MAX << shift : value;
}

static uint64_t read_unsigned(const uint8_t **at) {
    return read_leb(at, false);
}

static void skip_block(const uint8_t **at) {
    uint64_t bytes = read_unsigned(at);
    *at += bytes;
}

/* Only sizes and values to skip are read this way, so the sign and the base do not matter. */
static uint64_t read_encoded(const uint8_t **at, uint8_t encoding) {
    static const uint8_t bytes_by_format[8] = {8, 0, 2, 4, 8};
    size_t bytes = bytes_by_format[encoding & 7];
    return bytes == 0 ? read_unsigned(at) : read_fixed(at, bytes);
}

/* Passes over an expression, and tells whether it is rbp plus `offset`, with or without a load. */
static bool read_rbp_expression(const uint8_t **at, bool with_load, int64_t *offset) {
    const uint64_t bytes = read_unsigned(at);
    const uint8_t *operation = *at;
    *at += bytes;
    if (bytes == 0 || *operation != OP_RBP_PLUS) {
        return false;
    }
    operation++;
    *offset = (int64_t)read_leb(&operation, true);
    return with_load ? operation + 1 == *at && *operation == OP_DEREF : operation == *at;
}

static void set_saved(machine *m, uint64_t saved_register, int64_t offset) {
    if (saved_register == RBP) {
        m->current.rbp_offset = offset;
    } else if (saved_register == RETURN_ADDRESS) {
        m->current.return_offset = offset;
    }
}

/* The instructions whose first operand is a register. */
static bool step_register(machine *m, uint8_t code, uint64_t number, const uint8_t **at) {
    switch (code) {
    case CFA_OFFSET:
    case CFA_OFFSET_EXTENDED:
    case CFA_OFFSET_EXTENDED_SF:
        set_saved(m, number,
                  (int64_t)read_leb(at, code == CFA_OFFSET_EXTENDED_SF) * m->data_factor);
        return true;
    case CFA_RESTORE:
    case CFA_RESTORE_EXTENDED:
    case CFA_SAME_VALUE:
        set_saved(m, number, number == RBP ? UNCHANGED : -WORD_BYTES);
        return true;
    case CFA_DEF_CFA:
        m->current.frame_bytes = (int64_t)read_unsigned(at);
        m->current.base_register = number;
        return true;
    case CFA_DEF_CFA_REGISTER:
        m->current.base_register = number;
        return true;
    case CFA_REGISTER:
        read_unsigned(at);
        set_saved(m, number, UNKNOWN);
        return true;
    case CFA_EXPRESSION: {
        int64_t offset = 0;
        const bool from_rbp = read_rbp_expression(at, false, &offset);
        set_saved(m, number, from_rbp && offset == 0 ? AT_RBP : UNKNOWN);
        return true;
    }
    case CFA_UNDEFINED:
        set_saved(m, number, UNDEFINED);
        return true;
    default:
        return false;
    }
}

static bool step(machine *m, const uint8_t **at) {
    uint8_t byte = *(*at)++;
    uint8_t code = byte >= CFA_ADVANCE_LOC ? byte & 0xc0 : byte;
    switch (code) {
    case CFA_NOP:
        return true;
    case CFA_ADVANCE_LOC:
        m->location += (byte & 0x3fU) * m->code_factor;
        return true;
    case CFA_ADVANCE_LOC1:
    case CFA_ADVANCE_LOC2:
    case CFA_ADVANCE_LOC4:
        m->location += read_fixed(at, (size_t)1 << (code - CFA_ADVANCE_LOC1)) * m->code_factor;
        return true;
    case CFA_REMEMBER_STATE:
        if (m->remembered_count == REMEMBERED_ROWS) {
            return false;
        }
        m->remembered[m->remembered_count++] = m->current;
        return true;
    case CFA_RESTORE_STATE:
        if (m->remembered_count == 0) {
            return false;
        }
        m->current = m->remembered[--m->remembered_count];
        return true;
    case CFA_DEF_CFA_OFFSET:
        m->current.frame_bytes = (int64_t)read_unsigned(at);
        return true;
    case CFA_DEF_CFA_EXPRESSION:
        m->current.base_register = read_rbp_expression(at, true, &m->current.frame_bytes)
                                       ? STORED_BY_RBP
                                       : OTHER_EXPRESSION;
        return true;
    case CFA_GNU_ARGS_SIZE:
        read_unsigned(at);
        return true;
    case CFA_OFFSET:
    case CFA_RESTORE:
        return step_register(m, code, byte & 0x3fU, at);
    default:
        return step_register(m, code, read_unsigned(at), at);
    }
}

static bool run(machine *m, const uint8_t *at, const uint8_t *end, uintptr_t target) {
    while (at < end && m->location <= target) {
        if (!step(m, &at)) {
            return false;
        }
    }
    return true;
}

/* Gives the description (FDE) of the last function that starts at or before `target`. */
static const uint8_t *find_description(const uint8_t *header, uintptr_t target, uintptr_t *start) {
    if (header[0] != 1 || header[2] != POINTER_UDATA4 ||
        header[3] != (POINTER_DATAREL | POINTER_SDATA4)) {
        return NULL;
    }
    const uint8_t *table = header + 4;
    read_encoded(&table, header[1]);
    size_t low = 0;
    size_t high = read_fixed(&table, 4);
    const uint8_t *description = NULL;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int32_t entry[2];
        memcpy(entry, table + middle * sizeof entry, sizeof entry);
        if ((uintptr_t)(header + entry[0]) <= target) {
            *start = (uintptr_t)(header + entry[0]);
            description = header + entry[1];
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return description;
}

/* Runs the part that functions share (CIE), and tells how their addresses are encoded. */
static bool run_common(machine *m, const uint8_t *at, uint8_t *encoding) {
    uint64_t length = read_fixed(&at, 4);
    const uint8_t *end = at + length;
    const char *augmentation = (const char *)at + 5;
    if (length == UINT32_MAX || augmentation[0] != 'z') {
        return false;
    }
    at = (const uint8_t *)augmentation + strlen(augmentation) + 1;
    m->code_factor = read_unsigned(&at);
    m->data_factor = (int64_t)read_leb(&at, true);
    read_unsigned(&at);
    const uint8_t *instructions = at;
    skip_block(&instructions);
    read_unsigned(&at);
    for (const char *letter = augmentation + 1; *letter != '\0'; letter++) {
        uint8_t value = *at++;
        if (*letter == 'R') {
            *encoding = value;
        } else if (*letter == 'P') {
            read_encoded(&at, value);
        } else if (*letter != 'L') {
            return false;
        }
    }
    return run(m, instructions, end, UINTPTR_MAX);
}

static bool find_row(uintptr_t target, row *found) {
    pb_module module;
    if (!pb_module_find(target, &module) || module.eh_frame_hdr == NULL) {
        return false;
    }
    uintptr_t start = 0;
    const uint8_t *at = find_description(module.eh_frame_hdr, target, &start);
    if (at == NULL) {
        return false;
    }
    uint64_t length = read_fixed(&at, 4);
    const uint8_t *body = at;
    machine m = {.current.return_offset = UNKNOWN};
    uint8_t encoding = 0;
    if (length == UINT32_MAX || !run_common(&m, body - read_fixed(&at, 4), &encoding)) {
        return false;
    }
    read_encoded(&at, encoding);
    if (target - start >= read_encoded(&at, encoding)) {
        return false;
    }
    skip_block(&at);
    m.location = start;
    if (!run(&m, at, body + length, target)) {
        return false;
    }
    *found = m.current;
    return true;
}

pb_frame_rule pb_frame_rule_find(uintptr_t return_address) {
    const pb_frame_rule unknown = {.kind = PB_FRAME_UNKNOWN};
    /* A call that never returns may be its function's last instruction, so look inside the call. */
    row found;
    if (!find_row(return_address - 1, &found)) {
        return unknown;
    }
    if (found.return_offset == UNDEFINED) {
        return (pb_frame_rule){.kind = PB_FRAME_OUTERMOST};
    }
    if (found.return_offset != -WORD_BYTES || found.frame_bytes % WORD_BYTES != 0) {
        return unknown;
    }
    const int64_t words = found.frame_bytes / WORD_BYTES;
    if (found.base_register == STORED_BY_RBP && found.rbp_offset == AT_RBP && words < 0) {
        return (pb_frame_rule){.kind = PB_FRAME_REALIGNED, .words = (uint64_t)-words};
    }
    if ((found.base_register != RBP && found.base_register != RSP) || words <= 0 ||
        found.rbp_offset > 0 || found.rbp_offset % WORD_BYTES != 0) {
        return unknown;
    }
    return (pb_frame_rule){.kind =
                               found.base_register == RBP ? PB_FRAME_FROM_RBP : PB_FRAME_FROM_RSP,
                           .words = (uint64_t)words,
                           .saved_rbp_words = (uint64_t)(-found.rbp_offset / WORD_BYTES)};
}
