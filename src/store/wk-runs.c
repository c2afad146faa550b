#include "wk-runs.h"

#include <string.h>

/* A walk skips about too much for the processor to see where it is going. */
#define BYTES_AHEAD 768

/* Returns the node of @level that starts at @first, if it is in the lane and narrow enough. */
static inline const WkNode *
fitting_node (const WkRunWalk *walk, guint level, WkRow first)
{
  const WkNode *node;

  if (walk->lane_end - first < 1U << wk_pyramid_bits (level))
    return NULL;
  node = &walk->trace->pyramid[level][first >> wk_pyramid_bits (level)];
  __builtin_prefetch ((const guint8 *) node + BYTES_AHEAD / 2);
  return node->end - node->start <= walk->width ? node : NULL;
}

/* Returns the lane's coarsest digest within @width, or NULL. */
static const WkDigest *
find_digest (const WkTrace *trace, const WkLane *lane, WkTime width)
{
  guint32 low = 0;
  guint32 high = trace->n_digests;

  while (low < high)
    {
      const guint32 middle = low + (high - low) / 2;
      const WkDigest *digest = &trace->digests[middle];

      if (digest->lane < lane->first || (digest->lane == lane->first && digest->width <= width))
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 && trace->digests[low - 1].lane == lane->first ? &trace->digests[low - 1] : NULL;
}

/* Returns how many of @runs start at or before @row. */
static guint32
count_up_to (const WkRun *runs, guint32 count, WkRow row)
{
  guint32 low = 0;

  while (low < count)
    {
      const guint32 middle = low + (count - low) / 2;

      if (runs[middle].first <= row)
        low = middle + 1;
      else
        count = middle;
    }
  return low;
}

void
wk_run_walk_init (
    WkRunWalk *walk, const WkTrace *trace, const WkLane *lane, WkRange range, WkTime width)
{
  WkRows rows = wk_lane_rows_in (trace, lane, range);
  const WkDigest *digest;

  *walk = (WkRunWalk){ .trace = trace, .width = width, .next = rows.first, .stop = rows.end };
  if (rows.first == rows.end)
    return;
  walk->kind = wk_track_info (trace->tracks[lane->track].type)->rows;
  walk->lane_end = lane->end;

  digest = find_digest (trace, lane, width);
  if (digest != NULL)
    {
      walk->digest = trace->digest_runs + digest->first;
      walk->next = MAX (count_up_to (walk->digest, digest->count, rows.first), 1) - 1;
      walk->stop = count_up_to (walk->digest, digest->count, rows.end - 1);
      return;
    }

  /* Back to the start of the run that holds the first row. */
  for (guint level = 0; level < WK_PYRAMID_LEVELS; level++)
    {
      WkRow first = rows.first >> wk_pyramid_bits (level) << wk_pyramid_bits (level);

      if (first < lane->first || fitting_node (walk, level, first) == NULL)
        break;
      walk->next = first;
    }
}

/* Tries the largest node that starts at @row first, so that a dense lane's rows and small nodes are
 * never touched. */
static inline gboolean
take_node (const WkRunWalk *walk, WkRow row, WkRun *run)
{
  guint alignment = __builtin_ctz (row | 1U << wk_pyramid_bits (WK_PYRAMID_LEVELS - 1));

  if (alignment < WK_PYRAMID_BASE_BITS)
    return FALSE;
  for (int level = (int) (alignment - WK_PYRAMID_BASE_BITS) / WK_PYRAMID_STEP_BITS; level >= 0;
       level--)
    {
      const WkNode *node = fitting_node (walk, level, row);

      if (node != NULL)
        {
          *run = (WkRun){ *node, row, 1U << wk_pyramid_bits (level) };
          return TRUE;
        }
    }
  return FALSE;
}

/* Inlined for each kind, which takes the choice of kind out of the loop. */
G_ALWAYS_INLINE static inline guint
walk_kind (WkRunWalk *walk, WkRowKind kind, WkRun *runs, guint capacity)
{
  const WkRunWalk copy = *walk;
  const WkTrace *trace = copy.trace;
  WkRow row = copy.next;
  guint count = 0;

  for (; count < capacity && row < copy.stop; row += runs[count++].count)
    if (!take_node (&copy, row, &runs[count]))
      {
        const WkRange range = wk_row_range (trace, row);
        const guint8 *times = wk_row_address (trace, row);

        __builtin_prefetch (times + BYTES_AHEAD / 2);
        __builtin_prefetch ((const guint8 *) &trace->data[row] + BYTES_AHEAD);
        runs[count] =
            (WkRun){ wk_node_of_row (kind, row, range.start, range.end, &trace->data[row]), row,
                     1 };
      }
  walk->next = row;
  return count;
}

guint
wk_run_walk_next (WkRunWalk *walk, WkRun *runs, guint capacity)
{
  if (walk->digest != NULL)
    {
      const guint count = MIN (capacity, walk->stop - walk->next);

      memcpy (runs, walk->digest + walk->next, count * sizeof *runs);
      walk->next += count;
      return count;
    }
  switch (walk->kind)
    {
    case WK_ROW_STATE:
      return walk_kind (walk, WK_ROW_STATE, runs, capacity);
    case WK_ROW_COUNTER:
      return walk_kind (walk, WK_ROW_COUNTER, runs, capacity);
    case WK_ROW_SLICE:
      return walk_kind (walk, WK_ROW_SLICE, runs, capacity);
    default:
      return walk_kind (walk, walk->kind, runs, capacity);
    }
}
