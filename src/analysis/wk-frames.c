/* Frames, put together from slices. One pass over a process's slices collects the few
 * that matter; the rest works on those lists.
 *
 *   main thread    [ doFrame      ]          [ doFrame ]
 *   RenderThread        [ DrawFrame [queueBuffer] ]
 *   frames         [------------------------------]
 *                                            [---------]  (not drawn)
 *
 * A thread that queues buffers by itself makes a frame from each buffer to the next. */

#include "wk-derive.h"

#include "wk-lookup.h"
#include "wk-roles.h"
#include "wk-three-way.h"
#include "wk-vsync.h"
#include "wk-wakeups.h"

/* How many doFrames back a DrawFrame looks for its vsync id. */
#define ID_REACH 8
#define CADENCE_REACH 8
/* A producer that rests for more beats than this had nothing to draw. */
#define PAUSE_BEATS 6

typedef struct
{
  WkRange span; /* of an unfinished slice, no further than the next of its kind */
  WkRow row;
  gboolean overtaken; /* it is unfinished and its end was lost, so its length proves nothing */
} Mark;

typedef struct
{
  WkFrame frame;
  WkTime ui_end;
  gint64 resynced_id;
  gboolean overtaken;
} Draft;

/* A thread's slices of each role, by start. */
typedef struct
{
  GArray *of[WK_ROLE_QUEUE_BUFFER + 1]; /* (element-type Mark), from WK_ROLE_DO_FRAME on */
} Marks;

typedef struct
{
  const WkTrace *trace;
  const WkRoles *roles;
  WkVsync vsync;
  WkTimeline timeline;
  Marks marks;
  WkUpid upid;
  GArray *drafts; /* (element-type Draft): the process's doFrames */
  GArray *frames; /* (element-type WkFrame) */
} Finder;

static int
compare_marks (gconstpointer a, gconstpointer b)
{
  const Mark *x = a;
  const Mark *y = b;

  return WK_THREE_WAY (x->span.start, y->span.start);
}

static int
compare_frames (gconstpointer a, gconstpointer b)
{
  const WkFrame *x = a;
  const WkFrame *y = b;

  return WK_THREE_WAY (x->start, y->start);
}

static gboolean
is_unfinished (const WkTrace *trace, WkRow row)
{
  return (trace->data[row].flags & WK_ROW_UNFINISHED) != 0;
}

static gint64
vsync_id (const WkTrace *trace, WkRow row)
{
  return wk_vsync_id_of_name (wk_slice_name (trace, row));
}

/* Sorts @marks and keeps the outermost, unless that only encloses others for want of an end. */
static void
flatten (const WkTrace *trace, GArray *marks)
{
  guint kept = 0;

  g_array_sort (marks, compare_marks);
  for (guint i = 0; i < marks->len; i++)
    {
      Mark mark = g_array_index (marks, Mark, i);
      Mark *last = kept > 0 ? &g_array_index (marks, Mark, kept - 1) : NULL;

      if (last != NULL && mark.span.start < last->span.end)
        {
          if (!is_unfinished (trace, last->row))
            continue;
          last->span.end = mark.span.start;
          last->overtaken = TRUE;
        }
      g_array_index (marks, Mark, kept++) = mark;
    }
  g_array_set_size (marks, kept);
}

static gboolean
is_mark (WkRole role)
{
  return role >= WK_ROLE_DO_FRAME && role <= WK_ROLE_QUEUE_BUFFER;
}

static void
collect_marks (Finder *finder, WkUtid utid)
{
  const WkTrace *trace = finder->trace;
  WkRows rows =
      wk_track_all_rows (trace, wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_SLICES));

  for (WkRole role = WK_ROLE_DO_FRAME; role <= WK_ROLE_QUEUE_BUFFER; role++)
    g_array_set_size (finder->marks.of[role], 0);

  for (WkRow row = rows.first; row < rows.end; row++)
    {
      WkRole role = wk_roles_get (finder->roles, &trace->data[row]);

      if (is_mark (role))
        {
          Mark mark = { { wk_row_start (trace, row), wk_row_end (trace, row) },
                        row,
                        (trace->data[row].flags & WK_ROW_CUT) != 0 };

          g_array_append_val (finder->marks.of[role], mark);
        }
    }

  for (WkRole role = WK_ROLE_DO_FRAME; role <= WK_ROLE_QUEUE_BUFFER; role++)
    flatten (trace, finder->marks.of[role]);
}

