/* Words and draws a profile. The calls only read it. */
#ifndef REPORTS_PROFILE_FILES_H
#define REPORTS_PROFILE_FILES_H

#include <reports/destination.h>
#include <reports/document.h>
#include <reports/profile.h>

/* profile.html, profile.md, frames.csv, sites.csv, stacks.folded and timeline.json. */
bool rp_write_profile(const rp_profile *profile, rp_destination to);

/* What was not seen, the share, and a few items: the top of each report. */
void rp_put_profile_answer(rp_document *document, const rp_profile *profile);

/* Less of it: what was not seen, the share, hitches and leaks. */
void rp_put_profile_brief(rp_document *document, const rp_profile *profile);

/* The answer on one screen, or the chosen frame's. Gives false if a write
 * failed. */
bool rp_print_profile(FILE *out, const rp_profile *profile);

#endif
