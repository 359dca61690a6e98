#include "micro/subject.h"

#include <string.h>

const pb_subject *const pb_subjects[] = {
#define PB_SUBJECT(name) &pb_##name##_subject,
#include "micro/subjects.def"
#undef PB_SUBJECT
    NULL};

const pb_subject *pb_subject_find(const char *name) {
    const pb_subject *const *subject = pb_subjects;
    while (*subject != NULL && strcmp((*subject)->name, name) != 0) {
        subject++;
    }
    return *subject;
}

gp_pool_desc pb_subject_desc(const pb_subject_setup *setup) {
    return (gp_pool_desc){.object_size = setup->object_size,
                          .capacity = setup->capacity,
                          .allocator = setup->allocator};
}
