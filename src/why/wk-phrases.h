/* The words for the parts of a step. Each function returns a new, translated string that reads
 * after a duration, or NULL where it says that it may. */

#pragma once

#include "wk-why.h"

/* "waiting for a lock that main 512 held in demo.Box.put" */
char *wk_phrase_of_hop (const WkTrace *trace, const WkHop *hop);

/* What the last thread did: "running “inflate”". */
char *wk_phrase_of_activity (const WkTrace *trace, const WkStep *step);

/* What follows that, or NULL: "on a little core limited to 1.1 GHz". */
char *wk_phrase_of_place (const WkTrace *trace, const WkStep *step);

/* And what follows that, or NULL: "at 1.8 GHz", "while another CPU was idle". */
char *wk_phrase_of_detail (const WkStep *step);

/* For a cause whose time has no one reason: "waiting for locks". Not a new string. */
const char *wk_phrase_of_cause (WkCause cause);

/* A slice's name, short, and without the numbers that differ from one instance to the next. */
char *wk_slice_stem (const WkTrace *trace, WkRow slice);

/* The label of a thread's process, or its own if that is not known. */
char *wk_process_label_of (const WkTrace *trace, WkUtid utid);

/* "1.1 GHz" */
char *wk_frequency_text (gint64 kilohertz);
