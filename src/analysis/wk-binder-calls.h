/* A binder transaction, from the slices on its two threads. */

#pragma once

#include "wk-trace.h"

/* The side that is not in the trace is WK_NONE. */
typedef struct
{
  WkRow call;   /* the client's slice */
  WkRow served; /* the server's */
  gboolean is_one_way;
} WkBinderCall;

/* Returns FALSE unless @row is a slice of either side. */
gboolean wk_binder_call_of (const WkTrace *trace, WkRow row, WkBinderCall *call);

/* Lists the client's slice of each call.
 * Returns: (transfer full) (element-type WkRow): ascending. */
GArray *wk_find_binder_calls (const WkTrace *trace);

/* They add up to the call's duration. Each is -1 where the trace does not tell. */
typedef struct
{
  WkTime delivery;
  WkTime serving;
  WkTime returning;
} WkBinderTimes;

WkBinderTimes wk_binder_call_times (const WkTrace *trace, const WkBinderCall *call);

/* If the call had to wait because all binder threads of its server were busy, returns how many
 * those are; else 0. Only threads that appear in the trace count. */
guint wk_binder_call_busy_pool (const WkTrace *trace, const WkBinderCall *call);

/* Returns the server's section that is named like an interface's method, or WK_NONE. */
WkRow wk_binder_call_section (const WkTrace *trace, const WkBinderCall *call);

/* Returns a new string, "IWindowSession.relayout", or NULL if the trace does not name it. */
char *wk_binder_call_method (const WkTrace *trace, const WkBinderCall *call);

/* Returns whether a thread was waiting for a reply, and sets @call to what for. A call that failed
 * stays open in the trace, but is over once its server has died or its client begins a section. */
gboolean
wk_thread_awaits_reply (const WkTrace *trace, WkUtid utid, WkTime time, WkBinderCall *call);
