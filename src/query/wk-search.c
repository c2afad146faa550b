#include <string.h>

#include "wk-labels.h"
#include "wk-search-private.h"

/* The overview has at least half as many spans, and so more than it has columns. */
#define MAX_MARKS 16384

/* ---- Ranks ---- */

static guint32
count_bits (guint64 word)
{
  return (guint32) __builtin_popcountll (word);
}

guint32
wk_search_rank (const WkSearch *search, WkRow row)
{
  guint32 word = row / WK_WORD_BITS;
  guint32 rank = search->ranks[word / WK_BLOCK_WORDS];

  for (guint32 i = word - word % WK_BLOCK_WORDS; i < word; i++)
    rank += count_bits (search->rows[i]);
  return rank + count_bits (search->rows[word] & (((guint64) 1 << (row % WK_WORD_BITS)) - 1));
}

/* ---- Building ---- */

typedef struct
{
  WkSearch *search;
  WkMatcher *matcher;
  GCancellable *cancellable;
  guint64 *tried; /* a bit for each WkStringId */
} Scan;

/* A string is matched when it is first met, so those out of the scope cost nothing. */
static inline gboolean
finds_string (Scan *scan, WkStringId id)
{
  WkSearch *search = scan->search;
  const guint32 n_strings = search->trace->n_strings;

  if (id < n_strings && !wk_bits_get (scan->tried, n_strings, id))
    {
      wk_bits_set (scan->tried, id);
      if (!g_cancellable_is_cancelled (scan->cancellable) &&
          wk_matcher_finds (scan->matcher, wk_trace_string (search->trace, id)))
        wk_bits_set (search->strings, id);
    }
  return wk_bits_get (search->strings, n_strings, id);
}

static void
add_owner (WkSearch *search, guint64 *bits, WkSelectionKind kind, guint32 id)
{
  WkSelection selection = { .kind = kind, .id = id };

  wk_bits_set (bits, id);
  g_array_append_val (search->owners, selection);
}

/* The idle task has no track to show. */
static void
match_owners (Scan *scan)
{
  WkSearch *search = scan->search;
  const WkTrace *trace = search->trace;
  gint64 id = 0;
  const gboolean is_id =
      g_ascii_string_to_signed (wk_pattern_text (search->pattern), 10, 0, G_MAXINT64, &id, NULL);

  for (WkUpid upid = WK_UPID_IDLE + 1; upid < trace->n_processes; upid++)
    if (finds_string (scan, trace->processes[upid].name) ||
        (is_id && trace->processes[upid].pid == id))
      add_owner (search, search->processes, WK_SELECTION_PROCESS, upid);
  for (WkUtid utid = WK_UTID_IDLE + 1; utid < trace->n_threads; utid++)
    if (finds_string (scan, trace->threads[utid].name) || (is_id && trace->threads[utid].tid == id))
      add_owner (search, search->threads, WK_SELECTION_THREAD, utid);
}

static void
match_rows (Scan *scan, const WkLane *lane, WkRowKind kind)
{
  const WkRowData *data = scan->search->trace->data;

  for (WkRow row = lane->first; row < lane->end; row++)
    {
      if ((row - lane->first) % WK_CHECK_PERIOD == 0 &&
          g_cancellable_is_cancelled (scan->cancellable))
        return;
      if (kind == WK_ROW_SLICE ? finds_string (scan, data[row].slice.name)
                               : finds_string (scan, data[row].log.tag) ||
                                     finds_string (scan, data[row].log.message))
        wk_bits_set (scan->search->rows, row);
    }
}

static void
match_lane (Scan *scan, const WkLane *lane)
{
  WkSearch *search = scan->search;
  const WkTrack *track = &search->trace->tracks[lane->track];
  const WkRowKind kind = wk_track_info (track->type)->rows;

  if (!(search->scopes & (kind == WK_ROW_LOG ? WK_SEARCH_LOG : WK_SEARCH_NAMES)))
    return;
  if (kind == WK_ROW_SLICE || kind == WK_ROW_LOG)
    match_rows (scan, lane, kind);
  else if (kind == WK_ROW_COUNTER && track->name != 0 && finds_string (scan, track->name))
    wk_bits_set (search->rows, lane->first);
}

static void
find_marks (WkSearch *search)
{
  const WkTrace *trace = search->trace;
  const WkRange range = wk_trace_range (trace);
  guint8 *has_match = g_new0 (guint8, MAX_MARKS);
  guint shift = 0;

  while ((range.end - range.start) >> shift >= MAX_MARKS)
    shift++;
  for (WkRow row = 0; (row = wk_bits_next (search->rows, row, trace->n_rows)) < trace->n_rows;
       row++)
    has_match[(CLAMP (wk_row_start (trace, row), range.start, range.end) - range.start) >> shift] =
        TRUE;
  search->marks = (WkSearchMarks){ has_match, (guint) ((range.end - range.start) >> shift) + 1,
                                   range.start, (WkTime) 1 << shift };
}

void
wk_search_finish (WkSearch *search)
{
  const WkTrace *trace = search->trace;

  search->ranks = wk_bulk_new0 (guint32, wk_bits_count_blocks (trace->n_rows));
  for (gsize word = 0; word < wk_bits_count_words (trace->n_rows); word++)
    {
      if (word % WK_BLOCK_WORDS == 0)
        search->ranks[word / WK_BLOCK_WORDS] = search->n_rows;
      search->n_rows += count_bits (search->rows[word]);
    }

  search->tracks = wk_bits_new (trace->n_tracks);
  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    if (wk_search_has_rows (search, (WkRows){ lane->first, lane->end }))
      {
        g_ptr_array_add (search->lanes, (gpointer) lane);
        wk_bits_set (search->tracks, lane->track);
      }
  find_marks (search);
}

