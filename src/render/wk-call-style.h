/* How the calls of a profile look, the same on the timeline and in the Flame Chart. */

#pragma once

#include "wk-canvas.h"

/* Whether the slices of @trace are a program's methods, not sections that someone named. */
static inline gboolean
wk_trace_has_methods (const WkTrace *trace)
{
  return trace->n_methods > 0 || trace->n_matrix_reports > 0;
}

/* Whether @trace has stacks or methods, and no scheduling to look at first. */
gboolean wk_trace_is_profile (const WkTrace *trace);

/* Whether @track, which may be WK_NONE, is coloured by whose code it shows. */
gboolean wk_track_shows_code (const WkTrace *trace, WkTrackId track);

/* Offsets into a function's name. What it does not have is 0. */
typedef struct
{
  gsize owner; /* its class */
  gsize function;
  gsize end; /* of the function, where its parameters begin */
} WkNameParts;

WkNameParts wk_call_name_parts (const char *name);

/* Returns the end of @name that says most in @width device pixels: all of it, else its class and
 * function, else its function. */
const char *wk_call_name_fit (WkCanvas *canvas, const char *name, int width);
