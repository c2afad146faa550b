#include "wk-sql-spans.h"
#include "wk-three-way.h"

/* About how many rows can be checked in the time of one binary search. */
#define ROWS_PER_SEARCH 16
/* An index costs about as much to build as this many scans of the table. */
#define SCANS_PER_INDEX 2

typedef struct
{
  WkSqlSpans *out;
  WkSqlSource *source;
  WkSqlRow *row;
  WkSqlFilter *filters;
  guint n_filters;
  WkSqlFilter *best[WK_SQL_WAY_INDEX + 1]; /* the first list of values for each way, or NULL */
  guint64 n_rows;                          /* in the spans */
} Search;

void
wk_sql_spans_init (WkSqlSpans *spans)
{
  *spans = (WkSqlSpans){
    .spans = g_array_new (FALSE, FALSE, sizeof (WkRows)),
    .checks = g_ptr_array_new (),
    .buckets = g_array_new (FALSE, FALSE, sizeof (WkRows)),
    .spare = g_array_new (FALSE, FALSE, sizeof (WkRows)),
  };
}

void
wk_sql_spans_clear (WkSqlSpans *spans)
{
  g_clear_pointer (&spans->spans, g_array_unref);
  g_clear_pointer (&spans->checks, g_ptr_array_unref);
  g_clear_pointer (&spans->buckets, g_array_unref);
  g_clear_pointer (&spans->spare, g_array_unref);
}

WkSqlWay
wk_sql_column_way (const WkSqlColumn *column)
{
  if (column->flags & WK_SQL_ID)
    return WK_SQL_WAY_ID;
  if (column->seek != NULL)
    return WK_SQL_WAY_SEEK;
  if (column->flags & WK_SQL_PER_RUN)
    return WK_SQL_WAY_RUNS;
  if (column->flags & (WK_SQL_SORTED | WK_SQL_START | WK_SQL_END))
    return WK_SQL_WAY_SEARCH;
  return WK_SQL_WAY_INDEX;
}

static gint64
integer_at (const WkSqlFilter *filter, guint place)
{
  return g_array_index (filter->values, WkCell, place).integer;
}

/* ---- Cutting a span down ---- */

/* Returns the first row of @span with a value of at least @value, or its end. */
static guint32
first_from (WkSqlRow *row, WkCell (*get) (WkSqlRow *), WkRows span, gint64 value)
{
  while (span.first < span.end)
    {
      row->id = span.first + (span.end - span.first) / 2;
      if (get (row).integer < value)
        span.first = row->id + 1;
      else
        span.end = row->id;
    }
  return span.first;
}

static WkRows
cut_sorted (WkSqlRow *row, WkCell (*get) (WkSqlRow *), WkRows span, gint64 min, gint64 max)
{
  if (min > G_MININT64)
    span.first = first_from (row, get, span, min);
  if (max < G_MAXINT64)
    span.end = first_from (row, get, span, max + 1);
  return span;
}

/* Of the rows that start before @min, only the last can reach it. An unfinished row's ts + dur is
 * one less than its start. */
static WkRows
cut_by_end (WkSqlRow *row, WkRows span, gint64 min, gint64 max)
{
  WkRows cut = cut_sorted (row, wk_sql_get_start, span, min, max < G_MAXINT64 ? max + 1 : max);

  if (cut.first > span.first)
    cut.first--;
  return cut;
}

static WkRows
cut_by_id (WkRows span, gint64 min, gint64 max)
{
  return (WkRows){ (guint32) CLAMP (min, span.first, span.end),
                   (guint32) (CLAMP (max, (gint64) span.first - 1, (gint64) span.end - 1) + 1) };
}

/* The flags of @filter's column that hold for the spans: another table's rows share only a start.
 */
static WkSqlFlags
usable_flags (const Search *search, const WkSqlFilter *filter)
{
  if (filter->passes_all)
    return 0;
  return filter->column->flags & (search->out->follow != NULL ? WK_SQL_START | WK_SQL_END : ~0U);
}

static WkRows
cut (const Search *search, WkSqlFilter *filter, WkRows span)
{
  WkSqlFlags flags = usable_flags (search, filter);

  if (flags & WK_SQL_ID)
    return cut_by_id (span, filter->min, filter->max);
  if (flags & (WK_SQL_SORTED | WK_SQL_START))
    return cut_sorted (search->row, filter->column->get, span, filter->min, filter->max);
  if (flags & WK_SQL_END)
    return cut_by_end (search->row, span, filter->min, filter->max);

  search->row->id = span.first;
  if ((flags & WK_SQL_PER_RUN) && !wk_sql_filter_passes (filter, search->row))
    span.end = span.first;
  return span;
}

