#include "wk-frame-links.h"

#include "wk-lookup.h"
#include "wk-roles.h"

/* How far from one part of a frame another is looked for: in rows of a lane, and in lanes. */
#define ROW_REACH 24
#define LANE_REACH 16
/* The slices that name a token are at the top of their stacks, or nearly. */
#define WORK_DEPTH 3

/* Frames are sought by one of their tokens. */
typedef enum
{
  BY_SURFACE,
  BY_DISPLAY,
  IN_DISPLAY,
} Key;

typedef struct
{
  Key key;
  gint64 token;
  WkTime time;
} Wanted;

static void
add_link (WkLinks *links, WkRow row)
{
  for (guint i = 0; i < links->count; i++)
    if (links->rows[i] == row)
      return;
  if (links->count < WK_MOST_LINKS)
    links->rows[links->count++] = row;
}

static WkRows
rows_near (const WkTrace *trace, const WkLane *lane, WkTime time)
{
  const WkRow middle = wk_lane_first_from (trace, lane, time);

  return (WkRows){ middle - MIN (middle - lane->first, ROW_REACH),
                   middle + MIN (lane->end - middle, ROW_REACH) };
}

static gboolean
is_wanted (const WkFrameReport *report, Wanted wanted)
{
  if (report == NULL || (report->surface_token < 0) != (wanted.key == BY_DISPLAY))
    return FALSE;
  return wanted.token == (wanted.key == BY_SURFACE ? report->surface_token : report->display_token);
}

static void
find_frames (const WkTrace *trace, WkTrackId track, Wanted wanted, WkLinks *links)
{
  const WkLane *lane;

  for (guint level = 0; level < LANE_REACH && (lane = wk_trace_lane (trace, track, level)); level++)
    {
      const WkRows rows = rows_near (trace, lane, wanted.time);

      for (WkRow row = rows.first; row < rows.end; row++)
        if (is_wanted (wk_row_frame_report (trace, row), wanted))
          add_link (links, row);
    }
}

static void
find_in_all (const WkTrace *trace, Wanted wanted, WkLinks *links)
{
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    find_frames (trace, trace->processes[upid].timeline[WK_ACTUAL], wanted, links);
}

/* Returns the token that @name ends in, or -1, and in @key whose it is. */
static gint64
token_of_name (const char *name, Key *key)
{
  static const char *const surface_flingers[] = { "commit ", "composite ", "onMessageInvalidate " };
  const WkRole role = wk_role_of_name (name);

  *key = BY_SURFACE;
  if (role == WK_ROLE_DO_FRAME || role == WK_ROLE_RESYNCED || role == WK_ROLE_DRAW_FRAME)
    return wk_vsync_id_of_name (name);
  *key = BY_DISPLAY;
  for (guint i = 0; i < G_N_ELEMENTS (surface_flingers); i++)
    if (g_str_has_prefix (name, surface_flingers[i]))
      return g_ascii_strtoll (name + strlen (surface_flingers[i]), NULL, 10);
  return -1;
}

static void
find_work_in (const WkTrace *trace, const WkLane *lane, Wanted wanted, WkLinks *links)
{
  const WkRows rows = rows_near (trace, lane, wanted.time);

  for (WkRow row = rows.first; row < rows.end; row++)
    {
      Key key;

      if (token_of_name (wk_slice_name (trace, row), &key) == wanted.token && key == wanted.key)
        add_link (links, row);
    }
}

static void
find_work (const WkTrace *trace, WkUpid upid, Wanted wanted, WkLinks *links)
{
  const WkThreads threads = wk_process_threads (trace, upid);

  for (guint32 i = 0; i < threads.count; i++)
    {
      const WkTrackId track =
          wk_trace_thread_track (trace, threads.utids[i], WK_TRACK_THREAD_SLICES);
      const WkLane *lane;

      for (guint depth = 0; depth < WORK_DEPTH && (lane = wk_trace_lane (trace, track, depth));
           depth++)
        find_work_in (trace, lane, wanted, links);
    }
  wk_sort_rows_by_start (trace, links->rows, links->count);
}

/* Returns the process of the frame that @row is a part of, or WK_NONE. */
static WkUpid
identify (const WkTrace *trace, WkRow row, Wanted *wanted)
{
  const WkTrack *track = wk_row_track (trace, row);
  const WkFrameReport *report;

  wanted->time = wk_row_start (trace, row);
  if (track->type == WK_TRACK_THREAD_SLICES)
    {
      wanted->token = token_of_name (wk_slice_name (trace, row), &wanted->key);
      return wanted->token > 0 ? trace->threads[track->owner].upid : WK_NONE;
    }
  report = wk_track_is_timeline (track->type) ? wk_row_frame_report (trace, row) : NULL;
  if (report == NULL)
    return WK_NONE;
  wanted->key = report->surface_token < 0 ? BY_DISPLAY : BY_SURFACE;
  wanted->token = report->surface_token < 0 ? report->display_token : report->surface_token;
  return track->owner;
}

const char *
wk_layer_bare_name (const char *layer)
{
  static const char mark[] = "TX - ";

  return g_str_has_prefix (layer, mark) ? layer + strlen (mark) : layer;
}

gboolean
wk_frame_links_find (const WkTrace *trace, WkRow row, WkFrameLinks *links)
{
  Wanted wanted = { 0 };
  const WkUpid upid = trace->n_timeline_frames > 0 ? identify (trace, row, &wanted) : WK_NONE;

  *links = (WkFrameLinks){ 0 };
  if (upid == WK_NONE)
    return FALSE;
  find_frames (trace, trace->processes[upid].timeline[WK_EXPECTED], wanted, &links->expected);
  find_frames (trace, trace->processes[upid].timeline[WK_ACTUAL], wanted, &links->actual);
  if (links->expected.count + links->actual.count == 0)
    return FALSE;

  find_work (trace, upid, wanted, &links->work);
  if (wanted.key == BY_DISPLAY)
    find_in_all (trace, (Wanted){ IN_DISPLAY, wanted.token, wanted.time }, &links->surfaces);
  for (guint i = 0; wanted.key == BY_SURFACE && i < links->actual.count; i++)
    {
      const WkRow frame = links->actual.rows[i];
      const gint64 token = wk_row_frame_report (trace, frame)->display_token;

      find_in_all (trace, (Wanted){ BY_DISPLAY, token, wk_row_end (trace, frame) },
                   &links->displays);
    }
  return TRUE;
}
