#ifndef GAMEPOOL_MALLOC_EXPORTED_EXPORT_H
#define GAMEPOOL_MALLOC_EXPORTED_EXPORT_H

#define GPM_EXPORT __attribute__((visibility("default")))

/* A fast path is slower when it straddles more cache lines than it must. */
#define GPM_EXPORT_HOT GPM_EXPORT __attribute__((hot, aligned(64)))

#endif
