#include "wk-event-filter.h"

#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-event-reader.h"
#include "wk-pattern.h"

#define WORD_BITS 64
#define BLOCK_WORDS 16
#define BLOCK_BITS (BLOCK_WORDS * WORD_BITS)

/* What a thread takes at a time: enough that its reader seldom fetches what another's has. */
#define CHUNK_WORDS 256

struct WkEventSet
{
  WkEventId first; /* the event of bit 0 */
  guint32 n_bits;
  guint32 size;
  guint64 *words;  /* NULL if every bit is set */
  guint32 *before; /* for each block of words, how many members come before it */
};

struct WkEventFilter
{
  WkTrace *trace;
  WkRange range;
  gboolean is_of_log;
  WkRows log;
  guint8 *allowed[WK_N_FACETS]; /* by value; NULL allows all */
  WkPattern *pattern;
  gint n_chunks;   /* atomic */
  gint next_chunk; /* atomic */
};

/* ---- Sets ---- */

static guint32
count_words (const WkEventSet *set)
{
  return (guint32) (((guint64) set->n_bits + WORD_BITS - 1) / WORD_BITS);
}

static guint32
count_blocks (const WkEventSet *set)
{
  return (count_words (set) + BLOCK_WORDS - 1) / BLOCK_WORDS;
}

static void
count_members (WkEventSet *set)
{
  set->before = g_new (guint32, count_blocks (set));
  set->size = 0;
  for (guint32 i = 0; i < count_words (set); i++)
    {
      if (i % BLOCK_WORDS == 0)
        set->before[i / BLOCK_WORDS] = set->size;
      set->size += (guint32) __builtin_popcountll (set->words[i]);
    }
}

static void
clear_set (gpointer data)
{
  WkEventSet *set = data;

  g_free (set->words);
  g_free (set->before);
}

WkEventSet *
wk_event_set_ref (WkEventSet *set)
{
  return g_atomic_rc_box_acquire (set);
}

void
wk_event_set_unref (WkEventSet *set)
{
  g_atomic_rc_box_release_full (set, clear_set);
}

guint
wk_event_set_size (const WkEventSet *set)
{
  return set->size;
}

WkEventId
wk_event_set_get (const WkEventSet *set, guint index)
{
  guint32 block = 0;
  guint32 word;
  guint64 bits;

  g_assert (index < set->size);
  if (set->words == NULL)
    return set->first + index;

  for (guint32 end = count_blocks (set); end - block > 1;)
    {
      guint32 middle = block + (end - block) / 2;

      if (set->before[middle] <= index)
        block = middle;
      else
        end = middle;
    }
  index -= set->before[block];
  for (word = block * BLOCK_WORDS; index >= (guint) __builtin_popcountll (set->words[word]); word++)
    index -= (guint) __builtin_popcountll (set->words[word]);
  for (bits = set->words[word]; index > 0; index--)
    bits &= bits - 1;
  return set->first + word * WORD_BITS + (guint32) __builtin_ctzll (bits);
}

guint
wk_event_set_rank (const WkEventSet *set, WkEventId event)
{
  guint32 bit = MAX (event, set->first) - set->first;
  guint64 below = (G_GUINT64_CONSTANT (1) << bit % WORD_BITS) - 1;
  guint rank;

  if (bit >= set->n_bits)
    return set->size;
  if (set->words == NULL)
    return bit;

  rank = set->before[bit / BLOCK_BITS];
  for (guint32 word = bit / BLOCK_BITS * BLOCK_WORDS; word < bit / WORD_BITS; word++)
    rank += (guint) __builtin_popcountll (set->words[word]);
  return rank + (guint) __builtin_popcountll (set->words[bit / WORD_BITS] & below);
}

gboolean
wk_event_set_contains (const WkEventSet *set, WkEventId event)
{
  guint32 bit = event - set->first;

  if (event < set->first || bit >= set->n_bits)
    return FALSE;
  return set->words == NULL || (set->words[bit / WORD_BITS] >> bit % WORD_BITS & 1) != 0;
}

