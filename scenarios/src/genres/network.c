/* A game server. The network thread gets a buffer for each packet that arrives; the game thread
 * returns it once the client's jitter buffer lets it through. A link that stalls delivers its
 * backlog in one frame, and a client that joins uploads its profile. */
#include "objects.h"
#include "table.h"

enum {
    INPUT_PACKET,
    STATE_PACKET,
    UPLOAD_PACKET,
    TYPE_COUNT
};

enum {
    PACKET_TRAITS = SC_TRAIT_STABLE | SC_TRAIT_CROSSES_THREADS
};

static const sc_type types[TYPE_COUNT] = {
    [INPUT_PACKET] = {"input_packet", .size = 64, .prewarm = 256, .traits = PACKET_TRAITS},
    [STATE_PACKET] = {"state_packet", .size = 256, .prewarm = 128, .traits = PACKET_TRAITS},
    [UPLOAD_PACKET] = {"upload_packet", .size = 1200, .traits = PACKET_TRAITS},
};

enum {
    NETWORK_THREAD,
    GAME_THREAD
};

enum {
    SEATS = 64,
    STATE_FRAMES = 3,
    UPLOADS_PER_FRAME = 4
};

typedef struct client {
    sc_queue packets[TYPE_COUNT];
    uint32_t in_flight[TYPE_COUNT]; /* sent, and not yet delivered */
    uint32_t jitter_frames;
    uint32_t uploads_left;
    uint32_t join_frame;
    uint32_t leave_frame;
    uint32_t stall_end_frame;
} client;

typedef struct game_state {
    client *clients;
    uint32_t client_count;
    uint32_t outage_end_frame; /* of the server's own link, which stalls every client */
} game_state;

static void take_seat(sc_play *play, client *peer, uint32_t join_frame) {
    peer->join_frame = join_frame;
    peer->leave_frame = join_frame + sc_random_between(&play->random, 300, 7200);
    peer->jitter_frames = sc_random_between(&play->random, 1, 6);
}

static void send_packets(sc_play *play, client *peer) {
    if (play->frame == peer->leave_frame) {
        take_seat(play, peer, play->frame + sc_random_between(&play->random, 60, 600));
        peer->uploads_left = sc_random_between(&play->random, 100, 400);
    }
    if (play->frame < peer->join_frame) {
        return;
    }
    const uint32_t uploads =
        peer->uploads_left < UPLOADS_PER_FRAME ? peer->uploads_left : UPLOADS_PER_FRAME;
    peer->uploads_left -= uploads;
    peer->in_flight[UPLOAD_PACKET] += uploads;
    peer->in_flight[INPUT_PACKET]++;
    if ((play->frame + peer->leave_frame) % STATE_FRAMES == 0) {
        peer->in_flight[STATE_PACKET]++;
    }
    if (play->frame > 0 && sc_random_chance(&play->random, 0.004)) {
        peer->stall_end_frame = play->frame + sc_random_between(&play->random, 3, 30);
    }
}

static void receive_packets(sc_play *play, client *peer) {
    for (uint32_t type = 0; type < TYPE_COUNT; type++) {
        /* A backlog plays out at four packets a frame. */
        for (uint32_t index = 0; index < peer->in_flight[type]; index++) {
            sc_queue_spawn(play, &peer->packets[type], type, peer->jitter_frames + index / 4);
        }
        peer->in_flight[type] = 0;
    }
}

/* Returns come after the gets, so that no slot changes threads within a frame. */
static void step(sc_play *play, void *state) {
    game_state *game = state;
    if (play->frame > 0 && sc_random_chance(&play->random, 0.002)) {
        game->outage_end_frame = play->frame + sc_random_between(&play->random, 6, 20);
    }
    play->thread = NETWORK_THREAD;
    for (uint32_t index = 0; index < game->client_count; index++) {
        client *peer = &game->clients[index];
        send_packets(play, peer);
        if (play->frame >= peer->stall_end_frame && play->frame >= game->outage_end_frame) {
            receive_packets(play, peer);
        }
    }
    play->thread = GAME_THREAD;
    for (uint32_t index = 0; index < game->client_count; index++) {
        for (uint32_t type = 0; type < TYPE_COUNT; type++) {
            sc_queue_expire(play, &game->clients[index].packets[type], type);
        }
    }
}

static void start(sc_play *play, void *state) {
    game_state *game = state;
    game->client_count = sc_play_scaled(play, SEATS);
    SC_PLAY_ALLOCATE(play, game->clients, game->client_count);
    for (uint32_t index = 0; index < game->client_count; index++) {
        take_seat(play, &game->clients[index], 0);
    }
    /* The first client is local, so that the shortest run has a packet that crosses threads. */
    game->clients[0].jitter_frames = 1;
    step(play, state);
}

static bool simulate(const sc_simulation *simulation, sc_trace *trace, sc_error *error) {
    const sc_rules rules = {.name = sc_genre_network.name,
                            .types = types,
                            .type_count = TYPE_COUNT,
                            .parallel = true,
                            .game_bytes = sizeof(game_state),
                            .start = start,
                            .step = step};
    return sc_play_run(&rules, simulation, trace, error);
}

const sc_genre sc_genre_network = {
    "network", "A server's packets: one thread gets them, another returns them", simulate};
