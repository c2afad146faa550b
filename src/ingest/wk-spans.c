#include "wk-bulk.h"
#include "wk-merge-heap.h"
#include "wk-spans-private.h"

/* A track of a process, or a global one. */
typedef struct
{
  WkTrackId id;
  guint32 plain; /* the strand of its spans that have no cookie, or 0 */
  /* Each cookie takes the topmost slot, a strand, that is free. */
  guint n_slots;
  WkMergeHeap free_slots; /* with room for all */
} Named;

static void
clear_named (gpointer named)
{
  g_free (((Named *) named)->free_slots.heads);
}

WkSpans *
wk_spans_new (const char *folder, GError **error)
{
  WkSpans *spans = g_new0 (WkSpans, 1);

  wk_bulk_append (spans->strands, spans->n_strands, (WkStrand){ 0 });
  spans->named = g_array_new (FALSE, FALSE, sizeof (Named));
  g_array_set_clear_func (spans->named, clear_named);
  spans->touched_by = WK_NONE;
  if (!wk_span_file_init (&spans->file, folder, error) ||
      !wk_file_writer_open (&spans->ranges, folder, error) ||
      !wk_file_writer_open (&spans->flows, folder, error) ||
      !wk_file_writer_open (&spans->arrows, folder, error))
    g_clear_pointer (&spans, wk_spans_free);
  return spans;
}

void
wk_spans_free (WkSpans *spans)
{
  wk_span_file_clear (&spans->file);
  wk_file_writer_clear (&spans->ranges);
  wk_file_writer_clear (&spans->flows);
  wk_file_writer_clear (&spans->arrows);
  for (WkStrand *strand = spans->strands; strand < spans->strands + spans->n_strands; strand++)
    {
      g_free (strand->open);
      g_clear_pointer (&strand->awaiting, g_array_unref);
    }
  wk_bulk_free (spans->strands);
  g_array_unref (spans->named);
  wk_id_map_clear (&spans->named_by_key);
  wk_id_map_clear (&spans->cookies);
  wk_id_map_clear (&spans->origins);
  g_free (spans);
}

gboolean
wk_spans_check (const WkSpans *spans, GError **error)
{
  return wk_span_file_check (&spans->file, error) && wk_file_writer_check (&spans->ranges, error) &&
         wk_file_writer_check (&spans->flows, error) &&
         wk_file_writer_check (&spans->arrows, error);
}

/* ---- Which strand ---- */

static guint32
add_strand (WkSpans *spans, WkStrand strand)
{
  strand.first = WK_NONE;
  wk_bulk_append (spans->strands, spans->n_strands, strand);
  return spans->n_strands - 1;
}

static guint32
strand_of_task (WkBuilder *builder, WkTask *task)
{
  if (G_UNLIKELY (task->strand == 0))
    task->strand = add_strand (builder->spans, (WkStrand){ WK_NONE, task });
  return task->strand;
}

/* Returns its place in WkSpans.named, or WK_ID_MAP_ABSENT for an end on a track with no begin. */
static guint64
find_named (WkBuilder *builder, const WkRecord *record)
{
  WkSpans *spans = builder->spans;
  const WkStringId name = wk_track_is_timeline (record->track) ? 0 : record->span.name;
  const guint32 owner = wk_builder_track_owner (builder, record->track, record->span.pid);
  const guint64 key = wk_builder_track_key (record->track, owner, name);
  guint64 place = wk_id_map_get (&spans->named_by_key, key);

  if (G_UNLIKELY (place == WK_ID_MAP_ABSENT) && record->kind != WK_RECORD_SPAN_END)
    {
      Named added = { .id = wk_builder_add_track (builder, record->track, owner, name) };

      place = spans->named->len;
      g_array_append_val (spans->named, added);
      wk_id_map_set (&spans->named_by_key, key, place);
    }
  return place;
}

