/* A block of entries is one thread's. Its numbers are LEB128 deltas, from zero in each block. ART
 * has written two layouts under the same version:
 *
 *   time first    ticks << 2 | action, [thread time], and a method at an entry only; all signed
 *   method first  method | action, signed; then nanoseconds, [thread time]; the header has no rate
 */

#include "wk-art-reader.h"

/* The file's header after its version: the start in nanoseconds and in ticks, and the rate. */
#define HEADER_TICKS_AT 8
#define HEADER_RATE_AT 16
#define HEADER_REST 26
/* The header of a block of entries: a tid, how many they are, and their bytes. */
#define ENTRIES_COUNT_AT 4
#define ENTRIES_SIZE_AT 7
#define ENTRIES_HEADER 11

#define LONGEST_ENTRY 30
#define ENTRIES_TRIED 64
#define ENTRIES_BETWEEN_CHECKS 65536
#define FASTEST_RATE (G_MAXUINT64 / WK_SEC)

/* Calls deeper than this get no slices, so their exits need no names. */
#define MOST_OPEN 32768

enum
{
  THREAD,
  METHOD,
  ENTRIES,
  SUMMARY,
};

typedef enum
{
  UNDECIDED,
  TIME_FIRST,
  METHOD_FIRST,
} Layout;

typedef struct
{
  WkArtReader *reader;
  gboolean is_dual;
  guint64 start_ticks;
  guint64 rate; /* ticks a second, or 0 for nanoseconds */
  Layout layout;
} Blocks;

/* The sums of a block's deltas so far. */
typedef struct
{
  guint64 lead; /* the first number, which has the action */
  guint64 ticks;
  guint64 thread_time;
  guint64 method;
} Entry;

static inline gboolean
add_delta (WkSpan *bytes, gboolean is_signed, guint64 *sum)
{
  guint64 value = 0;

  for (guint shift = 0; shift < 64 && bytes->at < bytes->end; shift += 7)
    {
      const guint8 byte = *bytes->at++;

      value |= (guint64) (byte & 0x7f) << shift;
      if (byte & 0x80)
        continue;
      if (is_signed && (byte & 0x40) && shift + 7 < 64)
        value |= G_MAXUINT64 << (shift + 7);
      *sum += value;
      return TRUE;
    }
  return FALSE;
}

static inline WkArtAction
action_of (const Entry *entry)
{
  return entry->lead & WK_ART_ACTION_MASK;
}

static inline gboolean
take_entry (const Blocks *blocks, Layout layout, WkSpan *bytes, Entry *entry)
{
  if (!add_delta (bytes, TRUE, &entry->lead))
    return FALSE;
  if (layout == METHOD_FIRST)
    {
      entry->method = entry->lead - action_of (entry);
      return add_delta (bytes, FALSE, &entry->ticks) &&
             (!blocks->is_dual || add_delta (bytes, FALSE, &entry->thread_time));
    }
  entry->ticks = entry->lead >> WK_ART_ACTION_BITS;
  return (!blocks->is_dual || add_delta (bytes, TRUE, &entry->thread_time)) &&
         (action_of (entry) != WK_ART_ENTER || add_delta (bytes, TRUE, &entry->method));
}

/* ART declares a method before its first use, so the right layout finds more that are declared. */
static guint
count_declared (const Blocks *blocks, Layout layout, WkSpan bytes)
{
  Entry entry = { 0 };
  guint count = 0;

  while (count < ENTRIES_TRIED && take_entry (blocks, layout, &bytes, &entry) &&
         wk_methods_find (&blocks->reader->methods, entry.method) != WK_NONE)
    count++;
  return count;
}

static void
decide (Blocks *blocks, WkSpan bytes)
{
  Entry first = { 0 };

  blocks->layout = blocks->rate == 0 && count_declared (blocks, METHOD_FIRST, bytes) >
                                            count_declared (blocks, TIME_FIRST, bytes)
                       ? METHOD_FIRST
                       : TIME_FIRST;
  /* Ticks count from the start, unless they are already past the header's. */
  if (take_entry (blocks, blocks->layout, &bytes, &first) && first.ticks < blocks->start_ticks)
    blocks->start_ticks = 0;
}

static inline guint64
time_of (const Blocks *blocks, guint64 ticks)
{
  ticks -= MIN (ticks, blocks->start_ticks);
  if (blocks->rate == 0)
    return ticks;
  if (G_LIKELY (ticks <= G_MAXUINT64 / WK_SEC))
    return ticks * WK_SEC / blocks->rate;
  return MIN (ticks / blocks->rate, WK_TIME_MAX / WK_SEC) * WK_SEC +
         ticks % blocks->rate * WK_SEC / blocks->rate;
}