/* Whether cut () leaves only rows that pass. */
static gboolean
is_settled (const Search *search, const WkSqlFilter *filter)
{
  WkSqlFlags flags = usable_flags (search, filter);

  return filter->passes_all || (flags & WK_SQL_PER_RUN) ||
         ((flags & (WK_SQL_ID | WK_SQL_SORTED | WK_SQL_START)) && filter->op != WK_SQL_IN);
}

static void
keep (Search *search, WkRows span)
{
  search->n_rows += span.end - span.first;
  wk_sql_add_run (search->out->spans, span.first, span.end);
}

/* @span lies within one run. */
static void
add_span (Search *search, WkRows span)
{
  const WkSqlFilter *list = search->best[WK_SQL_WAY_SEARCH];

  for (guint i = 0; i < search->n_filters; i++)
    {
      span = cut (search, &search->filters[i], span);
      if (span.first >= span.end)
        return;
    }

  if (list == NULL || list->op != WK_SQL_IN ||
      !(usable_flags (search, list) & (WK_SQL_SORTED | WK_SQL_START)) ||
      list->values->len > (span.end - span.first) / ROWS_PER_SEARCH)
    {
      keep (search, span);
      return;
    }

  for (guint i = 0; i < list->values->len; i++)
    keep (search, cut_sorted (search->row, list->column->get, span, integer_at (list, i),
                              integer_at (list, i)));
}

/* ---- The ways to spans ---- */

/* Adds what the table has of the rows from @min to @max. */
static void
add_ids (Search *search, gint64 min, gint64 max)
{
  const GArray *runs = search->source->runs;

  for (guint i = wk_sql_source_find_run (search->source, (guint32) CLAMP (min, 0, G_MAXUINT32));
       i < runs->len && g_array_index (runs, WkRows, i).first <= max; i++)
    add_span (search, cut_by_id (g_array_index (runs, WkRows, i), min, max));
}

static void
add_all (Search *search)
{
  gint64 min = 0;
  gint64 max = G_MAXUINT32;

  for (guint i = 0; i < search->n_filters; i++)
    if (search->filters[i].column->flags & WK_SQL_ID)
      {
        min = MAX (min, search->filters[i].min);
        max = MIN (max, search->filters[i].max);
      }
  if (min <= max)
    add_ids (search, min, max);
}

static void
add_by_id (Search *search, const WkSqlFilter *filter)
{
  for (guint i = 0; i < filter->values->len; i++)
    add_ids (search, integer_at (filter, i), integer_at (filter, i));
}

static int
compare_spans (const void *left, const void *right)
{
  const WkRows *a = left;
  const WkRows *b = right;

  return WK_THREE_WAY (a->first, b->first);
}

/* Returns FALSE, having added nothing, if the column has no way to one of the values. */
static gboolean
add_by_seek (Search *search, const WkSqlFilter *filter)
{
  const WkSqlSeek *seek = filter->column->seek;
  GArray *found = g_array_set_size (search->out->spare, 0);
  guint32 done = 0;

  for (guint i = 0; i < filter->values->len; i++)
    if (!seek->find (search->source->trace, integer_at (filter, i), found))
      return FALSE;

  /* The spans of two values may overlap, and may be outside a table that shares the column. */
  if (found->len > 1)
    g_array_sort (found, compare_spans);
  search->out->follow = seek->follow;
  for (guint i = 0; i < found->len; i++)
    {
      WkRows span = g_array_index (found, WkRows, i);

      span.first = MAX (span.first, done);
      if (span.first >= span.end)
        continue;
      done = span.end;
      if (seek->follow != NULL)
        add_span (search, span);
      else
        add_ids (search, span.first, span.end - 1);
    }
  return TRUE;
}

/* Adds the rows in the buckets that were found last, or with @whole_runs their runs. */
static void
add_buckets (Search *search, const WkSqlIndex *index, gboolean whole_runs)
{
  const guint32 *rows = wk_sql_index_rows (index);
  const WkSqlSource *source = search->source;

  for (guint i = 0; i < search->out->buckets->len; i++)
    {
      WkRows bucket = g_array_index (search->out->buckets, WkRows, i);

      for (const guint32 *row = rows + bucket.first; row < rows + bucket.end; row++)
        if (whole_runs)
          add_span (search,
                    g_array_index (source->runs, WkRows, wk_sql_source_find_run (source, *row)));
        else
          add_span (search, (WkRows){ *row, *row + 1 });
    }
}

