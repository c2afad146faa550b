/* Writes a small ftrace text, in any order, and loads it. Times are microseconds after the
 * trace's first second, and a thread belongs to the process with its id's hundreds. */

#pragma once

#include "wk-lookup.h"
#include "wk-test.h"

#define AT(usec) (WK_SEC + WK_USEC * (usec))

typedef struct
{
  GString *text;
  const char *flags; /* of the lines that follow; NULL for no such column */
  const char *comm;  /* of the lines that follow; NULL names a thread "t" and its id */
  gboolean no_tgid;
} WkScript;

#define WK_SCRIPT_INIT                                                                             \
  {                                                                                                \
    g_string_new ("# tracer: nop\n"), "...."                                                       \
  }

void wk_script_event (WkScript *script, int usec, int cpu, int tid, const char *format, ...)
    G_GNUC_PRINTF (5, 6);

/* A negative @to leaves the slice open. */
void wk_script_slice (WkScript *script, int from, int to, int tid, const char *name);
void wk_script_counter (WkScript *script, int usec, int tid, const char *name, gint64 value);
void wk_script_switch (WkScript *script, int usec, int cpu, int from, const char *state, int to);
void wk_script_waking (WkScript *script, int usec, int cpu, int waker, int wakee);

/* A two-way binder call of IDemo's @method. @times are when it is sent, received and answered, and
 * when the answer is read. The server is named as a binder thread. */
void
wk_script_call (WkScript *script, const int times[4], int client, int server, const char *method);

/* Also frees the text. */
WkTrace *wk_script_load (WkScript *script);

/* These fail the test if there is none. A row is the first on its track to start at that time. */
WkUtid wk_find_tid (const WkTrace *trace, gint64 tid);
WkUpid wk_find_pid (const WkTrace *trace, gint64 pid);
WkRow wk_find_row (const WkTrace *trace, WkTrackId track, WkTime start);
WkRow wk_find_thread_row (const WkTrace *trace, gint64 tid, WkTrackType type, WkTime start);
WkRow wk_find_slice (const WkTrace *trace, gint64 tid, int usec);