static inline guint32
method_of (const Blocks *blocks, WkArtThread *thread, const Entry *entry)
{
  GArray *open = thread->open;
  guint32 method = WK_ART_NO_METHOD;

  if (blocks->layout == METHOD_FIRST || action_of (entry) == WK_ART_ENTER)
    method = wk_methods_place (&blocks->reader->methods, entry->method);
  if (blocks->layout == METHOD_FIRST)
    return method;

  if (action_of (entry) == WK_ART_ENTER)
    {
      if (thread->depth++ < MOST_OPEN)
        g_array_append_val (open, method);
    }
  else if (thread->depth > 0 && --thread->depth < MOST_OPEN)
    method = g_array_index (open, guint32, --open->len);
  return method;
}

static inline gboolean
add_entry (const Blocks *blocks, WkArtThread *thread, const Entry *entry)
{
  const guint64 time = time_of (blocks, entry->ticks);

  if (action_of (entry) == WK_ART_N_ACTIONS || MAX (time, entry->thread_time) > WK_ART_LONGEST)
    return FALSE;
  wk_art_threads_add (&blocks->reader->threads, thread, (WkTime) time, (WkTime) entry->thread_time,
                      wk_art_place (method_of (blocks, thread, entry), action_of (entry)));
  return TRUE;
}

/* Returns FALSE if the content is cut. */
static gboolean
read_entries (Blocks *blocks)
{
  WkArtReader *reader = blocks->reader;
  WkFeed *feed = &reader->feed;
  const char *header = wk_art_take (reader, ENTRIES_HEADER);
  Entry entry = { 0 };
  WkArtThread *thread;
  guint64 count;
  guint64 size;

  if (header == NULL)
    return FALSE;
  thread = wk_art_threads_find (&reader->threads, wk_art_number (header, ENTRIES_COUNT_AT));
  count = wk_art_number (header + ENTRIES_COUNT_AT, ENTRIES_SIZE_AT - ENTRIES_COUNT_AT);
  size = wk_art_number (header + ENTRIES_SIZE_AT, ENTRIES_HEADER - ENTRIES_SIZE_AT);
  if (thread->open == NULL)
    thread->open = g_array_new (FALSE, FALSE, sizeof (guint32));
  if (blocks->layout == UNDECIDED && count > 0)
    {
      wk_feed_has (feed, (gsize) ENTRIES_TRIED * LONGEST_ENTRY);
      decide (blocks,
              (WkSpan){ feed->rest.at, feed->rest.at + MIN (size, wk_span_length (feed->rest)) });
    }

  for (; count > 0 && (count % ENTRIES_BETWEEN_CHECKS != 0 || wk_art_check (reader)); count--)
    {
      const gboolean is_cut = !wk_feed_has (feed, MIN (size, LONGEST_ENTRY));
      WkSpan bytes = { feed->rest.at, feed->rest.at + MIN (size, wk_span_length (feed->rest)) };

      if (!take_entry (blocks, blocks->layout, &bytes, &entry) ||
          !add_entry (blocks, thread, &entry))
        {
          if (!is_cut)
            wk_builder_count_at (reader->import->builder, WK_FAULT_BAD_EVENT, count,
                                 wk_feed_offset (feed), NULL);
          break;
        }
      size -= bytes.at - feed->rest.at;
      feed->rest.at = bytes.at;
    }
  return wk_feed_skip (feed, size);
}

static gboolean
read_declaration (WkArtReader *reader, gboolean is_method)
{
  const gsize size = is_method ? 8 : 4;
  const char *bytes = wk_art_take (reader, size);
  const guint64 id = bytes != NULL ? wk_art_number (bytes, size) : 0;
  WkSpan text;

  if (bytes == NULL || !wk_art_take_text (reader, &text))
    return FALSE;
  if (is_method)
    wk_art_add_method (reader, id, text);
  else
    wk_art_name_thread (reader, id, text);
  return TRUE;
}

/* Returns FALSE if the reading ends here. */
static gboolean
read_block (Blocks *blocks)
{
  WkArtReader *reader = blocks->reader;
  const char *kind = wk_art_take (reader, 1);

  if (kind == NULL)
    return FALSE;
  if (*kind == THREAD || *kind == METHOD)
    return read_declaration (reader, *kind == METHOD);
  if (*kind == ENTRIES)
    return read_entries (blocks);
  if (*kind != SUMMARY)
    wk_art_give_up (reader);
  else if (wk_art_take (reader, 2) != NULL)
    wk_art_read_text (reader);
  return FALSE;
}

gboolean
wk_art_read_blocks (WkArtReader *reader)
{
  const char *header = wk_art_take (reader, HEADER_REST);
  Blocks blocks = { reader, reader->version == 5 };

  if (header == NULL)
    return FALSE;
  wk_art_set_start (reader, wk_art_number (header, sizeof (guint64)), 1);
  blocks.start_ticks = wk_art_number (header + HEADER_TICKS_AT, sizeof (guint64));
  blocks.rate = wk_art_number (header + HEADER_RATE_AT, sizeof (guint64));
  if (blocks.rate > FASTEST_RATE)
    {
      wk_art_give_up (reader);
      return FALSE;
    }
  while (wk_art_check (reader) && read_block (&blocks))
    continue;

  wk_art_settle_clock (reader, blocks.is_dual);
  return reader->has_text;
}
