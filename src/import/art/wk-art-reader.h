/* One reading of a method trace. All numbers are little-endian.
 *
 *   wk-art-text.c     options, threads and methods: a classic trace's head, or a stream's summary
 *   wk-art-records.c  versions 1 to 3: records of one size
 *   wk-art-blocks.c   versions 4 and 5: blocks of deltas */

#pragma once

#include "wk-art-threads.h"
#include "wk-feed.h"
#include "wk-methods.h"

#define WK_ART_MAGIC "SLOW"

/* An entry is never further than this from the start, which is never further from the limit. */
#define WK_ART_LONGEST (WK_TIME_MAX / 8)

typedef struct
{
  WkImport *import;
  WkFeed feed;
  WkMethods methods;
  WkArtThreads threads;
  WkArtRecording recording;
  guint version;
  gboolean is_streaming;

  /* From the text. */
  gboolean has_text; /* up to its last line */
  gboolean names_clock;
  guint64 elapsed;   /* microseconds, or 0 */
  guint64 n_records; /* or 0 */
} WkArtReader;

static inline guint64
wk_art_number (const char *bytes, gsize size)
{
  guint64 value = 0;

  memcpy (&value, bytes, size);
  return GUINT64_FROM_LE (value);
}

/* Takes @size bytes. Returns NULL if the content ends first. They last until the next call. */
static inline const char *
wk_art_take (WkArtReader *reader, gsize size)
{
  if (!wk_feed_has (&reader->feed, size))
    return NULL;
  reader->feed.rest.at += size;
  return reader->feed.rest.at - size;
}

/* wk-art.c */

/* Returns FALSE, and stops the feed, at a limit or a full disk. */
gboolean wk_art_check (WkArtReader *reader);
void wk_art_set_start (WkArtReader *reader, guint64 start, WkTime unit);

/* Whether entries have both clocks is told by their layout, whatever the text says. */
void wk_art_settle_clock (WkArtReader *reader, gboolean is_dual);

/* Counts the byte before the feed's position as the beginning of damage that ends the reading. */
void wk_art_give_up (WkArtReader *reader);

/* wk-art-text.c */
void wk_art_read_text (WkArtReader *reader);

/* Takes a 16-bit length and that many bytes. Returns FALSE if the content ends first. */
gboolean wk_art_take_text (WkArtReader *reader, WkSpan *text);

/* @text is `class, name, signature, file, line` between tabs, after the id for a line. */
void wk_art_add_method (WkArtReader *reader, guint64 id, WkSpan text);
gboolean wk_art_add_method_line (WkArtReader *reader, WkSpan line);
void wk_art_name_thread (WkArtReader *reader, guint32 tid, WkSpan name);

/* These read from just after the version to the end. They return FALSE if the content is cut. */
gboolean wk_art_read_records (WkArtReader *reader);
gboolean wk_art_read_blocks (WkArtReader *reader);
