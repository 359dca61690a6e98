#include "check.h"
#include "synthetic.h"

#include <reports/files.h>
#include <reports/terminal.h>
#include <scenarios/base.h>

/* Keeps one of the files, and lets the others go to /dev/null. */
typedef struct picker {
    const char *wanted;
    FILE *kept;
    FILE *dropped;
} picker;

static FILE *pick(void *context, const char *path) {
    const picker *files = context;
    return strcmp(path, files->wanted) == 0 ? files->kept : files->dropped;
}

static const char *file_of(const rp_results *results, const char *path) {
    picker files = {path, capture_begin(), fopen("/dev/null", "w")};
    assert_true(rp_write_files(results, (rp_destination){pick, &files}));
    fclose(files.dropped);
    return capture_end(files.kept);
}

static const char *terminal_of(const rp_results *results) {
    FILE *out = capture_begin();
    assert_true(rp_write_terminal(out, results));
    return capture_end(out);
}

static void the_answer_comes_first(void **state) {
    (void)state;
    rp_results results = synthetic_results((synthetic_run){0});
    const char *text = file_of(&results, "report.md");
    const char *in_order[] = {
        "| get ns | return ns | peak memory | worst frame µs | frame speedup |",
        "| game1 | malloc (system) | 4,500 | 1,500 | 1.00 MiB | 499 | 1.00× |",
        "| game1 | malloc (jemalloc) | 3,000 | 1,000 | 2.00 MiB | 400 | 1.25× (1.25–1.25) |",
        "| game1 | stack | 900 | 300 | 768 KiB | 250 | 2.00× (2.00–2.00) |",
        "| game1 | array |",
        "(charts/overview.svg)",
        "Pooling wins: array gains in the worst frame (125 µs, against 400 µs on jemalloc)",
        "Against jemalloc it saves 55.0 µs a frame, a negligible 0.33% of 16.7 ms",
        "Its objects move, and no pool with stable addresses clearly wins",
        "| peak memory | 512 KiB | 1.00 MiB | system | no gain over this malloc |",
        "4.00× (4.00–4.00) the speed of the system malloc, saving 75.0 µs",
        "3.20× (3.20–3.20) the speed of the best malloc",
        "stable addresses:** stack",
        "45.0 µs in allocation and 30.0 µs in layout",
        "**Leanest:** array, at 512 KiB",
        "the control strayed 0%",
        "the opening burst counts as loading",
        "ring (objects die out of order)",
        "(charts/scenario-1-frames.svg)",
        "### Cold start",
        "held resident",
        "| none | 250 |",
        "Made-up CPU |",
    };
    assert_lacks(text, "Warning");
    for (size_t i = 0; i < sizeof in_order / sizeof *in_order; i++) {
        assert_contains(text, in_order[i]);
        text = strstr(text, in_order[i]);
    }
    rp_results_free(&results);
}

static const char *markdown_of(const rp_results *results) {
    return file_of(results, "report.md");
}

static void every_finding_is_worded_with_its_figures(void **state) {
    (void)state;
    rp_results results = synthetic_results((synthetic_run){0});
    rp_scenario *scenario = results.scenarios;
    scenario->frame_seconds = 0.1;
    assert_contains(markdown_of(&results),
                    "A tie: no pool gains enough over malloc to matter. The best pool is array.");
    scenario->entrants[ENTRANT_ARRAY].memory.peak_rss_bytes = 8 << 20;
    scenario->entrants[ENTRANT_STACK].memory.peak_rss_bytes = 8 << 20;
    assert_contains(markdown_of(&results), "malloc wins: even the best pool, array, loses in peak "
                                           "memory (8.00 MiB, against 2.00 MiB on jemalloc).");
    scenario->frame_seconds = 0.02;
    assert_contains(markdown_of(&results),
                    "A trade-off: array gains in the worst frame (125 µs, against 400 µs on "
                    "jemalloc), but loses in peak memory");
    scenario->entrants[ENTRANT_ARRAY].rounds[0].worst_ns *= 100;
    assert_contains(
        markdown_of(&results),
        "Cannot tell, because the rounds leave it open whether array gains in the worst frame");
    scenario->round_count = 1;
    assert_contains(markdown_of(&results), "Cannot tell, because one round gives no interval");
    rp_results_free(&results);
}

