#ifndef GAMEPOOL_MALLOC_WARM_H
#define GAMEPOOL_MALLOC_WARM_H

#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Takes "BYTES:COUNT,BYTES:COUNT", and readies so many blocks of each size that has a class. False,
 * with nothing done, if the text is no such list or asks for more than half the machine's memory.
 */
bool gpm_warm(const char *list);

#pragma GCC visibility pop

#endif
