#include "wk-lanes.h"

#include <glib/gi18n.h>

#include "wk-bulk.h"
#include "wk-error.h"

#define MOST_TRACKS 1000000
#define MOST_ROWS G_GUINT64_CONSTANT (4000000000)

typedef struct
{
  WkLaneId below;
  WkRow first; /* once written */
} Lane;

typedef struct WkGrowingTrack
{
  WkTrack track;
  WkLaneId top;
  WkLaneId bottom;
  WkRowPart part;
} Track;

static WkRowPart
part_of (WkTrackType type)
{
  const WkRowKind kind = wk_track_info (type)->rows;

  if (kind == WK_ROW_STATE)
    return WK_PART_STATES;
  if (kind == WK_ROW_COUNTER)
    return WK_PART_COUNTERS;
  return kind == WK_ROW_SLICE ? WK_PART_SLICES : WK_PART_OTHERS;
}

static Lane *
lane_at (const WkLanes *lanes, WkLaneId lane)
{
  return &g_array_index (lanes->lanes[lane % WK_N_PARTS], Lane, lane / WK_N_PARTS);
}

static guint32
count_written (const WkLanes *lanes, WkTable table, gsize item_size)
{
  return wk_file_writer_size (wk_trace_writer_table (lanes->writer, table)) / item_size;
}

WkLanes *
wk_lanes_new (WkTraceWriter *writer, GError **error)
{
  g_autoptr (WkLanes) lanes = g_new0 (WkLanes, 1);

  lanes->writer = writer;
  lanes->first_track = count_written (lanes, WK_TABLE_TRACKS, sizeof (WkTrack));
  lanes->first_row = wk_trace_writer_count_rows (lanes->writer);
  for (WkRowPart part = 0; part < WK_N_PARTS; part++)
    lanes->lanes[part] = g_array_new (FALSE, FALSE, sizeof (Lane));
  for (WkRowPart part = 0; part < WK_N_PARTS; part++)
    if (!wk_row_spill_init (&lanes->spills[part], wk_trace_writer_folder (writer), error))
      return NULL;
  return g_steal_pointer (&lanes);
}

void
wk_lanes_free (WkLanes *lanes)
{
  wk_bulk_free (lanes->tracks);
  for (WkRowPart part = 0; part < WK_N_PARTS; part++)
    {
      g_array_unref (lanes->lanes[part]);
      wk_row_spill_clear (&lanes->spills[part]);
    }
  g_free (lanes);
}

WkTrackId
wk_lanes_add_track (WkLanes *lanes, WkTrackType type, guint32 owner, WkStringId name)
{
  Track track = {
    { .type = type, .owner = owner, .name = name }, WK_NONE, WK_NONE, part_of (type)
  };

  wk_bulk_append (lanes->tracks, lanes->n_tracks, track);
  return lanes->first_track + lanes->n_tracks - 1;
}

WkTrack *
wk_lanes_track (WkLanes *lanes, WkTrackId track)
{
  return &lanes->tracks[track - lanes->first_track].track;
}

WkLaneId
wk_lanes_add_lane (WkLanes *lanes, WkTrackId track, WkLaneId above)
{
  Track *owner = &lanes->tracks[track - lanes->first_track];
  Lane lane = { .below = WK_NONE };
  const WkLaneId id = lanes->lanes[owner->part]->len * WK_N_PARTS + owner->part;

  if (above == WK_NONE)
    above = owner->bottom;
  if (above == owner->bottom)
    owner->bottom = id;
  if (above == WK_NONE)
    owner->top = id;
  else
    {
      lane.below = lane_at (lanes, above)->below;
      lane_at (lanes, above)->below = id;
    }
  g_array_append_val (lanes->lanes[owner->part], lane);
  return id;
}

WkLaneId
wk_lanes_add_flat_track (WkLanes *lanes, WkTrackType type, guint32 owner, WkStringId name)
{
  return wk_lanes_add_lane (lanes, wk_lanes_add_track (lanes, type, owner, name), WK_NONE);
}

gboolean
wk_lanes_check (const WkLanes *lanes, GError **error)
{
  guint64 n_rows = lanes->first_row;

  for (const WkRowSpill *spill = lanes->spills; spill < lanes->spills + WK_N_PARTS; spill++)
    {
      if (spill->failure != 0)
        return wk_file_set_write_error (error, spill->failure);
      n_rows += spill->n_rows;
    }
  if (lanes->first_track + lanes->n_tracks > MOST_TRACKS)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_LIMIT,
                         _("The trace has more than a million tracks, which is the limit."));
  else if (n_rows > MOST_ROWS)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_LIMIT,
                         _("The trace has more than four billion slices, states and samples, "
                           "which is the limit."));
  else
    return TRUE;
  return FALSE;
}

