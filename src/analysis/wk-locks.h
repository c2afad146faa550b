/* Waits for a lock, as Android's runtime and C library name them in slices. */

#pragma once

#include "wk-trace.h"

typedef enum
{
  WK_LOCK_MONITOR, /* a Java object's */
  WK_LOCK_RUNTIME, /* one of the runtime's own */
  WK_LOCK_PTHREAD,
  WK_LOCK_GC, /* a wait for a collection to end */
} WkLockKind;

typedef struct
{
  char *method;   /* "void demo.Box.put(int)" */
  char *location; /* "Box.java:7" */
} WkCallSite;

/* A string is NULL where the marker leaves it out or was cut before it. */
typedef struct
{
  WkLockKind kind;
  WkRow slice; /* the outer one, where the runtime wrote two for one wait */
  WkUtid blocked;
  WkUtid owner;     /* who held the lock when the wait began, or WK_NONE */
  gint64 owner_tid; /* or -1. It may be known of a thread that is not in the trace */
  gint64 waiters;   /* besides this thread, or -1 */
  char *lock_name;
  char *owner_name;
  WkCallSite owner_site;
  WkCallSite blocked_site;
} WkLockWait;

/* Returns NULL unless @row is such a slice. It may seek the owner in the process's threads. */
WkLockWait *wk_lock_wait_new (const WkTrace *trace, WkRow row);

/* The same from the marker's text alone: .owner is WK_NONE, and .owner_tid may be -1
 * where it could have been found. */
WkLockWait *wk_lock_wait_read (const WkTrace *trace, WkRow row);
void wk_lock_wait_free (WkLockWait *wait);

/* Whether a thread's slice is the outer one of a wait, other than for a collection. */
gboolean wk_slice_is_lock_wait (const WkTrace *trace, WkRow row);

/* Lists each such slice. It scans all threads' slices.
 * Returns: (transfer full) (element-type WkRow): ascending. */
GArray *wk_find_lock_waits (const WkTrace *trace);

/* Returns "demo.Box.put" for "void demo.Box.put(int)". */
char *wk_method_short_name (const char *method);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkLockWait, wk_lock_wait_free)
