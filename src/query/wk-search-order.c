/* The matches of a search in their order: one at a time, or all as a list. */

#include "wk-merge-heap.h"
#include "wk-scratch.h"
#include "wk-search-private.h"

#define LANES_AHEAD 8

struct WkMatchList
{
  WkSearch *search;
  WkScratch rows; /* of WkRow */
};

/* ---- Stepping ---- */

/* A place between two rows, which are ordered by start and then by row. */
typedef struct
{
  WkRow before; /* the match on either side, or WK_NONE */
  WkRow after;
  guint64 n_before; /* processes and threads included */
} Gap;

/* Returns the first row of @lane that does not come before one at @time with the number @row. */
static WkRow
split_lane (const WkTrace *trace, const WkLane *lane, WkTime time, WkRow row)
{
  if (row > lane->first && row < lane->end)
    return CLAMP (row, wk_lane_first_from (trace, lane, time),
                  wk_lane_first_from (trace, lane, time + 1));
  return wk_lane_first_from (trace, lane, row >= lane->end ? time + 1 : time);
}

static guint32
count_between (const WkSearch *search, WkRow first, WkRow end)
{
  guint32 count = 0;

  if (end - first > WK_WORD_BITS)
    return wk_search_rank (search, end) - wk_search_rank (search, first);
  for (WkRow row = first; row < end; row++)
    count += wk_bits_get (search->rows, end, row);
  return count;
}

/* Returns the gap just before a row that would start at @time and have the number @row. */
static Gap
find_gap (const WkSearch *search, WkTime time, WkRow row)
{
  const WkTrace *trace = search->trace;
  const WkLane *const *lanes = (const WkLane *const *) search->lanes->pdata;
  Gap gap = { WK_NONE, WK_NONE, search->owners->len };

  for (guint i = 0; i < search->lanes->len; i++)
    {
      const WkLane *lane = lanes[i];
      const WkRow split = split_lane (trace, lane, time, row);
      const WkRow before = wk_bits_previous (search->rows, lane->first, split);
      const WkRow after = wk_bits_next (search->rows, split, lane->end);

      if (i + LANES_AHEAD < search->lanes->len)
        __builtin_prefetch (wk_row_address (trace, lanes[i + LANES_AHEAD]->first));
      gap.n_before += count_between (search, lane->first, split);
      if (before != WK_NONE && (gap.before == WK_NONE ||
                                wk_row_start (trace, before) >= wk_row_start (trace, gap.before)))
        gap.before = before;
      if (after < lane->end &&
          (gap.after == WK_NONE || wk_row_start (trace, after) < wk_row_start (trace, gap.after)))
        gap.after = after;
    }
  return gap;
}

/* Returns the place of @selection among the processes and threads, from 1, or else 0. */
static guint
owner_ordinal (const WkSearch *search, const WkSelection *selection)
{
  for (guint i = 0; i < search->owners->len; i++)
    {
      const WkSelection *owner = &g_array_index (search->owners, WkSelection, i);

      if (owner->kind == selection->kind && owner->id == selection->id)
        return i + 1;
    }
  return 0;
}

static gboolean
is_matching_row (const WkSearch *search, const WkSelection *selection)
{
  return selection->kind == WK_SELECTION_ROW && wk_search_has_row (search, selection->id);
}

guint64
wk_search_ordinal (const WkSearch *search, const WkSelection *selection)
{
  if (!is_matching_row (search, selection))
    return owner_ordinal (search, selection);
  return find_gap (search, wk_row_start (search->trace, selection->id), selection->id).n_before + 1;
}

/* Returns the gap on the @direction side of @current. */
static Gap
gap_beside (const WkSearch *search, const WkSelection *current, WkTime time, WkDirection direction)
{
  const guint forward = direction == WK_FORWARD;
  guint ordinal;

  if (current == NULL)
    return find_gap (search, time, 0);
  if (is_matching_row (search, current))
    return find_gap (search, wk_row_start (search->trace, current->id), current->id + forward);

  ordinal = owner_ordinal (search, current);
  return ordinal > 0 ? (Gap){ WK_NONE, WK_NONE, ordinal - 1 + forward }
                     : find_gap (search, time, 0);
}

gboolean
wk_search_step (const WkSearch *search,
                const WkSelection *current,
                WkTime time,
                WkDirection direction,
                WkMatch *match)
{
  guint64 count = wk_search_count (search);
  gboolean forward = direction == WK_FORWARD;
  guint64 index;
  WkRow row;
  Gap gap;

  if (count == 0)
    return FALSE;
  gap = gap_beside (search, current, CLAMP (time, -WK_TIME_MAX, WK_TIME_MAX + 1), direction);
  index = (gap.n_before + (forward ? 0 : count - 1)) % count;
  match->ordinal = index + 1;

  if (index < search->owners->len)
    {
      match->selection = g_array_index (search->owners, WkSelection, index);
      return TRUE;
    }

  row = forward ? gap.after : gap.before;
  if (row == WK_NONE)
    row = forward ? find_gap (search, -WK_TIME_MAX, 0).after
                  : find_gap (search, WK_TIME_MAX + 1, 0).before;
  match->selection = (WkSelection){ .kind = WK_SELECTION_ROW, .id = row };
  return TRUE;
}

/* ---- The list ---- */

WkMatchList *
wk_match_list_new (WkSearch *search, GCancellable *cancellable, GError **error)
{
  g_autoptr (WkMatchList) list = g_atomic_rc_box_new0 (WkMatchList);
  g_autofree WkMergeHead *heads = g_new (WkMergeHead, search->lanes->len);
  g_autofree WkRows *rests = g_new (WkRows, search->lanes->len);
  WkMergeHeap heap = { heads };

  list->search = wk_search_ref (search);
  if (!wk_scratch_reserve (&list->rows, search->n_rows * sizeof (WkRow), error))
    return NULL;
  for (guint i = 0; i < search->lanes->len; i++)
    {
      const WkLane *lane = search->lanes->pdata[i];

      rests[i] = (WkRows){ wk_bits_next (search->rows, lane->first, lane->end), lane->end };
      wk_merge_heap_add (&heap, wk_row_start (search->trace, rests[i].first), i);
    }

  for (guint32 count = 0; heap.count > 0; count++)
    {
      WkRows *rest = &rests[heads[0].stream];

      if (count % WK_CHECK_PERIOD == 0 && g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      ((WkRow *) list->rows.data)[count] = rest->first;
      rest->first = wk_bits_next (search->rows, rest->first + 1, rest->end);
      if (rest->first < rest->end)
        wk_merge_heap_advance (&heap, wk_row_start (search->trace, rest->first));
      else
        wk_merge_heap_drop (&heap);
    }
  return g_steal_pointer (&list);
}

WkMatchList *
wk_match_list_ref (WkMatchList *list)
{
  return g_atomic_rc_box_acquire (list);
}

static void
clear_list (gpointer data)
{
  WkMatchList *list = data;

  wk_search_unref (list->search);
  wk_scratch_clear (&list->rows);
}

void
wk_match_list_unref (WkMatchList *list)
{
  g_atomic_rc_box_release_full (list, clear_list);
}

WkSearch *
wk_match_list_search (const WkMatchList *list)
{
  return list->search;
}

WkSelection
wk_match_list_get (const WkMatchList *list, guint64 index)
{
  const GArray *owners = list->search->owners;

  g_assert (index < wk_search_count (list->search));
  if (index < owners->len)
    return g_array_index (owners, WkSelection, index);
  return (WkSelection){ .kind = WK_SELECTION_ROW,
                        .id = ((const WkRow *) list->rows.data)[index - owners->len] };
}
