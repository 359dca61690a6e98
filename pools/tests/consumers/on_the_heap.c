/* Prints the name of the library that supplies malloc. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    Dl_info library;
    if (dladdr(dlsym(RTLD_DEFAULT, "malloc"), &library) == 0) {
        return 1;
    }
    puts(strrchr(library.dli_fname, '/') + 1);
    return 0;
}
