#include "diagnose/stage.h"

#include "game/scratch.h"
#include "system/message.h"
#include "system/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child writes its answer in each format, or else its error. Each ends in a zero byte. */
typedef struct stage_child {
    FILE *out;
    rp_stage_wording *wording;
} stage_child;

static bool take_answer(void *user, const void *record) {
    const stage_child *child = user;
    bool written = true;
    for (int format = 0; format < RP_DIAGNOSIS_FORMATS; format++) {
        rp_document document = {.out = child->out, .format = (rp_format)format};
        child->wording(&document, record);
        written &= rp_document_finish(&document);
        fputc('\0', child->out);
    }
    return written;
}

static _Noreturn void be_stage(pb_stage_work *work, const void *request, stage_child child,
                               pid_t parent) {
    /* Not SIGKILL, so that it can remove a file that it has begun. */
    signal(SIGTERM, SIG_DFL);
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    const bool done = work(request, (pb_answer_taker){take_answer, &child});
    if (!done) {
        rewind(child.out);
        fprintf(child.out, "%s%c", pb_first_error(), '\0');
    }
    const bool told = fflush(child.out) == 0;
    _exit(done && told ? EXIT_SUCCESS : EXIT_FAILURE);
}

static char *read_text(FILE *from) {
    sc_string text = {0};
    for (int byte; (byte = fgetc(from)) > 0;) {
        fputc(byte, sc_string_stream(&text));
    }
    return sc_string_finish(&text);
}

/* An error's remedies have lines of their own, and the page has one paragraph for it. */
static char *read_reason(FILE *from) {
    char *lines = read_text(from);
    sc_string reason = {0};
    for (const char *at = lines; *at != '\0'; at++) {
        if (*at == '\n') {
            fputs(at > lines && at[-1] == '.' ? " " : ". ", sc_string_stream(&reason));
        } else {
            fputc(*at, sc_string_stream(&reason));
        }
    }
    free(lines);
    return sc_string_finish(&reason);
}

static rp_stage_outcome read_outcome(FILE *from, int status) {
    rp_stage_outcome outcome = {0};
    rewind(from);
    if (status == 0) {
        for (size_t format = 0; format < RP_DIAGNOSIS_FORMATS; format++) {
            outcome.words[format] = read_text(from);
        }
        return outcome;
    }
    outcome.failure = read_reason(from);
    if (WIFSIGNALED(status) || outcome.failure[0] == '\0') {
        char *ending = pb_process_describe(status);
        free(outcome.failure);
        outcome.failure = sc_format("this stage %s", ending);
        free(ending);
    }
    return outcome;
}

rp_stage_outcome pb_run_stage(pb_stage_work *work, const void *request, rp_stage_wording *wording) {
    pb_scratch told;
    if (!pb_scratch_open_for(&told, NULL)) {
        return (rp_stage_outcome){.failure = sc_copy_text("this stage could not be started")};
    }
    const pid_t parent = getpid();
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        be_stage(work, request, (stage_child){told.file, wording}, parent);
    }
    rp_stage_outcome outcome = {0};
    if (child < 0) {
        outcome.failure = sc_format("this stage could not be started: %s", strerror(errno));
    } else {
        outcome = read_outcome(told.file, pb_process_wait(child));
    }
    pb_scratch_close(&told);
    return outcome;
}

void pb_stage_outcome_free(rp_stage_outcome *outcome) {
    free(outcome->failure);
    for (size_t format = 0; format < RP_DIAGNOSIS_FORMATS; format++) {
        free(outcome->words[format]);
    }
    *outcome = (rp_stage_outcome){0};
}
