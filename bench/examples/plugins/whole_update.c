/* An update that reads all of each object, where poolbench's own reads 32 bytes:
 *     cc -O3 -shared -fPIC whole_update.c -o whole_update.so
 *     poolbench run --plugin ./whole_update.so
 * Its result may depend only on the object's bytes, so that every strategy has the same checksum.
 */
#include <poolbench_plugin.h>

static void update(void *object, size_t size) {
    unsigned char *bytes = object;
    unsigned char sum = 1;
    for (size_t i = 0; i < size; i++) {
        sum = (unsigned char)(sum + bytes[i]);
    }
    bytes[0] = sum;
}

POOLBENCH_UPDATE(update)
