/* The library's version, and how its functions are exported. */
#ifndef GAMEPOOL_VERSION_H
#define GAMEPOOL_VERSION_H

#define GP_VERSION_MAJOR 1
#define GP_VERSION_MINOR 2
#define GP_VERSION_PATCH 0

/* A number that rises with every release: #if GP_VERSION >= GP_MAKE_VERSION(1, 1, 0) */
#define GP_MAKE_VERSION(major, minor, patch) ((major)*10000 + (minor)*100 + (patch))
#define GP_VERSION GP_MAKE_VERSION(GP_VERSION_MAJOR, GP_VERSION_MINOR, GP_VERSION_PATCH)

/* Define GP_SHARED to use the shared library, and GP_EXPORTS as well to build it. The CMake
 * targets and the pkg-config files do. */
#if !defined(GP_SHARED)
#define GP_API
#elif !defined(_WIN32)
#define GP_API __attribute__((visibility("default")))
#elif defined(GP_EXPORTS)
#define GP_API __declspec(dllexport)
#else
#define GP_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The GP_VERSION that this copy of the library was built with. Code may share a pool, or call a
 * shared library, only if the major and minor versions are the same. */
GP_API int gp_version(void);

#ifdef __cplusplus
}
#endif

#endif
