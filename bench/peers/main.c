/* `make bench-peers`: gamepool beside the best other pools and mallocs, as one markdown table. */
#include "cli/shared_options.h"
#include "footprint.h"
#include "player.h"
#include "system/machine.h"
#include "system/message.h"

#include <reports/document.h>
#include <scenarios/base.h>

#include <string.h>

static const pb_option options[] = {
    {"rounds", "N", "fresh processes for each entrant", 0},
    {"brief", NULL, "leave out the entrants that the chosen rows do not need", 0},
    {"allocator", "A,B", "these mallocs, beside the system's (default: all that are installed)", 0},
    {0}};

static const char *row_name(size_t index) {
    for (const pb_peer_work *work = pb_peer_works; work < pb_peer_works + pb_peer_work_count;
         work++) {
        for (size_t i = 0; i < PB_MAX_WORK_ROWS && work->rows[i].name != NULL; i++) {
            if (index-- == 0) {
                return work->rows[i].name;
            }
        }
    }
    return pb_footprint_row(index);
}

static bool filters_match(const pb_args *args) {
    for (size_t i = 0; i < args->operand_count; i++) {
        const pb_peer_settings one = {.filters = &args->operands[i], .filter_count = 1};
        size_t row = 0;
        while (row_name(row) != NULL && !pb_row_chosen(&one, row_name(row))) {
            row++;
        }
        if (row_name(row) == NULL) {
            return pb_error_unknown("row", args->operands[i], row_name);
        }
    }
    return true;
}

static void note_absent_peers(rp_document *document) {
    static const char *const peers[][2] = {
        {"boost::pool", "Debian package libboost-dev"},
        {"foonathan", "Debian package libfoonathan-memory-dev"},
        {"plf::colony", "Debian package libplf-colony-dev"},
        {"moodycamel", "Debian package libconcurrentqueue-dev"},
        {"EnTT tag", "conda-forge's entt, with its prefix in CMAKE_PREFIX_PATH"}};
    for (size_t i = 0; i < SC_COUNT(peers); i++) {
        if (!pb_peer_entrant_exists(peers[i][0])) {
            rp_item(document, "skipped", "%s was not found (%s)", peers[i][0], peers[i][1]);
        }
    }
}

static bool print(rp_table *table, const pb_allocators *allocators) {
    rp_document document = {.out = stdout, .format = RP_FORMAT_MARKDOWN};
    rp_document_table(&document, table);
    rp_results run = {0};
    pb_describe_run(allocators, &run);
    rp_put_facts(&document, &run.machine);
    rp_item(&document, "compiler", "%s, %s", rp_facts_find(&run.compiler, "name"),
            rp_facts_find(&run.compiler, "flags"));
    for (size_t i = 0; i < allocators->count; i++) {
        rp_item(&document, "malloc", "%s", rp_facts_find(&run.versions, allocators->items[i].name));
    }
    rp_put_facts(&document, &run.settings);
    rp_item(&document, "peers", "%s", PEER_VERSIONS);
    note_absent_peers(&document);
    rp_results_free(&run);
    return rp_document_finish(&document);
}

static bool race_all(pb_peer_settings settings) {
    double work_count = 0;
    for (size_t i = 0; i < pb_peer_work_count; i++) {
        work_count += pb_peer_work_chosen(&settings, &pb_peer_works[i]);
    }
    pb_progress progress;
    pb_progress_start(&progress, work_count);
    settings.progress = &progress;
    rp_table table = pb_peer_table();
    bool measured = true;
    for (size_t i = 0; measured && i < pb_peer_work_count; i++) {
        measured = !pb_peer_work_chosen(&settings, &pb_peer_works[i]) ||
                   pb_peer_race(&pb_peer_works[i], &settings, &table);
    }
    pb_progress_finish(&progress);
    if (!measured || !pb_footprints(&settings, &table)) {
        rp_table_free(&table);
        return false;
    }
    return print(&table, settings.allocators);
}

static pb_exit run(const pb_args *args) {
    uint64_t rounds = 0;
    if (!pb_arg_integer(args, "rounds", 1, PB_MAX_ROUNDS, &rounds) || !filters_match(args)) {
        return PB_EXIT_USAGE;
    }
    pb_allocators allocators;
    pb_exit status = pb_arg_allocators(args, &allocators);
    if (status == PB_EXIT_OK &&
        !race_all((pb_peer_settings){.allocators = &allocators,
                                     .filters = args->operands,
                                     .filter_count = args->operand_count,
                                     .rounds = (uint32_t)rounds,
                                     .brief = pb_arg_given(args, "brief")})) {
        status = PB_EXIT_FAILED;
    }
    pb_allocators_free(&allocators);
    return status;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "probe") == 0) {
        pb_allocator_answer_probe();
        return PB_EXIT_OK;
    }
    if (argc == 2 && strcmp(argv[1], "worker") == 0) {
        return pb_contest_serve(&pb_peer_player) ? PB_EXIT_OK : PB_EXIT_FAILED;
    }
    static const pb_command command = {
        .name = "peers",
        .operands = "[ROW...]",
        .summary = "time gamepool beside other pools and mallocs",
        .details = "The program is poolbench-peers. A ROW is the beginning of a name in the "
                   "table's first column, such as stack, ecs-cycle or memory.",
        .options = {options},
        .max_operands = SIZE_MAX,
        .run = run};
    return (int)pb_command_run(&command, argc - 1, argv + 1);
}
