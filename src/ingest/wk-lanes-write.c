/* Writes the rows lane by lane. One core finds them in the spills, a second writes their times, and
 * a third their data. */

#include "wk-lanes-private.h"
#include "wk-pipeline.h"

#define MOST_WORKERS 3
#define BATCH_ROWS 8192
#define BATCH_PIECES 128

/* Smaller groups are copied together, since a call costs more than a copy of them. */
#define LEAST_ALONE 16

/* Neighbouring lanes that have no more rows between them are copied whole. */
#define MOST_GATHERED 4096

/* A lane's groups lie far apart, so the start of a later one is fetched while one is read. */
#define PIECES_AHEAD 2
#define LINES_AHEAD 8

typedef struct
{
  WkRowKind kind;
  WkRow first_above; /* what its slices' parents count from */
} Reading;

typedef struct
{
  const WkWholeRow *rows;
  guint32 count;
  Reading reading;
} Piece;

typedef struct
{
  Piece pieces[BATCH_PIECES + WK_SPILL_LANES_AT_ONCE];
  guint n_pieces;
  guint n_rows;
  WkWholeRow copies[BATCH_ROWS + MOST_GATHERED];
  guint n_copies;
  WkRowSpill *used_up; /* by this batch; or NULL */
} Batch;

typedef struct
{
  WkLanes *lanes;
  GCancellable *cancellable;
  Batch *batches;

  /* The read stage's. */
  WkRowPart part;
  guint next_track;
  WkLaneId next_lane; /* of the track before that, or WK_NONE */
  Reading next_reading;
  WkRow next_row;
  WkSpillWalk walk;
  Reading readings[WK_SPILL_LANES_AT_ONCE]; /* of the walk's lanes */
} Writing;

/* Returns FALSE at the end of the part. */
static gboolean
reach_lane (Writing *writing)
{
  WkLanes *lanes = writing->lanes;

  while (writing->next_lane == WK_NONE && writing->next_track < lanes->n_tracks)
    {
      WkGrowingTrack *track = &lanes->tracks[writing->next_track++];

      if (track->part != writing->part)
        continue;
      track->track.first_lane = wk_lanes_count_written (lanes, WK_TABLE_LANES, sizeof (WkLane));
      writing->next_lane = track->top;
      writing->next_reading = (Reading){ wk_track_info (track->track.type)->rows };
    }
  return writing->next_lane != WK_NONE;
}

/* Gives the next lane's rows their numbers, and writes the lane. */
static void
number_lane (Writing *writing)
{
  WkLanes *lanes = writing->lanes;
  const guint track = writing->next_track - 1;
  WkGrowingLane *lane = wk_growing_lane (lanes, writing->next_lane);

  writing->next_reading.first_above = lane->first = writing->next_row;
  writing->next_row +=
      wk_row_spill_count (&lanes->spills[writing->part], writing->next_lane / WK_N_PARTS);
  g_assert (writing->next_row > lane->first);
  WK_FILE_WRITER_PUT (wk_trace_writer_table (lanes->writer, WK_TABLE_LANES), WkLane,
                      (WkLane){ lane->first, writing->next_row, lanes->first_track + track,
                                lanes->tracks[track].track.n_lanes++ });
  writing->next_lane = lane->below;
}

/* Takes in the @count rows that were put after the batch's copies. Their parents then count from
 * the first of all rows, so that lanes can share a piece. */
static inline void
adopt_copies (Batch *batch, guint count, Reading reading)
{
  WkWholeRow *copies = &batch->copies[batch->n_copies];
  Piece *last = &batch->pieces[MAX (batch->n_pieces, 1) - 1];

  for (guint i = 0; reading.kind == WK_ROW_SLICE && reading.first_above > 0 && i < count; i++)
    if (copies[i].data.slice.parent != WK_NONE)
      copies[i].data.slice.parent += reading.first_above;
  batch->n_copies += count;
  batch->n_rows += count;
  if (batch->n_pieces > 0 && last->rows + last->count == copies &&
      last->reading.kind == reading.kind)
    last->count += count;
  else
    batch->pieces[batch->n_pieces++] = (Piece){ copies, count, { reading.kind } };
}

static inline void
take_group (Batch *batch, const WkRowGroup *group, Reading reading)
{
  if (group->count >= LEAST_ALONE)
    {
      batch->pieces[batch->n_pieces++] = (Piece){ group->rows, group->count, reading };
      batch->n_rows += group->count;
      return;
    }
  for (guint i = 0; i < group->count; i++)
    batch->copies[batch->n_copies + i] = group->rows[i];
  adopt_copies (batch, group->count, reading);
}