static void a_tie_names_what_tuned_sizes_gain(void **state) {
    (void)state;
    rp_results results = synthetic_results((synthetic_run){0});
    rp_scenario *scenario = results.scenarios;
    scenario->frame_seconds = 0.03;
    rp_run_entrant *tuned = &scenario->warmings[1];
    synthetic_rename(&tuned->warming, "tuned");
    assert_contains(markdown_of(&results), "A tie: no pool gains enough");
    assert_lacks(markdown_of(&results), "With tuned sizes");
    for (size_t i = 0; i < scenario->frame_count; i++) {
        tuned->frame_ns[i] = 60e3;
    }
    for (size_t i = 0; i < scenario->round_count; i++) {
        tuned->rounds[i].worst_ns = 60e3;
    }
    assert_contains(markdown_of(&results), "A tie at the pools' starting sizes.");
    assert_contains(markdown_of(&results), "With tuned sizes, stack gains in the worst frame");
    rp_results_free(&results);
}

static void floor_changes_and_splits_are_in_the_answer(void **state) {
    (void)state;
    rp_results results = synthetic_results((synthetic_run){0});
    rp_scenario *scenario = results.scenarios;
    scenario->world_loads = sc_alloc(scenario->frame_count, sizeof(bool));
    scenario->world_loads[SYNTHETIC_SPIKE_FRAME] =
        scenario->world_loads[SYNTHETIC_SPIKE_FRAME + 1] = true;
    scenario->world_load_name = sc_copy_text("floor change");
    assert_contains(markdown_of(&results),
                    "The slowest of 2 floor changes takes 125 µs with array, 400 µs with malloc "
                    "(jemalloc), 499 µs with malloc (system).");
    assert_lacks(markdown_of(&results), "Hot/cold");
    scenario->entrants[ENTRANT_ARRAY].split = true;
    assert_contains(markdown_of(&results), "**Hot/cold split:** array.");
    rp_results_free(&results);
}

static void labels_and_warnings_reach_every_format(void **state) {
    (void)state;
    rp_results results = synthetic_results((synthetic_run){0});
    results.scenarios->tuned = results.scenarios->lower_bound = true;
    synthetic_slow_down(results.scenarios, ENTRANT_CONTROL, 0.9);
    const char *files[] = {"report.md", "report.html", NULL};
    for (size_t i = 0; i < 3; i++) {
        const char *text = files[i] ? file_of(&results, files[i]) : terminal_of(&results);
        assert_contains(text, "game1 (tuned, lower bound)");
        assert_contains(text, "in doubt for game1 (the control strayed 11%). Close other");
    }
    rp_results_free(&results);
}

static void three_scenarios_lead_and_the_others_follow(void **state) {
    (void)state;
    rp_results results = synthetic_results((synthetic_run){.scenarios = 5, .extra_pools = 5});
    synthetic_rename(&results.scenarios[1].notes[0], "cut short");
    results.scenarios[4].aged_heap = true;
    const char *text = terminal_of(&results);
    assert_memory_equal(text, "scenario  strategy ", 19);
    assert_contains(text, "game3     array ");
    assert_lacks(text, "game4     array ");
    assert_contains(text, "also has game4 (pooling wins), game5 (pooling wins).");
    assert_contains(text, "- Note in game1, game3: the opening burst counts as loading\n"
                          "- Left out: ring (objects die out of order).\n"
                          "- Note in game2: cut short\n");
    assert_lacks(text, "pool6");
    text = markdown_of(&results);
    const char *in_order[] = {"| game3 | array |",    "## The other workloads", "| game4 | array |",
                              "## With an aged heap", "| game5 | array |",      "**Aged heap:**",
                              "## The answer"};
    for (size_t i = 0; i < SC_COUNT(in_order); i++) {
        assert_contains(text, in_order[i]);
        text = strstr(text, in_order[i]);
    }
    rp_results_free(&results);
}

static void strategies_left_out_for_one_reason_share_a_line(void **state) {
    (void)state;
    rp_results results = synthetic_results((synthetic_run){0});
    rp_scenario *scenario = results.scenarios;
    rp_omission *all = realloc(scenario->omissions, 3 * sizeof *all);
    assert_non_null(all);
    all[1] = (rp_omission){strdup("scoped"), strdup("no bulk return")};
    all[2] = (rp_omission){strdup("queue"), strdup(all[0].reason)};
    scenario->omissions = all;
    scenario->omission_count = 3;
    assert_contains(file_of(&results, "report.md"),
                    "- **Left out:** ring, queue (objects die out of order).\n"
                    "- **Left out:** scoped (no bulk return).\n\n");
    rp_results_free(&results);
}

static void too_little_to_measure_is_noted(void **state) {
    (void)state;
    rp_results results = synthetic_results((synthetic_run){.scenarios = 2, .rounds = 3});
    assert_lacks(terminal_of(&results), "Little work");
    assert_lacks(terminal_of(&results), "Few rounds");
    results.scenarios[0].play_updates = 0;
    results.scenarios[1].round_count = 2;
    assert_contains(terminal_of(&results), "Little work in game1: ");
    assert_contains(terminal_of(&results), "Few rounds in game2: ");
    rp_results_free(&results);
}