/* ---- Facets ---- */

static guint32
count_values (const WkTrace *trace, WkEventFacet facet)
{
  const guint32 counts[WK_N_FACETS] = {
    [WK_FACET_NAME] = trace->n_event_types, [WK_FACET_CPU] = trace->n_cpus,
    [WK_FACET_THREAD] = trace->n_threads,   [WK_FACET_LEVEL] = WK_LOG_FATAL + 1,
    [WK_FACET_TAG] = trace->n_strings,      [WK_FACET_PROCESS] = trace->n_processes,
  };

  return counts[facet];
}

/* An event with no CPU or no thread has a value past count_values (). */
static inline guint32
value_of (WkEvent event, WkEventFacet facet)
{
  if (facet == WK_FACET_THREAD)
    return event.utid;
  return facet == WK_FACET_NAME ? event.type : event.cpu;
}

static inline guint32
value_of_log_line (const WkTrace *trace, const WkRowData *line, WkEventFacet facet)
{
  WkUtid utid;

  if (facet == WK_FACET_LEVEL)
    return CLAMP (line->priority, WK_LOG_VERBOSE, WK_LOG_FATAL);
  if (facet == WK_FACET_TAG)
    return line->log.tag;
  utid = wk_trace_event (trace, line->event).utid;
  return utid < trace->n_threads ? trace->threads[utid].upid : WK_NONE;
}

GArray *
wk_event_facet_count (const WkTrace *trace, WkEventFacet facet)
{
  GArray *result = g_array_new (FALSE, TRUE, sizeof (guint32));
  guint32 n_values = count_values (trace, facet);
  guint32 *counts = (guint32 *) (gpointer) g_array_set_size (result, n_values)->data;
  WkRows items = { 0, trace->n_events };

  if (facet == WK_FACET_NAME)
    {
      for (guint32 type = 0; type < n_values; type++)
        counts[type] = trace->event_types[type].count;
      return result;
    }
  if (facet >= WK_N_EVENT_FACETS)
    items = wk_trace_log (trace);
  for (guint32 i = items.first; i < items.end; i++)
    {
      guint32 value = facet >= WK_N_EVENT_FACETS ? value_of_log_line (trace, &trace->data[i], facet)
                                                 : value_of (wk_trace_event (trace, i), facet);

      if (value < n_values)
        counts[value]++;
    }
  return result;
}

/* ---- Setting up a filter ---- */

WkEventFilter *
wk_event_filter_new (WkTrace *trace)
{
  WkEventFilter *filter = g_new0 (WkEventFilter, 1);

  filter->trace = wk_trace_ref (trace);
  filter->range = wk_trace_range (trace);
  return filter;
}

WkEventFilter *
wk_event_filter_new_for_log (WkTrace *trace)
{
  WkEventFilter *filter = wk_event_filter_new (trace);

  filter->is_of_log = TRUE;
  filter->log = wk_trace_log (trace);
  return filter;
}

void
wk_event_filter_free (WkEventFilter *filter)
{
  for (WkEventFacet facet = 0; facet < WK_N_FACETS; facet++)
    g_free (filter->allowed[facet]);
  g_clear_pointer (&filter->pattern, wk_pattern_unref);
  wk_trace_unref (filter->trace);
  g_free (filter);
}

void
wk_event_filter_allow (WkEventFilter *filter, WkEventFacet facet, guint32 value)
{
  guint32 n_values = count_values (filter->trace, facet);

  g_return_if_fail (value < n_values && (facet < WK_N_EVENT_FACETS || filter->is_of_log));

  if (filter->allowed[facet] == NULL)
    filter->allowed[facet] = g_malloc0 (n_values);
  filter->allowed[facet][value] = TRUE;
}