/* Gathers them, or starts a walk over them. Returns FALSE at the end of the part. */
static gboolean
take_next_lanes (Writing *writing, Batch *batch)
{
  const WkRowSpill *spill = &writing->lanes->spills[writing->part];
  const WkRow first = writing->next_row;
  guint32 numbers[WK_SPILL_LANES_AT_ONCE];
  guint count = 0;

  for (; count < WK_SPILL_LANES_AT_ONCE && reach_lane (writing); count++)
    {
      numbers[count] = writing->next_lane / WK_N_PARTS;
      writing->readings[count] = writing->next_reading;
      number_lane (writing);
    }
  if (writing->next_row - first > MOST_GATHERED)
    {
      wk_spill_walk_start (&writing->walk, spill, numbers, count);
      return TRUE;
    }
  wk_row_spill_gather (spill, numbers, count, &batch->copies[batch->n_copies]);
  for (guint i = 0; i < count; i++)
    adopt_copies (batch, wk_row_spill_count (spill, numbers[i]), writing->readings[i]);
  return count > 0;
}

static gboolean
find_rows (gpointer data, guint slot)
{
  Writing *writing = data;
  Batch *batch = &writing->batches[slot];

  if (writing->part == WK_N_PARTS || g_cancellable_is_cancelled (writing->cancellable))
    return FALSE;
  batch->n_pieces = batch->n_copies = batch->n_rows = 0;
  batch->used_up = NULL;
  while (batch->n_rows < BATCH_ROWS && batch->n_pieces < BATCH_PIECES)
    {
      const WkRowGroup *group = wk_spill_walk_next (&writing->walk);

      if (group != NULL)
        take_group (batch, group, writing->readings[group->place]);
      else if (!take_next_lanes (writing, batch))
        {
          batch->used_up = &writing->lanes->spills[writing->part++];
          writing->next_track = 0;
          break;
        }
    }
  return TRUE;
}

static const Piece *
take_piece (const Batch *batch, guint place)
{
  for (gsize line = 0; line < LINES_AHEAD && place + PIECES_AHEAD < batch->n_pieces; line++)
    __builtin_prefetch ((const char *) batch->pieces[place + PIECES_AHEAD].rows +
                        line * WK_CACHE_LINE);
  return &batch->pieces[place];
}

static void
write_times (gpointer data, guint slot)
{
  const Writing *writing = data;
  const Batch *batch = &writing->batches[slot];

  for (guint i = 0; i < batch->n_pieces; i++)
    {
      const Piece *piece = take_piece (batch, i);

      wk_trace_writer_add_row_times (writing->lanes->writer, piece->rows, piece->count);
    }
}

static gboolean
write_data (gpointer data, guint slot)
{
  const Writing *writing = data;
  const Batch *batch = &writing->batches[slot];

  for (guint i = 0; i < batch->n_pieces; i++)
    {
      const Piece *piece = take_piece (batch, i);

      wk_trace_writer_add_row_data (writing->lanes->writer, piece->reading.kind, piece->rows,
                                    piece->count, piece->reading.first_above);
    }
  if (batch->used_up != NULL)
    wk_row_spill_clear (batch->used_up);
  return TRUE;
}

static void
write_rows (WkLanes *lanes, GCancellable *cancellable)
{
  static const WkPipelineStages stages = { find_rows, NULL, write_data, write_times };
  const guint n_workers = MIN (wk_pipeline_workers (), MOST_WORKERS);
  g_autofree Batch *batches = g_new (Batch, wk_pipeline_slots (n_workers));
  Writing writing = { lanes, cancellable, batches, .next_lane = WK_NONE,
                      .next_row = wk_trace_writer_count_rows (lanes->writer) };

  wk_pipeline_run (&stages, n_workers, &writing);
  wk_spill_walk_clear (&writing.walk);
}

gboolean
wk_lanes_write (WkLanes *lanes, GCancellable *cancellable, GError **error)
{
  for (WkRowPart part = 0; part < WK_N_PARTS; part++)
    if (!wk_row_spill_finish (&lanes->spills[part], error))
      return FALSE;
  if (!wk_lanes_check (lanes, error))
    return FALSE;
  write_rows (lanes, cancellable);
  for (guint i = 0; i < lanes->n_tracks; i++)
    WK_FILE_WRITER_PUT (wk_trace_writer_table (lanes->writer, WK_TABLE_TRACKS), WkTrack,
                        lanes->tracks[i].track);
  return !g_cancellable_set_error_if_cancelled (cancellable, error) &&
         wk_trace_writer_check (lanes->writer, error);
}
