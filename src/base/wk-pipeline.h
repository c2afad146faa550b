/* Runs these stages over a stream of chunks on all cores:
 *
 *   read    one at a time, in order
 *   work    side by side
 *   join    one at a time, in order; optional
 *   apply   on the calling thread, in order
 *
 * Every thread reads, works and joins. Only the caller's applies, which it does first whenever it
 * can: that stage has the most state, and this keeps it in one core's cache. */

#pragma once

#include <glib.h>

/* A chunk lives in one of the caller's slots from its read to its apply. */
typedef struct
{
  /* Returns FALSE at the end, with nothing in @slot. */
  gboolean (*read) (gpointer data, guint slot);
  void (*work) (gpointer data, guint slot, guint worker); /* may be NULL */
  /* Returns FALSE to stop: later chunks are dropped. */
  gboolean (*apply) (gpointer data, guint slot);
  void (*join) (gpointer data, guint slot);
} WkPipelineStages;

/* How many workers and slots a pipeline has on this machine. */
guint wk_pipeline_workers (void);

/* With 16, a worker goes on for some milliseconds while another waits for a write or for its core.
 */
static inline guint
wk_pipeline_slots (guint n_workers)
{
  return n_workers == 1 ? 3 : MAX (n_workers * 3, 16);
}

/* Returns when the stream has ended or was stopped. The calling thread is worker 0. */
void wk_pipeline_run (const WkPipelineStages *stages, guint n_workers, gpointer data);
