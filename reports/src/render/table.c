#include <reports/table.h>

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNBROKEN_COLUMNS = 22 /* a page may break longer text over lines */
};

typedef struct rp_table_cell {
    char *text;
    double value;
    bool stressed;
    char *link; /* an id, or NULL */
} table_cell;

/* Takes `text`. */
static void add_cell(rp_table *table, char *text, double value) {
    SC_APPEND(table->cells, table->cell_count) = (table_cell){.text = text, .value = value};
}

void rp_table_text(rp_table *table, const char *text) {
    add_cell(table, sc_copy_text(text ? text : ""), NAN);
}

void rp_table_printf(rp_table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sc_vformat(format, arguments);
    va_end(arguments);
    add_cell(table, text, NAN);
}

void rp_table_number(rp_table *table, double value, rp_number shown) {
    add_cell(table, sc_copy_text(shown.text), value);
}

void rp_table_sort_by(rp_table *table, double value) {
    table->cells[table->cell_count - 1].value = value;
}

void rp_table_link(rp_table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    table->cells[table->cell_count - 1].link = sc_vformat(format, arguments);
    va_end(arguments);
}

void rp_table_stress(rp_table *table) {
    if (table->cell_count > 0) {
        table->cells[table->cell_count - 1].stressed = true;
    }
}

/* Row 0 holds the titles. */
static const char *text_at(const rp_table *table, size_t row, size_t column) {
    return row == 0 ? table->columns[column].title
                    : table->cells[(row - 1) * table->column_count + column].text;
}

static void write_aligned_row(const rp_table *table, FILE *out, size_t row, const size_t *widths) {
    size_t owed = 0; /* spaces wait for text to follow them, so that no line ends in any */
    for (size_t column = 0; column < table->column_count; column++) {
        const char *text = text_at(table, row, column);
        size_t padding = widths[column] - rp_text_width(text);
        bool right = table->columns[column].align == RP_ALIGN_RIGHT;
        owed += right ? padding : 0;
        if (text[0]) {
            fprintf(out, "%*s", (int)owed, "");
            rp_write_text(out, RP_FORMAT_TERMINAL, text);
            owed = 0;
        }
        owed += (right ? 0 : padding) + 2;
    }
    fputc('\n', out);
}

static void write_terminal(const rp_table *table, FILE *out) {
    size_t *widths = sc_alloc(table->column_count, sizeof *widths);
    size_t rows = table->cell_count / table->column_count + 1;
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < table->column_count; column++) {
            size_t width = rp_text_width(text_at(table, row, column));
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    for (size_t row = 0; row < rows; row++) {
        write_aligned_row(table, out, row, widths);
    }
    free(widths);
}

static void write_markdown(const rp_table *table, FILE *out) {
    for (size_t column = 0; column < table->column_count; column++) {
        fputs("| ", out);
        rp_write_text(out, RP_FORMAT_MARKDOWN, table->columns[column].title);
        fputc(' ', out);
    }
    fputs("|\n", out);
    for (size_t column = 0; column < table->column_count; column++) {
        fputs(table->columns[column].align == RP_ALIGN_RIGHT ? "| ---: " : "| --- ", out);
    }
    fputs("|\n", out);
    for (size_t i = 0; i < table->cell_count; i++) {
        const table_cell *cell = &table->cells[i];
        const char *stress = cell->stressed && cell->text[0] ? "**" : "";
        fprintf(out, "| %s", stress);
        rp_write_text(out, RP_FORMAT_MARKDOWN, cell->text);
        fprintf(out, "%s %s", stress, (i + 1) % table->column_count == 0 ? "|\n" : "");
    }
}

static const char *html_class(const rp_table *table, size_t column) {
    return table->columns[column].align == RP_ALIGN_RIGHT ? " class=\"n\"" : "";
}

/* Small values, such as a frame's time in seconds, need more to keep their order. */
static int sorting_decimals(double value) {
    if (value == floor(value)) {
        return 0;
    }
    return fabs(value) < 1 ? 10 : 4;
}

static void write_html_cell(const rp_table *table, FILE *out, const table_cell *cell,
                            size_t column) {
    const bool is_long = table->columns[column].align == RP_ALIGN_LEFT &&
                         rp_text_width(cell->text) > UNBROKEN_COLUMNS;
    fprintf(out, "<td%s", is_long ? " class=\"long\"" : html_class(table, column));
    if (isfinite(cell->value)) {
        fprintf(out, " data-v=\"%s\"", rp_fixed(cell->value, sorting_decimals(cell->value)).text);
    }
    fputc('>', out);
    if (cell->link != NULL) {
        fputs("<a href=\"#", out);
        rp_write_text(out, RP_FORMAT_HTML, cell->link);
        fputs("\">", out);
    }
    fputs(cell->stressed ? "<b>" : "", out);
    rp_write_text(out, RP_FORMAT_HTML, cell->text);
    fputs(cell->stressed ? "</b>" : "", out);
    fputs(cell->link != NULL ? "</a></td>" : "</td>", out);
}

static void write_html(const rp_table *table, FILE *out) {
    fputs("<div class=\"table\"><table>\n<thead><tr>", out);
    for (size_t column = 0; column < table->column_count; column++) {
        fprintf(out, "<th scope=\"col\"%s>", html_class(table, column));
        rp_write_text(out, RP_FORMAT_HTML, table->columns[column].title);
        fputs("</th>", out);
    }
    fputs("</tr></thead>\n<tbody>\n", out);
    for (size_t i = 0; i < table->cell_count; i++) {
        size_t column = i % table->column_count;
        fputs(column == 0 ? "<tr>" : "", out);
        write_html_cell(table, out, &table->cells[i], column);
        fputs(column + 1 == table->column_count ? "</tr>\n" : "", out);
    }
    fputs("</tbody></table></div>\n", out);
}

bool rp_table_write(const rp_table *table, FILE *out, rp_format format) {
    if (table->column_count == 0 || table->cell_count % table->column_count != 0) {
        return false;
    }
    if (format == RP_FORMAT_TERMINAL) {
        write_terminal(table, out);
    } else if (format == RP_FORMAT_MARKDOWN) {
        write_markdown(table, out);
    } else {
        write_html(table, out);
    }
    return true;
}

void rp_table_free(rp_table *table) {
    for (size_t i = 0; i < table->cell_count; i++) {
        free(table->cells[i].text);
        free(table->cells[i].link);
    }
    free(table->cells);
    *table = (rp_table){.columns = table->columns, .column_count = table->column_count};
}
