/* Slices as calls. A pile of lanes is walked depth first, with a cursor in each lane, so every
 * lane is read once and in order. */

#include "wk-merger.h"

/* A lane of the pile, and the call that is open in it. */
typedef struct
{
  WkRows rows; /* still to come */
  WkRow row;
  WkPathId path;
  WkRange span;    /* the call, within its caller */
  WkTime inside;   /* how much of that is in the range */
  gboolean counts; /* it touches the range */
  WkTime thread;   /* its thread time, or -1 */
  /* Of its callees so far. */
  WkTime callees_span;
  WkTime callees_inside;
  WkTime callees_thread;
} Level;

typedef struct
{
  WkMerger *merger;
  const WkTrace *trace;
  WkCallsInfo *info;
  WkRange range;
  gboolean in_thread_time;
  GArray *levels;
  guint32 extra; /* where the last search of the extras ended */
  guint64 n_steps;
} Walk;

static gboolean
reads_track (const WkCalls *calls, const WkTrack *track)
{
  const WkScope scope = wk_track_info (track->type)->scope;

  if (!(calls->track_types >> track->type & 1))
    return FALSE;
  if (scope == WK_SCOPE_THREAD)
    return wk_is_chosen (calls->owners.threads, track->owner);
  return wk_is_chosen (calls->owners.processes, scope == WK_SCOPE_PROCESS ? track->owner : WK_NONE);
}

/* A thread's calls come nearly in the order of their events, so this gallops from the last one. */
static const WkSliceExtra *
find_extra (Walk *walk, WkEventId event)
{
  const WkSliceExtra *extras = walk->trace->slice_extras;
  const gsize count = walk->trace->n_slice_extras;
  gsize low = walk->extra;
  gsize high = low + 1;

  if (count == 0)
    return NULL;
  for (gsize step = 1; low > 0 && extras[low].event > event; step *= 2)
    {
      high = low;
      low -= MIN (low, step);
    }
  for (gsize step = 1; high < count && extras[high].event <= event; step *= 2)
    {
      low = high;
      high = MIN (count, high + step);
    }
  while (high - low > 1)
    {
      const gsize middle = (low + high) / 2;

      *(extras[middle].event <= event ? &low : &high) = middle;
    }
  walk->extra = low;
  return extras[low].event == event ? &extras[low] : NULL;
}

static inline void
begin_call (Walk *walk, const Level *caller, Level *level)
{
  const WkRow row = level->rows.first++;
  const WkRowData *data = &walk->trace->data[row];
  const WkTime start =
      CLAMP (wk_row_start (walk->trace, row), caller->span.start, caller->span.end);
  const WkTime end = CLAMP (wk_row_end (walk->trace, row), start, caller->span.end);

  level->row = row;
  level->span = (WkRange){ start, end };
  level->inside = wk_range_overlap (walk->range, start, end);
  /* An instant at its caller's very end goes with the caller, or a range that ends there loses it.
   */
  level->counts = caller->counts &&
                  (level->inside > 0 || (start >= walk->range.start && start < walk->range.end) ||
                   (start == walk->range.end && start == caller->span.end));
  level->path = caller->path;
  level->callees_span = level->callees_inside = level->callees_thread = 0;
  if (walk->in_thread_time)
    {
      const WkSliceExtra *extra = find_extra (walk, data->event);

      level->thread = extra != NULL ? extra->thread_dur : -1;
    }
  if (!level->counts)
    return;

  walk->info->n_read++;
  walk->info->n_unfinished += (data->flags & WK_ROW_UNFINISHED) != 0;
  level->path = wk_merger_enter (walk->merger, caller->path, data->slice.name, 0);
  if (level->path != caller->path)
    walk->merger->calls->paths[level->path].calls += (gint64) wk_row_calls (walk->trace, row);
}

/* The trace does not say when in a call its thread ran, so the range gets the share of its own
 * thread time that it has of its own wall time. */
static WkTime
own_thread_time (Walk *walk, Level *caller, const Level *level)
{
  const WkTime own = level->thread >= 0 ? MAX (0, level->thread - level->callees_thread) : 0;
  const WkTime span = level->span.end - level->span.start - level->callees_span;
  const WkTime inside = level->inside - level->callees_inside;

  caller->callees_span += level->span.end - level->span.start;
  if (__builtin_add_overflow (caller->callees_thread, own + level->callees_thread,
                              &caller->callees_thread))
    {
      walk->merger->overflowed = TRUE;
      caller->callees_thread = 0;
    }
  if (!level->counts)
    return 0;
  walk->info->n_untimed += level->thread < 0;
  if (span == 0)
    return level->span.start >= walk->range.start ? own : 0;
  if (inside == span)
    return own;
  walk->info->n_estimated += own > 0 && inside > 0;
  return (WkTime) ((long double) own * inside / span);
}

static inline void
end_call (Walk *walk, Level *caller, const Level *level)
{
  caller->callees_inside += level->inside;
  wk_merger_count (walk->merger, level->path,
                   walk->in_thread_time ? own_thread_time (walk, caller, level)
                                        : level->inside - level->callees_inside);
}

/* Whether @level's next row is called by @caller. It passes rows whose caller the range left out.
 */
