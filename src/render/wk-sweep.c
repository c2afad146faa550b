#include "wk-sweep.h"

#include <math.h>
#include <string.h>

#define BATCH 128
#define SHARP_ROWS_PER_COLUMN 3

/* A summary knows only its longest task, and would widen a match, so a search looks at each row
 * while there are no more than this many in sight. */
#define MAX_SEARCHED_ROWS 50000
#define MATCH_BONUS 1e18F

WkColumns
wk_columns_make (const WkViewport *viewport, WkTime *edges)
{
  for (int column = 0; column <= viewport->width; column++)
    edges[column] = wk_viewport_time (viewport, column);
  return (WkColumns){ viewport, edges, 1 };
}

/* How much time one summary may span. It goes by the whole lane, so that a pan does not change it.
 */
static WkTime
run_width (const WkColumns *columns, const WkTrace *trace, const WkLane *lane)
{
  const double column_time = (double) columns->viewport->column_time;

  if (lane == NULL || lane->first == lane->end)
    return 0;

  WkTime duration = MAX (wk_row_end (trace, lane->end - 1) - wk_row_start (trace, lane->first), 1);
  double rows_per_column = (lane->end - lane->first) * MIN (column_time / (double) duration, 1);
  double blur = CLAMP (rows_per_column / SHARP_ROWS_PER_COLUMN, 1, columns->max_blur);

  return (WkTime) MIN (column_time * blur, (double) WK_TIME_MAX);
}

typedef struct
{
  WkRunWalk walk;
  WkRun runs[BATCH];
  guint count;
} Batches;

static gboolean
next_batch (Batches *batches)
{
  batches->count = wk_run_walk_next (&batches->walk, batches->runs, BATCH);
  return batches->count > 0;
}

static WkRange
touching_range (const WkColumns *columns)
{
  /* A row that ends just as the first column begins still touches it. */
  return (WkRange){ columns->viewport->range.start - 1, columns->viewport->range.end };
}

static gboolean
first_batch (Batches *batches,
             const WkColumns *columns,
             const WkTrace *trace,
             const WkLane *lane,
             WkTime width)
{
  if (lane == NULL)
    return FALSE;
  wk_run_walk_init (&batches->walk, trace, lane, touching_range (columns), width);
  return next_batch (batches);
}

/* The columns that a run touches, inclusive.
 *
 * Zoomed out, a run touches one column or two, and no processor can guess which. So each sweep
 * treats the first and the last without asking whether they differ, and branches only for more. */
typedef struct
{
  int first;
  int last;
} Reach;

/* Returns FALSE if @node is out of sight. */
static inline gboolean
find_reach (const WkViewport *viewport, const WkNode *node, Reach *reach)
{
  WkTime start = MAX (node->start, viewport->range.start);
  WkTime end = MIN (node->end, viewport->range.end - 1);

  *reach = (Reach){ wk_viewport_column_within (viewport, start),
                    wk_viewport_column_within (viewport, end) };
  return start <= end;
}

static inline gboolean
has_middle (Reach reach)
{
  return reach.last - reach.first > 1;
}

/* The parts of a run's time that lie in its first and its last column. */
typedef struct
{
  float first;
  float last; /* 0 if that is the first */
  float per_time;
} Parts;

static inline Parts
parts_of (const WkColumns *columns, const WkNode *node, Reach reach)
{
  const WkTime *edges = columns->edges;
  WkTime start = MAX (node->start, edges[reach.first]);
  WkTime end = MIN (node->end, edges[reach.last + 1]);
  WkTime first_end = MIN (end, edges[reach.first + 1]);
  float per_time = 1 / (float) MAX (node->end - node->start, 1);

  return (Parts){ per_time * (float) (first_end - start),
                  per_time * (float) (end - MAX (first_end, edges[reach.last])), per_time };
}

static inline float
part_in_middle (const WkColumns *columns, Parts parts, int column)
{
  return parts.per_time * (float) (columns->edges[column + 1] - columns->edges[column]);
}

/* Shares @amount among a run's columns as if it were even over the run's time. */
static inline void
spread (const WkColumns *columns, const WkNode *node, Reach reach, float amount, float *sums)
{
  Parts parts = parts_of (columns, node, reach);

  sums[reach.first] += amount * parts.first;
  sums[reach.last] += amount * parts.last;
  for (int column = reach.first + 1; column < reach.last; column++)
    sums[column] += amount * part_in_middle (columns, parts, column);
}

