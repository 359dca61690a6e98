#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

char *sc_copy_text(const char *text) {
    return sc_required(strdup(text));
}

char *sc_vformat(const char *format, va_list arguments) {
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) {
        sc_out_of_memory();
    }
    return text;
}

char *sc_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sc_vformat(format, arguments);
    va_end(arguments);
    return text;
}

FILE *sc_string_stream(sc_string *string) {
    if (string->stream == NULL) {
        string->stream = sc_required(open_memstream(&string->text, &string->length));
    }
    return string->stream;
}

/* Brings `text` and `length` up to date. */
static void flush(sc_string *string) {
    FILE *stream = sc_string_stream(string);
    if (fflush(stream) != 0 || ferror(stream)) {
        sc_out_of_memory();
    }
}

void sc_append(sc_string *string, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(sc_string_stream(string), format, arguments);
    va_end(arguments);
    flush(string);
}

void sc_append_item(sc_string *string, const char *separator, const char *format, ...) {
    flush(string);
    if (string->length > 0) {
        fputs(separator, string->stream);
    }
    va_list arguments;
    va_start(arguments, format);
    vfprintf(string->stream, format, arguments);
    va_end(arguments);
    flush(string);
}

char *sc_string_finish(sc_string *string) {
    flush(string);
    fclose(string->stream);
    char *text = sc_required(string->text);
    *string = (sc_string){0};
    return text;
}

void sc_string_free(sc_string *string) {
    if (string->stream != NULL) {
        free(sc_string_finish(string));
    }
}
