#include "system/message.h"

#include "system/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_BYTES = 8192
};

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
    char list[MESSAGE_BYTES / 2] = "";
    for (size_t i = 0; valid_name(i); i++) {
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", valid_name(i));
    }
    return pb_error("unknown %s '%s'; the valid ones are: %s", kind, name, list);
}
