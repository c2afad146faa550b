/* A record is a thread, a method with an action in its low bits, and one or two clocks of 32 bits
 * in microseconds: the thread's first. In a stream, thread 0 begins something else. */

#include "wk-art-reader.h"

#define SHORTEST_HEADER 16
#define SINGLE_SIZE 10
#define DUAL_SIZE 14

/* A clock runs over after 71 minutes. One that seems to go back by more than a minute has. */
#define WRAP ((guint64) 1 << 32)
#define JITTER ((guint64) 60 * G_USEC_PER_SEC)

enum
{
  NEW_METHOD = 1,
  NEW_THREAD,
  SUMMARY,
};

typedef struct
{
  WkArtReader *reader;
  gsize tid_size;
  gsize size;
  gboolean is_dual;
  gboolean may_wrap;
  guint64 latest; /* of all threads */
  guint64 n_records;
  WkArtThread *thread; /* of the last record, or NULL */
} Records;

static inline guint64
unwrap (guint32 clock, guint64 previous)
{
  const guint64 earliest = previous > JITTER ? previous - JITTER : 0;

  return earliest + (guint32) (clock - earliest);
}

/* A thread may have slept through a wrap, which only the others show. Before the first, a record
 * that is far behind theirs is likelier to come from a buffer that was written late. */
static inline guint64
unwrap_wall (Records *records, guint32 clock, guint64 previous)
{
  const guint64 reach = records->latest + (records->latest >= WRAP ? WRAP / 2 : JITTER);
  guint64 time = unwrap (clock, previous);

  if (G_UNLIKELY (time + WRAP <= reach))
    time += (reach - time) / WRAP * WRAP;
  records->latest = MAX (records->latest, time);
  return time;
}

static inline void
add_record (Records *records, guint32 tid, const char *bytes)
{
  WkArtReader *reader = records->reader;
  const guint32 word = wk_art_number (bytes, 4);
  const WkArtAction action = word & WK_ART_ACTION_MASK;
  guint64 time = wk_art_number (bytes + (records->is_dual ? 8 : 4), 4);
  guint64 thread_time = records->is_dual ? wk_art_number (bytes + 4, 4) : 0;
  WkArtThread *thread = records->thread;

  records->n_records++;
  if (G_UNLIKELY (thread == NULL || thread->tid != tid))
    thread = records->thread = wk_art_threads_find (&reader->threads, tid);
  if (records->may_wrap)
    {
      time = unwrap_wall (records, time, (guint64) thread->time / WK_USEC);
      thread_time = unwrap (thread_time, (guint64) thread->thread_time / WK_USEC);
    }
  if (G_UNLIKELY (action == WK_ART_N_ACTIONS || MAX (time, thread_time) > WK_ART_LONGEST / WK_USEC))
    {
      wk_builder_count_at (reader->import->builder, WK_FAULT_BAD_EVENT, 1,
                           wk_feed_offset (&reader->feed) - records->size, NULL);
      return;
    }
  wk_art_threads_add (&reader->threads, thread, (WkTime) time * WK_USEC,
                      (WkTime) thread_time * WK_USEC,
                      wk_art_place (wk_methods_place (&reader->methods, word - action), action));
}

/* Returns FALSE if the reading ends here. */
static gboolean
read_escape (WkArtReader *reader)
{
  const guint64 offset = wk_feed_offset (&reader->feed);
  const char *bytes = wk_art_take (reader, 3);
  const int kind = bytes != NULL ? bytes[2] : 0;
  WkSpan text;

  if (kind == NEW_METHOD && wk_art_take_text (reader, &text))
    {
      if (!wk_art_add_method_line (reader, text))
        wk_builder_count_at (reader->import->builder, WK_FAULT_BAD_LINE, 1, offset, NULL);
      return TRUE;
    }
  if (kind == NEW_THREAD && (bytes = wk_art_take (reader, 2)) != NULL)
    {
      const guint32 tid = wk_art_number (bytes, 2);

      if (!wk_art_take_text (reader, &text))
        return FALSE;
      wk_art_name_thread (reader, tid, text);
      return TRUE;
    }
  if (kind == SUMMARY && wk_art_take (reader, 4) != NULL)
    {
      wk_art_read_text (reader);
      return reader->has_text;
    }
  if (bytes != NULL && (kind < NEW_METHOD || kind > SUMMARY))
    wk_art_give_up (reader);
  return FALSE;
}

/* Returns FALSE if the reading ends here. */
static gboolean
read_header (Records *records)
{
  WkArtReader *reader = records->reader;
  const char *bytes = wk_art_take (reader, 10);
  gsize taken = SHORTEST_HEADER;
  gsize header_size;

  if (bytes == NULL)
    return FALSE;
  header_size = wk_art_number (bytes, 2);
  wk_art_set_start (reader, wk_art_number (bytes + 2, 8), WK_USEC);
  records->tid_size = reader->version == 1 ? 1 : 2;
  records->size = records->tid_size + 8;
  if (reader->version == 3)
    {
      if ((bytes = wk_art_take (reader, 2)) == NULL)
        return FALSE;
      records->size = wk_art_number (bytes, 2);
      taken += 2;
    }
  if (header_size < taken || (reader->version == 3 && records->size < SINGLE_SIZE))
    {
      wk_art_give_up (reader);
      return FALSE;
    }
  records->is_dual = records->size >= DUAL_SIZE &&
                     (!reader->names_clock || reader->recording.clock == WK_ART_DUAL);
  records->may_wrap = reader->elapsed == 0 || reader->elapsed >= WRAP - JITTER;
  return wk_feed_skip (&reader->feed, header_size - taken);
}

/* Reads those that the feed holds, up to an escape. */
static void
read_run (Records *records)
{
  WkSpan *rest = &records->reader->feed.rest;

  while (wk_span_length (*rest) >= records->size)
    {
      const char *bytes = rest->at;
      const guint32 tid = records->tid_size == 1 ? (guint8) *bytes : wk_art_number (bytes, 2);

      if (G_UNLIKELY (tid == 0) && records->reader->is_streaming)
        return;
      rest->at += records->size;
      add_record (records, tid, bytes + records->tid_size);
    }
}

gboolean
wk_art_read_records (WkArtReader *reader)
{
  WkFeed *feed = &reader->feed;
  Records records = { reader };
  gboolean goes_on = read_header (&records);

  while (goes_on && wk_art_check (reader) && wk_feed_has (feed, 1))
    if (reader->is_streaming && wk_feed_has (feed, 2) && wk_art_number (feed->rest.at, 2) == 0)
      goes_on = read_escape (reader);
    else if ((goes_on = wk_feed_has (feed, records.size)))
      read_run (&records);

  wk_art_settle_clock (reader, records.is_dual);
  return goes_on &&
         (reader->is_streaming ? reader->has_text : records.n_records >= reader->n_records);
}
