#include "event_log.h"

#include "backing.h"
#include "platform.h"

#include <string.h>

struct gp_event_log {
    gp_allocator allocator;
    gp_log_write *write;
    void *user;
    gp_mutex lock; /* guards the rest, and the pools' ids */
    gp_status failure;
    uint64_t frame;
    size_t used_bytes;
    char buffer[16384];
};

static void log_flush(gp_event_log *log) {
    if (log->used_bytes > 0 && log->failure != GP_ERROR_WRITE &&
        !log->write(log->buffer, log->used_bytes, log->user)) {
        log->failure = GP_ERROR_WRITE;
    }
    log->used_bytes = 0;
}

static void log_put(gp_event_log *log, char byte) {
    if (log->used_bytes == sizeof log->buffer) {
        log_flush(log);
    }
    log->buffer[log->used_bytes++] = byte;
}

static void log_put_text(gp_event_log *log, const char *text) {
    for (; *text != '\0'; text++) {
        log_put(log, *text);
    }
}

static void log_put_number(gp_event_log *log, uint64_t number, char separator) {
    char digits[20];
    size_t count = 0;
    do {
        digits[count++] = (char)('0' + number % 10);
        number /= 10;
    } while (number != 0);
    while (count > 0) {
        log_put(log, digits[--count]);
    }
    log_put(log, separator);
}

static const char log_hex_digits[] = "0123456789ABCDEF";

static bool log_is_hex_digit(char byte) {
    return byte != '\0' && strchr(log_hex_digits, byte) != NULL;
}

/* A name stays one cell of text, and different names stay different: what a reader would trim or
 * take for a line end becomes %XX, and what a spreadsheet would run gets an apostrophe. */
static void log_put_name(gp_event_log *log, const char *name) {
    const char *quote = strpbrk(name, ",;\"") != NULL ? "\"" : "";
    log_put_text(log, quote);
    if (strchr("=+-@'", name[0]) != NULL) {
        log_put(log, '\'');
    }
    for (const char *at = name; *at != '\0'; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte < ' ' || byte == 0x7F || (byte == ' ' && (at == name || at[1] == '\0')) ||
            (byte == '%' && log_is_hex_digit(at[1]) && log_is_hex_digit(at[2]))) {
            log_put(log, '%');
            log_put(log, log_hex_digits[byte / 16]);
            log_put(log, log_hex_digits[byte % 16]);
        } else if (byte == '"') {
            log_put_text(log, "\"\"");
        } else {
            log_put(log, *at);
        }
    }
    log_put_text(log, quote);
    log_put(log, ',');
}

/* Counted from 1. The system's own ids would do, but it gives them out again. */
static size_t log_thread_number(void) {
    static size_t threads_seen;
    static GP_THREAD_LOCAL size_t number;
    if (number == 0) {
        number = gp_atomic_add(&threads_seen, 1) + 1;
    }
    return number;
}

/* Only for a name that needs no escapes in a record. */
static void log_put_record(gp_event_log *log, const gp_registered *registered) {
    static const char *const traits[] = {"", "stable", "stable+crosses_threads", "entity"};
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:#~";
    const char *name = registered->name;
    size_t kind = (size_t)registered->pool.kind;
    if (kind != GP_POOL_ANY && kind <= GP_POOL_ENTITIES && registered->pool.object_size != 0 &&
        name[strspn(name, plain)] == '\0') {
        log_put_text(log, "type|name=");
        log_put_text(log, name);
        log_put_text(log, "|size=");
        log_put_number(log, registered->pool.object_size, '|');
        log_put_text(log, "traits=");
        log_put_text(log, traits[kind]);
    }
}

