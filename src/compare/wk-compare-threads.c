/* Tallies slices and thread states. As in the statistics, a row counts with its part inside the
 * range, and one that never ended enters no figure. */

#include "wk-compare-private.h"
#include "wk-labels.h"
#include "wk-lookup.h"
#include "wk-runs.h"

typedef struct
{
  WkScan *scan;
  WkSide side;
  const WkTrace *trace;
  WkRange range;
  WkTime part_length;
  WkStemCache names;
} Reader;

static guint
part_at (const Reader *reader, WkTime time)
{
  return (MAX (time, reader->range.start) - reader->range.start) / reader->part_length;
}

static gboolean
must_stop (const Reader *reader, WkRows rows, WkRow row)
{
  return (row - rows.first) % WK_COMPARE_CHECK_EVERY == 0 && wk_scan_must_stop (reader->scan);
}

/* ---- Slices ---- */

/* Returns the time under the children of @row, and moves @children past them. */
static WkTime
take_children (const Reader *reader, WkRow row, WkRows *children)
{
  const WkTrace *trace = reader->trace;
  WkTime time = 0;

  for (; children->first < children->end && trace->data[children->first].slice.parent <= row;
       children->first++)
    if (trace->data[children->first].slice.parent == row)
      time += wk_range_overlap (reader->range, wk_row_start (trace, children->first),
                                MIN (wk_row_end (trace, children->first), wk_row_end (trace, row)));
  return time;
}

static WkPace *
find_pace (WkScan *scan, const WkOwner *owner)
{
  if (!g_hash_table_contains (scan->paces, GUINT_TO_POINTER (owner->id)))
    g_hash_table_insert (scan->paces, GUINT_TO_POINTER (owner->id), g_new0 (WkPace, 1));
  return g_hash_table_lookup (scan->paces, GUINT_TO_POINTER (owner->id));
}

static void
read_slices (Reader *reader, const WkOwner *owner, const WkLane *lane)
{
  const WkTrace *trace = reader->trace;
  const WkRows rows = wk_lane_rows_in (trace, lane, reader->range);
  WkPace *pace = find_pace (reader->scan, owner);
  WkRows children =
      wk_lane_rows_in (trace, wk_trace_lane (trace, lane->track, lane->level + 1), reader->range);

  for (WkRow row = rows.first; row < rows.end && !must_stop (reader, rows, row); row++)
    {
      const WkStemId name = wk_stem_cache_get (&reader->names, trace->data[row].slice.name);
      const WkTime length =
          wk_range_overlap (reader->range, wk_row_start (trace, row), wk_row_end (trace, row));
      WkEntry *entry = wk_scan_entry (reader->scan, owner, name, WK_TEST_OCCURRENCES);
      WkTally *tally = &entry->sides[reader->side];
      const guint part = part_at (reader, wk_row_start (trace, row));

      entry->pace = pace;
      entry->type = trace->tracks[lane->track].type;
      pace->parts[reader->side][part] += trace->data[row].slice.parent == WK_NONE;
      if (trace->data[row].flags & WK_ROW_UNFINISHED)
        {
          tally->figures.n_unfinished++;
          continue;
        }
      wk_tally_add (tally, row, length - take_children (reader, row, &children), length);
      tally->figures.figure = tally->own;
      tally->parts[part]++;
      tally->part_logarithms[part] += tally->logarithms.last;
    }
}

/* ---- States ---- */

#define N_CLASSES (WK_STATE_CLASS_ASLEEP + 1)

static const struct
{
  const char *id;
  WkState state;
} classes[N_CLASSES] = {
  [WK_STATE_CLASS_RUNNABLE] = { "runnable", WK_STATE_RUNNABLE },
  [WK_STATE_CLASS_IO_WAIT] = { "io", WK_STATE_UNINTERRUPTIBLE },
  [WK_STATE_CLASS_UNINTERRUPTIBLE] = { "uninterruptible", WK_STATE_UNINTERRUPTIBLE },
  [WK_STATE_CLASS_ASLEEP] = { "sleep", WK_STATE_SLEEPING },
};

static void
add_span (const Reader *reader, WkEntry *entry, WkRow row)
{
  WkTally *tally = &entry->sides[reader->side];
  WkTime start = MAX (wk_row_start (reader->trace, row), reader->range.start);
  const WkTime end = MIN (wk_row_end (reader->trace, row), reader->range.end);

  if (reader->trace->data[row].flags & WK_ROW_UNFINISHED)
    {
      tally->figures.n_unfinished++;
      return;
    }
  wk_tally_add (tally, row, end - start, end - start);
  tally->figures.figure = tally->own;
  for (guint part = part_at (reader, start); start < end; part++)
    {
      const WkTime stop = MIN (end, reader->range.start + (part + 1) * reader->part_length);

      tally->parts[part] += (double) (stop - start);
      start = stop;
    }
}

