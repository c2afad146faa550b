#include "wk-sql-filter.h"
#include "wk-three-way.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define VERDICT_BITS 12
#define TEXT_CHUNK_SIZE 256
#define GOLDEN_RATIO G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)

/* A column's texts stay where they are and mostly repeat, so an address is enough to know one. */
struct WkSqlVerdict
{
  const char *text;
  guint64 generation : 63;
  guint64 passes : 1;
};

/* Where an operand lies among the integers. */
typedef struct
{
  enum
  {
    NOWHERE, /* NULL */
    BELOW_ALL,
    AT,
    JUST_ABOVE, /* .floor, and below the next */
    ABOVE_ALL,  /* also text and blobs, which sort after numbers */
  } place;
  gint64 floor;
} Position;

void
wk_sql_filter_init (WkSqlFilter *filter, const WkSqlColumn *column, WkSqlOperator op)
{
  *filter = (WkSqlFilter){
    .column = column,
    .op = op,
    .values = g_array_new (FALSE, FALSE, sizeof (WkCell)),
  };
  if (column->type == WK_SQL_TEXT)
    {
      filter->texts = g_string_chunk_new (TEXT_CHUNK_SIZE);
      filter->verdicts = g_new0 (WkSqlVerdict, 1 << VERDICT_BITS);
    }
}

void
wk_sql_filter_clear (WkSqlFilter *filter)
{
  g_clear_pointer (&filter->values, g_array_unref);
  g_clear_pointer (&filter->texts, g_string_chunk_free);
  g_clear_pointer (&filter->verdicts, g_free);
}

/* ---- Operands ---- */

static Position
locate_real (double real)
{
  double whole = floor (real);

  if (real >= 0x1p63)
    return (Position){ ABOVE_ALL };
  if (real < -0x1p63)
    return (Position){ BELOW_ALL };
  return (Position){ whole == real ? AT : JUST_ABOVE, (gint64) whole };
}

static Position
locate_as_typed (sqlite3_value *value)
{
  switch (sqlite3_value_type (value))
    {
    case SQLITE_INTEGER:
      return (Position){ AT, sqlite3_value_int64 (value) };
    case SQLITE_FLOAT:
      return locate_real (sqlite3_value_double (value));
    case SQLITE_NULL:
      return (Position){ NOWHERE };
    default:
      return (Position){ ABOVE_ALL };
    }
}

/* Beside an integer column, but not beside a sum, text that reads as a number is that number. */
static int
locate (const WkSqlFilter *filter, sqlite3_value *value, Position *position)
{
  sqlite3_value *copy;

  if (sqlite3_value_type (value) != SQLITE_TEXT || (filter->column->flags & WK_SQL_END))
    {
      *position = locate_as_typed (value);
      return SQLITE_OK;
    }

  copy = sqlite3_value_dup (value);
  if (copy == NULL)
    return SQLITE_NOMEM;
  sqlite3_value_numeric_type (copy);
  *position = locate_as_typed (copy);
  sqlite3_value_free (copy);
  return SQLITE_OK;
}

static void
pass_none (WkSqlFilter *filter)
{
  filter->min = G_MAXINT64;
  filter->max = G_MININT64;
}

static void
set_lower_bound (WkSqlFilter *filter, Position bound)
{
  if (bound.place == BELOW_ALL)
    return;
  if (bound.place == AT && filter->op == WK_SQL_GE)
    filter->min = bound.floor;
  else if (bound.place == NOWHERE || bound.place == ABOVE_ALL || bound.floor == G_MAXINT64)
    pass_none (filter);
  else
    filter->min = bound.floor + 1;
}

static void
set_upper_bound (WkSqlFilter *filter, Position bound)
{
  if (bound.place == ABOVE_ALL)
    return;
  if (bound.place == JUST_ABOVE || (bound.place == AT && filter->op == WK_SQL_LE))
    filter->max = bound.floor;
  else if (bound.place == NOWHERE || bound.place == BELOW_ALL || bound.floor == G_MININT64)
    pass_none (filter);
  else
    filter->max = bound.floor - 1;
}

static int
set_bound (WkSqlFilter *filter, sqlite3_value *operand)
{
  Position bound;
  int code = locate (filter, operand, &bound);

  if (code != SQLITE_OK)
    return code;
  if (filter->op == WK_SQL_GT || filter->op == WK_SQL_GE)
    set_lower_bound (filter, bound);
  else
    set_upper_bound (filter, bound);
  return SQLITE_OK;
}

