#include <reports/document.h>

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    TERMINAL_COLUMNS = 100
};

static void end_list(rp_document *document) {
    if (document->in_list && document->format == RP_FORMAT_HTML) {
        fputs("</ul>\n", document->out);
    }
    document->in_list = false;
}

FILE *rp_document_block(rp_document *document) {
    end_list(document);
    if (document->started && document->format != RP_FORMAT_HTML) {
        fputc('\n', document->out);
    }
    document->started = true;
    return document->out;
}

void rp_shell_lines(rp_document *document, const char *const *lines) {
    FILE *out = rp_document_block(document);
    const bool html = document->format == RP_FORMAT_HTML;
    for (; *lines != NULL; lines++) {
        fputs(html ? "<div class=\"shell\"><pre>" : "    ", out);
        rp_write_text(out, html ? RP_FORMAT_HTML : RP_FORMAT_TERMINAL, *lines);
        fputs(html ? "</pre></div>\n" : "\n", out);
    }
}

/* Breaks lines at spaces. The first line has `used` columns taken already. */
static void write_wrapped(FILE *out, const char *text, size_t used, int indent) {
    while (*text) {
        size_t length = rp_text_fit(text, used < TERMINAL_COLUMNS ? TERMINAL_COLUMNS - used : 0);
        if (text[length]) {
            const char *space = memrchr(text, ' ', length + 1);
            length = space ? (size_t)(space - text) : strcspn(text, " ");
        }
        rp_write_text_part(out, RP_FORMAT_TERMINAL, text, length);
        text += length + strspn(text + length, " ");
        if (*text) {
            fprintf(out, "\n%*s", indent, "");
        }
        used = (size_t)indent;
    }
}

/* Gives the text's width. */
__attribute__((format(printf, 4, 0))) static size_t write_formatted(rp_document *document,
                                                                    size_t used, int indent,
                                                                    const char *format,
                                                                    va_list arguments) {
    char *text = sc_vformat(format, arguments);
    if (document->format == RP_FORMAT_TERMINAL) {
        write_wrapped(document->out, text, used, indent);
    } else {
        rp_write_text(document->out, document->format, text);
    }
    size_t width = rp_text_width(text);
    free(text);
    return width;
}

void rp_heading(rp_document *document, int level, const char *format, ...) {
    FILE *out = rp_document_block(document);
    if (document->format == RP_FORMAT_HTML) {
        fprintf(out, "<h%d>", level);
    } else if (document->format == RP_FORMAT_MARKDOWN) {
        fprintf(out, "%.*s ", level, "######");
    }
    va_list arguments;
    va_start(arguments, format);
    size_t width = write_formatted(document, 0, 0, format, arguments);
    va_end(arguments);
    if (document->format == RP_FORMAT_HTML) {
        fprintf(out, "</h%d>", level);
    } else if (document->format == RP_FORMAT_TERMINAL && level <= 2) {
        fputc('\n', out);
        for (size_t i = 0; i < width && i < TERMINAL_COLUMNS; i++) {
            fputc(level == 1 ? '=' : '-', out);
        }
    }
    fputc('\n', out);
}

void rp_paragraph(rp_document *document, const char *format, ...) {
    bool html = document->format == RP_FORMAT_HTML;
    fputs(html ? "<p>" : "", rp_document_block(document));
    va_list arguments;
    va_start(arguments, format);
    write_formatted(document, 0, 0, format, arguments);
    va_end(arguments);
    fputs(html ? "</p>\n" : "\n", document->out);
}

void rp_warning(rp_document *document, const char *format, ...) {
    static const char *const openings[] = {
        [RP_FORMAT_TERMINAL] = "Warning: ",
        [RP_FORMAT_MARKDOWN] = "> **Warning:** ",
        [RP_FORMAT_HTML] = "<p class=\"warning\"><b>Warning:</b> ",
    };
    fputs(openings[document->format], rp_document_block(document));
    va_list arguments;
    va_start(arguments, format);
    write_formatted(document, strlen(openings[RP_FORMAT_TERMINAL]), 2, format, arguments);
    va_end(arguments);
    fputs(document->format == RP_FORMAT_HTML ? "</p>\n" : "\n", document->out);
}

void rp_item(rp_document *document, const char *label, const char *format, ...) {
    static const struct {
        const char *item, *label, *label_end, *item_end;
    } marks[] = {
        [RP_FORMAT_TERMINAL] = {"- ", "", ": ", "\n"},
        [RP_FORMAT_MARKDOWN] = {"- ", "**", ":** ", "\n"},
        [RP_FORMAT_HTML] = {"<li>", "<b>", ":</b> ", "</li>\n"},
    };
    FILE *out = document->out;
    if (!document->in_list) {
        fputs(document->format == RP_FORMAT_HTML ? "<ul>\n" : "", rp_document_block(document));
        document->in_list = true;
    }
    fputs(marks[document->format].item, out);
    if (label) {
        fputs(marks[document->format].label, out);
        rp_write_text(out, document->format, label);
        fputs(marks[document->format].label_end, out);
    }
    va_list arguments;
    va_start(arguments, format);
    write_formatted(document, label ? rp_text_width(label) + 4 : 2, 2, format, arguments);
    va_end(arguments);
    fputs(marks[document->format].item_end, out);
}

void rp_put_facts(rp_document *document, const rp_facts *facts) {
    for (size_t i = 0; i < facts->count; i++) {
        rp_item(document, facts->items[i].name, "%s", facts->items[i].value);
    }
}

void rp_document_table(rp_document *document, rp_table *table) {
    if (!rp_table_write(table, rp_document_block(document), document->format)) {
        document->failed = true;
    }
    rp_table_free(table);
}

void rp_fold_begin(rp_document *document, const char *title) {
    if (document->format == RP_FORMAT_TERMINAL) {
        rp_heading(document, 3, "%s", title);
        return;
    }
    fputs("<details><summary>", rp_document_block(document));
    rp_write_text(document->out, RP_FORMAT_HTML, title);
    fputs("</summary>\n", document->out);
}

void rp_fold_end(rp_document *document) {
    if (document->format != RP_FORMAT_TERMINAL) {
        fputs("</details>\n", rp_document_block(document));
    }
}

bool rp_document_finish(rp_document *document) {
    end_list(document);
    return !document->failed && !ferror(document->out);
}
