#include "cli/commands.h"

#include <signal.h>

/* A write beyond the limit on file sizes then fails, and is reported like any other. Unlike
 * SIG_IGN, a handler does not reach the programs that we start. */
static void survive(int number) {
    (void)number;
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, survive);
    return pb_main(argc, argv);
}
