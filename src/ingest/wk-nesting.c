/* Gives each span a parent and a lane. A strand's spans go into a pile, each under the innermost
 * span that holds it. One that partly overlaps another starts a further pile, lower on the track,
 * so none is dropped or shortened. */

#include "wk-jank.h"
#include "wk-spans-private.h"
#include "wk-three-way.h"

/* Finding a parent looks into each pile. Past this many, overlapping spans get flat lanes. */
#define MOST_PILES 8
#define SPANS_BETWEEN_CHECKS 65536

typedef struct
{
  WkRange range;
  WkSpanId id;
  WkRowRef row; /* stays with the depth: the last that its lane got */
} Level;

typedef struct
{
  GArray *levels; /* one for each lane */
  guint depth;
} Pile;

typedef struct
{
  WkTime end; /* of its last row */
  WkRowRef last;
} FlatLane;

typedef struct
{
  Pile *piles;
  guint n_piles;
  GSequence *flat; /* by end, or NULL */
} Placing;

struct WkNesting
{
  WkBuilder *builder;
  const WkPairedSpan *spans;
  Placing *placings; /* by strand */
  GArray *ties;
  GArray *rows;       /* of the ties, in the file's order */
  WkFileWriter *refs; /* every span's WkRowRef, or NULL if no arrow needs them */
  WkMapping reports;  /* of WkTimelineFrame */
  const WkWaitingFlow *flows;
  gsize n_flows;
  gsize n_bound;
};

static const Level *
top_of (const Pile *pile)
{
  return pile->depth > 0 ? &g_array_index (pile->levels, Level, pile->depth - 1) : NULL;
}

/* What starts at another's end is its sibling, unless it also began and ended before that end. */
static const Level *
unwind (Pile *pile, const WkPairedSpan *span, WkRange range)
{
  const Level *top;

  while ((top = top_of (pile)) != NULL && top->range.end <= range.start &&
         (top->range.end != range.end || top->id != span->begun_in))
    pile->depth--;
  return top;
}

/* Returns the pile with the innermost span that holds @range, else an empty one, else NULL. */
static Pile *
choose_pile (Placing *placing, const WkPairedSpan *span, WkRange range)
{
  Pile *best = NULL;
  Pile *empty = NULL;

  for (Pile *pile = placing->piles; pile != NULL && pile < placing->piles + placing->n_piles;
       pile++)
    {
      const Level *top = unwind (pile, span, range);

      if (top == NULL && empty == NULL)
        empty = pile;
      else if (top != NULL && top->range.end >= range.end && pile->depth < WK_MOST_OPEN_SLICES &&
               (best == NULL || top->range.start > top_of (best)->range.start))
        best = pile;
    }
  if (best != NULL || empty != NULL || placing->n_piles == MOST_PILES)
    return best != NULL ? best : empty;
  placing->piles = g_renew (Pile, placing->piles, placing->n_piles + 1);
  placing->piles[placing->n_piles] = (Pile){ g_array_new (FALSE, FALSE, sizeof (Level)) };
  return &placing->piles[placing->n_piles++];
}

/* Returns the row before the lane's first. */
static WkRowRef
add_lane (WkLanes *lanes, WkTrackId track, WkLaneId above)
{
  return (WkRowRef){ wk_lanes_add_lane (lanes, track, above), G_MAXUINT32 };
}

/* Where a span's row goes. */
typedef struct
{
  WkRowRef row; /* its lane is WK_NONE if there was no room */
  guint32 parent;
  guint depth;
} Seat;

static inline Seat
push (Pile *pile, WkLanes *lanes, WkTrackId track, WkSpanId id, WkRange range)
{
  const WkRowRef parent = pile->depth > 0 ? top_of (pile)->row : (WkRowRef){ WK_NONE, WK_NONE };
  Level *level;
  WkRowRef row;

  if (pile->depth == pile->levels->len)
    {
      Level added = { .row = add_lane (lanes, track, parent.lane) };

      g_array_append_val (pile->levels, added);
    }
  level = &g_array_index (pile->levels, Level, pile->depth);
  row = (WkRowRef){ level->row.lane, level->row.index + 1 };
  *level = (Level){ range, id, row };
  return (Seat){ row, parent.index, pile->depth++ };
}

