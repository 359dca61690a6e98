#include "game/weighing.h"

#include "game/census.h"

#include <scenarios/base.h>

#include <dirent.h>
#include <linux/kcmp.h>
#include <math.h>
#include <stdio.h>
#include <sys/syscall.h>

enum {
    /* Telling shared pages from others walks every page of a process. */
    SAMPLES_PER_WALK = 8
};

typedef struct memory_sum {
    double anonymous_kib; /* a page that a fork shares counts once */
    double file_kib;      /* the largest, since most of these pages are the same libraries */
} memory_sum;

typedef struct weighed_process {
    char folder[64]; /* of a thread that lives */
    pb_memory_sample memory;
    char path[PATH_MAX];
} weighed_process;

static int open_in(const char *folder, const char *name) {
    char path[96];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static bool read_folder(weighed_process *process) {
    char text[PB_STATUS_BYTES];
    snprintf(text, sizeof text, "%s/exe", process->folder);
    const ssize_t length = readlink(text, process->path, sizeof process->path - 1);
    process->path[length > 0 ? length : 0] = '\0';
    const int status = open_in(process->folder, "status");
    if (status < 0) {
        return false;
    }
    const bool lives = pb_memory_sample_read(status, text, &process->memory);
    close(status);
    return lives;
}

/* Once the main thread has ended, only the others show the process's memory. */
static bool read_process(pid_t id, weighed_process *process) {
    snprintf(process->folder, sizeof process->folder, "/proc/%d", (int)id);
    if (read_folder(process)) {
        return true;
    }
    snprintf(process->folder, sizeof process->folder, "/proc/%d/task", (int)id);
    DIR *threads = opendir(process->folder);
    if (threads == NULL) {
        return false;
    }
    bool found = false;
    for (const struct dirent *thread; !found && (thread = readdir(threads)) != NULL;) {
        snprintf(process->folder, sizeof process->folder, "/proc/%d/task/%.16s", (int)id,
                 thread->d_name);
        found = read_folder(process);
    }
    closedir(threads);
    return found;
}

/* Each shared page is divided among the processes that have it. */
static double own_anonymous_kib(const weighed_process *process) {
    char text[2048];
    const int rollup = open_in(process->folder, "smaps_rollup");
    if (rollup < 0) {
        return (double)process->memory.anonymous_kib; /* another user's */
    }
    const ssize_t length = read(rollup, text, sizeof text - 1);
    close(rollup);
    text[length > 0 ? length : 0] = '\0';
    return (double)pb_status_field(text, "\nPss_Anon:");
}

/* As between vfork and exec. */
static bool borrows_memory(const pb_descendant *process) {
    return syscall(SYS_kcmp, process->id, process->parent, KCMP_VM, 0, 0) == 0;
}

static void add_to(memory_sum *sum, const weighed_process *process, double anonymous_kib) {
    sum->anonymous_kib += anonymous_kib;
    sum->file_kib = fmax(sum->file_kib, (double)process->memory.file_kib);
}

static void raise_to_sum(pb_peak_memory *peak, memory_sum sum) {
    peak->anonymous_bytes = fmax(peak->anonymous_bytes, sum.anonymous_kib * 1024);
    peak->rss_bytes = fmax(peak->rss_bytes, (sum.anonymous_kib + sum.file_kib) * 1024);
}

const pb_weighed_program *pb_weighing_take(pb_weighing *weighing, const char *path,
                                           const pb_memory_sample *sample) {
    size_t index = 0;
    while (index < weighing->count && strcmp(weighing->programs[index].path, path) != 0) {
        index++;
    }
    if (index == weighing->count) {
        SC_APPEND(weighing->programs, weighing->count) =
            (pb_weighed_program){.path = sc_copy_text(path)};
    }
    pb_memory_sample_raise(&weighing->programs[index].highest, sample);
    return &weighing->programs[index];
}

void pb_weigh(pb_weighing *weighing, const pb_descendants *processes) {
    const bool adds_up = processes->count > 1 && weighing->samples++ % SAMPLES_PER_WALK == 0;
    memory_sum counted = {0};
    memory_sum whole = {0};
    for (size_t i = 0; i < processes->count; i++) {
        const pb_descendant *descendant = &processes->items[i];
        weighed_process process;
        if (borrows_memory(descendant) || !read_process(descendant->id, &process)) {
            continue;
        }
        const char *path = pb_weighing_take(weighing, process.path, &process.memory)->path;
        if (descendant->cpu_ticks >= weighing->busiest_ticks) {
            weighing->busiest_ticks = descendant->cpu_ticks;
            weighing->busiest = path;
        }
        const double anonymous_kib = adds_up ? own_anonymous_kib(&process) : 0;
        add_to(&whole, &process, anonymous_kib);
        if (pb_program_counts(path, weighing->only_program)) {
            add_to(&counted, &process, anonymous_kib);
        }
    }
    raise_to_sum(&weighing->whole_sum, whole);
    raise_to_sum(&weighing->counted_sum, counted);
}

/* The larger of their sum and of any one's own peak, which the sum may have missed. */
static pb_peak_memory peak_of(const pb_weighing *weighing, pb_peak_memory sum,
                              const char *only_program) {
    pb_peak_memory peak = sum;
    for (size_t i = 0; i < weighing->count; i++) {
        const pb_memory_sample *highest = &weighing->programs[i].highest;
        if (pb_program_counts(weighing->programs[i].path, only_program)) {
            /* Samples miss a short peak, and the kernel's high-water mark misses a small one. */
            const double anonymous_kib = fmax((double)highest->anonymous_kib,
                                              (double)(highest->peak_kib - highest->file_kib));
            peak.anonymous_bytes = fmax(peak.anonymous_bytes, anonymous_kib * 1024);
            peak.rss_bytes = fmax(peak.rss_bytes, (double)highest->peak_kib * 1024);
        }
    }
    return peak.rss_bytes > 0 ? peak : (pb_peak_memory){NAN, NAN};
}

pb_peak_memory pb_counted_peak(const pb_weighing *weighing) {
    return peak_of(weighing, weighing->counted_sum, weighing->only_program);
}

pb_peak_memory pb_whole_peak(const pb_weighing *weighing) {
    return peak_of(weighing, weighing->whole_sum, NULL);
}

void pb_weighing_free(pb_weighing *weighing) {
    for (size_t i = 0; i < weighing->count; i++) {
        free(weighing->programs[i].path);
    }
    free(weighing->programs);
    *weighing = (pb_weighing){0};
}
