#include "measure/schedule.h"
#include "unit.h"

#include <scenarios/base.h>

#include <stdlib.h>

/* Writes down who ran. */
typedef struct diary {
    sc_string text;
    unsigned absent;    /* a bit for each entrant */
    unsigned leaves;    /* these are absent once they have run */
    int turns_left[3];  /* its turn fails if this is negative */
    size_t fails_round; /* counted from 1 */
} diary;

static bool is_present(void *user, size_t entrant) {
    const diary *seen = user;
    return (seen->absent >> entrant & 1) == 0;
}

static bool note_group(void *user, const pb_group *group) {
    diary *seen = user;
    sc_append_item(&seen->text, " ", "%zu:", group->round);
    for (size_t i = 0; i < group->count; i++) {
        sc_append(&seen->text, "%zu", group->entrants[i]);
        seen->absent |= seen->leaves & 1U << group->entrants[i];
    }
    return group->round + 1 != seen->fails_round;
}

static void check_text(diary *seen, const char *expected) {
    char *text = sc_string_finish(&seen->text);
    assert_string_equal(text, expected);
    free(text);
}

static void check_two_rounds(diary *seen, size_t entrants, size_t most, const char *expected) {
    const pb_schedule schedule = {entrants, 2, most, is_present, note_group, seen};
    assert_int_equal(pb_schedule_rounds(&schedule), seen->fails_round == 0);
    check_text(seen, expected);
}

static void the_baseline_joins_every_group(void **state) {
    (void)state;
    check_two_rounds(&(diary){0}, 4, 0, "0:0123 1:0123");
    check_two_rounds(&(diary){0}, 4, 3, "0:012 0:03 1:012 1:03");
    check_two_rounds(&(diary){0}, 3, 2, "0:01 0:02 1:01 1:02");
    check_two_rounds(&(diary){0}, 1, 0, "0:0 1:0");
}

static void an_entrant_that_leaves_runs_no_more(void **state) {
    (void)state;
    check_two_rounds(&(diary){.absent = 1 << 3, .leaves = 1 << 1}, 4, 0, "0:012 1:02");
    check_two_rounds(&(diary){.leaves = 1 << 1}, 2, 0, "0:01");
}

static void a_failed_group_ends_the_rounds(void **state) {
    (void)state;
    check_two_rounds(&(diary){.fails_round = 1}, 3, 2, "0:01");
}

static pb_turn_status note_turn(void *user, size_t entrant) {
    diary *seen = user;
    sc_append(&seen->text, "%zu", entrant);
    if (seen->turns_left[entrant] < 0) {
        return PB_TURN_FAILED;
    }
    seen->turns_left[entrant]--;
    return seen->turns_left[entrant] == 0 ? PB_TURN_WAS_LAST : PB_TURN_GOES_ON;
}

static void turns_rotate_until_each_has_had_its_last(void **state) {
    (void)state;
    diary seen = {.turns_left = {3, 1, 2}};
    assert_true(pb_schedule_turns_to_end(3, 0, note_turn, &seen));
    check_text(&seen, "012200");
}

static void a_failed_turn_is_the_last_of_all(void **state) {
    (void)state;
    diary seen = {.turns_left = {3, -1, 2}};
    assert_false(pb_schedule_turns_to_end(3, 0, note_turn, &seen));
    check_text(&seen, "01");
}

static void every_entrant_has_two_turns_in_a_row_equally_often(void **state) {
    (void)state;
    for (size_t count = 2; count <= 16; count++) {
        size_t doubles[16] = {0};
        for (size_t rotation = 0; rotation < 2 * count; rotation++) {
            const size_t last = pb_schedule_order(count, rotation, count - 1);
            doubles[last] += last == pb_schedule_order(count, rotation + 1, 0);
        }
        for (size_t entrant = 1; entrant < count; entrant++) {
            assert_int_equal(doubles[entrant], doubles[0]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_baseline_joins_every_group),
        cmocka_unit_test(an_entrant_that_leaves_runs_no_more),
        cmocka_unit_test(a_failed_group_ends_the_rounds),
        cmocka_unit_test(turns_rotate_until_each_has_had_its_last),
        cmocka_unit_test(a_failed_turn_is_the_last_of_all),
        cmocka_unit_test(every_entrant_has_two_turns_in_a_row_equally_often),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