static void the_csv_has_the_contracts_columns(void **state) {
    (void)state;
    rp_results results = synthetic_results((synthetic_run){0});
    results.scenarios->entrants[ENTRANT_STACK].memory.peak_rss_bytes = NAN;
    const char *text = file_of(&results, "results.csv");
    const char header[] = "scenario,strategy,allocator,get_ns,return_ns,op_ns,iterate_ns,"
                          "frame_p50_us,frame_p99_us,frame_max_us,peak_live_bytes,"
                          "peak_reserved_bytes,peak_rss_bytes,speedup,speedup_low,speedup_high,"
                          "checksum,";
    assert_memory_equal(text, header, strlen(header));
    assert_contains(text, "\r\ngame1,stack,system,900.000,300.000,600.000,380.000,49.990,");
    assert_contains(text, ",400000,786432,,2.0000,2.0000,2.0000,0xfedcba9876543210,candidate,");
    assert_contains(text, "\r\ngame1,control,system,");
    assert_contains(text, ",20.0000,,floor,");
    assert_contains(file_of(&results, "warming.csv"), "\r\ngame1,stack,system,none,50.000,");
    rp_results_free(&results);
}

static void users_names_stay_text(void **state) {
    (void)state;
    const char name[] = "=<i>|\x1b[x](y)";
    rp_results results = synthetic_results((synthetic_run){.scenarios = 2});
    rp_scenario *scenario = results.scenarios;
    char **names[] = {&scenario->name,
                      &scenario->types->name,
                      &scenario->notes[0],
                      &scenario->omissions->reason,
                      &scenario->entrants[ENTRANT_JEMALLOC].allocator,
                      &scenario->warmings->warming,
                      &results.machine.items->value,
                      &results.created};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        synthetic_rename(names[i], name);
    }
    const char *files[] = {"report.md", "report.html", "charts/overview.svg",
                           "charts/scenario-1-frames.svg", "charts/scenario-1-tradeoff.svg"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *text = file_of(&results, files[i]);
        assert_contains(text, "=&lt;i&gt;");
        assert_lacks(text, "<i>");
        assert_lacks(text, "\x1b");
    }
    assert_lacks(file_of(&results, "report.md"), "[x]");
    assert_lacks(terminal_of(&results), "\x1b");
    assert_contains(file_of(&results, "results.csv"), "\n'=<i>");
    assert_lacks(file_of(&results, "results.csv"), ",=");
    rp_results_free(&results);
}

static void the_page_is_self_contained(void **state) {
    (void)state;
    rp_results results = synthetic_results((synthetic_run){.scenarios = 2});
    const char *text = file_of(&results, "report.html");
    assert_contains(text, "Speed against memory");
    assert_contains(text, "all loading frames");
    assert_lacks(text, "src=");
    assert_lacks(text, "url(");
    assert_lacks(text, "href=\"h");
    rp_results_free(&results);
}

static void what_was_not_measured_stays_empty(void **state) {
    (void)state;
    rp_results results = synthetic_results((synthetic_run){0});
    rp_scenario *scenario = results.scenarios;
    memset(scenario->loading, true, scenario->frame_count);
    scenario->play_gets = scenario->play_returns = scenario->play_updates = 0;
    for (size_t i = 0; i < scenario->entrant_count; i++) {
        synthetic_slow_down(scenario, i, 0);
        scenario->entrants[i].memory.peak_rss_bytes = NAN;
    }
    assert_contains(terminal_of(&results), "Cannot tell, because no play frame was timed.");
    assert_lacks(terminal_of(&results), "Leanest");
    assert_contains(file_of(&results, "results.csv"), "\ngame1,stack,system,,,,,,,,400000,");
    assert_lacks(file_of(&results, "report.md"), "speedup.svg");
    rp_results_free(&results);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_answer_comes_first),
        cmocka_unit_test(every_finding_is_worded_with_its_figures),
        cmocka_unit_test(a_tie_names_what_tuned_sizes_gain),
        cmocka_unit_test(floor_changes_and_splits_are_in_the_answer),
        cmocka_unit_test(labels_and_warnings_reach_every_format),
        cmocka_unit_test(three_scenarios_lead_and_the_others_follow),
        cmocka_unit_test(strategies_left_out_for_one_reason_share_a_line),
        cmocka_unit_test(too_little_to_measure_is_noted),
        cmocka_unit_test(the_csv_has_the_contracts_columns),
        cmocka_unit_test(users_names_stay_text),
        cmocka_unit_test(the_page_is_self_contained),
        cmocka_unit_test(what_was_not_measured_stays_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