static void
note_span (const WkViewport *viewport, WkSpanSweep *sweep, const WkRun *run, Reach reach)
{
  /* Each noted row begins in a column of its own, so they fit. */
  if (run->count == 1 &&
      (sweep->n_spans == 0 || MAX (sweep->spans[sweep->n_spans - 1].left, 0) < reach.first))
    sweep->spans[sweep->n_spans++] =
        (WkSpan){ run->first, wk_viewport_column (viewport, run->node.start),
                  wk_viewport_column (viewport, run->node.end) + 1 };
}

static inline void
note_wide_span (const WkViewport *viewport, WkSpanSweep *sweep, const WkRun *run, Reach reach)
{
  if (reach.last - reach.first < sweep->min_width)
    return;
  if (sweep->n_spans > 0 && MAX (sweep->spans[sweep->n_spans - 1].left, 0) == reach.first)
    sweep->n_spans--;
  note_span (viewport, sweep, run, reach);
}

gboolean
wk_task_matches (const WkSearch *search, WkUtid utid)
{
  const WkTrace *trace = wk_search_trace (search);

  return utid < trace->n_threads && (wk_search_has_thread (search, utid) ||
                                     wk_search_has_process (search, trace->threads[utid].upid));
}

/* Returns what stands for @run where that is not what its summary says. */
static WkWinner
special_candidate (const WkSpanSweep *sweep, WkRowKind kind, const WkRun *run)
{
  const WkNode *node = &run->node;

  if (sweep->search != NULL && node->spans.weight >= 0 &&
      (kind == WK_ROW_SCHED
           ? wk_task_matches (sweep->search, node->spans.key)
           : wk_search_has_rows (sweep->search, (WkRows){ run->first, run->first + run->count })))
    return (WkWinner){ node->spans.weight + MATCH_BONUS, WK_MATCH_KEY };
  return (WkWinner){ node->spans.weight, sweep->keys_are_rows ? node->spans.row : node->spans.key };
}

static inline void
challenge (WkWinner *winner, WkWinner candidate)
{
  guint32 if_won = -(guint32) (candidate.weight > winner->weight);

  winner->key ^= (winner->key ^ candidate.key) & if_won;
  winner->weight = MAX (candidate.weight, winner->weight);
}

static inline void
sweep_span (const WkColumns *columns,
            WkRowKind kind,
            const WkRun *run,
            gboolean is_special,
            WkSpanSweep *sweep)
{
  WkWinner candidate = { run->node.spans.weight, run->node.spans.key };
  Reach reach;

  if (!find_reach (columns->viewport, &run->node, &reach))
    return;
  if (G_UNLIKELY (is_special))
    candidate = special_candidate (sweep, kind, run);

  if (has_middle (reach))
    {
      if (candidate.weight < 0)
        return;
      /* Rows do not overlap, so no other has been here. */
      for (int column = reach.first + 1; column < reach.last; column++)
        sweep->winners[column] = candidate;
      note_wide_span (columns->viewport, sweep, run, reach);
    }
  else if (run->node.start == run->node.end && candidate.weight >= 0)
    note_span (columns->viewport, sweep, run, reach);

  challenge (&sweep->winners[reach.first], candidate);
  challenge (&sweep->winners[reach.last], candidate);
  if (sweep->busy != NULL)
    spread (columns, &run->node, reach, run->node.spans.busy, sweep->busy);
}

gboolean
wk_sweep_spans (const WkColumns *columns,
                const WkTrace *trace,
                const WkLane *lane,
                WkSpanSweep *sweep)
{
  const gboolean is_special = sweep->search != NULL || sweep->keys_are_rows;
  WkTime width = run_width (columns, trace, lane);
  Batches batches;

  if (sweep->search != NULL)
    {
      WkRows rows = wk_lane_rows_in (trace, lane, touching_range (columns));

      width = rows.end - rows.first <= MAX_SEARCHED_ROWS ? 0 : width;
    }

  sweep->n_spans = 0;
  if (!first_batch (&batches, columns, trace, lane, width))
    return FALSE;

  for (int column = 0; column < columns->viewport->width; column++)
    sweep->winners[column] = (WkWinner){ -1, WK_NONE };
  do
    for (guint i = 0; i < batches.count; i++)
      sweep_span (columns, batches.walk.kind, &batches.runs[i], is_special, sweep);
  while (next_batch (&batches));
  return TRUE;
}

static inline void
add_shares (WkShares *restrict shares, const WkNode *restrict node, float part)
{
  for (guint i = 0; i < WK_STATE_CLASS_ASLEEP; i++)
    shares->time[i] += node->states[i] * part;
}