static void
read_states (Reader *reader, WkStemId process, WkStemId thread, const WkLane *lane)
{
  WkScan *scan = reader->scan;
  const WkRows rows = wk_lane_rows_in (reader->trace, lane, reader->range);
  const WkOwner of_states = wk_scan_owner (scan, WK_COMPARE_STATE, process, thread);
  const WkOwner of_thread = wk_scan_owner (scan, WK_COMPARE_THREAD, process, thread);
  const WkOwner of_process = wk_scan_owner (scan, WK_COMPARE_PROCESS, process, 0);
  WkEntry *entries[N_CLASSES] = { NULL };
  WkEntry *whole = NULL;

  for (WkRow row = rows.first; row < rows.end && !must_stop (reader, rows, row); row++)
    {
      const WkStateClass class = wk_state_class (&reader->trace->data[row]);

      if (entries[class] == NULL && class == WK_STATE_CLASS_RUNNING)
        {
          entries[class] = wk_scan_entry (scan, &of_thread, 0, WK_TEST_TIME);
          whole = wk_scan_entry (scan, &of_process, 0, WK_TEST_TIME);
        }
      else if (entries[class] == NULL)
        entries[class] = wk_scan_fixed_entry (
            scan, &of_states, classes[class].id,
            wk_state_title (classes[class].state, class == WK_STATE_CLASS_IO_WAIT),
            class == WK_STATE_CLASS_ASLEEP ? WK_TEST_NONE : WK_TEST_TIME);
      add_span (reader, entries[class], row);
      if (class == WK_STATE_CLASS_RUNNING && whole != NULL)
        add_span (reader, whole, row);
    }
}

/* ---- Tracks ---- */

/* A thread's binder calls and system calls lie within its sections, so they are kept apart from
 * those. */
WkCompareTable
wk_compare_table_of (WkTrackType type)
{
  if (type == WK_TRACK_THREAD_STATE)
    return WK_COMPARE_STATE;
  if (type == WK_TRACK_THREAD_SLICES || type == WK_TRACK_THREAD_FUNCTIONS)
    return WK_COMPARE_SLICE;
  if (wk_track_info (type)->rows != WK_ROW_SLICE || wk_track_mimics_slices (type) ||
      wk_track_is_timeline (type))
    return WK_N_COMPARE_TABLES;
  return WK_COMPARE_OTHER_SLICE;
}

static void
read_track (Reader *reader, const WkTrack *track)
{
  WkComparison *comparison = reader->scan->comparison;
  const WkTrace *trace = reader->trace;
  const WkCompareTable table = wk_compare_table_of (track->type);
  WkTrackNames names;
  WkOwner owner;

  if (table == WK_N_COMPARE_TABLES)
    return;
  comparison->has[table][reader->side] = TRUE;
  comparison->has_type[track->type][reader->side] = table != WK_COMPARE_STATE;
  names = wk_compare_track_names (&comparison->request, reader->side, comparison->stems, track);
  if (!wk_compare_includes (&comparison->request, reader->side, names.upid))
    return;

  owner = wk_scan_owner (reader->scan, table, names.process, names.thread);
  for (guint i = 0; i < track->n_lanes; i++)
    if (table == WK_COMPARE_STATE)
      read_states (reader, names.process, names.thread, &trace->lanes[track->first_lane + i]);
    else
      read_slices (reader, &owner, &trace->lanes[track->first_lane + i]);
}

void
wk_scan_threads (WkScan *scan, WkSide side)
{
  WkComparison *comparison = scan->comparison;
  const WkTrace *trace = comparison->request.traces[side];
  const WkRange range = comparison->request.ranges[side];
  Reader reader = {
    scan,
    side,
    trace,
    range,
    (range.end - range.start) / WK_N_PARTS + 1,
    wk_stem_cache_make (comparison->stems, trace, wk_compare_name_rule (&comparison->request)),
  };

  for (WkTrackId id = 0; id < trace->n_tracks && !wk_scan_must_stop (scan); id++)
    read_track (&reader, &trace->tracks[id]);
  comparison->has[WK_COMPARE_THREAD][side] = comparison->has[WK_COMPARE_PROCESS][side] =
      comparison->has[WK_COMPARE_STATE][side];
  wk_stem_cache_clear (&reader.names);
}
