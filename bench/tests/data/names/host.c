/* Follows its arguments: `load FILE`, `cd FOLDER`, `sh COMMAND`, `update` and `unload`. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **words) {
    void *library = NULL;
    int failed = 0;
    for (int i = 1; i < count && !failed; i++) {
        if (strcmp(words[i], "load") == 0) {
            failed = (library = dlopen(words[++i], RTLD_NOW)) == NULL;
        } else if (strcmp(words[i], "cd") == 0) {
            failed = chdir(words[++i]);
        } else if (strcmp(words[i], "sh") == 0) {
            failed = system(words[++i]);
        } else if (library == NULL) {
            failed = 1;
        } else if (strcmp(words[i], "update") == 0) {
            ((void (*)(void))dlsym(library, "update"))();
        } else {
            failed = dlclose(library);
        }
    }
    return failed != 0;
}
