#include "wk-frame-median.h"

#include "wk-lookup.h"
#include "wk-three-way.h"
#include "wk-time-sum.h"

#define SAMPLE_SIZE 255
#define FEWEST_FRAMES 3
/* How many frames on from a place of the sample a drawn one is looked for. */
#define DRAWN_REACH 16
#define MOST_SLICES 4096
#define LEAST_DIFFERENCE (100 * WK_USEC)

static int
compare_lengths (gconstpointer a, gconstpointer b, gpointer trace)
{
  const WkTime first = wk_row_duration (trace, *(const WkRow *) a);
  const WkTime second = wk_row_duration (trace, *(const WkRow *) b);

  return WK_THREE_WAY (first, second);
}

WkRow
wk_median_frame (const WkTrace *trace, WkUpid upid)
{
  const WkRows rows = wk_track_all_rows (trace, trace->processes[upid].frames);
  const guint stride = (rows.end - rows.first) / SAMPLE_SIZE + 1;
  WkRow sample[SAMPLE_SIZE];
  guint count = 0;

  for (WkRow place = rows.first; place < rows.end; place += stride)
    for (WkRow row = place; row < rows.end && row - place < MIN (stride, DRAWN_REACH); row++)
      if ((trace->data[row].flags & (WK_ROW_DRAWN | WK_ROW_UNFINISHED)) == WK_ROW_DRAWN)
        {
          sample[count++] = row;
          break;
        }
  if (count < FEWEST_FRAMES)
    return WK_NONE;
  g_qsort_with_data (sample, (int) count, sizeof *sample, compare_lengths, (gpointer) trace);
  return sample[(count - 1) / 2];
}

typedef struct
{
  const WkTrace *trace;
  GHashTable *by_name; /* of WkDifference */
  gboolean is_usual;   /* the median frame is being added */
  guint left;          /* how many more slices may be */
} Tally;

/* Names hold vsync ids, sizes and the like, which never repeat. */
static WkDifference *
entry_for (Tally *tally, WkRow slice)
{
  g_autofree char *key = g_strdup (wk_slice_name (tally->trace, slice));
  WkDifference *entry;
  char *end = key;

  for (const char *at = key; *at != '\0'; at++)
    if (!g_ascii_isdigit (*at))
      *end++ = *at;
  *end = '\0';
  entry = g_hash_table_lookup (tally->by_name, key);
  if (entry == NULL)
    {
      entry = g_new0 (WkDifference, 1);
      entry->slice = slice;
      g_hash_table_insert (tally->by_name, g_steal_pointer (&key), entry);
    }
  return entry;
}

static void
add_time (Tally *tally, WkDifference *entry, WkTime time)
{
  wk_time_add (tally->is_usual ? &entry->usual : &entry->time, time);
}

/* Level by level, so that slices past the limit count towards their ancestors. */
static void
add_slices (Tally *tally, const WkLane *top, WkRange range)
{
  const WkTrace *trace = tally->trace;
  const WkLane *lane;

  for (guint level = top->level; (lane = wk_trace_lane (trace, top->track, level)); level++)
    {
      const WkRows rows = wk_lane_rows_in (trace, lane, range);

      for (WkRow row = rows.first; row < rows.end && tally->left > 0; row++, tally->left--)
        {
          const WkTime time =
              wk_range_overlap (range, wk_row_start (trace, row), wk_row_end (trace, row));
          const WkRow parent = trace->data[row].slice.parent;
          WkDifference *entry = entry_for (tally, row);

          add_time (tally, entry, time);
          ++*(tally->is_usual ? &entry->usual_count : &entry->count);
          if (!tally->is_usual &&
              wk_row_duration (trace, row) > wk_row_duration (trace, entry->slice))
            entry->slice = row;
          if (level > top->level && parent != WK_NONE)
            add_time (tally, entry_for (tally, parent), -time);
        }
    }
}

static void
add_frame (Tally *tally, WkRow row)
{
  const WkTrace *trace = tally->trace;
  const WkFrame *frame = wk_row_frame (trace, row);
  const WkRows draws = wk_frame_draw_candidates (trace, frame);
  const WkLane *lane = wk_row_lane (trace, frame->ui_slice);

  tally->left = MOST_SLICES;
  if (frame->ui_slice == frame->actual)
    return;
  /* A frame from one buffer to the next holds all that its thread did meanwhile. */
  add_slices (tally,
              frame->start < wk_row_start (trace, frame->ui_slice) ? lane - lane->level : lane,
              (WkRange){ frame->start, MIN (frame->end, wk_row_end (trace, frame->ui_slice)) });
  tally->left = MOST_SLICES;
  for (WkRow draw = draws.first; draw < draws.end; draw++)
    if (wk_frame_owns_draw (trace, frame, draw))
      add_slices (tally, wk_row_lane (trace, draw), wk_row_range (trace, draw));
}

static WkTime
size_of (const WkDifference *difference)
{
  return ABS (difference->time - difference->usual);
}

static int
compare_sizes (gconstpointer first, gconstpointer second)
{
  const WkDifference *a = first;
  const WkDifference *b = second;

  if (size_of (a) != size_of (b))
    return size_of (a) > size_of (b) ? -1 : 1;
  return WK_THREE_WAY (a->slice, b->slice);
}

guint
wk_frame_differences (const WkTrace *trace, WkRow row, WkRow median, WkDifference *differences)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GList) sorted = NULL;
  Tally tally = { trace, by_name };
  guint count = 0;

  add_frame (&tally, row);
  tally.is_usual = TRUE;
  add_frame (&tally, median);
  sorted = g_list_sort (g_hash_table_get_values (by_name), compare_sizes);
  for (const GList *link = sorted;
       link != NULL && count < WK_MOST_DIFFERENCES && size_of (link->data) >= LEAST_DIFFERENCE;
       link = link->next)
    differences[count++] = *(const WkDifference *) link->data;
  return count;
}