void
wk_event_filter_set_range (WkEventFilter *filter, WkRange range)
{
  filter->range = range;
}

gboolean
wk_event_filter_set_pattern (WkEventFilter *filter, const char *pattern, GError **error)
{
  g_clear_pointer (&filter->pattern, wk_pattern_unref);
  filter->pattern = wk_pattern_new (
      pattern, filter->is_of_log ? WK_PATTERN_TEXT : WK_PATTERN_REGEX | WK_PATTERN_MATCH_CASE,
      error);
  return filter->pattern != NULL;
}

/* ---- Running it ---- */

/* One thread's share of a run. */
typedef struct
{
  WkEventFilter *filter;
  WkEventSet *set;
  GCancellable *cancellable;
  GThread *thread;
  GError *error;

  WkEventReader *reader;
  GString *line; /* of the log */
  WkMatcher *matcher;
} Scan;

static guint64
match_facet (const WkEventFilter *filter, WkEventFacet facet, WkEventId first, guint count)
{
  const guint8 *allowed = filter->allowed[facet];
  guint32 n_values = count_values (filter->trace, facet);
  guint64 bits = 0;

  for (guint i = 0; i < count; i++)
    {
      guint32 value = value_of (wk_trace_event (filter->trace, first + i), facet);

      bits |= (guint64) (value < n_values ? allowed[value] : 0) << i;
    }
  return bits;
}

static gboolean
match_line (Scan *scan, WkEventId event, const char *line)
{
  const gboolean is_found = line != NULL && wk_matcher_finds (scan->matcher, line);

  if (wk_matcher_gave_up (scan->matcher))
    g_set_error (&scan->error, WK_ERROR, WK_ERROR_LIMIT,
                 _("The regular expression takes too many steps on the event at %s"),
                    wk_time_ftrace (wk_event_time (scan->filter->trace, event)).text);
  return is_found;
}

static gboolean
match_log_line (Scan *scan, const WkRowData *line)
{
  const WkEventFilter *filter = scan->filter;
  const WkTrace *trace = filter->trace;

  for (WkEventFacet facet = WK_N_EVENT_FACETS; facet < WK_N_FACETS; facet++)
    if (filter->allowed[facet] != NULL)
      {
        guint32 value = value_of_log_line (trace, line, facet);

        if (value >= count_values (trace, facet) || !filter->allowed[facet][value])
          return FALSE;
      }
  if (filter->pattern == NULL)
    return TRUE;
  g_string_append (g_string_assign (scan->line, wk_trace_string (trace, line->log.tag)), ": ");
  g_string_append (scan->line, wk_trace_string (trace, line->log.message));
  return match_line (scan, line->event, scan->line->str);
}

static guint64
match_log (Scan *scan, WkEventId first, guint count)
{
  const WkRows log = scan->filter->log;
  const WkRowData *lines = scan->filter->trace->data;
  guint64 bits = 0;

  for (WkRow row = wk_log_first_from (scan->filter->trace, log, first);
       row < log.end && lines[row].event - first < count && scan->error == NULL; row++)
    bits |= (guint64) match_log_line (scan, &lines[row]) << (lines[row].event - first);
  return bits;
}

static guint64
match_word (Scan *scan, guint32 word)
{
  const WkEventFilter *filter = scan->filter;
  WkEventId first = scan->set->first + word * WORD_BITS;
  guint count = MIN (WORD_BITS, scan->set->n_bits - word * WORD_BITS);
  guint64 bits = G_MAXUINT64 >> (WORD_BITS - count);

  for (WkEventFacet facet = 0; facet < WK_N_EVENT_FACETS && bits != 0; facet++)
    if (filter->allowed[facet] != NULL)
      bits &= match_facet (filter, facet, first, count);

  if (filter->is_of_log)
    return bits & match_log (scan, first, count);
  if (filter->pattern == NULL)
    return bits;
  for (guint64 rest = bits; rest != 0 && scan->error == NULL; rest &= rest - 1)
    {
      WkEventId event = first + (guint32) __builtin_ctzll (rest);

      if (!match_line (scan, event, wk_event_reader_line (scan->reader, event, &scan->error)))
        bits &= ~(rest & -rest);
    }
  return bits;
}