/* Returns the first of @marks that starts in @span, or NULL. @cursor only moves forward. */
static const Mark *
mark_inside (const GArray *marks, guint *cursor, WkRange span)
{
  for (; *cursor < marks->len; ++*cursor)
    {
      const Mark *mark = &g_array_index (marks, Mark, *cursor);

      if (mark->span.start >= span.start)
        return mark->span.start < span.end ? mark : NULL;
    }
  return NULL;
}

/* ---- doFrames and their DrawFrames ---- */

static void
begin_drafts (Finder *finder)
{
  const WkTrace *trace = finder->trace;
  const GArray *do_frames = finder->marks.of[WK_ROLE_DO_FRAME];
  guint next_resync = 0;
  guint next_buffer = 0;

  g_array_set_size (finder->drafts, 0);
  for (guint i = 0; i < do_frames->len; i++)
    {
      const Mark *mark = &g_array_index (do_frames, Mark, i);
      const Mark *resync =
          mark_inside (finder->marks.of[WK_ROLE_RESYNCED], &next_resync, mark->span);
      Draft draft = {
        .frame = WK_FRAME_INIT (mark->span, finder->upid, mark->row),
        .ui_end = mark->span.end,
        .resynced_id = resync != NULL ? vsync_id (trace, resync->row) : -1,
        .overtaken = mark->overtaken,
      };

      draft.frame.budget = wk_vsync_budget (&finder->vsync, mark->span.start);
      draft.frame.start_delay = wk_vsync_delay (&finder->vsync, mark->span.start);
      draft.frame.vsync_id = vsync_id (trace, mark->row);
      draft.frame.flags = trace->data[mark->row].flags & WK_ROW_UNFINISHED;
      /* Without hardware acceleration, the UI thread queues the buffer itself. */
      if (mark_inside (finder->marks.of[WK_ROLE_QUEUE_BUFFER], &next_buffer, mark->span) != NULL)
        draft.frame.flags |= WK_ROW_DRAWN;
      g_array_append_val (finder->drafts, draft);
    }
}

/* Returns how many drafts start at or before @time, which is at least @known. */
static guint
count_begun (const GArray *drafts, guint known, WkTime time)
{
  while (known < drafts->len && g_array_index (drafts, Draft, known).frame.start <= time)
    known++;
  return known;
}

/* @begun drafts had started by the time of @sync, or of @draw if it has none. */
static Draft *
find_owner (const Finder *finder, guint begun, const Mark *draw, const Mark *sync)
{
  Draft *latest = begun > 0 ? &g_array_index (finder->drafts, Draft, begun - 1) : NULL;
  gint64 id = vsync_id (finder->trace, draw->row);

  if (latest == NULL)
    return NULL;
  for (guint i = begun; id > 0 && i > begun - MIN (begun, ID_REACH); i--)
    {
      Draft *draft = latest - (begun - i);

      if (draft->frame.vsync_id == id || draft->resynced_id == id)
        return draft;
    }
  if (sync != NULL)
    return sync->span.start <= latest->ui_end ? latest : NULL;

  /* Where the trace has ids or syncs, one with neither is RenderThread's own animation. */
  if (finder->marks.of[WK_ROLE_SYNC]->len > 0 || (id > 0 && latest->frame.vsync_id > 0))
    return NULL;
  return latest;
}

/* When a draw with no sync was asked for. A RenderThread that waits for a CPU may not get to it
 * before the next frame begins, so its wakeup counts, if no other draw has come since. */
static WkTime
request_time (const WkTrace *trace, const Mark *draw, const Mark *previous)
{
  const WkRow run = wk_slice_first_run (trace, draw->row);
  WkWakeup wakeup;

  if (run == WK_NONE || !wk_row_woken_by (trace, run, &wakeup) ||
      !wk_wakeup_is_by_thread (&wakeup) || (previous != NULL && wakeup.time < previous->span.end))
    return draw->span.start;
  return wakeup.time;
}

