/* All that a recording or a heaptrack file holds beyond a trace: the stacks behind each site, exact
 * sizes, the clock, and where the game's time went. It belongs to its stream. */
#ifndef SCENARIOS_RECORDED_GAME_H
#define SCENARIOS_RECORDED_GAME_H

#include <scenarios/coverage.h>
#include <scenarios/load.h>
#include <scenarios/stream.h>
#include <scenarios/usage.h>

typedef struct sc_recorded_game sc_recorded_game;

/* Gives NULL if the stream is of anything else. */
sc_recorded_game *sc_stream_game(sc_stream *stream);

/* A function and a line where those are known, and otherwise an address. */
typedef struct sc_place {
    char *name;           /* the shortest form that no other function of the recording has */
    const char *brief;    /* the shortest of all, which names its types */
    const char *function; /* the whole name; empty where unknown */
    char *site;           /* the name with its file and line, or its address */
    const char *module;   /* without its folder; this and the file are empty where unknown */
    const char *file;
    uint32_t line; /* 0 where unknown */
    bool has_function;
    bool needs_folder;   /* in a profile: another place differs from it only in its file's folder */
    bool is_system;      /* in a driver or a system library */
    bool is_wrapper;     /* by its name: one that we know, or that the user gave */
    bool is_walked_past; /* some stack's site is further up, since this serves its callers */
    /* For a site of a collected heap's objects. Otherwise the type is NULL. */
    sc_object_form form;
    const char *type;
} sc_place;

enum {
    SC_PLACE_UNKNOWN,   /* the first place stands for an allocation without a stack */
    SC_MAX_CALLS = 2048 /* of one stack, with those that were inlined */
};

/* All the allocations of one size from one origin, which is a distinct stack. */
typedef struct sc_request {
    uint32_t origin;
    uint64_t bytes;
} sc_request;

typedef struct sc_frame_end {
    uint64_t clock_us;
    uint64_t allocations; /* since the start */
    uint32_t thread;      /* known only in a timed recording */
    uint32_t source;      /* an sc_frame_source */
    uint32_t window;      /* as in sc_presenter */
} sc_frame_end;

typedef struct sc_game_facts {
    const char *frame_source; /* NULL without true frames */
    /* Frame f ends here. The stream has one more, after the last of these. */
    const sc_frame_end *frame_ends;
    uint32_t frame_end_count;
    const sc_request *requests;
    uint32_t request_count;
    uint32_t origin_count;
    uint32_t block_count; /* the most that are live at once */
    bool has_threads;
    bool timed;            /* it has the entries from SC_ENTRY_ALLOCATOR_NS on, and what follows */
    uint32_t stack_depth;  /* at which the recorder cut stacks */
    uint64_t fault_ns;     /* what one minor page fault cost on its machine */
    sc_site_detail detail; /* all that the file has */
    sc_coverage coverage;
} sc_game_facts;

const sc_game_facts *sc_game_facts_of(const sc_recorded_game *game);

/* Valid until the next sc_game_calls. */
const sc_place *sc_game_place(const sc_recorded_game *game, uint32_t place);

typedef enum sc_calls_end {
    SC_CALLS_WHOLE,
    SC_CALLS_CUT, /* the recorder's depth left out further callers */
    SC_CALLS_LOST /* the recorder could not find the next caller */
} sc_calls_end;

/* Gives the places of the origin's site and then its callers, at least one. */
size_t sc_game_calls(sc_recorded_game *game, uint32_t origin, uint32_t places[SC_MAX_CALLS],
                     sc_calls_end *end);

/* Finds the sites of two recordings again, so that a function that is a wrapper in one is so in
 * both. Their outlines' types stay as they were. */
void sc_share_wrappers(sc_recorded_game *a, sc_recorded_game *b);

uint32_t sc_game_site(const sc_recorded_game *game, uint32_t origin);
bool sc_game_site_grows_buffers(const sc_recorded_game *game, uint32_t place);

/* Gives the outline's type. Blocks above 1 GiB, and those that back a heap, have SC_NO_TYPE. */
#define SC_NO_TYPE UINT32_MAX
uint32_t sc_game_type(const sc_recorded_game *game, uint32_t request);

/* What an origin's blocks are. All the origins of a site have one role. */
typedef enum sc_role {
    SC_ROLE_MALLOC,
    SC_ROLE_OBJECTS, /* in one of the game's own heaps, and so not timed */
    SC_ROLE_ROWS,    /* the same, where the block that holds them is not known */
    SC_ROLE_BACKING, /* they hold such objects */
    SC_ROLE_COUNT
} sc_role;

sc_role sc_game_role(const sc_recorded_game *game, uint32_t origin);

static inline bool sc_role_is_reported(sc_role role) {
    return role == SC_ROLE_OBJECTS || role == SC_ROLE_ROWS;
}

/* What goes into the game's totals, so that nothing is counted twice. */
static inline bool sc_role_counts_blocks(sc_role role) {
    return role != SC_ROLE_BACKING;
}

static inline bool sc_role_counts_bytes(sc_role role) {
    return role != SC_ROLE_BACKING && role != SC_ROLE_ROWS;
}

/* Empty where it is not known. */
const char *sc_game_thread_name(const sc_recorded_game *game, uint32_t thread);

/* Each comment gives the entry's subject, then its value. Usage and time are increases. */
typedef enum sc_entry_kind {
    SC_ENTRY_ALLOCATE,     /* the request; the block, a number that is its own while it lives */
    SC_ENTRY_FREE,         /* the same */
    SC_ENTRY_RESIZE,       /* nothing: the next free and allocation are one realloc */
    SC_ENTRY_CLOCK,        /* nothing; microseconds since the start */
    SC_ENTRY_FRAME,        /* an sc_frame_source; a present, which need not end a frame */
    SC_ENTRY_RESIDENT,     /* nothing; the bytes that the process has in memory */
    SC_ENTRY_LOADING,      /* nothing; whether the game now says that it is loading */
    SC_ENTRY_PAUSE,        /* the generation, with any SC_PAUSE_INDUCED; ns that the game stood */
    SC_ENTRY_ALLOCATOR_NS, /* the origin; the time to allocate and free its blocks */
    SC_ENTRY_WAIT,         /* the thread that woke this one, or itself for a core; ns waited */
    SC_ENTRY_THREAD_USAGE, /* an sc_thread_usage; the amount */
    SC_ENTRY_PROCESS_USAGE /* an sc_process_usage; the amount */
} sc_entry_kind;

typedef struct sc_entry {
    uint16_t kind;
    uint16_t thread; /* below SC_MAX_THREADS */
    uint32_t subject;
    uint64_t value;
} sc_entry;

static inline bool sc_entry_is_call(const sc_entry *entry) {
    return entry->kind == SC_ENTRY_ALLOCATE || entry->kind == SC_ENTRY_FREE;
}

/* These are as sc_event_visitor and sc_stream_play. */
typedef bool sc_entry_visitor(void *context, uint32_t frame, const sc_entry *entries, size_t count);
bool sc_game_play(sc_recorded_game *game, sc_entry_visitor *visit, void *context, sc_error *error);

#endif
