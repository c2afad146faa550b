/* The details' section on the time that a thread spent in each state. */

#include "wk-sheet.h"
#include "wk-three-way.h"

#define ROWS_BETWEEN_CHECKS 65536

typedef struct
{
  const char *title;
  WkStateClass state_class;
  WkTime total;
} StateTime;

static int
compare_state_times (gconstpointer a, gconstpointer b)
{
  const StateTime *x = a;
  const StateTime *y = b;

  if (x->state_class != y->state_class)
    return x->state_class < y->state_class ? -1 : 1;
  return WK_THREE_WAY (y->total, x->total);
}

/* Titles are looked up once for each distinct state, and states with one title share an entry. */
static guint
find_state_time (GArray *times, GHashTable *places, const WkRowData *data)
{
  gboolean io_wait = (data->flags & WK_ROW_IO_WAIT) != 0;
  gpointer key = GUINT_TO_POINTER ((guint) data->state << 1 | io_wait);
  gpointer found;
  StateTime time;
  guint place = 0;

  if (g_hash_table_lookup_extended (places, key, NULL, &found))
    return GPOINTER_TO_UINT (found);

  time = (StateTime){ wk_state_title (data->state, io_wait), wk_state_class (data) };
  while (place < times->len &&
         !g_str_equal (g_array_index (times, StateTime, place).title, time.title))
    place++;
  if (place == times->len)
    g_array_append_val (times, time);
  g_hash_table_insert (places, key, GUINT_TO_POINTER (place));
  return place;
}

static void
add_share (WkSheet *sheet, const StateTime *time, WkTime whole)
{
  WkDetail *field = wk_sheet_duration (sheet, time->title, time->total);

  field->note = wk_percent_text (time->total, whole);
  field->style = WK_DETAIL_SHARE;
  field->share = (double) time->total / (double) whole;
  field->state_class = time->state_class;
}

void
wk_sheet_state_times (WkSheet *sheet, const char *title, WkUtid utid, WkRange range)
{
  const WkTrace *trace = sheet->trace;
  WkRows rows = wk_lane_rows_in (trace, wk_thread_lane (trace, utid, WK_TRACK_THREAD_STATE), range);
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (StateTime));
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  StateTime unknown = { _("No data"), WK_STATE_CLASS_ASLEEP, range.end - range.start };
  WkRow longest_wait = WK_NONE;
  WkTime longest = 0;

  for (WkRow row = rows.first; row < rows.end; row++)
    {
      const WkRowData *data = &trace->data[row];
      WkTime length = wk_range_overlap (range, wk_row_start (trace, row), wk_row_end (trace, row));
      guint place;

      if (row % ROWS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled (sheet->cancellable))
        return;
      /* A state whose end was lost says nothing about the time up to the next. */
      if (length == 0 || data->flags & WK_ROW_CUT)
        continue;
      place = find_state_time (times, places, data);
      g_array_index (times, StateTime, place).total += length;
      unknown.total -= length;
      if (data->state != WK_STATE_RUNNING && length > longest)
        {
          longest = length;
          longest_wait = row;
        }
    }
  if (times->len == 0)
    return;

  g_array_sort (times, compare_state_times);
  if (unknown.total > 0)
    g_array_append_val (times, unknown);
  wk_sheet_section (sheet, title);
  for (guint i = 0; i < times->len; i++)
    add_share (sheet, &g_array_index (times, StateTime, i), range.end - range.start);
  wk_sheet_row (sheet, _("Longest wait"), longest_wait);
}
