/* Reads the spans back in order, and makes rows of them. */

#include "wk-bulk.h"
#include "wk-jank.h"
#include "wk-piles.h"
#include "wk-pipeline.h"
#include "wk-spans-private.h"
#include "wk-three-way.h"

#define MOST_WORKERS 2

typedef struct
{
  WkPairedSpan spans[WK_SPAN_BLOCK];
  guint count;
} Block;

/* The read stage has only a block, the file of spans and the table of extras. */
struct WkNesting
{
  WkBuilder *builder;
  GCancellable *cancellable;
  GError *error;
  Block *blocks;
  WkPiles *piles; /* by strand */
  WkSpanId n_placed;

  /* Spans with one start, the ties, are placed together. These are bulk arrays. */
  WkPairedSpan *held; /* a block's last ties, which the next may go on with */
  gsize n_held;
  guint32 *order;
  WkRowRef *rows;

  WkFileWriter *refs; /* every span's WkRowRef, or NULL if no arrow needs them */
  WkMapping reports;  /* of WkTimelineFrame */
  WkMapping ranges;   /* of WkRange */
  const WkWaitingFlow *flows;
  gsize n_flows;
  gsize n_bound;
};

/* Ends the @range of a span that has no end of its own, and returns its row's flags. */
static WkRowFlags
end_unfinished (WkBuilder *builder, const WkTask *task, WkEventId event, WkRange *range)
{
  const gboolean is_cut = task != NULL && task->thread.end >= range->start && task->thread.end >= 0;

  range->end = is_cut ? task->thread.end : builder->summary.bounds.end;
  wk_summary_count (&builder->summary, is_cut ? WK_FAULT_SLICE_CUT : WK_FAULT_SLICE_UNFINISHED, 1,
                    event);
  return WK_ROW_UNFINISHED | (is_cut ? WK_ROW_CUT : 0);
}

static WkTone
tone_of (const WkNesting *nesting, WkTrackId track, WkEventId event)
{
  const WkFrameReport *report = wk_find_frame_report (
      nesting->reports.data, nesting->reports.size / sizeof (WkTimelineFrame), event);

  if (report == NULL)
    return WK_TONE_NONE;
  if (wk_lanes_track (nesting->builder->sink.lanes, track)->type != WK_TRACK_PROCESS_ACTUAL_FRAMES)
    return WK_TONE_QUIET;
  return wk_frame_report_tone (report);
}

/* Returns the span's row, whose lane is WK_NONE if there was no room. */
static WkRowRef
place (WkNesting *nesting, const WkPairedSpan *span, WkSpanId id)
{
  WkBuilder *builder = nesting->builder;
  WkLanes *lanes = builder->sink.lanes;
  WkStrand *strand = wk_strand_at (builder->spans, span->strand);
  WkRange range = { span->start, span->end };
  WkRowFlags flags =
      span->end == WK_SPAN_NO_END ? end_unfinished (builder, strand->task, span->event, &range) : 0;
  WkSeat seat;

  if (G_UNLIKELY (strand->track == WK_NONE))
    strand->track = wk_builder_stack (builder, WK_TRACK_THREAD_SLICES, strand->task, 0)->track;
  if (strand->task == NULL)
    flags |= tone_of (nesting, strand->track, span->event) << WK_ROW_TONE_SHIFT;
  if (strand->first == WK_NONE || strand->first_start != span->start)
    {
      strand->first = id;
      strand->first_start = span->start;
      if (strand->awaiting != NULL)
        wk_flows_end_awaiting (builder->spans, strand);
    }
  seat = wk_piles_add (&nesting->piles[span->strand], lanes, strand->track, span, id, range.end);
  if (seat.row.lane == WK_NONE)
    {
      wk_summary_count (&builder->summary, WK_FAULT_TOO_DEEP, 1, span->event);
      return seat.row;
    }
  *wk_lanes_new_row (lanes, seat.row.lane) = (WkWholeRow){
    range.start,
    range.end,
    { span->event, flags, .depth = seat.depth, .slice = { span->name, seat.parent } },
  };
  builder->summary.n_slices +=
      strand->task != NULL || wk_lanes_track (lanes, strand->track)->type != WK_TRACK_PROCESS_HEAP;
  return seat.row;
}

