/* Turns what observers hear into the rows of a CSV event log. Any thread may report events. */
#ifndef GAMEPOOL_EVENT_LOG_H
#define GAMEPOOL_EVENT_LOG_H

#include <gamepool/diagnostics.h>

#include "registry.h"

typedef struct gp_event_log gp_event_log;

/* One pool's part in a log. It starts zeroed, and must stay where it is while it has joined. */
typedef struct gp_logged_pool {
    gp_event_log *log; /* NULL until it joins */
    const gp_registered *registered;
    gp_observer observer;
    /* An object keeps its id when it changes rows: the id of row r is ids[r], or r beyond them. */
    size_t *ids;
    size_t id_count;
    bool described; /* its first row has said what kind of pool it is */
} gp_logged_pool;

/* Writes nothing yet. */
gp_status gp_event_log_create(gp_event_log **log, const gp_allocator *allocator,
                              gp_log_write *write, void *user);

/* Every pool must have left. Writes nothing. */
void gp_event_log_destroy(gp_event_log *log);

gp_status gp_event_log_join(gp_event_log *log, gp_logged_pool *pool,
                            const gp_registered *registered);

/* Does nothing for a pool that has not joined. */
void gp_event_log_leave(gp_logged_pool *pool);

/* Writes the rows so far and starts the next frame. Gives the log's first failure. */
gp_status gp_event_log_end_frame(gp_event_log *log);

#endif