static inline void
sweep_state (const WkColumns *columns, const WkRun *run, WkShares *shares, WkSpanSweep *sweep)
{
  const WkNode *node = &run->node;
  Reach reach;

  if (node->states[0] + node->states[1] + node->states[2] + node->states[3] <= 0 ||
      !find_reach (columns->viewport, node, &reach))
    return;

  Parts parts = parts_of (columns, node, reach);
  add_shares (&shares[reach.first], node, parts.first);
  add_shares (&shares[reach.last], node, parts.last);
  if (!has_middle (reach))
    return;

  for (int column = reach.first + 1; column < reach.last; column++)
    add_shares (&shares[column], node, part_in_middle (columns, parts, column));
  note_wide_span (columns->viewport, sweep, run, reach);
}

gboolean
wk_sweep_states (const WkColumns *columns,
                 const WkTrace *trace,
                 const WkLane *lane,
                 WkShares *shares,
                 WkSpanSweep *sweep)
{
  Batches batches;

  sweep->n_spans = 0;
  if (!first_batch (&batches, columns, trace, lane, run_width (columns, trace, lane)))
    return FALSE;

  memset (shares, 0, (gsize) columns->viewport->width * sizeof *shares);
  do
    for (guint i = 0; i < batches.count; i++)
      sweep_state (columns, &batches.runs[i], shares, sweep);
  while (next_batch (&batches));
  return TRUE;
}

static inline void
widen (WkExtremes *extremes, const WkNode *node)
{
  /* In this order, a value that is not a number changes nothing. */
  extremes->min = node->values.min < extremes->min ? node->values.min : extremes->min;
  extremes->max = node->values.max > extremes->max ? node->values.max : extremes->max;
}

static inline void
sweep_value (const WkViewport *viewport, const WkRun *run, WkExtremes *extremes, WkSpanSweep *sweep)
{
  Reach reach;

  if (!find_reach (viewport, &run->node, &reach))
    return;
  widen (&extremes[reach.first], &run->node);
  widen (&extremes[reach.last], &run->node);
  if (!has_middle (reach))
    return;

  WkExtremes alone = { INFINITY, -INFINITY };
  widen (&alone, &run->node);
  for (int column = reach.first + 1; column < reach.last; column++)
    extremes[column] = alone;
  if (sweep != NULL)
    note_wide_span (viewport, sweep, run, reach);
}

gboolean
wk_sweep_values (const WkColumns *columns,
                 const WkTrace *trace,
                 const WkLane *lane,
                 WkExtremes *extremes,
                 WkSpanSweep *sweep)
{
  Batches batches;

  if (sweep != NULL)
    sweep->n_spans = 0;
  if (!first_batch (&batches, columns, trace, lane, run_width (columns, trace, lane)))
    return FALSE;

  for (int column = 0; column < columns->viewport->width; column++)
    extremes[column] = (WkExtremes){ INFINITY, -INFINITY };
  do
    for (const WkRun *run = batches.runs; run < batches.runs + batches.count; run++)
      sweep_value (columns->viewport, run, extremes, sweep);
  while (next_batch (&batches));
  return TRUE;
}

WkExtremes
wk_lane_extremes (const WkTrace *trace, const WkLane *lane)
{
  WkExtremes extremes = { INFINITY, -INFINITY };
  Batches batches;

  wk_run_walk_init (&batches.walk, trace, lane, wk_trace_range (trace), WK_TIME_MAX);
  while (next_batch (&batches))
    for (guint i = 0; i < batches.count; i++)
      widen (&extremes, &batches.runs[i].node);
  return extremes;
}

void
wk_sweep_busy (
    const WkColumns *columns, const WkTrace *trace, const WkLane *lane, guint blur, float *busy)
{
  WkTime width = MIN (columns->viewport->column_time, WK_TIME_MAX / blur) * blur;
  Batches batches;

  if (!first_batch (&batches, columns, trace, lane, width))
    return;
  do
    for (const WkRun *run = batches.runs; run < batches.runs + batches.count; run++)
      {
        float amount = batches.walk.kind == WK_ROW_STATE ? run->node.states[WK_STATE_CLASS_RUNNING]
                                                         : run->node.spans.busy;
        Reach reach;

        if (amount > 0 && find_reach (columns->viewport, &run->node, &reach))
          spread (columns, &run->node, reach, amount, busy);
      }
  while (next_batch (&batches));
}