/* Returns 0 if too many cookies are open. */
static guint32
find_slot (WkSpans *spans, guint32 place, gboolean keeps_it)
{
  Named *named = &g_array_index (spans->named, Named, place);
  WkMergeHeap *free_slots = &named->free_slots;
  guint32 strand;

  if (free_slots->count == 0 && named->n_slots == WK_MOST_OPEN_SLICES)
    return 0;
  if (free_slots->count == 0)
    {
      free_slots->heads =
          g_renew (WkMergeHead, free_slots->heads, (gsize) 1 << g_bit_storage (named->n_slots));
      named->n_slots++;
      wk_merge_heap_add (free_slots, 0, add_strand (spans, (WkStrand){ named->id, NULL, place }));
    }
  strand = free_slots->heads[0].stream;
  if (keeps_it)
    wk_merge_heap_drop (free_slots);
  return strand;
}

/* Returns 0 for an end that has none, and for a begin that there is no room for. */
static guint32
strand_of_record (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkSpans *spans = builder->spans;
  const gboolean is_end = record->kind == WK_RECORD_SPAN_END;
  guint64 found;
  Named *named;

  if (record->flags & WK_RECORD_COOKIE)
    {
      found = wk_id_map_get (&spans->cookies, record->span.cookie);
      if (found != WK_ID_MAP_ABSENT)
        return found;
      if (is_end)
        return 0;
      found = record->track == WK_TRACK_THREAD_SLICES
                  ? add_strand (spans, (WkStrand){ WK_NONE, task })
                  : find_slot (spans, find_named (builder, record),
                               record->kind == WK_RECORD_SPAN_BEGIN);
      if (found != 0 &&
          (record->kind == WK_RECORD_SPAN_BEGIN || record->track == WK_TRACK_THREAD_SLICES))
        wk_id_map_set (&spans->cookies, record->span.cookie, found);
      return found;
    }
  if (record->track == WK_TRACK_THREAD_SLICES)
    return is_end ? task->strand : strand_of_task (builder, task);

  found = find_named (builder, record);
  if (found == WK_ID_MAP_ABSENT)
    return 0;
  named = &g_array_index (spans->named, Named, found);
  if (named->plain == 0 && !is_end)
    named->plain = add_strand (spans, (WkStrand){ named->id });
  return named->plain;
}

/* ---- Begins and ends ---- */

static void
touch (WkBuilder *builder, WkSpanId id)
{
  builder->spans->touched = id;
  builder->spans->touched_by = builder->event;
}

/* Returns a span with no end and no times of its thread, to be filled in at once; or NULL if there
 * is no room for it. */
G_ALWAYS_INLINE static inline WkPairedSpan *
add_span (WkBuilder *builder, guint32 id, WkTime start, gboolean is_whole)
{
  WkSpans *spans = builder->spans;
  WkStrand *strand = wk_strand_at (spans, id);
  const WkOpenSpan *top;
  WkPairedSpan *span;

  if (id == 0 || strand->n_open == WK_MOST_OPEN_SLICES)
    {
      if (id != 0 && !is_whole)
        strand->n_dropped++;
      wk_builder_fault (builder, WK_FAULT_TOO_DEEP);
      return NULL;
    }
  top = wk_strand_top (strand);
  touch (builder, spans->file.count);
  span = wk_span_file_add (&spans->file);
  *span = (WkPairedSpan){ .start = start,
                          .end = WK_SPAN_NO_END,
                          .thread_dur = -1,
                          .event = builder->event,
                          .end_event = WK_NONE,
                          .strand = id,
                          .begun_in = top != NULL ? top->id : WK_NONE };
  return span;
}

/* These two take the span that was added last. */

static inline void
make_whole (WkBuilder *builder, WkPairedSpan *span, WkTime duration)
{
  const WkTime end = span->start + duration;

  span->end = end;
  wk_strand_at (builder->spans, span->strand)->has_whole |= duration > 0;
  builder->summary.bounds.end = MAX (builder->summary.bounds.end, end);
}

static inline void
leave_open (const WkSpans *spans, const WkPairedSpan *span, WkStringId key, WkTime thread_time)
{
  WkStrand *strand = wk_strand_at (spans, span->strand);

  if (G_UNLIKELY (strand->n_open == strand->room))
    {
      strand->room = 2 * strand->room + 1;
      strand->open = g_renew (WkOpenSpan, strand->open, strand->room);
    }
  strand->open[strand->n_open++] =
      (WkOpenSpan){ spans->touched, key, span->start, thread_time, WK_NONE };
}

