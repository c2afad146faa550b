#include "wk-sql-index.h"

#include "wk-scratch.h"
#include "wk-three-way.h"

#define ROWS_PER_BUCKET_BITS 2
#define CANCEL_CHECK_MASK 0xffff
#define GOLDEN_RATIO G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)

struct WkSqlIndex
{
  WkScratch memory;
  guint bits;
  guint32 *ends; /* of each bucket in @rows */
  guint32 *rows;
};

static guint32
bucket_of (const WkSqlIndex *index, WkCell value)
{
  guint64 key = value.type == WK_CELL_TEXT ? g_str_hash (value.text) : (guint64) value.integer;

  return (guint32) (key * GOLDEN_RATIO >> (64 - index->bits));
}

static guint32
indexed_end (const WkSqlColumn *column, WkRows run)
{
  return column->flags & WK_SQL_PER_RUN ? run.first + 1 : run.end;
}

/* One of the two passes of a counting sort: moves each row's bucket's end on by one. */
static gboolean
distribute (WkSqlIndex *index,
            WkSqlRow *row,
            const WkSqlColumn *column,
            const GArray *runs,
            gboolean store,
            GCancellable *cancellable)
{
  guint done = 0;

  for (guint i = 0; i < runs->len; i++)
    {
      WkRows run = g_array_index (runs, WkRows, i);
      guint32 end = indexed_end (column, run);

      for (row->id = run.first; row->id < end; row->id++)
        {
          WkCell value = column->get (row);
          guint32 place;

          if ((++done & CANCEL_CHECK_MASK) == 0 && g_cancellable_is_cancelled (cancellable))
            return FALSE;
          if (value.type == WK_CELL_NULL)
            continue;
          place = index->ends[bucket_of (index, value)]++;
          if (store)
            index->rows[place] = row->id;
        }
    }
  return TRUE;
}

static void
counts_to_starts (guint32 *counts, gsize length)
{
  guint32 start = 0;

  for (gsize i = 0; i < length; i++)
    {
      guint32 count = counts[i];

      counts[i] = start;
      start += count;
    }
}

WkSqlIndex *
wk_sql_index_new (WkSqlRow row,
                  const WkSqlColumn *column,
                  const GArray *runs,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (WkSqlIndex) index = g_new0 (WkSqlIndex, 1);
  gsize n_rows = 0;
  gsize n_buckets;

  for (guint i = 0; i < runs->len; i++)
    {
      WkRows run = g_array_index (runs, WkRows, i);

      n_rows += indexed_end (column, run) - run.first;
    }

  index->bits = g_bit_storage (MAX (n_rows >> ROWS_PER_BUCKET_BITS, 1));
  n_buckets = (gsize) 1 << index->bits;
  if (!wk_scratch_reserve (&index->memory, (n_buckets + n_rows) * sizeof (guint32), error))
    return NULL;
  index->ends = index->memory.data;
  index->rows = index->ends + n_buckets;
  memset (index->ends, 0, n_buckets * sizeof (guint32));

  if (distribute (index, &row, column, runs, FALSE, cancellable))
    {
      counts_to_starts (index->ends, n_buckets);
      distribute (index, &row, column, runs, TRUE, cancellable);
    }
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  return g_steal_pointer (&index);
}

void
wk_sql_index_free (WkSqlIndex *index)
{
  wk_scratch_clear (&index->memory);
  g_free (index);
}

const guint32 *
wk_sql_index_rows (const WkSqlIndex *index)
{
  return index->rows;
}

static int
compare_buckets (const void *left, const void *right)
{
  const WkRows *a = left;
  const WkRows *b = right;

  return WK_THREE_WAY (a->first, b->first);
}

guint64
wk_sql_index_find (const WkSqlIndex *index, const GArray *values, GArray *buckets)
{
  WkRows *found;
  guint64 n_rows = 0;
  guint kept = 0;

  g_array_set_size (buckets, 0);
  for (guint i = 0; i < values->len; i++)
    {
      guint32 bucket = bucket_of (index, g_array_index (values, WkCell, i));

      wk_sql_add_run (buckets, bucket > 0 ? index->ends[bucket - 1] : 0, index->ends[bucket]);
    }
  if (buckets->len > 1)
    g_array_sort (buckets, compare_buckets);

  found = (WkRows *) buckets->data;
  for (guint i = 0; i < buckets->len; i++)
    if (kept == 0 || found[kept - 1].first != found[i].first)
      {
        n_rows += found[i].end - found[i].first;
        found[kept++] = found[i];
      }
  g_array_set_size (buckets, kept);
  return n_rows;
}