static void log_put_row(gp_logged_pool *pool, const char *op, uint64_t key) {
    gp_event_log *log = pool->log;
    gp_mutex_lock(&log->lock);
    if (log->failure == GP_OK) {
        log_put_number(log, log->frame, ',');
        log_put_text(log, op);
        log_put_name(log, pool->registered->name);
        log_put_number(log, key < pool->id_count ? pool->ids[key] : key, ',');
        if (pool->registered->pool.object_size != 0) {
            log_put_number(log, pool->registered->pool.object_size, ',');
        } else {
            log_put(log, ',');
        }
        log_put_number(log, log_thread_number(), ',');
        if (!pool->described) {
            pool->described = true;
            log_put_record(log, pool->registered);
        }
        log_put(log, '\n');
    }
    gp_mutex_unlock(&log->lock);
}

static void log_on_get(uint64_t key, void *user) {
    log_put_row(user, "spawn,", key);
}

static void log_on_return(uint64_t key, void *user) {
    log_put_row(user, "despawn,", key);
}

static void log_release_ids(gp_logged_pool *pool) {
    gp_release(&pool->log->allocator, pool->ids, pool->id_count * sizeof(size_t), sizeof(size_t));
}

static bool log_cover_row(gp_logged_pool *pool, size_t row) {
    if (row < pool->id_count) {
        return true;
    }
    size_t count = gp_size_add(gp_size_multiply(row, 2), 64);
    size_t *ids =
        gp_allocate(&pool->log->allocator, gp_size_multiply(count, sizeof *ids), sizeof *ids);
    if (ids == NULL) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        ids[index] = index < pool->id_count ? pool->ids[index] : index;
    }
    log_release_ids(pool);
    pool->ids = ids;
    pool->id_count = count;
    return true;
}

/* Swapping keeps the ids a permutation, so no two live objects ever share one. */
static void log_on_move(size_t from_row, size_t to_row, void *user) {
    gp_logged_pool *pool = user;
    gp_event_log *log = pool->log;
    gp_mutex_lock(&log->lock);
    if (log->failure == GP_OK) {
        if (log_cover_row(pool, gp_size_max(from_row, to_row))) {
            size_t id = pool->ids[from_row];
            pool->ids[from_row] = pool->ids[to_row];
            pool->ids[to_row] = id;
        } else {
            log->failure = GP_ERROR_MEMORY;
        }
    }
    gp_mutex_unlock(&log->lock);
}

gp_status gp_event_log_create(gp_event_log **log, const gp_allocator *allocator,
                              gp_log_write *write, void *user) {
    gp_event_log *made = gp_allocate(allocator, sizeof *made, GP_MAX_ALIGN);
    if (made == NULL) {
        return GP_ERROR_MEMORY;
    }
    memset(made, 0, sizeof *made);
    if (!gp_mutex_init(&made->lock)) {
        gp_release(allocator, made, sizeof *made, GP_MAX_ALIGN);
        return GP_ERROR_MEMORY;
    }
    made->allocator = *allocator;
    made->write = write;
    made->user = user;
    log_put_text(made, "frame,op,type,id,size,thread,poolbench\n");
    *log = made;
    return GP_OK;
}

void gp_event_log_destroy(gp_event_log *log) {
    gp_allocator allocator = log->allocator;
    gp_mutex_destroy(&log->lock);
    gp_release(&allocator, log, sizeof *log, GP_MAX_ALIGN);
}

gp_status gp_event_log_join(gp_event_log *log, gp_logged_pool *pool,
                            const gp_registered *registered) {
    if (registered->pool.observe == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *pool = (gp_logged_pool){.log = log,
                             .registered = registered,
                             .observer = {log_on_get, log_on_return, log_on_move, pool}};
    gp_status status = registered->pool.observe(registered->pool.pool, &pool->observer);
    if (status != GP_OK) {
        pool->log = NULL;
    }
    return status;
}

void gp_event_log_leave(gp_logged_pool *pool) {
    if (pool->log != NULL) {
        pool->registered->pool.observe(pool->registered->pool.pool, NULL);
        log_release_ids(pool);
        pool->log = NULL;
    }
}

gp_status gp_event_log_end_frame(gp_event_log *log) {
    gp_mutex_lock(&log->lock);
    log_flush(log);
    log->frame++;
    gp_status failure = log->failure;
    gp_mutex_unlock(&log->lock);
    return failure;
}
