/* The probe is preloaded ahead of the allocator, in the untimed runs of `allocators` and `race`.
 * Each process logs who supplies its malloc, whether its settings arrived, and its memory. */
#include "log.h"

#include "hooking/image.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>

static char log_path[PATH_MAX];

/* Too large for a fiber's stack. */
typedef struct entry {
    pb_probe_record record;
    char status[PB_STATUS_BYTES];
} entry;

/* Opens the log each time, since programs close descriptors that they do not know. */
static void append(entry *event) {
    pb_probe_record *record = &event->record;
    const int status = open("/proc/thread-self/status", O_RDONLY | O_CLOEXEC);
    if (status >= 0) {
        pb_memory_sample_read(status, event->status, &record->memory);
        close(status);
    }
    const int log = open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (log >= 0) {
        /* A lost record leaves its process unproven, which poolbench reports. */
        (void)!write(log, record, sizeof *record);
        close(log);
    }
}

static void describe(pb_probe_record *record, const char *program) {
    if (program[0] != '/' && strchr(program, '/') != NULL &&
        getcwd(record->program, sizeof record->program - 1) != NULL) {
        record->program[strlen(record->program)] = '/';
    }
    strncat(record->program, program, sizeof record->program - 1 - strlen(record->program));
}

void pb_log_event(pb_probe_event event, pid_t id, const char *program) {
    const int saved_errno = errno;
    entry *logged =
        mmap(NULL, sizeof *logged, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (logged != MAP_FAILED) {
        logged->record.event = event;
        logged->record.id = id;
        logged->record.parent = getppid();
        describe(&logged->record, program);
        append(logged);
        munmap(logged, sizeof *logged);
    }
    errno = saved_errno;
}

/* The loader takes the first definition. Its address says nothing, since hooks move it. */
static int find_provider(struct dl_phdr_info *loaded, size_t size, void *provider) {
    (void)size;
    const pb_image image = pb_image_of(loaded);
    if (pb_image_function(&image, "malloc", NULL) == NULL) {
        return 0;
    }
    if (realpath(*loaded->dlpi_name ? loaded->dlpi_name : "/proc/self/exe", provider) == NULL) {
        *(char *)provider = '\0';
    }
    return 1;
}

static bool in_environment(const char *setting) {
    for (char **variable = environ; *variable != NULL; variable++) {
        if (strcmp(*variable, setting) == 0) {
            return true;
        }
    }
    return false;
}

static bool settings_arrived(void) {
    for (char **variable = environ; *variable != NULL; variable++) {
        const char *value = strchr(*variable, '=');
        if (strncmp(*variable, PB_PROBE_SETTING_VARIABLE, strlen(PB_PROBE_SETTING_VARIABLE)) == 0 &&
            value != NULL && !in_environment(value + 1)) {
            return false;
        }
    }
    return true;
}

static void on_fork(void) {
    pb_log_event(PB_PROBE_FORKED, getpid(), "");
}

__attribute__((constructor)) static void on_start(void) {
    const int saved_errno = errno;
    const char *path = getenv(PB_PROBE_LOG_VARIABLE);
    snprintf(log_path, sizeof log_path, "%s", path != NULL ? path : "");
    entry start = {.record = {.event = PB_PROBE_STARTED,
                              .id = getpid(),
                              .settings_arrived = settings_arrived()}};
    if (realpath("/proc/self/exe", start.record.program) == NULL) {
        start.record.program[0] = '\0';
    }
    dl_iterate_phdr(find_provider, start.record.provider);
    append(&start);
    pthread_atfork(NULL, NULL, on_fork);
    errno = saved_errno;
}

__attribute__((destructor)) static void on_end(void) {
    pb_log_event(PB_PROBE_ENDING, getpid(), "");
}
