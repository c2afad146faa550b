/* What a trace might have recorded but did not, and how its recorder would be told to. */

#pragma once

#include "wk-notices.h"

/* Whether a program traced or profiled itself, or had its heap dumped. Advice on the options of a
 * system trace is of no use then. */
gboolean wk_trace_is_of_program (const WkTrace *trace);

/* @notices: (element-type WkNotice) */
void wk_add_missing_notices (GArray *notices, const WkTrace *trace);
