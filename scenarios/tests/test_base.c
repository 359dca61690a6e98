#include "genre_facts.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void appending_keeps_every_item(void **state) {
    (void)state;
    uint32_t *items = NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < 1000; i++) {
        SC_APPEND(items, count) = i * 3;
    }
    assert_int_equal(count, 1000);
    for (uint32_t i = 0; i < 1000; i++) {
        assert_int_equal(items[i], i * 3);
    }
    free(items);
}

static void reserving_grows_only_when_needed(void **state) {
    (void)state;
    char *buffer = NULL;
    size_t capacity = 0;
    SC_RESERVE(buffer, capacity, 5);
    assert_int_equal(capacity, 8);
    memcpy(buffer, "abcdefg", 8);
    SC_RESERVE(buffer, capacity, 2);
    assert_int_equal(capacity, 8);
    SC_RESERVE(buffer, capacity, 100);
    assert_int_equal(capacity, 128);
    assert_string_equal(buffer, "abcdefg");
    free(buffer);
}

static void a_string_joins_its_pieces(void **state) {
    (void)state;
    sc_string string = {0};
    sc_append_item(&string, ", ", "%d", 1);
    sc_append_item(&string, ", ", "%s", "two");
    assert_string_equal(string.text, "1, two");
    fputc('!', sc_string_stream(&string));
    sc_append(&string, "%*s", 100000, "");
    assert_int_equal(string.length, 100007);
    char *text = sc_string_finish(&string);
    assert_memory_equal(text, "1, two! ", 8);
    assert_null(string.text);
    free(text);

    text = sc_string_finish(&string);
    assert_string_equal(text, "");
    free(text);
}

static void a_lack_of_memory_ends_the_program(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        size_t capacity = 0;
        free(sc_grow(NULL, &capacity, SIZE_MAX, 1));
        _exit(0);
    }
    close(ends[1]);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 1);
    char said[200] = "";
    assert_true(read(ends[0], said, sizeof said - 1) > 0);
    assert_non_null(strstr(said, "out of memory"));
    close(ends[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(appending_keeps_every_item),
        cmocka_unit_test(reserving_grows_only_when_needed),
        cmocka_unit_test(a_string_joins_its_pieces),
        cmocka_unit_test(a_lack_of_memory_ends_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
