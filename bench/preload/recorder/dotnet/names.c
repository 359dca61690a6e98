#include "names.h"

#include "../heaps.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDE_UNITS = 512,
    MOST_ARGUMENTS = 20,
    MOST_NESTING = 8, /* of types in types, and of arguments in arguments */
    HASH_BYTES = 12   /* with the dots before it */
};

static void put_part(pb_text *text, const char *part, size_t length) {
    const size_t room = PB_TEXT_BYTES - 1 - text->length;
    length = length < room ? length : room;
    memcpy(text->bytes + text->length, part, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

static void put(pb_text *text, const char *part) {
    put_part(text, part, strlen(part));
}

static void put_wide(pb_text *text, const pb_utf16 *wide) {
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    for (size_t i = 0; i < WIDE_UNITS - 1 && wide[i] != 0; i++) {
        uint32_t code = wide[i];
        if (code >> 10 == 0x36 && wide[i + 1] >> 10 == 0x37) {
            code = 0x10000 + (code % 0x400 << 10) + wide[++i] % 0x400;
        }
        const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        char bytes[4] = {(char)(leads[more] | code >> 6 * more)};
        for (int at = 1; at <= more; at++) {
            bytes[at] = (char)(0x80 | (code >> 6 * (more - at)) % 0x40);
        }
        put_part(text, bytes, (size_t)more + 1);
    }
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* A name that is cut ends in a hash of the whole, so that it stays unlike the others. */
static void fit(pb_text *name) {
    if (name->length < PB_NAME_BYTES) {
        return;
    }
    char ending[HASH_BYTES + 1];
    snprintf(ending, sizeof ending, "...~%08" PRIx32,
             (uint32_t)(pb_key_of_name(0, name->bytes) >> 32));
    name->length = PB_NAME_BYTES - 1 - HASH_BYTES;
    while ((uint8_t)name->bytes[name->length] >> 6 == 2) {
        name->length--;
    }
    put(name, ending);
}

pb_interface *pb_open_metadata(pb_runtime_id module) {
    static const pb_guid import_2 = {
        0xfce5efa0, 0x8bba, 0x4f8e, {0xa0, 0x36, 0x8f, 0x20, 0x22, 0xb0, 0x84, 0x66}};
    pb_interface *metadata = NULL;
    const pb_result result = PB_CALL(pb_dotnet, PB_GET_MODULE_METADATA,
                                     (pb_runtime_id, uint32_t, const pb_guid *, pb_interface **),
                                     module, 0, &import_2, &metadata);
    return result == PB_DONE ? metadata : NULL;
}

void pb_write_assembly_path(pb_text *path, pb_runtime_id module) {
    pb_utf16 wide[WIDE_UNITS] = {0};
    uint32_t length;
    PB_CALL(pb_dotnet, PB_GET_MODULE_INFO,
            (pb_runtime_id, void *, uint32_t, uint32_t *, pb_utf16 *, void *), module, NULL,
            WIDE_UNITS, &length, wide, NULL);
    pb_interface *metadata = wide[0] != '/' ? pb_open_metadata(module) : NULL;
    if (metadata != NULL) {
        PB_CALL(metadata, PB_GET_SCOPE_PROPS, (pb_utf16 *, uint32_t, uint32_t *, void *), wide,
                WIDE_UNITS, &length, NULL);
        PB_CALL_PLAIN(metadata, PB_RELEASE);
    }
    put(path, wide[0] != '/' ? "./" : "");
    put_wide(path, wide);
    if (!sc_is_assembly(path->bytes)) {
        put(path, ".dll");
    }
}

/* As the metadata has it, such as "System.Collections.Generic.List`1". */
static void put_plain_type(pb_text *name, pb_interface *metadata, pb_token type) {
    pb_utf16 wide[WIDE_UNITS] = {0};
    uint32_t length;
    PB_CALL(metadata, PB_GET_TYPE_DEF_PROPS,
            (pb_token, pb_utf16 *, uint32_t, uint32_t *, void *, void *), type, wide, WIDE_UNITS,
            &length, NULL, NULL);
    put_wide(name, wide);
}

/* What goes between the angle brackets of a type and of those around it, outermost first. */
typedef struct arguments {
    uint32_t count, used;
    pb_runtime_id classes[MOST_ARGUMENTS]; /* an object's; otherwise the parameters' names count */
    pb_token parameters[MOST_ARGUMENTS];
    unsigned depth;
} arguments;

static sc_object_form put_class(pb_text *name, pb_runtime_id class_id, unsigned depth);

static arguments parameters_of(pb_interface *metadata, pb_token owner) {
    arguments list = {0};
    void *cursor = NULL;
    PB_CALL(metadata, PB_ENUM_GENERIC_PARAMS, (void **, pb_token, pb_token *, uint32_t, uint32_t *),
            &cursor, owner, list.parameters, MOST_ARGUMENTS, &list.count);
    PB_CALL(metadata, PB_CLOSE_ENUM, (void *), cursor);
    return list;
}

static void put_parameter(pb_text *name, pb_interface *metadata, pb_token parameter) {
    pb_utf16 wide[WIDE_UNITS] = {0};
    uint32_t length;
    PB_CALL(metadata, PB_GET_GENERIC_PARAM_PROPS,
            (pb_token, void *, void *, void *, void *, pb_utf16 *, uint32_t, uint32_t *), parameter,
            NULL, NULL, NULL, NULL, wide, WIDE_UNITS, &length);
    put_wide(name, wide);
}

static void put_arguments(pb_text *name, pb_interface *metadata, arguments *list, size_t count) {
    size_t done = 0;
    for (; done < count && list->used < list->count; done++, list->used++) {
        put(name, done == 0 ? "<" : ", ");
        if (list->classes[list->used] != 0) {
            put_class(name, list->classes[list->used], list->depth + 1);
        } else {
            put_parameter(name, metadata, list->parameters[list->used]);
        }
    }
    put(name, done > 0 ? ">" : "");
}

/* The compiler names what it makes "<METHOD>KIND...", where the method may be such a name too. */
static void put_member(pb_text *name, const char *member, size_t length) {
    size_t end = 0;
    for (size_t open = member[0] == '<'; open > 0 && ++end < length;) {
        open += member[end] == '<';
        open -= member[end] == '>';
    }
    if (end <= 1 || end >= length) {
        const bool constructs = starts_with(member, ".ctor") || starts_with(member, ".cctor");
        put(name, constructs ? (member[2] == 't' ? "{constructor}" : "{static constructor}") : "");
        put_part(name, member, constructs ? 0 : length);
        return;
    }
    put_member(name, member + 1, end - 1);
    const char *kind = member + end + 1;
    if (starts_with(kind, "b__")) {
        put(name, ".{lambda}");
    } else if (starts_with(kind, "g__")) {
        put(name, ".");
        put_part(name, kind + strlen("g__"), strcspn(kind + strlen("g__"), "|>"));
    }
}

static const char *keyword_for(const char *plain) {
    static const char *const keywords[][2] = {
        {"Boolean", "bool"}, {"Byte", "byte"},     {"SByte", "sbyte"},     {"Char", "char"},
        {"Int16", "short"},  {"UInt16", "ushort"}, {"Int32", "int"},       {"UInt32", "uint"},
        {"Int64", "long"},   {"UInt64", "ulong"},  {"IntPtr", "nint"},     {"UIntPtr", "nuint"},
        {"Single", "float"}, {"Double", "double"}, {"Decimal", "decimal"}, {"String", "string"},
        {"Object", "object"}};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++) {
        if (starts_with(plain, "System.") &&
            strcmp(plain + strlen("System."), keywords[i][0]) == 0) {
            return keywords[i][1];
        }
    }
    return NULL;
}

static sc_object_form form_of_plain(const char *plain) {
    if (starts_with(plain, "<>c")) {
        return SC_FORM_CLOSURE;
    }
    if (plain[0] == '<' && plain[1] != '>' && strstr(plain, ">d") != NULL) {
        return SC_FORM_STATE_MACHINE;
    }
    if (strcmp(plain, "System.String") == 0) {
        return SC_FORM_STRING;
    }
    return starts_with(plain, "<>") ? SC_FORM_LIBRARY_CLASS : SC_FORM_GAME_CLASS;
}

/* A closure goes by the class around it, and an iterator or an async method's state by the method.
 * Gives the form as far as the name shows it. */
static sc_object_form put_definition(pb_text *name, pb_interface *metadata, pb_token type,
                                     arguments *list, unsigned nesting) {
    pb_token outer = 0;
    const bool is_nested =
        nesting < MOST_NESTING && PB_CALL(metadata, PB_GET_NESTED_CLASS_PROPS,
                                          (pb_token, pb_token *), type, &outer) == PB_DONE;
    if (is_nested) {
        put_definition(name, metadata, outer, list, nesting + 1);
    }
    pb_text plain = {0};
    put_plain_type(&plain, metadata, type);
    const sc_object_form form = form_of_plain(plain.bytes);
    if (form == SC_FORM_CLOSURE) {
        return form;
    }
    put(name, is_nested ? "." : "");
    const char *own = keyword_for(plain.bytes);
    if (own == NULL && starts_with(plain.bytes, "<>f__AnonymousType")) {
        own = "anonymous";
    } else if (own == NULL) {
        own = starts_with(plain.bytes, "System.") ? strrchr(plain.bytes, '.') + 1 : plain.bytes;
    }
    put_member(name, own, strcspn(own, "`"));
    const char *arity = strchr(plain.bytes, '`');
    put_arguments(name, metadata, list, arity != NULL ? strtoul(arity + 1, NULL, 10) : 0);
    return form;
}

void pb_write_method_name(pb_text *name, pb_runtime_id module, pb_token method) {
    pb_interface *metadata = pb_open_metadata(module);
    if (metadata == NULL) {
        return;
    }
    pb_utf16 wide[WIDE_UNITS] = {0};
    uint32_t length;
    pb_token type = 0;
    PB_CALL(metadata, PB_GET_METHOD_PROPS,
            (pb_token, pb_token *, pb_utf16 *, uint32_t, uint32_t *, void *, void *, void *, void *,
             void *),
            method, &type, wide, WIDE_UNITS, &length, NULL, NULL, NULL, NULL, NULL);
    arguments list = parameters_of(metadata, type);
    if (put_definition(name, metadata, type, &list, 0) != SC_FORM_STATE_MACHINE) {
        pb_text plain = {0};
        put_wide(&plain, wide);
        put(name, ".");
        put_member(name, plain.bytes, plain.length);
        list = parameters_of(metadata, method);
        put_arguments(name, metadata, &list, list.count);
    }
    PB_CALL_PLAIN(metadata, PB_RELEASE);
    fit(name);
}

typedef struct class_facts {
    pb_runtime_id module, parent;
    pb_token type;
    arguments list;
} class_facts;

static class_facts facts_of(pb_runtime_id class_id) {
    class_facts facts = {0};
    PB_CALL(pb_dotnet, PB_GET_CLASS_ID_INFO_2,
            (pb_runtime_id, pb_runtime_id *, pb_token *, pb_runtime_id *, uint32_t, uint32_t *,
             pb_runtime_id *),
            class_id, &facts.module, &facts.type, &facts.parent, MOST_ARGUMENTS, &facts.list.count,
            facts.list.classes);
    facts.list.count = facts.list.count < MOST_ARGUMENTS ? facts.list.count : MOST_ARGUMENTS;
    return facts;
}

/* Gives 0 for a type that is no array. */
static uint32_t rank_of(pb_runtime_id class_id, pb_runtime_id *element) {
    int element_kind;
    uint32_t rank = 0;
    const pb_result result =
        PB_CALL(pb_dotnet, PB_IS_ARRAY_CLASS, (pb_runtime_id, int *, pb_runtime_id *, uint32_t *),
                class_id, &element_kind, element, &rank);
    return result == PB_DONE ? rank : 0;
}

/* C# writes the outermost array's brackets first. */
static void put_array(pb_text *name, pb_runtime_id class_id, unsigned depth) {
    pb_runtime_id innermost = class_id;
    for (pb_runtime_id next = 0; innermost != 0 && rank_of(innermost, &next) > 0;) {
        innermost = next;
    }
    put_class(name, innermost, depth + 1);
    while (class_id != innermost) {
        put(name, "[");
        for (uint32_t rank = rank_of(class_id, &class_id); rank > 1; rank--) {
            put(name, ",");
        }
        put(name, "]");
    }
}

static sc_object_form put_class(pb_text *name, pb_runtime_id class_id, unsigned depth) {
    pb_runtime_id element;
    if (class_id != 0 && depth < MOST_NESTING && rank_of(class_id, &element) > 0) {
        put_array(name, class_id, depth);
        return SC_FORM_ARRAY;
    }
    class_facts facts =
        class_id != 0 && depth < MOST_NESTING ? facts_of(class_id) : (class_facts){0};
    pb_interface *metadata = facts.module != 0 ? pb_open_metadata(facts.module) : NULL;
    if (metadata == NULL) {
        put(name, "?");
        return SC_FORM_LIBRARY_CLASS;
    }
    facts.list.depth = depth;
    const sc_object_form form = put_definition(name, metadata, facts.type, &facts.list, 0);
    PB_CALL_PLAIN(metadata, PB_RELEASE);
    return form;
}

/* Empty for a class without metadata. */
static void put_plain_class(pb_text *name, const class_facts *facts) {
    pb_interface *metadata = facts->module != 0 ? pb_open_metadata(facts->module) : NULL;
    if (metadata != NULL) {
        put_plain_type(name, metadata, facts->type);
        PB_CALL_PLAIN(metadata, PB_RELEASE);
    }
}

/* An async method that has to wait moves its state into a box, whose last argument that state is.
 * Gives 0 for any other class. */
static pb_runtime_id state_in(pb_runtime_id class_id) {
    const class_facts facts = facts_of(class_id);
    pb_text plain = {0};
    put_plain_class(&plain, &facts);
    const bool is_box = strcmp(plain.bytes, "AsyncStateMachineBox`1") == 0 ||
                        strcmp(plain.bytes, "StateMachineBox`1") == 0;
    return is_box && facts.list.count > 0 ? facts.list.classes[facts.list.count - 1] : 0;
}

/* Gives SC_FORM_NONE if the parent does not settle the form. */
static sc_object_form form_by_parent(pb_runtime_id parent) {
    const class_facts facts = parent != 0 ? facts_of(parent) : (class_facts){0};
    pb_text plain = {0};
    put_plain_class(&plain, &facts);
    if (strcmp(plain.bytes, "System.ValueType") == 0 || strcmp(plain.bytes, "System.Enum") == 0) {
        return SC_FORM_BOX;
    }
    return strcmp(plain.bytes, "System.MulticastDelegate") == 0 ? SC_FORM_DELEGATE : SC_FORM_NONE;
}

sc_object_form pb_write_type_name(pb_text *name, pb_runtime_id class_id, pb_runtime_id *module) {
    static const char *const openings[SC_FORM_COUNT] = {[SC_FORM_BOX] = "boxed ",
                                                        [SC_FORM_CLOSURE] = "closure in ",
                                                        [SC_FORM_STATE_MACHINE] = "state of "};
    pb_text own = {0};
    const pb_runtime_id state = state_in(class_id);
    sc_object_form form = put_class(&own, state != 0 ? state : class_id, 0);
    if (state != 0) {
        form = SC_FORM_STATE_MACHINE;
    } else if (form != SC_FORM_ARRAY) {
        const class_facts facts = facts_of(class_id);
        const sc_object_form inherited = form_by_parent(facts.parent);
        form = inherited != SC_FORM_NONE ? inherited : form;
        *module = facts.module;
    }
    put(name, openings[form] != NULL ? openings[form] : "");
    put(name, own.bytes);
    fit(name);
    return form;
}