gboolean
wk_sql_is_plain_text (sqlite3_value *value)
{
  const char *text;

  if (sqlite3_value_type (value) != SQLITE_TEXT)
    return FALSE;
  text = (const char *) sqlite3_value_text (value);
  return text != NULL && strlen (text) == (gsize) sqlite3_value_bytes (value);
}

static int
add_value (WkSqlFilter *filter, sqlite3_value *value)
{
  WkCell cell;

  if (filter->column->type == WK_SQL_INTEGER)
    {
      Position position;
      int code = locate (filter, value, &position);

      if (code != SQLITE_OK || position.place != AT)
        return code;
      cell = WK_INTEGER_CELL (position.floor);
    }
  else if (wk_sql_is_plain_text (value))
    cell = WK_TEXT_CELL (
        g_string_chunk_insert (filter->texts, (const char *) sqlite3_value_text (value)));
  else
    {
      /* Whether '5.0' equals 5 depends on affinities that a virtual table is not told. */
      filter->passes_all |= sqlite3_value_type (value) != SQLITE_NULL;
      return SQLITE_OK;
    }

  g_array_append_val (filter->values, cell);
  return SQLITE_OK;
}

static int
compare_values (const void *left, const void *right)
{
  const WkCell *a = left;
  const WkCell *b = right;

  if (a->type == WK_CELL_TEXT)
    return strcmp (a->text, b->text);
  return WK_THREE_WAY (a->integer, b->integer);
}

static int
add_list (WkSqlFilter *filter, sqlite3_value *list)
{
  sqlite3_value *value;
  WkCell *cells;
  guint kept = 0;
  int code = sqlite3_vtab_in_first (list, &value);

  while (code == SQLITE_OK && (code = add_value (filter, value)) == SQLITE_OK)
    code = sqlite3_vtab_in_next (list, &value);
  if (code != SQLITE_DONE)
    return code;

  g_array_sort (filter->values, compare_values);
  cells = (WkCell *) filter->values->data;
  for (guint i = 0; i < filter->values->len; i++)
    if (kept == 0 || compare_values (&cells[kept - 1], &cells[i]) != 0)
      cells[kept++] = cells[i];
  g_array_set_size (filter->values, kept);
  return SQLITE_OK;
}

int
wk_sql_filter_set (WkSqlFilter *filter, sqlite3_value *operand)
{
  GArray *values = filter->values;
  int code;

  filter->passes_all = FALSE;
  filter->min = G_MININT64;
  filter->max = G_MAXINT64;
  if (filter->op >= WK_SQL_GT && filter->op <= WK_SQL_LE)
    return set_bound (filter, operand);

  filter->generation++;
  g_array_set_size (values, 0);
  if (filter->texts != NULL)
    g_string_chunk_clear (filter->texts);

  code = filter->op == WK_SQL_IN ? add_list (filter, operand) : add_value (filter, operand);
  if (values->len == 0 && !filter->passes_all)
    pass_none (filter);
  else if (filter->column->type == WK_SQL_INTEGER)
    {
      filter->min = g_array_index (values, WkCell, 0).integer;
      filter->max = g_array_index (values, WkCell, values->len - 1).integer;
    }
  return code;
}

/* ---- Rows ---- */

static gboolean
has_value (const WkSqlFilter *filter, WkCell cell)
{
  return bsearch (&cell, filter->values->data, filter->values->len, sizeof cell, compare_values) !=
         NULL;
}

gboolean
wk_sql_filter_has_integer (const WkSqlFilter *filter, gint64 value)
{
  return has_value (filter, WK_INTEGER_CELL (value));
}

static gboolean
judge_text (const WkSqlFilter *filter, const char *text)
{
  if (filter->op == WK_SQL_GLOB)
    return sqlite3_strglob (g_array_index (filter->values, WkCell, 0).text, text) == 0;
  if (filter->op == WK_SQL_LIKE)
    return sqlite3_strlike (g_array_index (filter->values, WkCell, 0).text, text, 0) == 0;
  return has_value (filter, WK_TEXT_CELL (text));
}

gboolean
wk_sql_filter_has_text (WkSqlFilter *filter, const char *text)
{
  WkSqlVerdict *verdict = &filter->verdicts[(guintptr) text * GOLDEN_RATIO >> (64 - VERDICT_BITS)];

  if (verdict->text != text || verdict->generation != filter->generation)
    *verdict = (WkSqlVerdict){ text, filter->generation, judge_text (filter, text) };
  return verdict->passes;
}
