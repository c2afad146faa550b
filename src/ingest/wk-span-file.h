/* Where spans wait to be nested, in the order of their starts.
 *
 * The latest are in memory, where an end is simply filled in. The others are packed in a file, so
 * the end of one of those is sorted aside, and joins it when it is read. */

#pragma once

#include "wk-delta.h"
#include "wk-model.h"
#include "wk-sorter.h"

#define WK_SPAN_NO_END G_MAXINT64
#define WK_SPAN_BLOCK 2048
#define WK_SPAN_WINDOW (2 * WK_SPAN_BLOCK)

typedef guint32 WkSpanId;

typedef struct
{
  WkTime start;
  WkTime end; /* or WK_SPAN_NO_END */
  WkTime thread_dur;
  WkStringId name;
  WkStringId category;
  WkEventId event;
  WkEventId end_event;
  guint32 strand;
  WkSpanId begun_in; /* the innermost begin that was open, or WK_NONE */
} WkPairedSpan;

typedef struct
{
  gint64 id;
  WkTime end;
  WkTime thread_dur;
  guint64 end_event;
} WkSpanEnd;

typedef struct
{
  WkPairedSpan *window; /* a ring */
  guint32 count;
  guint32 n_packed;
  WkFileWriter packed;
  WkSorter *late_ends;

  /* While reading. */
  WkMapping mapping;
  const guint8 *next;
  const WkSpanEnd *next_end;
  guint32 n_read;
} WkSpanFile;

/* @folder is as for wk_file_open_unlinked (). It may be cleared even if this fails, and twice. */
gboolean wk_span_file_init (WkSpanFile *file, const char *folder, GError **error);
void wk_span_file_clear (WkSpanFile *file);
gboolean wk_span_file_check (const WkSpanFile *file, GError **error);

void wk_span_file_pack_block (WkSpanFile *file);

/* Returns where to put the next span. Its id is the count before. */
static inline WkPairedSpan *
wk_span_file_add (WkSpanFile *file)
{
  if (G_UNLIKELY (file->count - file->n_packed == WK_SPAN_WINDOW))
    wk_span_file_pack_block (file);
  return &file->window[file->count++ % WK_SPAN_WINDOW];
}

/* Returns NULL unless it is among the latest. */
static inline const WkPairedSpan *
wk_span_file_peek (const WkSpanFile *file, WkSpanId id)
{
  return id >= file->n_packed && id < file->count ? &file->window[id % WK_SPAN_WINDOW] : NULL;
}

static inline void
wk_span_fill_in_end (WkPairedSpan *span, const WkSpanEnd *end)
{
  span->end = end->end;
  span->thread_dur = end->thread_dur;
  span->end_event = end->end_event;
}

static inline void
wk_span_file_end_span (WkSpanFile *file, WkSpanEnd end)
{
  if (G_LIKELY (end.id >= file->n_packed))
    wk_span_fill_in_end (&file->window[end.id % WK_SPAN_WINDOW], &end);
  else
    wk_sorter_add (file->late_ends, &end, 1);
}

/* Ends the adding. */
gboolean wk_span_file_finish (WkSpanFile *file, GError **error);

/* After that. Returns how many it read, which is 0 at the end. */
guint wk_span_file_read (WkSpanFile *file, WkPairedSpan spans[WK_SPAN_BLOCK]);