static WkSearch *
begin_search (WkTrace *trace, WkPattern *pattern, WkSearchScope scopes)
{
  WkSearch *search = g_atomic_rc_box_new0 (WkSearch);

  search->trace = wk_trace_ref (trace);
  search->pattern = wk_pattern_ref (pattern);
  search->scopes = scopes;
  search->names_keys = strchr (wk_pattern_text (pattern), '=') != NULL;
  search->strings = wk_bits_new (trace->n_strings);
  search->threads = wk_bits_new (trace->n_threads);
  search->processes = wk_bits_new (trace->n_processes);
  search->owners = g_array_new (FALSE, FALSE, sizeof (WkSelection));
  search->rows = wk_bits_new (trace->n_rows);
  search->lanes = g_ptr_array_new ();
  return search;
}

WkSearch *
wk_search_copy (const WkSearch *search)
{
  WkSearch *copy = begin_search (search->trace, search->pattern, search->scopes);

  wk_bits_copy (copy->strings, search->strings, search->trace->n_strings);
  wk_bits_copy (copy->threads, search->threads, search->trace->n_threads);
  wk_bits_copy (copy->processes, search->processes, search->trace->n_processes);
  wk_bits_copy (copy->rows, search->rows, search->trace->n_rows);
  g_array_append_vals (copy->owners, search->owners->data, search->owners->len);
  return copy;
}

WkSearch *
wk_search_new_for (WkTrace *trace,
                   WkPattern *pattern,
                   WkSearchScope scopes,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (WkSearch) search = begin_search (trace, pattern, scopes);
  g_autoptr (WkMatcher) matcher = wk_matcher_new (pattern);
  wk_autobulk guint64 *tried = wk_bits_new (trace->n_strings);
  Scan scan = { search, matcher, cancellable, tried };

  if (*wk_pattern_text (pattern) != '\0')
    {
      if (scopes & WK_SEARCH_NAMES)
        match_owners (&scan);
      for (guint32 i = 0; i < trace->n_lanes; i++)
        match_lane (&scan, &trace->lanes[i]);
    }
  if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
      !wk_matcher_check (matcher, error))
    return NULL;
  wk_search_finish (search);
  return g_steal_pointer (&search);
}

WkSearch *
wk_search_new (WkTrace *trace, const char *text, GCancellable *cancellable, GError **error)
{
  g_autoptr (WkPattern) pattern = wk_pattern_new (text, WK_PATTERN_TEXT, NULL);

  return wk_search_new_for (trace, pattern, WK_SEARCH_NAMES, cancellable, error);
}

static void
clear_search (gpointer data)
{
  WkSearch *search = data;

  wk_trace_unref (search->trace);
  wk_pattern_unref (search->pattern);
  wk_bulk_free (search->strings);
  wk_bulk_free (search->threads);
  wk_bulk_free (search->processes);
  g_array_unref (search->owners);
  wk_bulk_free (search->rows);
  wk_bulk_free (search->ranks);
  wk_bulk_free (search->tracks);
  g_ptr_array_unref (search->lanes);
  g_free ((gpointer) search->marks.has_match);
}

WkSearch *
wk_search_ref (WkSearch *search)
{
  return g_atomic_rc_box_acquire (search);
}

void
wk_search_unref (WkSearch *search)
{
  g_atomic_rc_box_release_full (search, clear_search);
}

/* ---- Asking ---- */

const WkTrace *
wk_search_trace (const WkSearch *search)
{
  return search->trace;
}

WkPattern *
wk_search_pattern (const WkSearch *search)
{
  return search->pattern;
}

guint64
wk_search_count (const WkSearch *search)
{
  return (guint64) search->owners->len + search->n_rows;
}

gboolean
wk_search_has_name (const WkSearch *search, WkStringId name)
{
  return (search->scopes & WK_SEARCH_NAMES) &&
         wk_bits_get (search->strings, search->trace->n_strings, name);
}

gboolean
wk_search_has_thread (const WkSearch *search, WkUtid utid)
{
  return wk_bits_get (search->threads, search->trace->n_threads, utid);
}

gboolean
wk_search_has_process (const WkSearch *search, WkUpid upid)
{
  return wk_bits_get (search->processes, search->trace->n_processes, upid);
}

gboolean
wk_search_has_track (const WkSearch *search, WkTrackId track)
{
  return wk_bits_get (search->tracks, search->trace->n_tracks, track);
}

gboolean
wk_search_has_row (const WkSearch *search, WkRow row)
{
  return wk_bits_get (search->rows, search->trace->n_rows, row);
}

gboolean
wk_search_has_rows (const WkSearch *search, WkRows rows)
{
  if (rows.end - rows.first <= WK_WORD_BITS * WK_BLOCK_WORDS)
    return wk_bits_next (search->rows, rows.first, rows.end) < rows.end;
  return wk_search_rank (search, rows.end) > wk_search_rank (search, rows.first);
}

const WkSearchMarks *
wk_search_marks (const WkSearch *search)
{
  return &search->marks;
}
