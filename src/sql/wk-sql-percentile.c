/* median (X) and percentile (X, P), as aggregates and as window functions. P is from 0 to 100, and
 * a rank between two values is interpolated, as in Perfetto and in SQLite's own extension. */

#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "wk-quickselect.h"
#include "wk-scratch.h"
#include "wk-sql-database.h"
#include "wk-three-way.h"

#define WHOLE_PERCENT 100
#define MEDIAN_PERCENT 50
/* Up to this many new values are put in their places one by one, rather than by a sort. */
#define MAX_INSERTIONS 16

/* Holds every integer and every double exactly on x86-64 and arm64. */
typedef long double Value;

typedef struct
{
  WkScratch buffer;
  gsize count;
  gsize n_sorted; /* at the front; only a window sorts */
  double percent;
  gboolean has_percent;
} Sample;

static int
compare_values (const void *left, const void *right)
{
  Value a = *(const Value *) left;
  Value b = *(const Value *) right;

  return WK_THREE_WAY (a, b);
}

static gsize
first_not_below (const Value *values, gsize count, Value value)
{
  gsize low = 0;

  while (low < count)
    {
      gsize middle = low + (count - low) / 2;

      if (values[middle] < value)
        low = middle + 1;
      else
        count = middle;
    }
  return low;
}

static void
sort (Sample *sample)
{
  Value *values = sample->buffer.data;

  if (sample->count - sample->n_sorted > MAX_INSERTIONS)
    qsort (values, sample->count, sizeof (Value), compare_values);
  else
    for (gsize i = sample->n_sorted; i < sample->count; i++)
      {
        Value value = values[i];
        gsize place = first_not_below (values, i, value);

        memmove (values + place + 1, values + place, (i - place) * sizeof (Value));
        values[place] = value;
      }
  sample->n_sorted = sample->count;
}

WK_DEFINE_QUICKSELECT (select_rank, Value)

/* Returns FALSE for NULL, and after an error. */
static gboolean
read_number (sqlite3_context *context, sqlite3_value *argument, Value *value)
{
  int type = sqlite3_value_numeric_type (argument);

  if (type == SQLITE_INTEGER)
    *value = (Value) sqlite3_value_int64 (argument);
  else if (type == SQLITE_FLOAT)
    *value = sqlite3_value_double (argument);
  else if (type != SQLITE_NULL)
    sqlite3_result_error (context, _("median() and percentile() take only numbers"), -1);
  return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

static gboolean
read_percent (sqlite3_context *context, Sample *sample, int argc, sqlite3_value **argv)
{
  Value percent = MEDIAN_PERCENT;

  if ((argc > 1 && !read_number (context, argv[1], &percent)) || percent < 0 ||
      percent > WHOLE_PERCENT || (sample->has_percent && sample->percent != percent))
    {
      sqlite3_result_error (
          context, _("The second argument of percentile() must be one number from 0 to 100"), -1);
      return FALSE;
    }
  sample->percent = (double) percent;
  sample->has_percent = TRUE;
  return TRUE;
}

static void
add_value (sqlite3_context *context, int argc, sqlite3_value **argv)
{
  g_autoptr (GError) error = NULL;
  Sample *sample = sqlite3_aggregate_context (context, sizeof (Sample));
  Value value;

  if (sample == NULL)
    sqlite3_result_error_nomem (context);
  else if (!read_percent (context, sample, argc, argv) || !read_number (context, argv[0], &value))
    return;
  else if (!wk_scratch_reserve (&sample->buffer, (sample->count + 1) * sizeof (Value), &error))
    sqlite3_result_error (context, error->message, -1);
  else
    ((Value *) sample->buffer.data)[sample->count++] = value;
}

static void
remove_value (sqlite3_context *context, int argc, sqlite3_value **argv)
{
  Sample *sample = sqlite3_aggregate_context (context, 0);
  Value *values;
  Value value;
  gsize place;

  if (sample == NULL || !read_number (context, argv[0], &value))
    return;

  sort (sample);
  values = sample->buffer.data;
  place = first_not_below (values, sample->count, value);
  if (place == sample->count)
    return;
  sample->n_sorted = --sample->count;
  memmove (values + place, values + place + 1, (sample->count - place) * sizeof (Value));
}

static void
report (sqlite3_context *context, Sample *sample)
{
  Value *values = sample->buffer.data;
  Value place = (Value) sample->percent * (Value) (sample->count - 1) / WHOLE_PERCENT;
  gsize rank = (gsize) place;
  gboolean sorted = sample->n_sorted == sample->count;
  Value result;

  if (!sorted)
    select_rank (values, (gssize) sample->count, (gssize) rank);
  result = values[rank];

  if (place > (Value) rank)
    {
      if (!sorted)
        select_rank (values + rank + 1, (gssize) (sample->count - rank - 1), 0);
      if (values[rank + 1] != result)
        result += (values[rank + 1] - result) * (place - (Value) rank);
    }

  /* As for a counter: a float, unless that would lose digits of a whole number. */
  if (fabsl (result) < 0x1p63L && result == floorl (result) && (double) result != result)
    sqlite3_result_int64 (context, (sqlite3_int64) result);
  else
    sqlite3_result_double (context, (double) result);
}

static void
report_window (sqlite3_context *context)
{
  Sample *sample = sqlite3_aggregate_context (context, 0);

  if (sample == NULL || sample->count == 0)
    return;
  sort (sample);
  report (context, sample);
}

static void
finish (sqlite3_context *context)
{
  Sample *sample = sqlite3_aggregate_context (context, 0);

  if (sample == NULL)
    return;
  if (sample->count > 0)
    report (context, sample);
  wk_scratch_clear (&sample->buffer);
}

static int
add_function (WkSqlDatabase *database, const char *name, int n_arguments)
{
  return sqlite3_create_window_function (
      database->db, name, n_arguments, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, NULL,
      add_value, finish, report_window, remove_value, NULL);
}

int
wk_sql_add_percentiles (WkSqlDatabase *database)
{
  int code = add_function (database, "median", 1);

  return code != SQLITE_OK ? code : add_function (database, "percentile", 2);
}
