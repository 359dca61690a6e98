/* Linked into the tested programs of an AddressSanitizer build. It fails a test that starts a
 * thread although it is labelled one_thread, which would keep it from ThreadSanitizer. */
#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <sys/types.h>

int __interceptor_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                 void *(*run)(void *), void *argument);

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
    if (getenv("POOLBENCH_ONE_THREAD") != NULL) {
        __sanitizer_report_error_summary(
            "This test starts a thread: take it off one_thread in scripts/cmake/tests.cmake.");
        abort();
    }
    return __interceptor_pthread_create(thread, attributes, run, argument);
}
