/* Reads from a module's .eh_frame how to step from a function to its caller on x86-64. */
#ifndef BENCH_PRELOAD_RECORDER_FRAME_RULE_H
#define BENCH_PRELOAD_RECORDER_FRAME_RULE_H

#include <stdint.h>

typedef enum pb_frame_kind {
    /* Code without tables, or the rare frame that no other kind fits, such as a signal's. */
    PB_FRAME_UNKNOWN,
    PB_FRAME_OUTERMOST,
    PB_FRAME_FROM_RSP, /* it ends `words` above rsp */
    PB_FRAME_FROM_RBP, /* it ends `words` above rbp */
    /* As gcc realigns a stack: the frame's end is stored `words` below rbp, and rbp points at the
     * caller's. */
    PB_FRAME_REALIGNED
} pb_frame_kind;

/* A frame's last word is its return address. */
typedef struct pb_frame_rule {
    pb_frame_kind kind;
    uint64_t words;
    uint64_t saved_rbp_words; /* below the frame's end; 0 if rbp still has the caller's value */
} pb_frame_rule;

pb_frame_rule pb_frame_rule_find(uintptr_t return_address);

#endif
