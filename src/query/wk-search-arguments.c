/* Arguments are not in the index, so they are read from the trace's file: the slices' events are
 * marked, those that match are marked again, and their slices are added. Events are read in their
 * own order, unless that jumps about in the file; then they are sorted by place, and sifted. */

#include "wk-blocks.h"
#include "wk-pipeline.h"
#include "wk-search-private.h"
#include "wk-sorter.h"

/* What a worker takes at a time: enough that its reader seldom fetches what another's has. */
#define CHUNK_EVENTS 8192
#define SORTED_RUN (256 * 1024)
/* With fewer events than this to each change of block, they are sorted. */
#define EVENTS_PER_JUMP 16

typedef struct
{
  gint64 place;
  guint64 event;
} PlacedEvent;

typedef struct
{
  WkEventReader *reader;
  WkMatcher *matcher;
  gboolean is_sifting; /* it reads an event alone, without its slice's end */
} Worker;

typedef struct
{
  WkEventId events[CHUNK_EVENTS]; /* to read, and then those that matched */
  guint count;
  GError *error;
} Chunk;

typedef struct
{
  const WkSearch *search;
  guint64 *events;  /* a bit for each WkEventId that is to be read */
  guint64 *matches; /* likewise */
  guint32 n_events;
  guint32 n_taken;
  WkEventId next;
  WkSorter *by_place; /* or NULL */
  Worker *workers;
  Chunk *chunks; /* by slot */
  gint *percent;
  GCancellable *cancellable;
  GError *error;
} Scan;

static const WkField *
find_field (const WkSearch *search, const Worker *worker, WkEventId event, GError **error)
{
  guint count;
  const WkField *fields = worker->is_sifting
                              ? wk_event_reader_fields (worker->reader, event, &count, error)
                              : wk_event_reader_arguments (worker->reader, event, &count, error);

  for (guint i = 0; i < count; i++)
    {
      g_autofree char *pair =
          search->names_keys ? g_strconcat (fields[i].key, "=", fields[i].text, NULL) : NULL;

      if (wk_matcher_finds (worker->matcher, pair != NULL ? pair : fields[i].text))
        return &fields[i];
    }
  return NULL;
}

/* A program's slice that came through the kernel is a marker, which holds only its name. */
static gboolean
has_arguments (const WkTrace *trace, WkTrackType type, WkEventId event)
{
  return event < trace->n_events &&
         !((type == WK_TRACK_THREAD_SLICES || type == WK_TRACK_PROCESS_ASYNC) &&
           wk_event_type (trace, event)->is_kernel);
}

const WkField *
wk_search_find_argument (
    const WkSearch *search, WkMatcher *matcher, WkEventReader *reader, WkRow row, GError **error)
{
  const WkEventId event = search->trace->data[row].event;

  if (!has_arguments (search->trace, wk_row_track (search->trace, row)->type, event))
    return NULL;
  return find_field (search, &(Worker){ reader, matcher }, event, error);
}

/* Returns WK_NONE if there is none from @event on. */
static WkEventId
next_marked (const Scan *scan, WkEventId event)
{
  const WkEventId end = scan->search->trace->n_events;
  const WkEventId next = wk_bits_next (scan->events, event, end);

  return next < end ? next : WK_NONE;
}

static gboolean
jumps_about (const Scan *scan)
{
  const WkTrace *trace = scan->search->trace;
  guint64 block = 0;
  guint32 n_jumps = 0;

  for (WkEventId event = 0; (event = next_marked (scan, event)) != WK_NONE; event++)
    {
      n_jumps += wk_event_place (trace, event) / WK_BLOCK_SIZE != block;
      block = wk_event_place (trace, event) / WK_BLOCK_SIZE;
    }
  return scan->n_events > CHUNK_EVENTS && n_jumps > scan->n_events / EVENTS_PER_JUMP;
}

