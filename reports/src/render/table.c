#include <reports/table.h>

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef struct rp_table_cell {
    char *text;
    double value;
    bool stressed;
} table_cell;

/* Takes `text`. */
static void add_cell(rp_table *table, char *text, double value) {
    SC_APPEND(table->cells, table->cell_count) = (table_cell){text, value, false};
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

static void write_html(const rp_table *table, FILE *out) {
    fputs("<div class=\"table\"><table>\n<thead><tr>", out);
    for (size_t column = 0; column < table->column_count; column++) {
        fprintf(out, "<th scope=\"col\"%s>", html_class(table, column));
        rp_write_text(out, RP_FORMAT_HTML, table->columns[column].title);
        fputs("</th>", out);
    }
    fputs("</tr></thead>\n<tbody>\n", out);
    for (size_t i = 0; i < table->cell_count; i++) {
        const table_cell *cell = &table->cells[i];
        size_t column = i % table->column_count;
        fprintf(out, "%s<td%s", column == 0 ? "<tr>" : "", html_class(table, column));
        if (isfinite(cell->value)) {
            int decimals = cell->value == floor(cell->value) ? 0 : 4;
            fprintf(out, " data-v=\"%s\"", rp_fixed(cell->value, decimals).text);
        }
        fputs(cell->stressed ? "><b>" : ">", out);
        rp_write_text(out, RP_FORMAT_HTML, cell->text);
        fputs(cell->stressed ? "</b></td>" : "</td>", out);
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
    }
    free(table->cells);
    *table = (rp_table){.columns = table->columns, .column_count = table->column_count};
}
