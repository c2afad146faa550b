#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-stats-private.h"

#define CHECK_PERIOD 65536 /* comparisons between looks at the cancellable */

/* ---- Sorting ---- */

typedef struct
{
  const WkCell *cells;
  int sign;
  guint n_calls;
  gboolean cancelled;
  GCancellable *cancellable;
} Sort;

static int
compare_places (guint32 a, guint32 b, gpointer user_data)
{
  Sort *sort = user_data;

  if (++sort->n_calls % CHECK_PERIOD == 0)
    sort->cancelled = g_cancellable_is_cancelled (sort->cancellable);
  if (sort->cancelled)
    return 0;
  return sort->sign * wk_cell_compare (&sort->cells[a], &sort->cells[b]);
}

/* Sets .items to @items in the order of the table's sort column. */
static gboolean
sort_items (WkStats *stats, const guint32 *items, GCancellable *cancellable, GError **error)
{
  g_auto (WkScratch) scratch = { 0 };
  guint32 *places = stats->items = wk_bulk_new0 (guint32, stats->n_rows);
  Sort sort = { .sign = stats->descending ? -1 : 1, .cancellable = cancellable };
  WkCell *cells;

  if (!wk_scratch_reserve (&scratch, stats->n_rows * sizeof *cells, error))
    return FALSE;
  sort.cells = cells = scratch.data;
  for (guint32 i = 0; i < stats->n_rows; i++)
    {
      if (i % CHECK_PERIOD == 0 && g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      cells[i] = stats->columns[stats->sort_column].get (stats, items[i]);
      places[i] = i;
    }
  wk_bulk_sort (places, stats->n_rows, compare_places, &sort);

  for (guint32 i = 0; i < stats->n_rows; i++)
    places[i] = items[places[i]];
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

WkStats *
wk_stats_new_sorted (
    WkStats *stats, guint column, gboolean descending, GCancellable *cancellable, GError **error)
{
  WkStats *unsorted = stats->unsorted != NULL ? stats->unsorted : stats;
  g_autoptr (WkStats) sorted = g_atomic_rc_box_dup (sizeof (WkStats), unsorted);

  sorted->unsorted = wk_stats_ref (unsorted);
  sorted->sort_column = column;
  sorted->descending = descending;
  return sort_items (sorted, unsorted->items, cancellable, error) ? g_steal_pointer (&sorted)
                                                                  : NULL;
}

/* ---- Building ---- */

gboolean
wk_stats_add_group (WkStats *stats, WkGroup group, GError **error)
{
  if (stats->n_groups == WK_STATS_MAX_ROWS)
    {
      g_set_error (error, WK_ERROR, WK_ERROR_LIMIT,
                   _("The table would have more than %'d rows. Choose less time or fewer tracks."),
                      WK_STATS_MAX_ROWS);
      return FALSE;
    }
  if (!wk_scratch_reserve (&stats->groups, (stats->n_groups + 1) * sizeof group, error))
    return FALSE;
  *wk_stats_group (stats, stats->n_groups++) = group;
  return TRUE;
}

void
wk_stats_sort_groups (WkStats *stats, GCompareDataFunc compare)
{
  g_qsort_with_data (stats->groups.data, (int) stats->n_groups, sizeof (WkGroup), compare,
                     stats->trace);
}

static WkStats *
new_empty (WkTrace *trace, WkStatsKind kind, WkRange range, GArray *tracks)
{
  WkStats *stats = g_atomic_rc_box_new0 (WkStats);

  stats->trace = wk_trace_ref (trace);
  stats->kind = kind;
  stats->range = range;
  stats->tracks = tracks != NULL ? g_array_ref (tracks) : NULL;
  return stats;
}

static gboolean
has_nanoseconds (const WkStats *stats, guint column, GCancellable *cancellable)
{
  for (guint row = 0; row < stats->n_rows && stats->columns[column].public.is_number; row++)
    {
      WkCell cell = stats->columns[column].get (stats, stats->items[row]);

      if (cell.type == WK_CELL_DURATION && cell.integer % WK_USEC > 0)
        return TRUE;
      if (cell.type != WK_CELL_DURATION && cell.type != WK_CELL_NULL)
        return FALSE;
      if (row % CHECK_PERIOD == 0 && g_cancellable_is_cancelled (cancellable))
        break;
    }
  return FALSE;
}

/* Takes @items, a bulk block. */
static gboolean
set_items (WkStats *stats, guint32 *items, guint count, GCancellable *cancellable, GError **error)
{
  wk_autobulk guint32 *unsorted = items;

  stats->n_rows = count;
  wk_stats_choose_columns (stats);
  if (stats->sort_column == WK_NONE)
    stats->items = g_steal_pointer (&unsorted);
  else if (!sort_items (stats, unsorted, cancellable, error))
    return FALSE;

  for (guint i = 0; i < stats->n_columns && !g_cancellable_is_cancelled (cancellable); i++)
    if (has_nanoseconds (stats, i, cancellable))
      stats->fine_columns |= 1U << i;
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

WkStats *
wk_stats_new (WkTrace *trace,
              WkStatsKind kind,
              WkRange range,
              GArray *tracks,
              GCancellable *cancellable,
              GError **error)
{
  g_autoptr (WkStats) stats = new_empty (trace, kind, range, tracks);
  gboolean (*add_up) (WkStats *, GCancellable *, GError **) = wk_stats_add_up;
  guint32 *items;

  if (kind == WK_STATS_COUNTER)
    add_up = wk_stats_add_up_counters;
  else if (kind == WK_STATS_LOCK || kind == WK_STATS_BINDER)
    add_up = wk_stats_add_up_waits;
  if (!add_up (stats, cancellable, error))
    return NULL;

  items = wk_bulk_new0 (guint32, stats->n_groups);
  for (guint32 i = 0; i < stats->n_groups; i++)
    items[i] = i;
  return set_items (stats, items, stats->n_groups, cancellable, error) ? g_steal_pointer (&stats)
                                                                       : NULL;
}

typedef struct
{
  const WkGroup *group;
  WkRow *rows; /* a bulk block */
  guint count;
} Instances;

static gboolean
add_instance (WkRow row, WkKey key, gpointer user_data)
{
  Instances *instances = user_data;
  const WkGroup *group = instances->group;

  if (key.id == group->key.id && key.owner == group->key.owner)
    wk_bulk_append (instances->rows, instances->count, row);
  return instances->count < group->count + group->n_unfinished;
}

WkStats *
wk_stats_new_instances (const WkStats *stats, guint row, GCancellable *cancellable, GError **error)
{
  g_autoptr (WkStats) list = new_empty (stats->trace, stats->kind, stats->range, stats->tracks);
  const WkGroup *group = wk_stats_group (stats, stats->items[row]);
  Instances instances = { group, wk_bulk_new0 (WkRow, group->count + group->n_unfinished) };

  list->of_instances = TRUE;
  if (stats->waits == NULL)
    wk_stats_scan (stats, add_instance, &instances, cancellable);
  for (guint i = 0; stats->waits != NULL && i < stats->waits->len; i++)
    {
      const WkWait *wait = &g_array_index (stats->waits, WkWait, i);

      add_instance (wait->row, (WkKey){ wait->group }, &instances);
    }
  return set_items (list, instances.rows, instances.count, cancellable, error)
             ? g_steal_pointer (&list)
             : NULL;
}

static void
clear_stats (gpointer data)
{
  WkStats *stats = data;

  wk_bulk_free (stats->items);
  if (stats->unsorted != NULL)
    {
      wk_stats_unref (stats->unsorted);
      return;
    }
  wk_trace_unref (stats->trace);
  g_clear_pointer (&stats->tracks, g_array_unref);
  wk_scratch_clear (&stats->groups);
  g_clear_pointer (&stats->waits, g_array_unref);
  g_clear_pointer (&stats->texts, g_string_chunk_free);
}

WkStats *
wk_stats_ref (WkStats *stats)
{
  return g_atomic_rc_box_acquire (stats);
}

void
wk_stats_unref (WkStats *stats)
{
  g_atomic_rc_box_release_full (stats, clear_stats);
}

/* ---- Reading ---- */

guint
wk_stats_n_rows (const WkStats *stats)
{
  return stats->n_rows;
}

guint
wk_stats_n_columns (const WkStats *stats)
{
  return stats->n_columns;
}

const WkStatsColumn *
wk_stats_column (const WkStats *stats, guint column)
{
  return &stats->columns[column].public;
}

WkCell
wk_stats_cell (const WkStats *stats, guint row, guint column)
{
  WkCell cell = stats->columns[column].get (stats, stats->items[row]);

  cell.coarse = !(stats->fine_columns >> column & 1);
  return cell;
}

guint
wk_stats_order (const WkStats *stats, gboolean *descending)
{
  *descending = stats->descending;
  return stats->sort_column;
}

WkRow
wk_stats_instance (const WkStats *stats, guint row)
{
  return stats->items[row];
}