static gboolean
sort_by_place (Scan *scan, GError **error)
{
  const WkTrace *trace = scan->search->trace;

  scan->by_place = wk_sorter_new (sizeof (PlacedEvent), SORTED_RUN, NULL, error);
  if (scan->by_place == NULL)
    return FALSE;
  for (WkEventId event = 0; (event = next_marked (scan, event)) != WK_NONE &&
                            !g_cancellable_is_cancelled (scan->cancellable);
       event++)
    wk_sorter_add (scan->by_place, &(PlacedEvent){ (gint64) wk_event_place (trace, event), event },
                   1);
  return !g_cancellable_set_error_if_cancelled (scan->cancellable, error) &&
         wk_sorter_finish (scan->by_place, NULL, error);
}

static WkEventId
take_event (Scan *scan)
{
  if (scan->by_place != NULL)
    return (WkEventId) ((const PlacedEvent *) wk_sorter_next (scan->by_place))->event;
  scan->next = next_marked (scan, scan->next) + 1;
  return scan->next - 1;
}

static gboolean
take_chunk (gpointer data, guint slot)
{
  Scan *scan = data;
  Chunk *chunk = &scan->chunks[slot];

  if (scan->percent != NULL && scan->n_events > 0)
    g_atomic_int_set (scan->percent, (gint) (100 * (guint64) scan->n_taken / scan->n_events));
  chunk->count = MIN (CHUNK_EVENTS, scan->n_events - scan->n_taken);
  scan->n_taken += chunk->count;
  for (guint i = 0; i < chunk->count; i++)
    chunk->events[i] = take_event (scan);
  return chunk->count > 0;
}

static void
match_chunk (gpointer data, guint slot, guint number)
{
  const Scan *scan = data;
  const Worker *worker = &scan->workers[number];
  Chunk *chunk = &scan->chunks[slot];
  guint n_matches = 0;

  for (guint i = 0; i < chunk->count; i++)
    {
      if (find_field (scan->search, worker, chunk->events[i], &chunk->error) != NULL)
        chunk->events[n_matches++] = chunk->events[i];
      if (chunk->error != NULL || !wk_matcher_check (worker->matcher, &chunk->error) ||
          g_cancellable_set_error_if_cancelled (scan->cancellable, &chunk->error))
        break;
    }
  chunk->count = n_matches;
}

static gboolean
note_chunk (gpointer data, guint slot)
{
  Scan *scan = data;
  Chunk *chunk = &scan->chunks[slot];

  for (guint i = 0; i < chunk->count; i++)
    wk_bits_set (scan->matches, chunk->events[i]);
  scan->error = g_steal_pointer (&chunk->error);
  return scan->error == NULL;
}

static void
match_events (Scan *scan, gboolean is_sifting)
{
  static const WkPipelineStages stages = { take_chunk, match_chunk, note_chunk };
  const guint n_workers = wk_pipeline_workers ();
  g_autofree Worker *workers = g_new (Worker, n_workers);
  g_autofree Chunk *chunks = g_new0 (Chunk, wk_pipeline_slots (n_workers));

  for (guint i = 0; i < n_workers; i++)
    workers[i] = (Worker){ wk_event_reader_new (scan->search->trace),
                           wk_matcher_new (scan->search->pattern), is_sifting };
  scan->workers = workers;
  scan->chunks = chunks;
  scan->n_taken = scan->next = 0;
  if (!jumps_about (scan) || sort_by_place (scan, &scan->error))
    wk_pipeline_run (&stages, n_workers, scan);
  g_clear_pointer (&scan->by_place, wk_sorter_free);

  for (guint i = 0; i < wk_pipeline_slots (n_workers); i++)
    g_clear_error (&chunks[i].error);
  for (guint i = 0; i < n_workers; i++)
    {
      wk_event_reader_free (workers[i].reader);
      wk_matcher_free (workers[i].matcher);
    }
}

