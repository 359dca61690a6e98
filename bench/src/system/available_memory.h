/* How much memory the processes that poolbench starts can have. */
#ifndef BENCH_SYSTEM_AVAILABLE_MEMORY_H
#define BENCH_SYSTEM_AVAILABLE_MEMORY_H

/* The bytes that they can have without swapping, within the limits of this process's control group
 * and of its ancestors. INFINITY if the system does not say. */
double pb_available_memory(void);

/* The same, from the proc/ and sys/ that lie in the folder `root`. */
double pb_available_memory_under(const char *root);

#endif
