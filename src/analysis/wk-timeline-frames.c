/* Frames, where SurfaceFlinger's frame timeline has the last word on them. */

#include "wk-derive.h"
#include "wk-lookup.h"
#include "wk-roles.h"

#define APP_LATE (WK_JANK_APP_DEADLINE | WK_JANK_APP_RESYNCED_JITTER | WK_JANK_UNKNOWN)
#define DISPLAY_LATE                                                                               \
  (WK_JANK_SF_SCHEDULING | WK_JANK_DISPLAY_HAL | WK_JANK_SF_CPU_DEADLINE | WK_JANK_SF_GPU_DEADLINE)

/* Of a token's frames, one for each layer, the worst counts; of equals, the last to end. */
static gboolean
is_worse (const WkTrace *trace, WkRow a, WkRow b)
{
  const WkTone first = wk_row_tone (&trace->data[a]);
  const WkTone second = wk_row_tone (&trace->data[b]);

  return first != second ? first > second : wk_row_end (trace, a) > wk_row_end (trace, b);
}

/* Adds the display's frames of @track, or an app's. */
static void
index_frames (const WkTrace *trace, WkTrackId track, gboolean of_display, WkIdMap *by_token)
{
  const WkRows rows = wk_track_all_rows (trace, track);

  for (WkRow row = rows.first; row < rows.end; row++)
    {
      const WkFrameReport *report = wk_row_frame_report (trace, row);
      gint64 token;
      guint64 other;

      if (report == NULL || (report->surface_token < 0) != of_display)
        continue;
      token = of_display ? report->display_token : report->surface_token;
      other = wk_id_map_get (by_token, token);
      if (other == WK_ID_MAP_ABSENT || is_worse (trace, row, other))
        wk_id_map_set (by_token, token, row);
    }
}

void
wk_timeline_init (WkTimeline *timeline, const WkTrace *trace)
{
  *timeline = (WkTimeline){ trace };
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    for (guint i = 0; i < G_N_ELEMENTS (timeline->displays); i++)
      index_frames (trace, trace->processes[upid].timeline[i], TRUE, &timeline->displays[i]);
}

void
wk_timeline_clear (WkTimeline *timeline)
{
  for (guint i = 0; i < G_N_ELEMENTS (timeline->displays); i++)
    wk_id_map_clear (&timeline->displays[i]);
}

static WkRow
finished_frame (const WkTrace *trace, const WkIdMap *by_token, gint64 token)
{
  const guint64 row = wk_id_map_get (by_token, token);

  return row != WK_ID_MAP_ABSENT && wk_row_duration (trace, row) >= 0 ? row : WK_NONE;
}

/* A frame that the app finished in time is followed on, to when the display showed it. */
static void
extend_to_display (const WkTimeline *timeline, gint64 token, WkFrame *frame)
{
  const WkTrace *trace = timeline->trace;
  const WkRow expected = finished_frame (trace, &timeline->displays[WK_EXPECTED], token);
  const WkRow actual = finished_frame (trace, &timeline->displays[WK_ACTUAL], token);

  if (expected == WK_NONE || actual == WK_NONE || wk_row_end (trace, expected) <= frame->start)
    return;
  frame->display = actual;
  frame->end = MAX (frame->end, wk_row_end (trace, actual));
  frame->budget = wk_row_end (trace, expected) - frame->start;
}

static void
judge (const WkTimeline *timeline, WkRow expected, WkRow actual, WkFrame *frame)
{
  const WkTrace *trace = timeline->trace;
  const WkFrameReport *report = wk_row_frame_report (trace, actual);
  const gboolean is_dropped = report->present == WK_PRESENT_DROPPED;
  gboolean is_late = (report->jank & (APP_LATE | DISPLAY_LATE)) != 0;

  frame->actual = actual;
  /* A dropped frame's slice lasts until it was dropped, which is not the app's time. */
  if (!is_dropped || frame->ui_slice == actual)
    frame->end = MAX (frame->end, wk_row_end (trace, actual));
  frame->app_end = frame->end;
  if (expected != WK_NONE)
    {
      frame->budget = wk_row_end (trace, expected) - wk_row_start (trace, expected);
      frame->start_delay = MAX (0, frame->start - wk_row_start (trace, expected));
      is_late |= (report->jank == 0 || is_dropped) && frame->end > wk_row_end (trace, expected);
    }
  if ((report->jank & DISPLAY_LATE) && !(report->jank & APP_LATE))
    extend_to_display (timeline, report->display_token, frame);
  frame->flags = (frame->flags & WK_ROW_UNFINISHED) | WK_ROW_DRAWN | (is_late ? WK_ROW_LATE : 0);
}

/* The id under which the frame's buffer was queued, which a late start may have renewed. */
static WkRow
find_actual (const WkTrace *trace, const WkIdMap *by_token, const WkFrame *frame)
{
  const gint64 drawn_as = frame->render_slice != WK_NONE
                              ? wk_vsync_id_of_name (wk_slice_name (trace, frame->render_slice))
                              : -1;
  const WkRow row = finished_frame (trace, by_token, drawn_as);

  return row != WK_NONE ? row : finished_frame (trace, by_token, frame->vsync_id);
}

static void
add_bare_frames (const WkTimeline *timeline, WkUpid upid, const WkIdMap *surfaces, GArray *frames)
{
  const WkTrace *trace = timeline->trace;
  const WkRows rows = wk_track_all_rows (trace, trace->processes[upid].timeline[WK_ACTUAL]);

  for (WkRow row = rows.first; row < rows.end; row++)
    {
      const WkFrameReport *report = wk_row_frame_report (trace, row);
      const gint64 token = report != NULL ? report->surface_token : -1;
      const WkRow expected = finished_frame (trace, &surfaces[WK_EXPECTED], token);
      WkFrame frame = WK_FRAME_INIT (wk_row_range (trace, row), upid, row);

      if (expected == WK_NONE || finished_frame (trace, &surfaces[WK_ACTUAL], token) != row)
        continue;
      frame.vsync_id = token;
      judge (timeline, expected, row, &frame);
      g_array_append_val (frames, frame);
    }
}

void
wk_timeline_judge (const WkTimeline *timeline, WkUpid upid, GArray *frames)
{
  const WkTrace *trace = timeline->trace;
  WkIdMap surfaces[2] = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (surfaces); i++)
    index_frames (trace, trace->processes[upid].timeline[i], FALSE, &surfaces[i]);
  for (guint i = 0; surfaces[WK_ACTUAL].count > 0 && i < frames->len; i++)
    {
      WkFrame *frame = &g_array_index (frames, WkFrame, i);
      const WkRow actual = find_actual (trace, &surfaces[WK_ACTUAL], frame);

      if (actual == WK_NONE)
        continue;
      judge (timeline,
             finished_frame (trace, &surfaces[WK_EXPECTED],
                             wk_row_frame_report (trace, actual)->surface_token),
             actual, frame);
    }
  /* With no slices that name the tokens, the timeline's own frames are the best there is. */
  if (frames->len == 0)
    add_bare_frames (timeline, upid, surfaces, frames);
  for (guint i = 0; i < G_N_ELEMENTS (surfaces); i++)
    wk_id_map_clear (&surfaces[i]);
}