static inline gboolean
has_callee (const WkRowData *data, const Level *caller, Level *level)
{
  while (level->rows.first < level->rows.end && caller->row != WK_NONE &&
         data[level->rows.first].slice.parent < caller->row)
    level->rows.first++;
  return level->rows.first < level->rows.end && data[level->rows.first].slice.parent == caller->row;
}

static gboolean
walk_pile (Walk *walk, const WkLane *lanes, guint count, GError **error)
{
  const WkTrace *trace = walk->trace;
  const WkRows outermost = wk_lane_rows_in (trace, lanes, walk->range);
  WkRange reach = { walk->range.start, MIN (walk->range.end, WK_TIME_MAX) + 1 };
  Level *top;
  Level *caller;

  if (outermost.first == outermost.end)
    return TRUE;
  /* A call's own thread time depends on all its callees, in the range or not. */
  if (walk->in_thread_time)
    reach = (WkRange){ wk_row_start (trace, outermost.first),
                       wk_row_end (trace, outermost.end - 1) + 1 };

  /* A level above the first lane stands for the thread, and one below the last has no rows. */
  top = (Level *) g_array_set_size (walk->levels, count + 2)->data;
  top[0] = (Level){ .row = WK_NONE, .span = { G_MININT64, G_MAXINT64 }, .counts = TRUE };
  top[1].rows = outermost;
  for (guint i = 1; i <= count; i++)
    top[i + 1].rows = wk_lane_rows_in (trace, i < count ? &lanes[i] : NULL, reach);

  for (caller = top;;)
    if (has_callee (trace->data, caller, caller + 1))
      {
        if (++walk->n_steps % WK_CALLS_CHECK_EVERY == 0 && !wk_merger_check (walk->merger, error))
          return FALSE;
        begin_call (walk, caller, caller + 1);
        caller++;
      }
    else if (caller > top)
      {
        end_call (walk, caller - 1, caller);
        caller--;
      }
    else
      return TRUE;
}

gboolean
wk_merge_timed (WkMerger *merger, GError **error)
{
  WkCalls *calls = merger->calls;
  const WkTrace *trace = calls->info.trace;
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));
  Walk walk = {
    merger, trace, &calls->info, calls->range, calls->info.measure.kind == WK_MEASURE_THREAD, levels
  };

  for (const WkTrack *track = trace->tracks; track < trace->tracks + trace->n_tracks; track++)
    {
      const WkLane *lanes = &trace->lanes[track->first_lane];

      if (!reads_track (calls, track))
        continue;
      for (guint first = 0, end = 1; first < track->n_lanes; first = end++)
        {
          while (end < track->n_lanes && trace->data[lanes[end].first].slice.parent != WK_NONE)
            end++;
          if (!walk_pile (&walk, lanes + first, end - first, error))
            return FALSE;
        }
    }
  return TRUE;
}

/* ---- Stepping ---- */

typedef struct
{
  WkTime start;
  gint64 row;
} Position;

static gboolean
is_before (Position a, Position b)
{
  return a.start != b.start ? a.start < b.start : a.row < b.row;
}

typedef struct
{
  const WkCalls *calls;
  WkStringId name;
  gboolean forwards;
  Position from;
  Position best;
  GCancellable *cancellable;
} Step;

static void
step_in_lane (Step *step, const WkLane *lane)
{
  const WkTrace *trace = step->calls->info.trace;
  const WkRows rows = wk_lane_rows_in (trace, lane, step->calls->range);
  const gint64 stride = step->forwards ? 1 : -1;
  gint64 row =
      step->forwards
          ? MAX (rows.first, wk_lane_first_from (trace, lane, step->from.start))
          : (gint64) MIN (rows.end, wk_lane_first_from (trace, lane, step->from.start + 1)) - 1;

  for (; row >= rows.first && row < rows.end; row += stride)
    {
      const Position here = { wk_row_start (trace, row), row };

      if (is_before (here, step->best) != step->forwards ||
          wk_calls_cancelled (row, step->cancellable, NULL))
        return;
      if (trace->data[row].slice.name == step->name &&
          (step->forwards ? is_before (step->from, here) : is_before (here, step->from)))
        step->best = here;
    }
}

gboolean
wk_step_to_call (const WkCalls *calls,
                 WkStringId name,
                 gboolean forwards,
                 WkCallPlace *place,
                 GCancellable *cancellable)
{
  const WkTrace *trace = calls->info.trace;
  Step step = {
    .calls = calls,
    .name = name,
    .forwards = forwards,
    .from = { MIN (place->range.start, WK_TIME_MAX + 1),
              place->id != WK_NONE ? (gint64) place->id : -1 },
    .best = { forwards ? G_MAXINT64 : G_MININT64, -1 },
    .cancellable = cancellable,
  };
  WkRow row;

  /* From the range's start, the first call may be one that the start cuts. */
  if (forwards && place->id == WK_NONE && place->range.start <= calls->range.start)
    step.from.start = G_MININT64;
  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    if (reads_track (calls, &trace->tracks[lane->track]) &&
        !g_cancellable_is_cancelled (cancellable))
      step_in_lane (&step, lane);
  if (step.best.row < 0 || g_cancellable_is_cancelled (cancellable))
    return FALSE;
  row = step.best.row;
  *place = (WkCallPlace){ { wk_row_start (trace, row), wk_row_end (trace, row) },
                          row,
                          row,
                          trace->data[row].event,
                          wk_row_thread (trace, row) };
  return TRUE;
}
