#include "wk-walk.h"

#include <glib/gi18n.h>

#include "wk-arrangement.h"
#include "wk-hit.h"
#include "wk-labels.h"
#include "wk-navigate.h"
#include "wk-paint.h"

WkItemId
wk_layout_walk (WkLayout *layout, WkItemId item, WkDirection direction, int scroll)
{
  const WkArrangement *arrangement = wk_layout_arrange (layout);
  const WkStrip *strip = wk_arrangement_find (arrangement, item);
  guint index = wk_area_index_at (&arrangement->tracks, strip != NULL ? strip->y : scroll);

  if (strip != NULL)
    index = direction == WK_FORWARD ? index + 1 : index - 1;
  return index < arrangement->tracks.strips->len ? wk_area_strip (&arrangement->tracks, index)->id
                                                 : WK_NONE;
}

static gboolean
is_idle (const WkTrace *trace, WkRow row)
{
  return wk_row_kind (trace, row) == WK_ROW_SCHED && trace->data[row].sched.utid == WK_UTID_IDLE;
}

static WkRow
nearest_row (const WkTrace *trace, const WkLane *lane, WkTime time)
{
  WkRow after, before;

  if (lane == NULL || lane->first == lane->end)
    return WK_NONE;

  /* By way of the neighbours, which skip a CPU's idle task. */
  after = MIN (wk_lane_first_from (trace, lane, time), lane->end - 1);
  before = wk_row_previous (trace, after);
  if (before == WK_NONE)
    return is_idle (trace, after) ? wk_row_next (trace, after) : after;
  after = wk_row_next (trace, before);
  return after == WK_NONE || time - wk_row_end (trace, before) < wk_row_start (trace, after) - time
             ? before
             : after;
}

WkSelection
wk_layout_item_selection (WkLayout *layout, WkItemId item, WkTime time)
{
  const WkStrip *strip = wk_arrangement_find (wk_layout_arrange (layout), item);
  const WkBands bands = strip != NULL ? wk_strip_bands (strip) : (WkBands){ .count = 0 };
  WkRow row = WK_NONE;

  if (strip != NULL && strip->item->kind == WK_ITEM_THREAD)
    return (WkSelection){ WK_SELECTION_THREAD, strip->item->id };
  if (strip != NULL && strip->item->kind == WK_ITEM_PROCESS)
    return (WkSelection){ WK_SELECTION_PROCESS, strip->item->id };

  if (bands.count > 0)
    row = nearest_row (strip->trace, wk_trace_lane (strip->trace, bands.at[0].track, 0), time);
  return row != WK_NONE ? (WkSelection){ WK_SELECTION_ROW, row }
                        : (WkSelection){ WK_SELECTION_NONE };
}

static char *
describe_region (const WkTrace *trace, const WkSelection *region)
{
  const WkRange range = region->range;
  const guint n_tracks = region->tracks != NULL ? region->tracks->len : 0;
  g_autofree char *tracks =
      region->tracks != NULL
          ? g_strdup_printf (ngettext ("On %'u track", "On %'u tracks", n_tracks), n_tracks)
          : g_strdup (_("On all tracks"));
  /* Translators: read aloud. A duration, then two times. */
  g_autofree char *span = g_strdup_printf (
      _("Region of %s, from %s to %s"), wk_time_brief (range.end - range.start).text,
         wk_ruler_time (trace, range.start).text, wk_ruler_time (trace, range.end).text);

  return g_strjoin ("\n", span, tracks, NULL);
}

/* Takes @what, and adds when and where that is. */
static char *
place_in_words (const WkTrace *trace, const WkSelection *selection, char *what)
{
  const WkUtid utid = wk_selection_get_thread (trace, selection);
  const WkTrackId track = wk_selection_get_track (trace, selection);
  const gboolean is_task =
      selection->kind == WK_SELECTION_ROW && wk_row_kind (trace, selection->id) == WK_ROW_SCHED;
  GString *text = g_string_new (what);
  g_autofree char *where = NULL;
  WkRange range;

  if (is_task)
    where = wk_cpu_label (trace, trace->tracks[track].owner);
  else if (utid != WK_NONE)
    where = wk_thread_label (trace, utid);
  else if (track != WK_NONE)
    where = wk_track_label (trace, track);

  wk_selection_get_range (trace, selection, &range);
  g_string_append_c (text, '\n');
  /* Translators: read aloud. %s is a time. */
  g_string_append_printf (text, _("At %s"), wk_ruler_time (trace, range.start).text);
  if (where != NULL)
    {
      g_string_append_c (text, '\n');
      /* Translators: read aloud. %s is a thread, a CPU or a track. */
      g_string_append_printf (text, _("On %s"), where);
    }
  g_free (what);
  return g_string_free (text, FALSE);
}

/* Takes @name. */
static char *
describe_task (const char *kind, char *name, WkTime cpu_time)
{
  g_autofree char *busy = g_strdup_printf (_("CPU time: %s"), wk_time_brief (cpu_time).text);
  char *text = g_strjoin ("\n", name, kind, cpu_time > 0 ? busy : NULL, NULL);

  g_free (name);
  return text;
}

char *
wk_selection_describe (WkTrace *trace, const WkSelection *selection)
{
  const guint32 id = selection->id;

  switch (selection->kind)
    {
    case WK_SELECTION_ROW:
      return place_in_words (trace, selection, wk_row_tooltip (trace, id));
    case WK_SELECTION_EVENT:
      return place_in_words (trace, selection, g_strdup (wk_event_name (trace, id)));
    case WK_SELECTION_THREAD:
      return describe_task (_("Thread"), wk_thread_label (trace, id), trace->threads[id].cpu_time);
    case WK_SELECTION_PROCESS:
      return describe_task (_("Process"), wk_process_label (trace, id),
                               trace->processes[id].cpu_time);
    case WK_SELECTION_REGION:
      return describe_region (trace, selection);
    case WK_SELECTION_NONE:
    default:
      return NULL;
    }
}