typedef struct
{
  const WkSpans *all;
  const WkPairedSpan *spans;
} Ties;

/* Of spans with one start the longest is outermost, unless begins and ends alone say which is. */
static int
compare_ties (guint32 a, guint32 b, gpointer user_data)
{
  const Ties *ties = user_data;
  const WkPairedSpan *first = &ties->spans[a];
  const WkPairedSpan *second = &ties->spans[b];

  if (first->strand != second->strand)
    return first->strand < second->strand ? -1 : 1;
  if (!wk_strand_at (ties->all, first->strand)->has_whole)
    return 0;
  return WK_THREE_WAY (second->end, first->end);
}

static void
sort_and_place (WkNesting *nesting, const WkPairedSpan *spans, gsize count)
{
  guint32 *order = nesting->order = wk_bulk_reserve (nesting->order, count * sizeof *order);
  WkRowRef *rows = nesting->rows = wk_bulk_reserve (nesting->rows, count * sizeof *rows);

  for (gsize i = 0; i < count; i++)
    order[i] = i;
  wk_bulk_sort (order, count, compare_ties, &(Ties){ nesting->builder->spans, spans });
  for (gsize i = 0; i < count; i++)
    rows[order[i]] = place (nesting, &spans[order[i]], nesting->n_placed + order[i]);
  if (nesting->refs != NULL)
    wk_file_writer_append (nesting->refs, rows, count * sizeof *rows);
}

WkSpanId
wk_nesting_find_holder (WkNesting *nesting, guint32 strand, const WkWaitingFlow *flow)
{
  const WkTime time = flow->time;
  const WkPileLevel *best = wk_piles_find_holder (&nesting->piles[strand], time);
  const WkRange *begun;

  if (best == NULL || flow->span == WK_NONE)
    return best != NULL ? best->id : flow->span;

  /* Among begins and ends of one time, the file's order tells. Only a whole span is further in. */
  if (!best->is_whole || best->range.end == time)
    return flow->span;
  begun = (const WkRange *) nesting->ranges.data + flow->range;
  return best->range.start >= begun->start && begun->end > time ? best->id : flow->span;
}

static inline void
bind_flows_before (WkNesting *nesting, WkTime time)
{
  while (nesting->n_bound < nesting->n_flows && nesting->flows[nesting->n_bound].time < time)
    {
      const WkWaitingFlow *first = &nesting->flows[nesting->n_bound];
      gsize count = 1;

      while (nesting->n_bound + count < nesting->n_flows && first[count].time == first->time)
        count++;
      wk_flows_bind (nesting->builder, nesting, first, count);
      nesting->n_bound += count;
    }
}

static inline void
place_ties (WkNesting *nesting, const WkPairedSpan *spans, gsize count)
{
  bind_flows_before (nesting, spans->start);
  if (count > 1)
    sort_and_place (nesting, spans, count);
  else
    {
      const WkRowRef row = place (nesting, spans, nesting->n_placed);

      if (nesting->refs != NULL)
        WK_FILE_WRITER_PUT (nesting->refs, WkRowRef, row);
    }
  nesting->n_placed += count;
}

static void
place_held (WkNesting *nesting)
{
  if (nesting->n_held > 0)
    place_ties (nesting, nesting->held, nesting->n_held);
  nesting->n_held = 0;
}

static gboolean
read_block (gpointer data, guint slot)
{
  const WkNesting *nesting = data;
  WkFileWriter *extras = wk_trace_writer_table (nesting->builder->writer, WK_TABLE_SLICE_EXTRAS);
  Block *block = &nesting->blocks[slot];

  block->count = wk_span_file_read (&nesting->builder->spans->file, block->spans);
  for (const WkPairedSpan *span = block->spans; span < block->spans + block->count; span++)
    if (span->end_event != WK_NONE || span->thread_dur >= 0 || span->category != 0)
      WK_FILE_WRITER_PUT (
          extras, WkSliceExtra,
          (WkSliceExtra){ span->event, span->end_event, span->thread_dur, span->category });
  return block->count > 0 && extras->failure == 0;
}

