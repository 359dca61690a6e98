/* A file format that becomes a trace. To add one, write one file, declare its importer here and
 * list it in load.c. */
#ifndef SCENARIOS_IMPORT_IMPORTER_H
#define SCENARIOS_IMPORT_IMPORTER_H

#include "text/input.h"

#include <scenarios/builder.h>
#include <scenarios/load.h>

enum {
    SC_HEAD_BYTES = 1 << 16
};

typedef struct sc_importer {
    const char *format; /* for the user, such as "event log" */
    bool simulates;     /* uses the options' simulation */

    /* `head` is at least the first SC_HEAD_BYTES, or the whole of a shorter file. */
    bool (*recognises)(sc_text head, const sc_load_options *options);

    /* Reads the input from its start into the builder, which is named after the file and has frames
     * of 1/fps or the default. Set the trace's frame_seconds if the file knows better. Afterwards
     * sc_import reports a failure of the input or the builder, finishes the trace, applies the
     * options' fps, and marks an opening burst as loading, or lengthens a marked one, unless
     * loading_known is set. */
    bool (*read)(sc_input *input, const sc_load_options *options, sc_builder *builder,
                 sc_error *error);
} sc_importer;

extern const sc_importer sc_scenario_importer;
extern const sc_importer sc_pbt_importer;
extern const sc_importer sc_event_log_importer;
extern const sc_importer sc_unreal_importer;
extern const sc_importer sc_counts_importer;

/* Reads the input with the importer that recognises it. */
bool sc_import(sc_input *input, const sc_load_options *options, sc_trace *trace,
               sc_load_result *result, sc_error *error);

/* A builder as `read` gets it. */
sc_builder *sc_import_builder(const sc_input *input, const sc_load_options *options);

#endif