static void
mark (Scan *scan, WkEventId event)
{
  scan->n_events += !wk_bits_get (scan->events, scan->search->trace->n_events, event);
  wk_bits_set (scan->events, event);
}

/* A slice's end may lie anywhere in the file, so begins and ends are each read on their own first.
 * This leaves marked the slices of which either matches, since the end's value replaces the
 * begin's. */
static void
sift (Scan *scan)
{
  const WkTrace *trace = scan->search->trace;
  const WkSliceExtra *end = trace->slice_extras + trace->n_slice_extras;
  const gsize size = wk_bits_count_words (trace->n_events) * sizeof (guint64);
  wk_autobulk guint64 *begins =
      wk_bits_copy (wk_bits_new (trace->n_events), scan->events, trace->n_events);

  for (const WkSliceExtra *extra = trace->slice_extras; extra < end; extra++)
    if (extra->end_event != WK_NONE && wk_bits_get (begins, trace->n_events, extra->event))
      mark (scan, extra->end_event);
  match_events (scan, TRUE);

  memset (scan->events, 0, size);
  scan->n_events = 0;
  for (const WkSliceExtra *extra = trace->slice_extras; extra < end; extra++)
    if (extra->end_event != WK_NONE && wk_bits_get (begins, trace->n_events, extra->event) &&
        (wk_bits_get (scan->matches, trace->n_events, extra->event) ||
         wk_bits_get (scan->matches, trace->n_events, extra->end_event)))
      mark (scan, extra->event);
  for (gsize i = 0; i < size / sizeof (guint64); i++)
    scan->matches[i] &= begins[i] & ~scan->events[i];
}

/* Visits the slices that have arguments and do not match yet. Without @rows it marks their events.
 * With @rows, it sets there those whose event matched. Returns how many bits it set. */
static guint32
visit_slices (const Scan *scan, guint64 *rows)
{
  const WkTrace *trace = scan->search->trace;
  guint32 count = 0;

  for (const WkLane *lane = trace->lanes; lane < trace->lanes + trace->n_lanes; lane++)
    {
      const WkTrackType type = trace->tracks[lane->track].type;

      if (wk_track_info (type)->rows != WK_ROW_SLICE ||
          g_cancellable_is_cancelled (scan->cancellable))
        continue;
      for (WkRow row = lane->first; row < lane->end; row++)
        {
          const WkEventId event = trace->data[row].event;

          if ((rows != NULL ? !wk_bits_get (scan->matches, trace->n_events, event)
                            : wk_bits_get (scan->events, trace->n_events, event)) ||
              wk_search_has_row (scan->search, row) || !has_arguments (trace, type, event))
            continue;
          wk_bits_set (rows != NULL ? rows : scan->events, rows != NULL ? row : event);
          count++;
        }
    }
  return count;
}

WkSearch *
wk_search_with_arguments (WkSearch *search,
                          gint *percent,
                          GCancellable *cancellable,
                          GError **error)
{
  wk_autobulk guint64 *events = wk_bits_new (search->trace->n_events);
  wk_autobulk guint64 *matches = wk_bits_new (search->trace->n_events);
  g_autoptr (WkSearch) wider = wk_search_copy (search);
  Scan scan = {
    .search = search, .events = events, .matches = matches, .cancellable = cancellable
  };
  guint32 n_added = 0;

  scan.percent = percent;
  if (*wk_pattern_text (search->pattern) != '\0')
    scan.n_events = visit_slices (&scan, NULL);
  if (scan.n_events > 0)
    {
      if (jumps_about (&scan))
        sift (&scan);
      if (scan.error == NULL)
        match_events (&scan, FALSE);
      if (scan.error != NULL)
        {
          g_propagate_error (error, scan.error);
          return NULL;
        }
      n_added = visit_slices (&scan, wider->rows);
    }
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (n_added == 0)
    return wk_search_ref (search);
  wk_search_finish (wider);
  return g_steal_pointer (&wider);
}
