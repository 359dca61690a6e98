#include "micro/benchmark_report.h"

#include "system/message.h"

#include <reports/text.h>
#include <scenarios/base.h>

json_t *pb_benchmark_report_create(void) {
    return sc_required(json_pack("{s:{}, s:[]}", "context", "benchmarks"));
}

/* The same for a quick run and a full one, so that compare.py can pair them. */
static json_t *case_name(const pb_entrant *entrant) {
    const pb_load *load = &entrant->task.load;
    char *name =
        sc_format("%s/%s/%s/size:%u/threads:%u", entrant->task.strategy, entrant->allocator->name,
                  pb_pattern_name(load->pattern), load->object_size, load->threads);
    char *valid = rp_text_as_utf8(name);
    json_t *text = json_string(valid);
    free(valid);
    free(name);
    return text;
}

bool pb_benchmark_report_add(json_t *report, const pb_entrant *entrant, const pb_turn *turn,
                             size_t family, uint32_t rounds) {
    json_error_t problem;
    json_t *turn_report = json_loads(turn->report, 0, &problem);
    json_t *context = NULL;
    json_t *run = NULL;
    if (turn_report == NULL || json_unpack_ex(turn_report, &problem, 0, "{s:o, s:[o!]}", "context",
                                              &context, "benchmarks", &run) != 0) {
        json_decref(turn_report);
        return pb_error("cannot read Google Benchmark's report: %s", problem.text);
    }
    json_t *runs = json_object_get(report, "benchmarks");
    if (json_array_size(runs) == 0) {
        json_object_del(context, "host_name");
        json_object_set(report, "context", context);
    }
    json_t *changes = json_pack(
        "{s:o, s:o, s:i, s:i, s:i, s:i}", "name", case_name(entrant), "run_name",
        case_name(entrant), "family_index", (int)family, "repetitions", (int)rounds,
        "repetition_index", (int)entrant->rounds - 1, "threads", (int)entrant->task.load.threads);
    if (json_object_update(run, changes) != 0 || json_array_append(runs, run) != 0) {
        sc_out_of_memory();
    }
    json_decref(changes);
    json_decref(turn_report);
    return true;
}

bool pb_benchmark_report_write(FILE *out, const json_t *report) {
    if (json_dumpf(report, out, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) != 0) {
        return false;
    }
    return fputc('\n', out) != EOF;
}
