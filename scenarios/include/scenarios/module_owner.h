/* Is this code the game's own? The one list of system modules. It lies in scenarios, since a
 * recording cannot be written or opened without it. */
#ifndef SCENARIOS_MODULE_OWNER_H
#define SCENARIOS_MODULE_OWNER_H

#include <stdbool.h>

typedef enum sc_module_owner {
    SC_MODULE_GAME,      /* the user built it */
    SC_MODULE_INSTALLED, /* a program that came with the system, which may be the game itself */
    SC_MODULE_SYSTEM     /* a driver or a system library, which no game's programmer can change */
} sc_module_owner;

/* `path` is the module's file. Code without a folder, as the kernel's is, counts as installed. */
sc_module_owner sc_module_owner_of(const char *path);

/* Whether it is a part of .NET itself: the runtime, or an assembly that comes with that. */
bool sc_is_dotnet_library(const char *path);

#endif