static void
attach_draws (Finder *finder)
{
  const WkTrace *trace = finder->trace;
  const GArray *draws = finder->marks.of[WK_ROLE_DRAW_FRAME];
  guint next_sync = 0;
  guint next_buffer = 0;
  guint begun = 0;

  for (guint i = 0; i < draws->len; i++)
    {
      const Mark *draw = &g_array_index (draws, Mark, i);
      const Mark *sync = mark_inside (finder->marks.of[WK_ROLE_SYNC], &next_sync, draw->span);
      Draft *draft;
      WkFrame *frame;

      begun = count_begun (finder->drafts, begun,
                           sync != NULL ? sync->span.start
                                        : request_time (trace, draw, i > 0 ? draw - 1 : NULL));
      draft = find_owner (finder, begun, draw, sync);
      if (draft == NULL)
        continue;

      frame = &draft->frame;
      frame->end = MAX (frame->end, draw->span.end);
      frame->flags |= trace->data[draw->row].flags & WK_ROW_UNFINISHED;
      draft->overtaken |= draw->overtaken;
      if (frame->render_slice == WK_NONE ||
          wk_row_start (trace, frame->render_slice) <= draw->span.start)
        frame->render_slice = draw->row;
      if (mark_inside (finder->marks.of[WK_ROLE_QUEUE_BUFFER], &next_buffer, draw->span) != NULL)
        frame->flags |= WK_ROW_DRAWN;
    }
}

static void
finish_drafts (Finder *finder, gboolean only_drawn)
{
  for (guint i = 0; i < finder->drafts->len; i++)
    {
      Draft *draft = &g_array_index (finder->drafts, Draft, i);

      if (!draft->overtaken && draft->frame.end - draft->frame.start > draft->frame.budget)
        draft->frame.flags |= WK_ROW_LATE;
      if (!only_drawn || (draft->frame.flags & WK_ROW_DRAWN))
        g_array_append_val (finder->frames, draft->frame);
    }
}

/* ---- Threads that queue buffers by themselves ---- */

/* The queue's own end of the call has the same name, on a binder thread of its consumer. */
static gboolean
serves_queue (const Finder *finder, WkUtid utid)
{
  static const char *const pools[] = { "Binder:", "binder:", "Binder_", "HwBinder:" };
  const WkTrace *trace = finder->trace;
  const WkLane *ticks = finder->vsync.ticks;
  const Mark *first = &g_array_index (finder->marks.of[WK_ROLE_QUEUE_BUFFER], Mark, 0);
  WkTrackId binder = wk_trace_thread_track (trace, utid, WK_TRACK_THREAD_BINDER);
  WkRow call = wk_lane_row_at (trace, wk_trace_lane (trace, binder, 0), first->span.start);

  for (gsize i = 0; i < G_N_ELEMENTS (pools); i++)
    {
      if (g_str_has_prefix (wk_trace_string (trace, trace->threads[utid].name), pools[i]))
        return TRUE;
    }
  if (call != WK_NONE && g_str_equal (wk_slice_name (trace, call), "binder reply"))
    return TRUE;
  return (ticks != NULL && trace->tracks[ticks->track].owner == finder->upid) ||
         g_str_has_suffix (wk_trace_string (trace, trace->processes[finder->upid].name),
                           "surfaceflinger");
}

/* A long wait for the next buffer is a stall if the process kept working, else a pause. */
static gboolean
is_pause (const Finder *finder, WkRange gap, WkTime cadence)
{
  const WkTrace *trace = finder->trace;
  WkTime busy = 0;
  WkRows rows;

  if ((gap.end - gap.start) / PAUSE_BEATS <= cadence)
    return FALSE;
  rows =
      wk_lane_rows_in (trace, wk_trace_lane (trace, trace->processes[finder->upid].load, 0), gap);
  for (WkRow row = rows.first; row < rows.end; row++)
    busy += wk_range_overlap (gap, wk_row_start (trace, row), wk_row_end (trace, row));
  return busy < (gap.end - gap.start) / 2;
}

