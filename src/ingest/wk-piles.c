#include "wk-piles.h"

#include "wk-stack.h"
#include "wk-three-way.h"

/* Finding a parent looks into each pile. Past this many, overlapping spans get flat lanes. */
#define MOST_PILES 8

struct WkPile
{
  WkPileLevel *levels; /* one for each lane */
  guint n_levels;
  guint depth;
};

typedef struct
{
  WkTime end; /* of its last row */
  WkRowRef last;
} FlatLane;

void
wk_piles_clear (WkPiles *piles)
{
  for (guint i = 0; i < piles->n_piles; i++)
    g_free (piles->piles[i].levels);
  g_free (piles->piles);
  g_clear_pointer (&piles->flat, g_sequence_free);
}

static const WkPileLevel *
top_of (const WkPile *pile)
{
  return pile->depth > 0 ? &pile->levels[pile->depth - 1] : NULL;
}

/* What starts at another's end is its sibling, unless it also began and ended before that end. */
static const WkPileLevel *
unwind (WkPile *pile, const WkPairedSpan *span, WkRange range)
{
  const WkPileLevel *top;

  while ((top = top_of (pile)) != NULL && top->range.end <= range.start &&
         (top->range.end != range.end || top->id != span->begun_in))
    pile->depth--;
  return top;
}

/* Returns the pile with the innermost span that holds @range, else an empty one, else NULL. */
static WkPile *
choose_pile (WkPiles *piles, const WkPairedSpan *span, WkRange range)
{
  WkPile *best = NULL;
  WkPile *empty = NULL;

  for (WkPile *pile = piles->piles; pile != NULL && pile < piles->piles + piles->n_piles; pile++)
    {
      const WkPileLevel *top = unwind (pile, span, range);

      if (top == NULL && empty == NULL)
        empty = pile;
      else if (top != NULL && top->range.end >= range.end && pile->depth < WK_MOST_OPEN_SLICES &&
               (best == NULL || top->range.start > top_of (best)->range.start))
        best = pile;
    }
  if (best != NULL || empty != NULL || piles->n_piles == MOST_PILES)
    return best != NULL ? best : empty;
  piles->piles = g_renew (WkPile, piles->piles, piles->n_piles + 1);
  piles->piles[piles->n_piles] = (WkPile){ 0 };
  return &piles->piles[piles->n_piles++];
}

/* Returns the row before the lane's first. */
static WkRowRef
add_lane (WkLanes *lanes, WkTrackId track, WkLaneId above)
{
  return (WkRowRef){ wk_lanes_add_lane (lanes, track, above), G_MAXUINT32 };
}

G_GNUC_NO_INLINE static void
add_level (WkPile *pile, WkRowRef row)
{
  pile->levels = g_renew (WkPileLevel, pile->levels, (gsize) 1 << g_bit_storage (pile->n_levels));
  pile->levels[pile->n_levels++].row = row;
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
choose_flat_lane (WkPiles *piles, WkLanes *lanes, WkTrackId track, WkRange range)
{
  GSequenceIter *soonest;
  FlatLane *flat;

  if (piles->flat == NULL)
    piles->flat = g_sequence_new (g_free);
  soonest = g_sequence_get_begin_iter (piles->flat);
  if (g_sequence_iter_is_end (soonest) ||
      ((FlatLane *) g_sequence_get (soonest))->end > range.start)
    {
      if (g_sequence_get_length (piles->flat) == WK_MOST_OPEN_SLICES)
        return (WkRowRef){ WK_NONE };
      flat = g_new (FlatLane, 1);
      flat->last = add_lane (lanes, track, WK_NONE);
      soonest = g_sequence_prepend (piles->flat, flat);
    }
  flat = g_sequence_get (soonest);
  flat->end = range.end;
  flat->last.index++;
  g_sequence_sort_changed (soonest, compare_ends, NULL);
  return flat->last;
}

WkSeat
wk_piles_add (WkPiles *piles,
              WkLanes *lanes,
              WkTrackId track,
              const WkPairedSpan *span,
              WkSpanId id,
              WkTime end)
{
  const WkRange range = { span->start, end };
  WkPile *pile = choose_pile (piles, span, range);
  WkRowRef parent;
  WkPileLevel *level;
  WkRowRef row;

  if (G_UNLIKELY (pile == NULL))
    return (WkSeat){ choose_flat_lane (piles, lanes, track, range), WK_NONE };
  parent = pile->depth > 0 ? top_of (pile)->row : (WkRowRef){ WK_NONE, WK_NONE };
  if (G_UNLIKELY (pile->depth == pile->n_levels))
    add_level (pile, add_lane (lanes, track, parent.lane));
  level = &pile->levels[pile->depth];
  row = (WkRowRef){ level->row.lane, level->row.index + 1 };
  *level =
      (WkPileLevel){ range, id, span->end_event == WK_NONE && span->end != WK_SPAN_NO_END, row };
  return (WkSeat){ row, parent.index, pile->depth++ };
}

/* Where no span holds @time, one that ends at it does: clocks are coarse. */
static const WkPileLevel *
holder_in (WkPile *pile, WkTime time)
{
  guint holding = 0;

  while (pile->depth > 0 && top_of (pile)->range.end < time)
    pile->depth--;
  /* Ends do not rise with depth. */
  for (guint ending = pile->depth; holding < ending;)
    {
      const guint middle = (holding + ending) / 2;

      if (pile->levels[middle].range.end > time)
        holding = middle + 1;
      else
        ending = middle;
    }
  return holding > 0 ? &pile->levels[holding - 1] : top_of (pile);
}

static gboolean
holds_better (const WkPileLevel *level, const WkPileLevel *other, WkTime time)
{
  if ((level->range.end > time) != (other->range.end > time))
    return level->range.end > time;
  return level->range.start > other->range.start;
}

const WkPileLevel *
wk_piles_find_holder (WkPiles *piles, WkTime time)
{
  const WkPileLevel *best = NULL;

  for (guint i = 0; i < piles->n_piles; i++)
    {
      const WkPileLevel *level = holder_in (&piles->piles[i], time);

      if (level != NULL && (best == NULL || holds_better (level, best, time)))
        best = level;
    }
  return best;
}