/* A lane whose rows are to be written. */
typedef struct
{
  guint32 number; /* in its spill */
  WkRowKind kind;
  WkRow first_above;
} Listed;

/* The rows' times and their data are written side by side, each by its own walk over the lanes. */
typedef struct
{
  WkTraceWriter *writer;
  const WkRowSpill *spill;
  const GArray *listed;
  GCancellable *cancellable;
  WkRowsFunc write;
  const Listed *batch; /* the lanes that are being read */
} Writing;

static void
write_times (guint place, const WkWholeRow *rows, gsize count, gpointer writing)
{
  wk_trace_writer_add_row_times (((Writing *) writing)->writer, rows, count);
}

static void
write_data (guint place, const WkWholeRow *rows, gsize count, gpointer user_data)
{
  const Writing *writing = user_data;
  const Listed *lane = &writing->batch[place];

  wk_trace_writer_add_row_data (writing->writer, lane->kind, rows, count, lane->first_above);
}

static gpointer
write_rows (gpointer data)
{
  Writing writing = *(const Writing *) data;

  for (guint done = 0;
       done < writing.listed->len && !g_cancellable_is_cancelled (writing.cancellable);
       done += WK_SPILL_LANES_AT_ONCE)
    {
      const guint count = MIN (writing.listed->len - done, WK_SPILL_LANES_AT_ONCE);
      guint32 numbers[WK_SPILL_LANES_AT_ONCE];

      writing.batch = &g_array_index (writing.listed, Listed, done);
      for (guint i = 0; i < count; i++)
        numbers[i] = writing.batch[i].number;
      wk_row_spill_read (writing.spill, numbers, count, writing.write, &writing);
    }
  return NULL;
}

/* Numbers the track's rows from @first on, lists its lanes, and returns the next number. */
static WkRow
number_rows (WkLanes *lanes, Track *track, WkTrackId id, WkRow first, GArray *listed)
{
  Listed next = { .kind = wk_track_info (track->track.type)->rows };

  track->track.first_lane = count_written (lanes, WK_TABLE_LANES, sizeof (WkLane));
  for (WkLaneId at = track->top; at != WK_NONE; at = lane_at (lanes, at)->below)
    {
      Lane *lane = lane_at (lanes, at);

      next.number = at / WK_N_PARTS;
      g_array_append_val (listed, next);
      next.first_above = lane->first = first;
      first += wk_row_spill_count (&lanes->spills[track->part], next.number);
      g_assert (first > lane->first);
      WK_FILE_WRITER_PUT (wk_trace_writer_table (lanes->writer, WK_TABLE_LANES), WkLane,
                          (WkLane){ lane->first, first, id, track->track.n_lanes++ });
    }
  return first;
}

static void
write_part (WkLanes *lanes, WkRowPart part, GCancellable *cancellable)
{
  g_autoptr (GArray) listed =
      g_array_sized_new (FALSE, FALSE, sizeof (Listed), lanes->lanes[part]->len);
  Writing times = { lanes->writer, &lanes->spills[part], listed, cancellable, write_times };
  Writing data = { lanes->writer, &lanes->spills[part], listed, cancellable, write_data };
  WkRow next_row = wk_trace_writer_count_rows (lanes->writer);
  WkSideJob job;

  for (guint i = 0; i < lanes->n_tracks; i++)
    if (lanes->tracks[i].part == part)
      next_row = number_rows (lanes, &lanes->tracks[i], lanes->first_track + i, next_row, listed);
  wk_side_job_start (&job, write_rows, &times);
  write_rows (&data);
  wk_side_job_wait (&job);
  wk_row_spill_clear (&lanes->spills[part]);
}

gboolean
wk_lanes_write (WkLanes *lanes, GCancellable *cancellable, GError **error)
{
  for (WkRowPart part = 0; part < WK_N_PARTS; part++)
    if (!wk_row_spill_finish (&lanes->spills[part], error))
      return FALSE;
  if (!wk_lanes_check (lanes, error))
    return FALSE;
  for (WkRowPart part = 0; part < WK_N_PARTS; part++)
    write_part (lanes, part, cancellable);
  for (guint i = 0; i < lanes->n_tracks; i++)
    WK_FILE_WRITER_PUT (wk_trace_writer_table (lanes->writer, WK_TABLE_TRACKS), WkTrack,
                        lanes->tracks[i].track);
  return !g_cancellable_set_error_if_cancelled (cancellable, error) &&
         wk_trace_writer_check (lanes->writer, error);
}

WkRow
wk_lanes_resolve (const WkLanes *lanes, WkRowRef row)
{
  return lane_at (lanes, row.lane)->first + row.index;
}
