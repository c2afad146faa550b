/* A table of sums is a list of groups. A scan gives each row of the region a key, and rows with
 * equal keys make a group; a second scan with one key finds that group's instances. */

#pragma once

#include "wk-bulk.h"
#include "wk-labels.h"
#include "wk-scratch.h"
#include "wk-stats.h"

/* Deep stacks or many threads over days add up to more than 64 bits, as does any integral. */
__extension__ typedef __int128 WkSum;

/* Returns the time that is @percent of the way from @low to @high, rounded half up. */
static inline WkTime
wk_time_between (WkTime low, WkTime high, int percent)
{
  return low + (WkTime) (((WkSum) (high - low) * percent + 50) / 100);
}

typedef struct
{
  guint32 id;    /* a upid (n_processes if not known), utid, CPU, state key, name or track */
  guint32 owner; /* the utid, in WK_STATS_THREAD_STATE; else 0 */
} WkKey;

/* A state's key is its WkState, and this. */
#define WK_KEY_IO_WAIT ((guint32) WK_STATE_RUNNING << 1)

typedef struct
{
  WkKey key;
  guint32 count;        /* finished rows */
  guint32 n_unfinished; /* the others */
  WkSum total;          /* for a counter, the time for which it has a value */
  union
  {
    struct
    {
      WkSum whole; /* what its share is of */
      WkTime unfinished;
      WkTime longest;
      WkStateCode code;
    } span;
    struct
    {
      WkSum self;
      WkTime median;
      WkTime p95;
      WkTime longest;
      guint32 n_clipped;
    } slice;
    struct
    {
      WkCell mean;
      WkRow lowest;
      WkRow highest;
      const char *name;
      const char *owner;
    } counter;
    struct
    {
      WkTime median;
      WkTime p95;
      WkTime p99;
      WkTime longest;
      guint32 n_late;
    } frame;
    struct
    {
      WkTime on_main;  /* a lock's */
      WkTime parts[3]; /* a binder call's: delivery, server, return */
      WkTime longest;
      const char *name; /* the method that wanted the lock, or the lock's name; the method called */
      const char *held_in;
      WkUpid upid;
      guint32 n_busy;
      gboolean is_one_way;
    } wait;
  };
} WkGroup;

typedef struct
{
  WkRow row;
  guint32 group; /* its key's id */
} WkWait;

/* @item is a place in .groups, or for instances a WkRow. */
typedef WkCell (*WkCellFunc) (const WkStats *stats, guint32 item);

typedef struct
{
  WkStatsColumn public;
  WkCellFunc get;
} WkColumnSpec;

struct WkStats
{
  WkTrace *trace;
  WkStatsKind kind;
  WkRange range;
  GArray *tracks;

  gboolean of_instances;
  WkScratch groups; /* WkGroup; none for instances */
  guint n_groups;
  GStringChunk *texts; /* of counters and waits */
  GArray *waits;     /* (element-type WkWait): of locks and binder, whose keys a scan cannot tell */
  WkStats *unsorted; /* if set, it owns all of the above */

  guint32 *items; /* a bulk block, by row of the table */
  guint n_rows;
  const WkColumnSpec *columns;
  guint n_columns;
  guint32 fine_columns; /* a bit for each that has a duration in no whole microseconds */
  guint sort_column;
  gboolean descending;
};

/* ---- wk-stats-scan.c ---- */

/* Returns FALSE to end the scan. */
typedef gboolean (*WkVisit) (WkRow row, WkKey key, gpointer user_data);

/* Visits the rows of the table's region, lane by lane. Ends early when cancelled. */
void
wk_stats_scan (const WkStats *stats, WkVisit visit, gpointer user_data, GCancellable *cancellable);

/* No key's id reaches this. */
gsize wk_stats_n_keys (const WkStats *stats);

/* ---- wk-stats-sums.c, wk-stats-counters.c, wk-stats-waits.c: they fill .groups ---- */

gboolean wk_stats_add_up (WkStats *stats, GCancellable *cancellable, GError **error);
gboolean wk_stats_add_up_counters (WkStats *stats, GCancellable *cancellable, GError **error);
gboolean wk_stats_add_up_waits (WkStats *stats, GCancellable *cancellable, GError **error);

/* Appends @group; those before it may move. Fails with WK_ERROR_LIMIT, or on a full disk. */
gboolean wk_stats_add_group (WkStats *stats, WkGroup group, GError **error);

/* Keeps the order of ties. @compare gets the trace as its data. */
void wk_stats_sort_groups (WkStats *stats, GCompareDataFunc compare);

/* ---- wk-stats-columns.c ---- */

/* Sets the columns, and the one that the rows are to be in order of. */
void wk_stats_choose_columns (WkStats *stats);

static inline WkGroup *
wk_stats_group (const WkStats *stats, guint32 item)
{
  return (WkGroup *) stats->groups.data + item;
}

static inline WkTime
wk_stats_clip (const WkStats *stats, WkRow row)
{
  return wk_range_overlap (stats->range, wk_row_start (stats->trace, row),
                           wk_row_end (stats->trace, row));
}

static inline WkCell
wk_value_cell (const WkRowData *data)
{
  return data->flags & WK_ROW_REAL ? WK_REAL_CELL (data->counter.real)
                                   : WK_INTEGER_CELL (data->counter.integer);
}
