#include <reports/csv.h>
#include <reports/document.h>
#include <reports/micro.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void write_row(rp_csv *csv, const rp_micro_case *micro_case, const rp_micro_row *row) {
    rp_csv_text(csv, "strategy", row->strategy);
    rp_csv_text(csv, "allocator", row->allocator);
    rp_csv_text(csv, "case", micro_case->name);
    rp_csv_integer(csv, "size", micro_case->object_size);
    rp_csv_integer(csv, "threads", micro_case->threads);
    rp_csv_integer(csv, "batch", micro_case->batch);
    rp_csv_number(csv, "op_ns", row->op_ns, 3);
    rp_csv_number(csv, "op_ns_min", row->op_ns_min, 3);
    rp_csv_number(csv, "op_ns_max", row->op_ns_max, 3);
    rp_csv_interval(csv, "speedup", row->speedup, 4);
    rp_csv_text(csv, "best_malloc", micro_case->best_malloc->allocator);
    rp_csv_interval(csv, "of_best", row->of_best, 4);
    rp_csv_integer(csv, "rounds", row->rounds);
    rp_csv_text(csv, "provider", row->provider);
    rp_csv_end_row(csv);
}

bool rp_write_micro_csv(FILE *out, const rp_micro_case *cases, size_t count) {
    rp_csv csv = {.out = out, .in_header = true};
    const rp_micro_row blank = {0};
    write_row(&csv, &(rp_micro_case){.best_malloc = &blank}, &blank);
    for (const rp_micro_case *each = cases; each < cases + count; each++) {
        for (size_t i = 0; i < each->row_count; i++) {
            write_row(&csv, each, &each->rows[i]);
        }
    }
    return !ferror(out);
}

static void write_table(rp_document *document, const rp_micro_case *cases, size_t count) {
    rp_column *columns = sc_alloc(count + 1, sizeof *columns);
    columns[0] = (rp_column){"strategy", RP_ALIGN_LEFT};
    for (size_t i = 0; i < count; i++) {
        columns[i + 1] = (rp_column){cases[i].name, RP_ALIGN_RIGHT};
    }
    rp_table table = {.columns = columns, .column_count = count + 1};
    for (const rp_micro_row *row = cases->rows; row < cases->rows + cases->row_count; row++) {
        rp_table_text(&table, row->label);
        for (const rp_micro_case *each = cases; each < cases + count; each++) {
            double ns = NAN;
            for (size_t i = 0; i < each->row_count; i++) {
                ns = strcmp(each->rows[i].label, row->label) == 0 ? each->rows[i].op_ns : ns;
            }
            rp_table_text(&table, rp_rounded(ns).text);
        }
    }
    rp_heading(document, 2, "%u-byte objects on %s, in ns", cases->object_size,
               cases->threads == 1 ? "one thread" : "each of two threads");
    rp_document_table(document, &table);
    free(columns);
}

bool rp_write_micro_summary(FILE *out, const rp_micro_case *cases, size_t count, rp_format format) {
    rp_document document = {.out = out, .format = format};
    const rp_micro_case *end = cases + count;
    uint32_t shown_size = cases->object_size;
    rp_heading(&document, 1, "Micro-benchmarks");
    for (const rp_micro_case *each = cases; each < end; each++) {
        shown_size = each->object_size == 64 ? 64 : shown_size;
        if (each->headline == NULL) {
            continue;
        }
        if (!document.in_list) {
            rp_paragraph(&document, "A get and a return of 64 bytes, in batches of %s (lifo):",
                         rp_count(each->batch).text);
        }
        rp_item(&document, each->threads == 1 ? "Stack pool" : "Concurrent pool, two threads",
                "%s the time of the best malloc: %s ns against %s ns on %s",
                rp_ratio_interval(each->headline->of_best).text,
                rp_rounded(each->headline->op_ns).text, rp_rounded(each->best_malloc->op_ns).text,
                each->best_malloc->allocator);
    }
    for (const rp_micro_case *first = cases, *next = first; first < end; first = next) {
        while (next < end && next->object_size == first->object_size &&
               next->threads == first->threads) {
            next++;
        }
        if (format != RP_FORMAT_TERMINAL || first->object_size == shown_size) {
            write_table(&document, first, (size_t)(next - first));
        }
    }
    rp_paragraph(&document, "get, return and iterate are for one object; the other cases are a get "
                            "plus a return.");
    return rp_document_finish(&document);
}