static gboolean
place_block (gpointer data, guint slot)
{
  WkNesting *nesting = data;
  const WkPairedSpan *first = nesting->blocks[slot].spans;
  const WkPairedSpan *end = first + nesting->blocks[slot].count;

  for (; nesting->n_held > 0 && first < end && first->start == nesting->held->start; first++)
    wk_bulk_append (nesting->held, nesting->n_held, *first);
  if (first < end)
    place_held (nesting);
  for (const WkPairedSpan *next = first; next < end; next++)
    if (next->start != first->start)
      {
        place_ties (nesting, first, next - first);
        first = next;
      }
  for (; first < end; first++)
    wk_bulk_append (nesting->held, nesting->n_held, *first);
  return !g_cancellable_set_error_if_cancelled (nesting->cancellable, &nesting->error) &&
         wk_builder_check (nesting->builder, &nesting->error);
}

/* One core unpacks the spans and writes their extras, while another places them. */
static gboolean
place_all (WkNesting *nesting, GError **error)
{
  static const WkPipelineStages stages = { read_block, NULL, place_block };
  const guint n_workers = MIN (wk_pipeline_workers (), MOST_WORKERS);
  g_autofree Block *blocks = g_new (Block, wk_pipeline_slots (n_workers));

  nesting->blocks = blocks;
  wk_trace_writer_set_lent (nesting->builder->writer, WK_TABLE_SLICE_EXTRAS, TRUE);
  wk_pipeline_run (&stages, n_workers, nesting);
  wk_trace_writer_set_lent (nesting->builder->writer, WK_TABLE_SLICE_EXTRAS, FALSE);
  if (nesting->error != NULL)
    {
      g_propagate_error (error, nesting->error);
      return FALSE;
    }
  if (!wk_builder_check (nesting->builder, error))
    return FALSE;
  place_held (nesting);
  bind_flows_before (nesting, G_MAXINT64);
  wk_flows_finish (nesting->builder);
  return TRUE;
}

static gboolean
add_arrows (WkBuilder *builder, WkFileWriter *refs, GError **error)
{
  WkMapping rows = { 0 };
  WkMapping arrows = { 0 };
  const gboolean done = wk_file_writer_map (refs, &rows, error) &&
                        wk_file_writer_map (&builder->spans->arrows, &arrows, error);
  const WkSpanId *ends = arrows.data;

  for (gsize i = 0; done && i < arrows.size / sizeof *ends; i += 2)
    {
      const WkRowRef *row = rows.data;
      const WkRowRef pair[] = { row[ends[i]], row[ends[i + 1]] };

      if (pair[0].lane != WK_NONE && pair[1].lane != WK_NONE)
        wk_file_writer_append (&builder->flows, pair, sizeof pair);
    }
  wk_mapping_clear (&rows);
  wk_mapping_clear (&arrows);
  return done;
}

gboolean
wk_nest_spans (WkBuilder *builder, GCancellable *cancellable, GError **error)
{
  WkSpans *spans = builder->spans;
  g_autofree WkPiles *piles = g_new0 (WkPiles, spans->n_strands);
  WkNesting nesting = { builder, cancellable, .piles = piles };
  WkFileWriter refs = { 0 };
  WkMapping flows = { 0 };
  gboolean done = TRUE;

  if (wk_file_writer_size (&spans->flows) > 0)
    {
      done = wk_file_writer_open (&refs, wk_trace_writer_folder (builder->writer), error) &&
             wk_file_writer_map (&spans->flows, &flows, error) &&
             wk_file_writer_map (&spans->ranges, &nesting.ranges, error);
      nesting.refs = &refs;
      nesting.flows = flows.data;
      nesting.n_flows = flows.size / sizeof *nesting.flows;
    }
  done = done && wk_span_file_finish (&spans->file, error) &&
         wk_file_writer_map (wk_trace_writer_table (builder->writer, WK_TABLE_TIMELINE_FRAMES),
                             &nesting.reports, error);
  done = done && place_all (&nesting, error) &&
         (nesting.refs == NULL || add_arrows (builder, &refs, error));

  for (guint i = 0; i < spans->n_strands; i++)
    wk_piles_clear (&piles[i]);
  wk_file_writer_clear (&refs);
  wk_mapping_clear (&flows);
  wk_mapping_clear (&nesting.reports);
  wk_mapping_clear (&nesting.ranges);
  wk_bulk_free (nesting.held);
  wk_bulk_free (nesting.order);
  wk_bulk_free (nesting.rows);
  wk_span_file_clear (&spans->file);
  return done;
}
