#include "cli/commands.h"

int main(int argc, char **argv) {
    return pb_main(argc, argv);
}
