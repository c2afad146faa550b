#include "wk-histogram.h"

#include <string.h>

#include "wk-lookup.h"
#include "wk-radix.h"
#include "wk-stats-private.h"

#define CHECK_PERIOD 65536 /* rows between looks at the cancellable */
#define MAX_EVEN_BINS 40
/* Bins are logarithmic where the longest slice is over this many times the median. */
#define MAX_EVEN_RATIO 8
/* Over more powers of ten than this, each has three bins and not ten. */
#define MAX_FINE_DECADES 4

/* ---- Finding the slices ---- */

typedef enum
{
  NAME_UNTRIED,
  NAME_OTHER,
  NAME_ALIKE, /* but for its numbers */
  NAME_SAME,
} Likeness;

typedef struct
{
  const WkTrace *trace;
  const WkHistogramRequest *request;
  GCancellable *cancellable;
  GString *shape; /* of the name */
  GString *scratch;
  guint8 *likeness; /* by WkStringId */
  WkRow *rows;      /* a bulk block */
  guint32 n_rows;
  guint32 n_same;
} Scan;

static void
clear_scan (Scan *scan)
{
  wk_bulk_free (scan->rows);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scan, clear_scan)

static GString *
without_numbers (const char *name, GString *shape)
{
  g_string_truncate (shape, 0);
  while (*name != '\0')
    {
      const gboolean is_hex = name[0] == '0' && name[1] == 'x';
      const gsize length =
          is_hex ? 2 + strspn (name + 2, "0123456789abcdefABCDEF") : strspn (name, "0123456789");

      g_string_append_c (shape, length > 0 ? '#' : *name);
      name += MAX (length, 1);
    }
  return shape;
}

static Likeness
compare_name (const Scan *scan, const char *name)
{
  if (g_str_equal (name, scan->request->name))
    return NAME_SAME;
  return scan->request->numbers != WK_NUMBERS_KEPT &&
                 g_string_equal (without_numbers (name, scan->scratch), scan->shape)
             ? NAME_ALIKE
             : NAME_OTHER;
}

static gboolean
has_durations (const WkTrack *track)
{
  const WkRowKind kind = wk_track_info (track->type)->rows;

  return kind == WK_ROW_FRAME || (kind == WK_ROW_SLICE && !wk_track_mimics_slices (track->type));
}

gboolean
wk_selection_has_histogram (const WkTrace *trace, const WkSelection *selection)
{
  return selection->kind == WK_SELECTION_ROW && has_durations (wk_row_track (trace, selection->id));
}

static Likeness
likeness_of (const Scan *scan, WkRow row)
{
  const WkStringId name = scan->trace->data[row].slice.name;

  if (scan->request->name == NULL)
    return NAME_SAME;
  if (name >= scan->trace->n_strings)
    return NAME_OTHER;
  if (scan->likeness[name] == NAME_UNTRIED)
    scan->likeness[name] = compare_name (scan, wk_trace_string (scan->trace, name));
  return scan->likeness[name];
}

static void
scan_lane (Scan *scan, const WkLane *lane)
{
  const WkTrace *trace = scan->trace;
  const WkRows rows = wk_lane_rows_in (trace, lane, scan->request->range);

  for (WkRow row = rows.first; row < rows.end; row++)
    {
      const Likeness likeness = likeness_of (scan, row);

      if ((row - rows.first) % CHECK_PERIOD == 0 && g_cancellable_is_cancelled (scan->cancellable))
        return;
      if (likeness != NAME_OTHER)
        wk_bulk_append (scan->rows, scan->n_rows, row);
      scan->n_same += likeness == NAME_SAME;
    }
}

static void
scan_tracks (Scan *scan)
{
  const WkTrace *trace = scan->trace;
  const GArray *tracks = scan->request->tracks;

  for (guint i = 0; i < (tracks != NULL ? tracks->len : trace->n_tracks); i++)
    {
      const WkTrackId id = tracks != NULL ? g_array_index (tracks, WkTrackId, i) : i;
      const WkTrack *track = &trace->tracks[id];

      if (has_durations (track) &&
          (scan->request->name == NULL || track->type != WK_TRACK_PROCESS_FRAMES))
        for (guint level = 0; level < track->n_lanes; level++)
          scan_lane (scan, wk_trace_lane (trace, id, level));
    }
}

static void
sort_rows (WkHistogram *histogram, const Scan *scan)
{
  const WkTrace *trace = histogram->trace;
  wk_autobulk WkRadixKey *keys = wk_bulk_new0 (WkRadixKey, 2 * (gsize) scan->n_rows);
  WkSum total = 0;

  for (guint i = 0; i < scan->n_rows; i++)
    {
      const WkRow row = scan->rows[i];
      const WkTime duration = wk_row_duration (trace, row);

      if (!histogram->ignores_numbers && likeness_of (scan, row) != NAME_SAME)
        continue;
      if (duration < 0)
        histogram->n_unfinished++;
      else
        keys[histogram->count++] = (WkRadixKey){ WK_TIME_MAX - duration, .item = row };
      total += MAX (duration, 0);
    }
  if (histogram->count == 0)
    return;

  wk_radix_sort (keys, histogram->count);
  histogram->rows = wk_bulk_new0 (WkRow, histogram->count);
  for (guint32 i = 0; i < histogram->count; i++)
    histogram->rows[i] = (WkRow) keys[i].item;
  histogram->mean = (WkTime) ((total + histogram->count / 2) / histogram->count);
}