/* Closes the innermost span with @key, or with any if that is 0. Those inside it stay open. */
static gboolean
end_span (WkBuilder *builder, WkStrand *strand, WkTime time, WkStringId key, WkTime thread_time)
{
  guint depth = strand->n_open;
  WkTime thread_dur = -1;
  const WkOpenSpan *open;

  if (depth > 0 && strand->n_dropped > 0)
    {
      strand->n_dropped--;
      return TRUE;
    }
  while (depth > 0 && key != 0 && strand->open[depth - 1].key != key)
    depth--;
  if (depth == 0)
    return FALSE;

  open = &strand->open[depth - 1];
  if (open->thread_time >= 0 && thread_time >= open->thread_time)
    thread_dur = thread_time - open->thread_time;
  wk_span_file_end_span (&builder->spans->file,
                         (WkSpanEnd){ open->id, time, thread_dur, builder->event });
  if (open->range != WK_NONE)
    wk_file_writer_patch (&builder->spans->ranges, open->range * sizeof (WkRange),
                          &(WkRange){ open->start, time }, sizeof (WkRange));
  touch (builder, open->id);
  for (; depth < strand->n_open; depth++)
    strand->open[depth - 1] = strand->open[depth];
  strand->n_open--;
  return TRUE;
}

void
wk_handle_span (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  const gboolean is_whole = record->kind == WK_RECORD_SPAN;
  const WkTime room = MAX (0, WK_TIME_MAX - record->time);
  WkPairedSpan *span =
      add_span (builder, strand_of_record (builder, record, task), record->time, is_whole);

  if (span == NULL)
    return;
  span->name = record->span.name;
  span->category = record->comm;
  if (is_whole)
    {
      span->thread_dur = record->span.thread_time;
      make_whole (builder, span,
                  record->flags & WK_RECORD_COOKIE ? 0 : MIN (record->span.duration, room));
    }
  else
    leave_open (builder->spans, span, record->span.name, record->span.thread_time);
}

void
wk_handle_span_end (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  WkSpans *spans = builder->spans;
  const guint32 id = strand_of_record (builder, record, task);
  WkStrand *strand = wk_strand_at (spans, id);

  if (!end_span (builder, strand, record->time, record->span.name, record->span.thread_time))
    wk_builder_fault (builder, WK_FAULT_END_WITHOUT_BEGIN);
  else if ((record->flags & WK_RECORD_COOKIE) && strand->task == NULL && strand->n_open == 0)
    {
      Named *named = &g_array_index (spans->named, Named, strand->named);

      wk_id_map_take (&spans->cookies, record->span.cookie);
      wk_merge_heap_add (&named->free_slots, 0, id);
    }
}

void
wk_spans_begin_marker (WkBuilder *builder, const WkRecord *record, WkTask *task)
{
  const gboolean is_whole = record->kind == WK_RECORD_INSTANT;
  WkPairedSpan *span = add_span (builder, strand_of_task (builder, task), record->time, is_whole);

  if (span == NULL)
    return;
  span->name = record->section.name;
  if (is_whole)
    make_whole (builder, span, 0);
  else
    leave_open (builder->spans, span, record->section.key, -1);
}

gboolean
wk_spans_end_marker (WkBuilder *builder, WkTask *task, WkTime time, WkStringId key)
{
  return end_span (builder, wk_strand_at (builder->spans, task->strand), time, key, -1);
}

WkStringId
wk_spans_innermost_key (const WkBuilder *builder, const WkTask *task)
{
  const WkOpenSpan *top = wk_strand_top (wk_strand_at (builder->spans, task->strand));

  return top != NULL ? top->key : 0;
}

gboolean
wk_spans_finish (WkBuilder *builder, GCancellable *cancellable, GError **error)
{
  const WkSpans *spans = builder->spans;

  return (spans->file.count == 0 && wk_file_writer_size (&spans->flows) == 0) ||
         wk_nest_spans (builder, cancellable, error);
}
