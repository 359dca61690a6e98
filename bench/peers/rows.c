#include "rows.h"

#include "system/memory.h"

#define BOOST "boost::pool"

/* clang-format off */
const pb_work pb_works[] = {
    {"pair", {PB_PATTERN_PAIR, 64, 2048, 1}, 0, 16, 7, 10, {"foonathan", "std::pmr", "malloc"},
     {{"stack-pair", "stack", {BOOST}, 1.0, true},
      {"handle-pair", "handle", {"stack"}, 1.5, false},
      {"checked-pair", "stack_checked", {"malloc"}, 1.0, false}}},
    {"LIFO batch", {PB_PATTERN_LIFO, 64, 2048, 1}, 0, 16, 7, 10, {"foonathan", "std::pmr"},
     {{"stack-lifo", "stack", {BOOST}, 1.0, true},
      {"malloc-lifo", "stack", {"malloc"}, 0.35, false},
      {"handle-lifo", "handle", {"stack"}, 1.5, false},
      {"checked-lifo", "stack_checked", {"malloc"}, 1.0, false},
      {"control", "stack", {"stack again"}, 0, false}}},
    {"FIFO batch", {PB_PATTERN_FIFO, 64, 2048, 1}, 0, 16, 7, 10, {"foonathan", "std::pmr"},
     {{"stack-fifo", "stack", {BOOST}, 1.0, true},
      {"malloc-fifo", "stack", {"malloc"}, 0.35, false},
      {"bulk-stack", "stack bulk", {"stack"}, 0, false}}},
    {"random batch", {PB_PATTERN_RANDOM, 64, 2048, 1}, 0, 16, 7, 10, {"foonathan", "std::pmr"},
     {{"stack-random", "stack", {BOOST}, 0.6, false},
      {"malloc-random", "stack", {"malloc"}, 0.35, false},
      {"handle-random", "handle", {"stack"}, 1.5, false},
      {"checked-random", "stack_checked", {"malloc"}, 1.0, false}}},
    {"churn at 2k", {PB_PATTERN_CHURN, 64, 2048, 1}, 0, 256, 7, 10, {"foonathan", "std::pmr"},
     {{"stack-churn-2k", "stack", {BOOST}, 1.0, true},
      {"handle-churn-2k", "handle", {"stack"}, 1.5, false},
      {"checked-churn-2k", "stack_checked", {"malloc"}, 1.0, false}}},
    {"churn at 100k", {PB_PATTERN_CHURN, 64, 100000, 1}, 0, 768, 3, 8, {"foonathan", "malloc"},
     {{"stack-churn-100k", "stack", {BOOST}, 1.0, true}}},
    {"churn at 1M", {PB_PATTERN_CHURN, 64, 1000000, 1}, 0, 256, 7, 6, {"foonathan"},
     {{"stack-churn-1m", "stack", {BOOST}, 0.7, false}}},

    {"two threads, bursts of 128", {PB_PATTERN_FIFO, 64, 128, 2}, 0, 256, 5, 10,
     {"moodycamel", "std::pmr synchronized"},
     {{"concurrent-128", "concurrent", {"malloc"}, 0.45, false},
      {"bulk-concurrent", "concurrent bulk", {"concurrent"}, 0, false}}},
    {"two threads, bursts of 1,024", {PB_PATTERN_FIFO, 64, 1024, 2}, 0, 32, 5, 10,
     {"moodycamel", "std::pmr synchronized"},
     {{"concurrent-1024", "concurrent", {"malloc"}, 0.45, false}}},
    {"producer to consumer", {PB_PATTERN_HANDOFF, 64, 128, 2}, 0, 256, 5, 8, {NULL},
     {{"concurrent-handoff", "concurrent", {"malloc", "moodycamel"},
       0.3, false}}},

    {"deactivate, activate and rewrite, 10k entities", {PB_PATTERN_CHURN, 64, 10000, 1},
     PB_BURST, 128, 5, 10, {"EnTT group", "ECS bit"},
     {{"ecs-cycle-10k", "ECS tag", {"EnTT tag"}, 0.5, false}}},
    {"deactivate, activate and rewrite, 100k entities", {PB_PATTERN_CHURN, 64, 100000, 1},
     PB_BURST, 256, 3, 8, {"EnTT group", "ECS bit"},
     {{"ecs-cycle-100k", "ECS tag", {"EnTT tag"}, 0.5, false}}},
    {"iteration, 10k entities", {PB_PATTERN_ITERATE, 64, 10000, 1},
     5000, 32, 7, 10, {"EnTT tag", "EnTT group", "ECS bit"},
     {{"ecs-iterate", "ECS tag", {"plain arrays"}, 1.1, false}}},

    {"8k particles, 1.7% replaced a frame", {PB_PATTERN_ITERATE, 64, 8192, 1},
     8192, 32, 7, 10, {NULL},
     {{"particles-array", "struct array", {"malloc list", "boost::pool list", "plf::colony"},
       0.65, false},
      {"particles-columns", "columns", {"malloc list", "boost::pool list", "plf::colony"},
       0.25, false},
      {"particles-vector", "struct array", {"std::vector"}, 0, false}}},
};
/* clang-format on */

const size_t pb_work_count = PB_COUNT(pb_works);