/* ---- Figures and bins ---- */

/* @rank is 0 for the shortest. */
static WkTime
duration_at (const WkHistogram *histogram, guint64 rank)
{
  return wk_row_duration (histogram->trace, histogram->rows[histogram->count - 1 - rank]);
}

WkTime
wk_histogram_percentile (const WkHistogram *histogram, guint percent)
{
  const guint64 place = (guint64) (histogram->count - 1) * percent;

  return wk_time_between (duration_at (histogram, place / 100),
                          duration_at (histogram, (place + 99) / 100), (int) (place % 100));
}

/* Returns how many slices take at least @duration. */
static guint32
count_from (const WkHistogram *histogram, WkTime duration)
{
  guint32 low = 0;

  for (guint32 high = histogram->count; low < high;)
    {
      const guint32 middle = low + (high - low) / 2;

      if (wk_row_duration (histogram->trace, histogram->rows[middle]) >= duration)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* Returns the least round number above @value: of 1, 2, 5, 10…, or if @is_fine of ten such steps to
 * each power of ten. */
static WkTime
round_above (WkTime value, gboolean is_fine)
{
  static const int coarse[] = { 10, 20, 50, 0 };
  static const int fine[] = { 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 0 };

  for (WkSum power = 1;; power *= 10)
    for (const int *tenths = is_fine ? fine : coarse; *tenths != 0; tenths++)
      if (power * *tenths / 10 > value)
        return (WkTime) (power * *tenths / 10);
}

static gboolean
spans_few_decades (WkTime least, WkTime most)
{
  for (guint i = 0; i < MAX_FINE_DECADES; i++)
    most /= 10;
  return most <= least;
}

static void
make_bins (WkHistogram *histogram)
{
  const WkTime least = duration_at (histogram, 0);
  const WkTime most = duration_at (histogram, histogram->count - 1);
  const guint32 n_lasting = count_from (histogram, 1);
  /* No logarithm reaches instants, so the first bin stretches down to them. */
  const WkTime least_lasting = duration_at (histogram, histogram->count - MAX (n_lasting, 1));
  const gboolean is_fine = spans_few_decades (least_lasting, most);
  const WkTime step = round_above ((most - least) / (MAX_EVEN_BINS - 1), FALSE);
  GArray *bins = g_array_new (FALSE, FALSE, sizeof (WkBin));
  WkTime edge = least - least % step;

  histogram->is_logarithmic = most / MAX_EVEN_RATIO > wk_histogram_percentile (histogram, 50);
  if (histogram->is_logarithmic)
    for (edge = 0; round_above (edge, is_fine) <= least_lasting;)
      edge = round_above (edge, is_fine);

  while (edge <= most)
    {
      const WkTime end = histogram->is_logarithmic ? round_above (edge, is_fine) : edge + step;
      WkBin bin = { { bins->len == 0 && least == 0 ? 0 : edge, end }, count_from (histogram, end) };

      bin.count = count_from (histogram, bin.durations.start) - bin.first;
      g_array_append_val (bins, bin);
      edge = end;
    }
  histogram->n_bins = bins->len;
  histogram->bins = (WkBin *) (gpointer) g_array_free (bins, FALSE);
}

guint
wk_histogram_find_bin (const WkHistogram *histogram, WkTime duration)
{
  for (guint i = 0; i < histogram->n_bins; i++)
    if (duration >= histogram->bins[i].durations.start &&
        duration < histogram->bins[i].durations.end)
      return i;
  return WK_NONE;
}

WkHistogram *
wk_histogram_new (WkTrace *trace,
                  const WkHistogramRequest *request,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (GString) shape =
      without_numbers (request->name != NULL ? request->name : "", g_string_new (NULL));
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autofree guint8 *likeness = g_malloc0 (trace->n_strings);
  g_auto (Scan) scan = { trace, request, cancellable, shape, scratch, likeness };
  WkHistogram *histogram;

  scan_tracks (&scan);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  histogram = g_atomic_rc_box_new0 (WkHistogram);
  histogram->trace = wk_trace_ref (trace);
  histogram->ignores_numbers =
      request->numbers == WK_NUMBERS_IGNORED || (scan.n_same <= 1 && scan.n_rows > scan.n_same);
  histogram->title = g_strdup (histogram->ignores_numbers ? shape->str : request->name);
  sort_rows (histogram, &scan);
  if (histogram->count > 0)
    make_bins (histogram);
  return histogram;
}

WkHistogram *
wk_histogram_ref (WkHistogram *histogram)
{
  return g_atomic_rc_box_acquire (histogram);
}

static void
clear_histogram (gpointer data)
{
  WkHistogram *histogram = data;

  wk_trace_unref (histogram->trace);
  g_free (histogram->title);
  wk_bulk_free (histogram->rows);
  g_free (histogram->bins);
}

void
wk_histogram_unref (WkHistogram *histogram)
{
  g_atomic_rc_box_release_full (histogram, clear_histogram);
}