static gboolean
scan_chunk (Scan *scan, guint32 chunk)
{
  guint32 end = MIN ((chunk + 1) * CHUNK_WORDS, count_words (scan->set));

  for (guint32 word = chunk * CHUNK_WORDS; word < end; word++)
    {
      scan->set->words[word] = match_word (scan, word);
      if (scan->error != NULL ||
          g_cancellable_set_error_if_cancelled (scan->cancellable, &scan->error))
        return FALSE;
    }
  return TRUE;
}

static gpointer
scan_chunks (gpointer data)
{
  Scan *scan = data;
  WkEventFilter *filter = scan->filter;
  gint n_chunks = g_atomic_int_get (&filter->n_chunks);
  g_autoptr (WkEventReader) reader = wk_event_reader_new (filter->trace);
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (WkMatcher) matcher = filter->pattern != NULL ? wk_matcher_new (filter->pattern) : NULL;

  scan->reader = reader;
  scan->line = line;
  scan->matcher = matcher;

  for (gint chunk; (chunk = g_atomic_int_add (&filter->next_chunk, 1)) < n_chunks;)
    if (!scan_chunk (scan, (guint32) chunk))
      g_atomic_int_set (&filter->next_chunk, n_chunks);
  return NULL;
}

static gboolean
fill_set (WkEventFilter *filter, WkEventSet *set, GCancellable *cancellable, GError **error)
{
  guint n_chunks = (count_words (set) + CHUNK_WORDS - 1) / CHUNK_WORDS;
  guint n_scans = MIN (g_get_num_processors (), n_chunks);
  g_autofree Scan *scans = g_new (Scan, n_scans);
  gboolean ok = TRUE;

  set->words = g_new (guint64, count_words (set));
  g_atomic_int_set (&filter->next_chunk, 0);
  g_atomic_int_set (&filter->n_chunks, (gint) n_chunks);
  for (guint i = 0; i < n_scans; i++)
    {
      scans[i] = (Scan){ filter, set, cancellable };
      scans[i].thread = g_thread_new ("event filter", scan_chunks, &scans[i]);
    }
  for (guint i = 0; i < n_scans; i++)
    {
      g_thread_join (scans[i].thread);
      if (ok && scans[i].error != NULL)
        {
          g_propagate_error (error, g_steal_pointer (&scans[i].error));
          ok = FALSE;
        }
      g_clear_error (&scans[i].error);
    }
  return ok;
}

WkEventSet *
wk_event_filter_run (WkEventFilter *filter, GCancellable *cancellable, GError **error)
{
  g_autoptr (WkEventSet) set = g_atomic_rc_box_new0 (WkEventSet);
  WkEventId end = wk_trace_first_event_from (filter->trace, filter->range.end);
  gboolean is_narrowed = filter->pattern != NULL || filter->is_of_log;

  set->first = MIN (end, wk_trace_first_event_from (filter->trace, filter->range.start));
  set->size = set->n_bits = end - set->first;
  for (WkEventFacet facet = 0; facet < WK_N_FACETS; facet++)
    is_narrowed |= filter->allowed[facet] != NULL;

  if (is_narrowed && set->n_bits > 0)
    {
      if (!fill_set (filter, set, cancellable, error))
        return NULL;
      count_members (set);
    }
  return g_steal_pointer (&set);
}

double
wk_event_filter_progress (WkEventFilter *filter)
{
  gint n_chunks = g_atomic_int_get (&filter->n_chunks);
  gint taken = g_atomic_int_get (&filter->next_chunk);

  return n_chunks > 0 ? MIN (1, (double) taken / n_chunks) : 0;
}