static void
add_buffer_frames (Finder *finder)
{
  const GArray *buffers = finder->marks.of[WK_ROLE_QUEUE_BUFFER];
  g_autofree WkTime *ends = g_new (WkTime, buffers->len);

  for (guint i = 0; i < buffers->len; i++)
    ends[i] = g_array_index (buffers, Mark, i).span.end;

  for (guint i = 0; i < buffers->len; i++)
    {
      const Mark *buffer = &g_array_index (buffers, Mark, i);
      WkFrame frame = WK_FRAME_INIT (buffer->span, finder->upid, buffer->row);

      frame.budget = wk_vsync_budget (&finder->vsync, buffer->span.start);
      frame.flags = WK_ROW_DRAWN | (finder->trace->data[buffer->row].flags & WK_ROW_UNFINISHED);
      if (buffers->len > 2)
        frame.budget = wk_local_spacing (ends, buffers->len, MAX (i, 1) - 1, CADENCE_REACH);
      if (i > 0 && !is_pause (finder, (WkRange){ ends[i - 1], ends[i] }, frame.budget))
        frame.start = ends[i - 1];
      /* Buffers jitter around the beat: one is late when it is nearer to the next beat. */
      if (!buffer->overtaken && frame.end - frame.start > frame.budget + frame.budget / 2)
        frame.flags |= WK_ROW_LATE;
      g_array_append_val (finder->frames, frame);
    }
}

/* ---- Processes ---- */

static void
find_in_process (Finder *finder)
{
  const WkTrace *trace = finder->trace;
  const WkThreads threads = wk_process_threads (trace, finder->upid);
  g_autoptr (GArray) renderers = g_array_new (FALSE, FALSE, sizeof (WkUtid));
  gboolean on_main = FALSE;

  g_array_set_size (finder->drafts, 0);
  g_array_set_size (finder->frames, 0);

  for (guint32 i = 0; i < threads.count; i++)
    {
      const WkUtid utid = threads.utids[i];
      gboolean is_main;
      guint n_do_frames;
      guint n_buffers;

      if (!wk_roles_in_thread (finder->roles, utid, WK_ROLE_DO_FRAME, WK_ROLE_QUEUE_BUFFER))
        continue;
      is_main = trace->threads[utid].tid == trace->processes[finder->upid].pid;
      collect_marks (finder, utid);
      n_do_frames = finder->marks.of[WK_ROLE_DO_FRAME]->len;
      n_buffers = finder->marks.of[WK_ROLE_QUEUE_BUFFER]->len;

      if (n_do_frames > 0 && !on_main && (is_main || n_do_frames > finder->drafts->len))
        {
          begin_drafts (finder);
          on_main = is_main;
        }
      if (finder->marks.of[WK_ROLE_DRAW_FRAME]->len > 0)
        g_array_append_val (renderers, utid);
      else if (n_buffers > 0 && !(is_main && n_do_frames > 0) && !serves_queue (finder, utid))
        add_buffer_frames (finder);
    }

  for (guint i = 0; i < renderers->len && finder->drafts->len > 0; i++)
    {
      collect_marks (finder, g_array_index (renderers, WkUtid, i));
      attach_draws (finder);
    }

  /* With no RenderThread, doFrames off the main thread or beside a producer are only a timer. */
  finish_drafts (finder, renderers->len == 0 && (!on_main || finder->frames->len > 0));
  wk_timeline_judge (&finder->timeline, finder->upid, finder->frames);
  g_array_sort (finder->frames, compare_frames);
}

void
wk_find_frames (const WkTrace *trace,
                const WkRoles *roles,
                WkFrameFunc func,
                gpointer user_data,
                GCancellable *cancellable)
{
  g_autoptr (GArray) drafts = g_array_new (FALSE, FALSE, sizeof (Draft));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (WkFrame));
  Finder finder = { .trace = trace, .roles = roles, .drafts = drafts, .frames = frames };

  wk_vsync_init (&finder.vsync, trace);
  wk_timeline_init (&finder.timeline, trace);
  for (WkRole role = WK_ROLE_DO_FRAME; role <= WK_ROLE_QUEUE_BUFFER; role++)
    finder.marks.of[role] = g_array_new (FALSE, FALSE, sizeof (Mark));

  for (; finder.upid < trace->n_processes && !g_cancellable_is_cancelled (cancellable);
       finder.upid++)
    {
      find_in_process (&finder);
      for (guint i = 0; i < frames->len; i++)
        func (&g_array_index (frames, WkFrame, i), user_data);
    }

  for (WkRole role = WK_ROLE_DO_FRAME; role <= WK_ROLE_QUEUE_BUFFER; role++)
    g_array_unref (finder.marks.of[role]);
  wk_timeline_clear (&finder.timeline);
  wk_vsync_clear (&finder.vsync);
}
