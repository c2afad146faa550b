/* A window that slides over a source, for formats that are read in one pass on one thread. */

#pragma once

#include "wk-import.h"
#include "wk-span.h"

/* The most that one wk_feed_has () may ask for, and the longest line. */
#define WK_FEED_SIZE ((gsize) 256 * 1024)

typedef struct
{
  WkSpan rest; /* read and not yet taken; the reader moves its start */
  WkSource *source;
  const WkImport *import; /* for its progress and its limit; or NULL */
  double share;           /* of the import's progress that reading makes up */
  char *buffer;
  guint64 n_read;
  gboolean ended;
  gboolean hit_limit;
  GError *error; /* why it ended early; a reader may set it to stop the feed */
} WkFeed;

void wk_feed_init (WkFeed *feed, WkSource *source, const WkImport *import, double share);
void wk_feed_clear (WkFeed *feed);

/* Returns FALSE, and passes on the feed's error, if it has one. */
gboolean wk_feed_check (WkFeed *feed, GError **error);

void wk_feed_refill (WkFeed *feed);

/* Whether .rest holds @size bytes, after reading on if need be, which moves its bytes. */
static inline gboolean
wk_feed_has (WkFeed *feed, gsize size)
{
  if (G_UNLIKELY (wk_span_length (feed->rest) < size))
    wk_feed_refill (feed);
  return wk_span_length (feed->rest) >= size;
}

/* Of the start of .rest. */
static inline guint64
wk_feed_offset (const WkFeed *feed)
{
  return feed->n_read - wk_span_length (feed->rest);
}

/* Returns FALSE if the content ends first. */
gboolean wk_feed_skip (WkFeed *feed, guint64 size);

typedef enum
{
  WK_FEED_END,
  WK_FEED_LINE,
  WK_FEED_LAST_LINE, /* with no line end */
  WK_FEED_PIECE,     /* the start of a line that is too long; the next call goes on with it */
} WkFeedLine;

/* Takes a line, and leaves out its line end and a byte order mark. */
WkFeedLine wk_feed_line (WkFeed *feed, WkSpan *line);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WkFeed, wk_feed_clear)
