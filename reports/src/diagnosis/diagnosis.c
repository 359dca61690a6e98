#include "allocators/race_words.h"
#include "render/page.h"

#include <reports/diagnosis.h>
#include <reports/profile_files.h>

enum {
    FEW_CHANGES = 3
};

void rp_word_profile(rp_document *document, const void *record) {
    if (document->format == RP_FORMAT_TERMINAL) {
        rp_put_profile_brief(document, record);
    } else {
        rp_put_profile_answer(document, record);
    }
}

void rp_word_tuning(rp_document *document, const void *record) {
    const rp_tuning *tuning = record;
    for (size_t i = 0; i < tuning->scenario_count; i++) {
        rp_put_code_advice(document, &tuning->scenarios[i].advice, FEW_CHANGES);
    }
}

void rp_word_race(rp_document *document, const void *record) {
    rp_put_race_brief(document, record);
}

/* `page` is the name of the stage's own, without its ending. */
static void put_stage(rp_document *document, const char *heading, const rp_stage_outcome *stage,
                      const char *page) {
    rp_heading(document, 2, "%s", heading);
    if (stage->failure != NULL) {
        rp_paragraph(document, "Cannot tell: %s", stage->failure);
        return;
    }
    fputs(stage->words[document->format], rp_document_block(document));
    if (document->format == RP_FORMAT_HTML) {
        fprintf(rp_document_block(document), "<p>More in <a href=\"%s.html\">%s.html</a>.</p>\n",
                page, page);
    } else if (document->format == RP_FORMAT_MARKDOWN) {
        fprintf(rp_document_block(document), "More in [%s.md](%s.md).\n", page, page);
    }
}

static void put_check(rp_document *document, const rp_diagnosis *diagnosis) {
    rp_heading(document, 2, "Keep it so");
    if (diagnosis->profile.failure != NULL) {
        rp_paragraph(document, "There is no recording that could serve as a baseline.");
        return;
    }
    rp_paragraph(document, "Run the first line once. In CI, the second fails a build that "
                           "allocates more.");
    rp_shell_lines(document, (const char *[]){diagnosis->keep_line, diagnosis->check_line, NULL});
}

static void put_answers(rp_document *document, const rp_diagnosis *diagnosis) {
    put_stage(document, "What allocation costs", &diagnosis->profile, "profile");
    put_stage(document, "What to ship", &diagnosis->race, "race");
    put_stage(document, "What to change in the code", &diagnosis->tune, "tuning");
    put_check(document, diagnosis);
}

static bool write_page(FILE *out, const rp_diagnosis *diagnosis, rp_format format) {
    rp_document document = {.out = out, .format = format};
    if (format == RP_FORMAT_HTML) {
        rp_page_begin(out, diagnosis->command, "");
        fputs("<main>\n", out);
    }
    rp_heading(&document, 1, "Diagnosis of %s", diagnosis->command);
    put_answers(&document, diagnosis);
    const bool written = rp_document_finish(&document);
    if (format == RP_FORMAT_HTML) {
        fputs("</main>\n", out);
        rp_page_end(out, "");
    }
    return written;
}

bool rp_write_diagnosis(const rp_diagnosis *diagnosis, rp_destination to) {
    RP_WRITE_FILE(to, "diagnosis.html", write_page, diagnosis, RP_FORMAT_HTML);
    RP_WRITE_FILE(to, "diagnosis.md", write_page, diagnosis, RP_FORMAT_MARKDOWN);
    return !to.failed;
}

bool rp_write_diagnosis_terminal(FILE *out, const rp_diagnosis *diagnosis) {
    rp_document document = {.out = out, .format = RP_FORMAT_TERMINAL};
    put_answers(&document, diagnosis);
    return rp_document_finish(&document);
}
