#include <reports/soak.h>
#include <reports/table.h>

bool rp_write_soak(FILE *out, const rp_soak_row *rows, size_t count) {
    static const rp_column columns[] = {
        {"Pool", RP_ALIGN_LEFT},
        {"Returns", RP_ALIGN_LEFT},
        {"Reserved, 15 min", RP_ALIGN_RIGHT},
        {"Reserved, whole run", RP_ALIGN_RIGHT},
        {"Resident, 15 min", RP_ALIGN_RIGHT},
        {"Resident, whole run", RP_ALIGN_RIGHT},
        {"Memory", RP_ALIGN_LEFT},
    };
    rp_table table = RP_TABLE(columns);
    for (const rp_soak_row *row = rows; row < rows + count; row++) {
        rp_table_text(&table, row->pool);
        rp_table_text(&table, row->order);
        rp_table_text(&table, rp_bytes(row->reserved_bytes[0]).text);
        rp_table_text(&table, rp_bytes(row->reserved_bytes[1]).text);
        rp_table_text(&table, rp_bytes(row->resident_bytes[0]).text);
        rp_table_text(&table, rp_bytes(row->resident_bytes[1]).text);
        rp_table_text(&table, row->flat ? "flat" : "grows");
    }
    const bool written = rp_table_write(&table, out, RP_FORMAT_MARKDOWN);
    rp_table_free(&table);
    return written;
}
