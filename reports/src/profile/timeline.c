/* timeline.json, in Chrome's trace-event format, which Perfetto opens. It is written an event at a
 * time, since an hour has a million. Times are the recording's own, with the recorder's cost. */
#include "profile/parts.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static bool write_string(FILE *out, const char *text) {
    char *valid = rp_text_as_utf8(text);
    json_t *string = valid ? json_string(valid) : NULL;
    const bool written = string && json_dumpf(string, out, JSON_ENCODE_ANY) == 0;
    json_decref(string);
    free(valid);
    return written;
}

/* The caller adds the rest, and the closing brace. */
static void begin_event(FILE *out, const char *name, char phase, double start_us) {
    fprintf(out, ",\n{\"name\":\"%s\",\"ph\":\"%c\",\"pid\":1,\"tid\":1,\"ts\":%s", name, phase,
            rp_fixed(start_us, 0).text);
}

static void write_counter(FILE *out, const char *name, double start_us, double value) {
    if (isfinite(value)) {
        begin_event(out, name, 'C', start_us);
        fprintf(out, ",\"args\":{\"value\":%s}}", rp_fixed(value, value != floor(value)).text);
    }
}

static bool write_frame(FILE *out, const rp_profile *profile, const rp_profile_frame *frame) {
    char name[32];
    snprintf(name, sizeof name, "%s %u", frame->loading ? "loading" : "frame",
             (unsigned)frame->number);
    /* Rounding must not make neighbours overlap, which viewers take for bad nesting. */
    const double end_us = frame + 1 < profile->frames + profile->frame_count
                              ? frame[1].start_us
                              : frame->start_us + frame->frame_us + fmax(frame->recorder_us, 0);
    begin_event(out, name, 'X', round(frame->start_us));
    fprintf(out, ",\"dur\":%s,\"args\":{\"frame_us\":%s,\"top_site\":",
            rp_fixed(round(end_us) - round(frame->start_us), 0).text,
            rp_fixed(frame->frame_us, 1).text);
    const bool written = write_string(
        out, frame->site_count > 0
                 ? rp_site_place(profile, profile->frame_sites[frame->first_site].site)->site
                 : "");
    fputs("}}", out);
    write_counter(out, "allocations", frame->start_us, (double)frame->allocations);
    write_counter(out, "allocator µs", frame->start_us, frame->allocator_us);
    write_counter(out, "page faults", frame->start_us, frame->page_faults);
    write_counter(out, "live bytes", end_us, (double)frame->live_bytes);
    return written;
}

static bool write_hitch(FILE *out, const rp_profile *profile, const rp_slow_frame *slow) {
    rp_sentence words = {0};
    rp_say_cause(&words, profile, slow);
    begin_event(out, "hitch", 'i', profile->frames[slow->frame].start_us);
    fputs(",\"s\":\"p\",\"args\":{\"cause\":", out);
    const bool written = write_string(out, words.said.text);
    fputs("}}", out);
    sc_string_free(&words.said);
    return written;
}

bool rp_write_timeline(FILE *out, const rp_profile *profile) {
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
          "{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":1,\"args\":{\"name\":",
          out);
    bool written = write_string(out, profile->name);
    fputs("}}", out);
    if (profile->frame_count > 0) {
        begin_event(out, "thread_name", 'M', 0);
        fputs(",\"args\":{\"name\":\"frames\"}}", out);
    }
    for (size_t i = 0; written && i < profile->frame_count; i++) {
        written = write_frame(out, profile, &profile->frames[i]);
    }
    for (size_t i = 0; written && i < profile->slowest_count; i++) {
        const rp_slow_frame *slow = &profile->slowest[i];
        written = slow->cause == RP_CAUSE_NONE || write_hitch(out, profile, slow);
    }
    for (size_t i = 0; profile->frame_count == 0 && i < profile->memory_count; i++) {
        const rp_memory_point *point = &profile->memory[i];
        write_counter(out, "live bytes", point->seconds * 1e6, (double)point->live_bytes);
    }
    fputs("\n]}\n", out);
    return written;
}