static int
compare_ends (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const WkTime first = ((const FlatLane *) a)->end;
  const WkTime second = ((const FlatLane *) b)->end;

  return WK_THREE_WAY (first, second);
}

/* Returns the row's place, whose lane is WK_NONE if there are too many. */
static WkRowRef
choose_flat_lane (Placing *placing, WkLanes *lanes, WkTrackId track, WkRange range)
{
  GSequenceIter *soonest;
  FlatLane *flat;

  if (placing->flat == NULL)
    placing->flat = g_sequence_new (g_free);
  soonest = g_sequence_get_begin_iter (placing->flat);
  if (g_sequence_iter_is_end (soonest) ||
      ((FlatLane *) g_sequence_get (soonest))->end > range.start)
    {
      if (g_sequence_get_length (placing->flat) == WK_MOST_OPEN_SLICES)
        return (WkRowRef){ WK_NONE };
      flat = g_new (FlatLane, 1);
      flat->last = add_lane (lanes, track, WK_NONE);
      soonest = g_sequence_prepend (placing->flat, flat);
    }
  flat = g_sequence_get (soonest);
  flat->end = range.end;
  flat->last.index++;
  g_sequence_sort_changed (soonest, compare_ends, NULL);
  return flat->last;
}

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
place (WkNesting *nesting, WkSpanId id)
{
  WkBuilder *builder = nesting->builder;
  WkLanes *lanes = builder->sink.lanes;
  const WkPairedSpan *span = &nesting->spans[id];
  WkStrand *strand = wk_strand_at (builder->spans, span->strand);
  Placing *placing = &nesting->placings[span->strand];
  WkRange range = { span->start, span->end };
  WkRowFlags flags =
      span->end == WK_SPAN_NO_END ? end_unfinished (builder, strand->task, span->event, &range) : 0;
  Pile *pile = choose_pile (placing, span, range);
  Seat seat;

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
  seat = pile != NULL ? push (pile, lanes, strand->track, id, range)
                      : (Seat){ choose_flat_lane (placing, lanes, strand->track, range), WK_NONE };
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

/* Of spans with one start the longest is outermost, unless begins and ends alone say which is. */
static int
compare_ties (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const WkNesting *nesting = user_data;
  const WkPairedSpan *first = &nesting->spans[*(const WkSpanId *) a];
  const WkPairedSpan *second = &nesting->spans[*(const WkSpanId *) b];

  if (first->strand != second->strand)
    return first->strand < second->strand ? -1 : 1;
  if (!wk_strand_at (nesting->builder->spans, first->strand)->has_whole)
    return 0;
  return WK_THREE_WAY (second->end, first->end);
}

static void
place_ties (WkNesting *nesting, WkSpanId first, WkSpanId end)
{
  g_array_set_size (nesting->ties, end - first);
  g_array_set_size (nesting->rows, end - first);
  for (WkSpanId id = first; id < end; id++)
    g_array_index (nesting->ties, WkSpanId, id - first) = id;
  g_array_sort_with_data (nesting->ties, compare_ties, nesting);
  for (guint i = 0; i < nesting->ties->len; i++)
    {
      const WkSpanId id = g_array_index (nesting->ties, WkSpanId, i);

      g_array_index (nesting->rows, WkRowRef, id - first) = place (nesting, id);
    }
  if (nesting->refs != NULL)
    wk_file_writer_append (nesting->refs, nesting->rows->data, (end - first) * sizeof (WkRowRef));
}

/* Where no span holds @time, one that ends at it does: clocks are coarse. */
static const Level *
holder_in (Pile *pile, WkTime time)
{
  guint holding = 0;

  while (pile->depth > 0 && top_of (pile)->range.end < time)
    pile->depth--;
  /* Ends do not rise with depth. */
  for (guint ending = pile->depth; holding < ending;)
    {
      const guint middle = (holding + ending) / 2;

      if (g_array_index (pile->levels, Level, middle).range.end > time)
        holding = middle + 1;
      else
        ending = middle;
    }
  return holding > 0 ? &g_array_index (pile->levels, Level, holding - 1) : top_of (pile);
}

static gboolean
holds_better (const Level *level, const Level *other, WkTime time)
{
  if ((level->range.end > time) != (other->range.end > time))
    return level->range.end > time;
  return level->range.start > other->range.start;
}

WkSpanId
wk_nesting_find_holder (WkNesting *nesting, guint32 strand, WkTime time, WkSpanId begun)
{
  const Placing *placing = &nesting->placings[strand];
  const Level *best = NULL;
  const WkPairedSpan *found;

  for (guint i = 0; i < placing->n_piles; i++)
    {
      const Level *level = holder_in (&placing->piles[i], time);

      if (level != NULL && (best == NULL || holds_better (level, best, time)))
        best = level;
    }
  if (best == NULL || begun == WK_NONE)
    return best != NULL ? best->id : begun;

  /* Among begins and ends of one time, the file's order tells. Only a whole span is further in. */
  found = &nesting->spans[best->id];
  if (found->end_event != WK_NONE || found->end == WK_SPAN_NO_END || found->end == time)
    return begun;
  return found->start >= nesting->spans[begun].start && nesting->spans[begun].end > time ? best->id
                                                                                         : begun;
}

static void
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

static gboolean
place_all (WkNesting *nesting, GCancellable *cancellable, GError **error)
{
  WkFileWriter *extras = wk_trace_writer_table (nesting->builder->writer, WK_TABLE_SLICE_EXTRAS);
  const guint32 count = nesting->builder->spans->n_spans;
  WkSpanId first = 0;

  for (WkSpanId id = 0; id < count; id++)
    {
      const WkPairedSpan *span = &nesting->spans[id];

      if (span->end_event != WK_NONE || span->thread_dur >= 0 || span->category != 0)
        WK_FILE_WRITER_PUT (
            extras, WkSliceExtra,
            (WkSliceExtra){ span->event, span->end_event, span->thread_dur, span->category });
      if (id % SPANS_BETWEEN_CHECKS == 0 &&
          (g_cancellable_set_error_if_cancelled (cancellable, error) ||
           !wk_builder_check (nesting->builder, error)))
        return FALSE;
      if (id + 1 < count && span[1].start == span->start)
        continue;
      bind_flows_before (nesting, span->start);
      if (id > first)
        place_ties (nesting, first, id + 1);
      else
        {
          const WkRowRef row = place (nesting, id);

          if (nesting->refs != NULL)
            WK_FILE_WRITER_PUT (nesting->refs, WkRowRef, row);
        }
      first = id + 1;
    }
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

static void
clear_placing (Placing *placing)
{
  for (guint i = 0; i < placing->n_piles; i++)
    g_array_unref (placing->piles[i].levels);
  g_free (placing->piles);
  g_clear_pointer (&placing->flat, g_sequence_free);
}

gboolean
wk_nest_spans (WkBuilder *builder, GCancellable *cancellable, GError **error)
{
  WkSpans *spans = builder->spans;
  g_autofree Placing *placings = g_new0 (Placing, spans->strands->len);
  g_autoptr (GArray) ties = g_array_new (FALSE, FALSE, sizeof (WkSpanId));
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (WkRowRef));
  WkNesting nesting = { builder, NULL, placings, ties, rows };
  WkFileWriter refs = { 0 };
  WkMapping file = { 0 };
  WkMapping flows = { 0 };
  gboolean done = TRUE;

  if (wk_file_writer_size (&spans->flows) > 0)
    {
      done = wk_file_writer_open (&refs, wk_trace_writer_folder (builder->writer), error) &&
             wk_file_writer_map (&spans->flows, &flows, error);
      nesting.refs = &refs;
      nesting.flows = flows.data;
      nesting.n_flows = flows.size / sizeof *nesting.flows;
    }
  done = done && wk_file_writer_map (&spans->file, &file, error) &&
         wk_file_writer_map (wk_trace_writer_table (builder->writer, WK_TABLE_TIMELINE_FRAMES),
                             &nesting.reports, error);
  nesting.spans = file.data;
  done = done && place_all (&nesting, cancellable, error) &&
         (nesting.refs == NULL || add_arrows (builder, &refs, error));

  for (guint i = 0; i < spans->strands->len; i++)
    clear_placing (&placings[i]);
  wk_file_writer_clear (&refs);
  wk_mapping_clear (&flows);
  wk_mapping_clear (&nesting.reports);
  wk_file_writer_clear (&spans->file);
  wk_mapping_drop (&file);
  return done;
}