static gboolean
add_by_runs (Search *search, const WkSqlFilter *filter, GError **error)
{
  const WkSqlIndex *index = wk_sql_source_index (search->source, filter->column, error);

  if (index == NULL)
    return FALSE;
  wk_sql_index_find (index, filter->values, search->out->buckets);
  add_buckets (search, index, TRUE);
  return TRUE;
}

/* Where an index holds fewer rows than it would take to visit every run, takes them one by one. */
static gboolean
add_by_index (Search *search, const WkSqlFilter *filter)
{
  const WkSqlIndex *index = wk_sql_source_state (search->source, filter->column)->index;

  if (index == NULL ||
      wk_sql_index_find (index, filter->values, search->out->buckets) > search->source->runs->len)
    return FALSE;
  add_buckets (search, index, FALSE);
  search->best[WK_SQL_WAY_INDEX] = NULL;
  return TRUE;
}

static gboolean
add_by_best_way (Search *search, GError **error)
{
  WkSqlFilter *const *best = search->best;

  if (best[WK_SQL_WAY_ID] != NULL)
    add_by_id (search, best[WK_SQL_WAY_ID]);
  else if (best[WK_SQL_WAY_SEEK] != NULL && add_by_seek (search, best[WK_SQL_WAY_SEEK]))
    return TRUE;
  else if (best[WK_SQL_WAY_RUNS] != NULL)
    return add_by_runs (search, best[WK_SQL_WAY_RUNS], error);
  else if (best[WK_SQL_WAY_INDEX] == NULL || !add_by_index (search, best[WK_SQL_WAY_INDEX]))
    add_all (search);
  return TRUE;
}

/* ---- From spans to buckets ---- */

static guint32
first_place_from (const guint32 *rows, WkRows places, guint32 row)
{
  while (places.first < places.end)
    {
      guint32 middle = places.first + (places.end - places.first) / 2;

      if (rows[middle] < row)
        places.first = middle + 1;
      else
        places.end = middle;
    }
  return places.first;
}

static void
move_into_buckets (WkSqlSpans *out, const WkSqlIndex *index)
{
  GArray *before = out->spans;

  out->spans = g_array_set_size (out->spare, 0);
  out->spare = before;
  out->indirect = wk_sql_index_rows (index);

  for (guint i = 0; i < before->len; i++)
    for (guint j = 0; j < out->buckets->len; j++)
      {
        WkRows span = g_array_index (before, WkRows, i);
        WkRows bucket = g_array_index (out->buckets, WkRows, j);

        wk_sql_add_run (out->spans, first_place_from (out->indirect, bucket, span.first),
                        first_place_from (out->indirect, bucket, span.end));
      }
}

static gboolean
use_index_if_it_pays (Search *search, const WkSqlFilter *filter, GError **error)
{
  WkSqlColumnState *state = wk_sql_source_state (search->source, filter->column);
  WkSqlSpans *out = search->out;

  if (state->index == NULL)
    {
      state->scanned += search->n_rows;
      if (state->scanned <= SCANS_PER_INDEX * search->source->n_rows)
        return TRUE;
      if (wk_sql_source_index (search->source, filter->column, error) == NULL)
        return FALSE;
    }

  wk_sql_index_find (state->index, filter->values, out->buckets);
  if ((guint64) out->spans->len * out->buckets->len < search->n_rows / ROWS_PER_SEARCH)
    move_into_buckets (out, state->index);
  return TRUE;
}

gboolean
wk_sql_spans_find (
    WkSqlSpans *spans, WkSqlSource *source, GArray *filters, WkSqlRow *row, GError **error)
{
  Search search = { spans, source, row, (WkSqlFilter *) filters->data, filters->len };
  const WkSqlFilter *equality;

  g_array_set_size (spans->spans, 0);
  g_ptr_array_set_size (spans->checks, 0);
  spans->indirect = NULL;
  spans->follow = NULL;

  for (guint i = search.n_filters; i-- > 0;)
    {
      WkSqlFilter *filter = &search.filters[i];

      if (filter->min > filter->max)
        return TRUE;
      if (wk_sql_filter_is_list (filter))
        search.best[wk_sql_column_way (filter->column)] = filter;
    }

  if (!add_by_best_way (&search, error))
    return FALSE;

  for (guint i = 0; i < search.n_filters; i++)
    if (!is_settled (&search, &search.filters[i]))
      g_ptr_array_add (spans->checks, &search.filters[i]);

  equality = search.best[WK_SQL_WAY_INDEX];
  if (equality == NULL || spans->follow != NULL || search.n_rows <= ROWS_PER_SEARCH)
    return TRUE;
  return use_index_if_it_pays (&search, equality, error);
}
