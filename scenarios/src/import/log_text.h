/* How names and notes are spelt in an event log that we write. Each result is for the caller to
 * free. */
#ifndef SCENARIOS_IMPORT_LOG_TEXT_H
#define SCENARIOS_IMPORT_LOG_TEXT_H

#include "text/text.h"

/* What stands for a name in the type column: the name itself, unless it has control characters or
 * blank ends (written as %XX) or starts like a formula (given an apostrophe). Different names have
 * different labels. */
char *sc_log_label(const char *name);

/* A record's value, which then needs no quotes in CSV. */
char *sc_log_escape(const char *text);
char *sc_log_unescape(sc_text value);

#endif
