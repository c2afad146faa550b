/* The slices and counters that cross the range's edges. */

#include "wk-binder-calls.h"
#include "wk-kernel-text.h"
#include "wk-three-way.h"

/* An event to write once more or, if that is WK_NONE, a slice to end. */
typedef struct
{
  WkTime time;
  WkEventId event;
  WkRow row; /* or WK_NONE */
} Cue;

static int
compare_cues (gconstpointer a, gconstpointer b)
{
  const Cue *first = a;
  const Cue *second = b;

  if (first->time != second->time)
    return first->time < second->time ? -1 : 1;
  if (first->event != second->event)
    return first->event < second->event ? -1 : 1;
  /* A child is in a later lane than its parent, and ends first. */
  return WK_THREE_WAY (second->row, first->row);
}

static void
add_event (const WkTrace *trace, GArray *cues, WkEventId event, WkRow row)
{
  g_array_append_vals (cues, &((Cue){ wk_event_time (trace, event), event, row }), 1);
}

/* ---- Binder ---- */

/* Ids tie a transaction's events together, so its own events are written, and none is made up. */
static void
add_binder_end (WkKernelText *text, GArray *cues, WkRow row, gboolean is_reply)
{
  const WkTrace *trace = text->trace;
  const WkUtid utid = wk_row_thread (trace, row);
  WkKernelHead head;

  for (WkEventId event = MAX (wk_trace_first_event_from (trace, wk_row_end (trace, row)),
                              trace->data[row].event + 1);
       event < trace->n_events && wk_event_time (trace, event) == wk_row_end (trace, row); event++)
    {
      const char *name = wk_event_name (trace, event);

      if (wk_trace_event (trace, event).utid != utid || !g_str_has_prefix (name, "binder_") ||
          !wk_kernel_read (text, event, &head))
        continue;
      if (is_reply ? g_str_equal (name, "binder_transaction") &&
                         strstr (text->payload->str, " reply=1") != NULL
                   : g_str_equal (name, "binder_transaction_received") ||
                         (g_str_equal (name, "binder_return") &&
                          !g_str_has_suffix (text->payload->str, "BR_REPLY") &&
                          g_str_has_suffix (text->payload->str, "_REPLY")))
        {
          add_event (trace, cues, event, WK_NONE);
          return;
        }
    }
}

/* Adds those events of the transaction that @row is a part of whose times are in @side. */
static void
add_transaction (WkKernelText *text, GArray *cues, WkRow row, WkRange side)
{
  const WkTrace *trace = text->trace;
  WkBinderCall call;

  wk_binder_call_of (trace, row, &call);
  for (guint is_reply = 0; is_reply < 2; is_reply++)
    {
      const WkRow part = is_reply ? call.served : call.call;

      if (part == WK_NONE)
        continue;
      if (wk_row_start (trace, part) >= side.start && wk_row_start (trace, part) < side.end)
        add_event (trace, cues, trace->data[part].event, WK_NONE);
      if (!call.is_one_way && !(trace->data[part].flags & WK_ROW_UNFINISHED) &&
          wk_row_end (trace, part) >= side.start && wk_row_end (trace, part) < side.end)
        add_binder_end (text, cues, part, is_reply);
    }
}

/* ---- Writing ---- */

static void
put_event (WkKernelText *text, const Cue *cue)
{
  const WkTrace *trace = text->trace;
  const WkTrack *track = cue->row != WK_NONE ? wk_row_track (trace, cue->row) : NULL;
  WkKernelHead head;

  if (!wk_kernel_read (text, cue->event, &head))
    return;
  /* A step of hotplug means something only after the others. */
  if (track != NULL && track->type == WK_TRACK_CPU_ONLINE)
    {
      head.name = "sched_cpu_hotplug";
      g_string_printf (text->payload, "cpu %u %s error=0", track->owner,
                       trace->data[cue->row].counter.integer != 0 ? "online" : "offline");
    }
  /* Whose memory an event means is learnt only from one that the owner made. */
  if (track != NULL && track->type == WK_TRACK_PROCESS_MEMORY &&
      g_string_replace (text->payload, "curr=0", "curr=1", 1) > 0)
    head.utid = trace->processes[track->owner].main_thread;
  if (wk_kernel_marker (text) == text->payload->str)
    head.name = WK_MARKER_EVENT;
  wk_kernel_put (text, &head);
}

/* An end has what its begin has, under another name or letter. */
static void
put_end (WkKernelText *text, const Cue *cue)
{
  static const char *const words[][2] = {
    { "binder_locked", "binder_unlock" },
    { "binder_lock", "binder_locked" },
    { "sys_enter", "sys_exit" },
    { "_entry", "_exit" },
    { "_start", "_end" },
    { "_issue", "_complete" },
  };
  g_autoptr (GString) name = g_string_new (WK_MARKER_EVENT);
  WkKernelHead head;
  char *marker;

  if (!wk_kernel_read (text, text->trace->data[cue->row].event, &head))
    return;
  marker = wk_kernel_marker (text);
  if (marker != NULL)
    {
      *marker = *marker == 'B' ? 'E' : *marker == 'S' ? 'F' : 'H';
      g_string_erase (text->payload, 0, marker - text->payload->str);
    }
  else
    g_string_assign (name, head.name);
  for (guint i = 0; marker == NULL && i < G_N_ELEMENTS (words); i++)
    if (g_string_replace (name, words[i][0], words[i][1], 1) > 0)
      break;
  head.time = wk_export_job_time (text->job, cue->time);
  head.name = name->str;
  wk_kernel_put (text, &head);
}

static void
put_cues (WkKernelText *text, GArray *cues)
{
  g_array_sort (cues, compare_cues);
  for (guint i = 0; i < cues->len && wk_export_job_step (text->job, 0, 0); i++)
    {
      const Cue *cue = &g_array_index (cues, Cue, i);

      if (cue->event == WK_NONE)
        put_end (text, cue);
      else if (i == 0 || cue->event != cue[-1].event)
        put_event (text, cue);
    }
}

static void
put_edge (WkKernelText *text, WkRange side, gboolean is_end)
{
  const WkTrace *trace = text->trace;
  g_autoptr (GArray) cues = g_array_new (FALSE, FALSE, sizeof (Cue));

  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      const WkTrackType type = trace->tracks[lane->track].type;
      const WkRows rows =
          text->tracks[lane->track] ? wk_export_job_rows (text->job, lane) : (WkRows){ 0 };

      if (rows.first == rows.end)
        continue;
      if (type == WK_TRACK_THREAD_BINDER)
        for (WkRow row = rows.first; row < rows.end; row++)
          add_transaction (text, cues, row, side);
      else if (!is_end && wk_row_start (trace, rows.first) < side.end &&
               wk_event_is_kernel (trace, trace->data[rows.first].event))
        add_event (trace, cues, trace->data[rows.first].event, rows.first);
      else if (is_end && wk_track_info (type)->rows == WK_ROW_SLICE &&
               wk_row_end (trace, rows.end - 1) >= side.start &&
               !(trace->data[rows.end - 1].flags & WK_ROW_UNFINISHED))
        g_array_append_vals (
            cues, &((Cue){ wk_row_end (trace, rows.end - 1), WK_NONE, rows.end - 1 }), 1);
    }
  put_cues (text, cues);
}

void
wk_kernel_open_rows (WkKernelText *text)
{
  put_edge (text, (WkRange){ G_MININT64, text->job->range.start }, FALSE);
}

void
wk_kernel_close_rows (WkKernelText *text)
{
  put_edge (text, (WkRange){ text->job->range.end, G_MAXINT64 }, TRUE);
}
