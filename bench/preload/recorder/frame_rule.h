/* Reads from a module's .eh_frame how to step from a function to its caller on x86-64. */
#ifndef BENCH_PRELOAD_RECORDER_FRAME_RULE_H
#define BENCH_PRELOAD_RECORDER_FRAME_RULE_H

#include <stdbool.h>
#include <stdint.h>

/* The frame ends `frame_words` above rbp or rsp, and its last word is the return address. */
typedef struct pb_frame_rule {
    bool from_rbp;
    uint64_t frame_words;
    uint64_t saved_rbp_words; /* below the frame's end; 0 if rbp still has the caller's value */
} pb_frame_rule;

/* Gives false for the outermost function, for code without tables, and for the rare frame that
 * needs a DWARF expression, such as a signal handler's. */
bool pb_frame_rule_find(uintptr_t return_address, pb_frame_rule *rule);

#endif
