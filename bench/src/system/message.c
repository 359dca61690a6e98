#include "system/message.h"

#include "system/progress.h"

#include <scenarios/base.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MESSAGE_BYTES = 8192
};

static char first_error[MESSAGE_BYTES];

const char *pb_first_error(void) {
    return first_error;
}

static void print(const char *prefix, const char *format, va_list arguments) {
    char text[MESSAGE_BYTES];
    vsnprintf(text, sizeof text, format, arguments);
    pb_progress_erase();
    fprintf(stderr, "poolbench: %s", prefix);
    for (const char *next = text; *next; next++) {
        unsigned char byte = (unsigned char)*next;
        if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f) {
            fprintf(stderr, "\\x%02x", byte);
        } else {
            fputc(byte, stderr);
        }
    }
    fputc('\n', stderr);
}

bool pb_error(const char *format, ...) {
    va_list arguments;
    if (first_error[0] == '\0') {
        va_start(arguments, format);
        vsnprintf(first_error, sizeof first_error, format, arguments);
        va_end(arguments);
    }
    va_start(arguments, format);
    print("error: ", format, arguments);
    va_end(arguments);
    return false;
}

void pb_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print("warning: ", format, arguments);
    va_end(arguments);
}

void pb_notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print("", format, arguments);
    va_end(arguments);
}

bool pb_error_unknown(const char *kind, const char *name, const char *(*valid_name)(size_t index)) {
    sc_string list = {0};
    for (size_t i = 0; valid_name(i); i++) {
        sc_append_item(&list, ", ", "%s", valid_name(i));
    }
    char *names = sc_string_finish(&list);
    pb_error("unknown %s '%s'; the valid ones are: %s", kind, name, names);
    free(names);
    return false;
}
