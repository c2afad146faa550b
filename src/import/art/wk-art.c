#include <glib/gi18n.h>

#include "wk-art-reader.h"
#include "wk-error.h"

#define READING_SHARE 0.25
#define STREAMING_BITS 0xf0U
#define LATEST_VERSION 5

gboolean
wk_art_sniff (const guint8 *head, gsize length)
{
  WkSpan start = { (const char *) head, (const char *) head + length };

  /* Text may begin with that word too, but has no version after it. */
  if (wk_span_skip (&start, WK_ART_MAGIC))
    return wk_span_length (start) < 2 || start.at[1] == '\0';
  return wk_span_skip (&start, "*version") && (wk_span_is_empty (start) || *start.at == '\n');
}

gboolean
wk_art_check (WkArtReader *reader)
{
  GError **error = &reader->feed.error;

  return *error == NULL && wk_methods_check (&reader->methods, error) &&
         wk_art_threads_check (&reader->threads, error);
}

void
wk_art_set_start (WkArtReader *reader, guint64 start, WkTime unit)
{
  if (start <= (guint64) ((WK_TIME_MAX - WK_ART_LONGEST) / unit))
    reader->recording.start = (WkTime) start * unit;
}

void
wk_art_settle_clock (WkArtReader *reader, gboolean is_dual)
{
  if (is_dual)
    reader->recording.clock = WK_ART_DUAL;
  else if (reader->recording.clock == WK_ART_DUAL)
    reader->recording.clock = WK_ART_WALL;
}

void
wk_art_give_up (WkArtReader *reader)
{
  wk_builder_count_at (reader->import->builder, WK_FAULT_BAD_PACKET, 1,
                       wk_feed_offset (&reader->feed) - 1,
                       N_ ("Nothing from there on can be read."));
}

/* Returns FALSE if the content is cut. */
static gboolean
read_content (WkArtReader *reader)
{
  const char *header;
  char version[sizeof "65535"];

  if (wk_feed_has (&reader->feed, 1) && *reader->feed.rest.at == '*')
    wk_art_read_text (reader);
  header = wk_art_take (reader, strlen (WK_ART_MAGIC) + 2);
  if (header == NULL || reader->feed.error != NULL)
    return FALSE;
  if (memcmp (header, WK_ART_MAGIC, strlen (WK_ART_MAGIC)) != 0)
    {
      g_set_error (&reader->feed.error, WK_ERROR, WK_ERROR_DAMAGED,
                   _("The file is damaged at byte %llu, and no event can be read."),
                      (unsigned long long) wk_feed_offset (&reader->feed) - strlen (WK_ART_MAGIC) -
                          2);
      return FALSE;
    }
  reader->version = wk_art_number (header + strlen (WK_ART_MAGIC), 2);
  reader->is_streaming = (reader->version & STREAMING_BITS) == STREAMING_BITS;
  if (reader->is_streaming)
    reader->version &= ~STREAMING_BITS;
  if (reader->version == 0 || reader->version > LATEST_VERSION)
    {
      g_set_error (&reader->feed.error, WK_ERROR, WK_ERROR_NOT_A_TRACE,
                   _("This is an ART method trace of version %u. Wakeline reads versions 1 to 5."),
                      reader->version);
      return FALSE;
    }
  g_snprintf (version, sizeof version, "%u", reader->version);
  wk_builder_set_fact (reader->import->builder, "art_version",
                       wk_string_pool_add_string (reader->import->strings, version));
  return reader->version <= 3 ? wk_art_read_records (reader) : wk_art_read_blocks (reader);
}

static gboolean
read_trace (WkArtReader *reader, GError **error)
{
  WkImport *import = reader->import;
  WkSummary *summary = wk_builder_summary (import->builder);
  const WkStringId app = wk_string_pool_add_string (import->strings, "App");
  const gboolean is_whole = read_content (reader);
  g_autofree WkStringId *names = NULL;

  wk_art_check (reader);
  if (!wk_feed_check (&reader->feed, error))
    return FALSE;
  if (!is_whole && !reader->feed.hit_limit && summary->faults[WK_FAULT_BAD_PACKET].count == 0)
    wk_builder_count_at (import->builder, WK_FAULT_CUT_FILE, 1, reader->feed.n_read, NULL);
  if (reader->threads.n_backwards > 0)
    wk_builder_count (import->builder, WK_FAULT_CLOCK_BACKWARDS, reader->threads.n_backwards, 0,
                      NULL, 0);
  /* A source tells of damage and of other members only at its end. */
  wk_feed_skip (&reader->feed, G_MAXUINT64);
  if (!wk_feed_check (&reader->feed, error))
    return FALSE;

  summary->format = wk_string_pool_add_string (import->strings, WK_ART_FORMAT);
  summary->source_size = reader->feed.n_read;
  summary->extent = reader->feed.hit_limit ? WK_EXTENT_SAMPLE : WK_EXTENT_WHOLE;
  wk_methods_finish (&reader->methods, import, WK_FAULT_METHOD_UNNAMED, TRUE);
  reader->recording.names = names = g_new (WkStringId, reader->methods.all->len);
  for (guint32 place = 0; place < reader->methods.all->len; place++)
    names[place] = wk_methods_at (&reader->methods, place)->name;
  if (reader->recording.pid == 0)
    reader->recording.pid = wk_text_id (app);
  wk_builder_name_process (
      import->builder, wk_builder_declare_process (import->builder, reader->recording.pid), app);
  return wk_art_threads_build (&reader->threads, &reader->recording, import, error);
}

gboolean
wk_art_read (WkImport *import, GError **error)
{
  WkArtReader reader = { import, .recording.progress = READING_SHARE };
  gboolean done;

  import->builder = wk_builder_new (import->writer, import->strings, WK_BUILDER_STREAMING, error);
  if (import->builder == NULL)
    return FALSE;
  wk_feed_init (&reader.feed, import->source, import, READING_SHARE);
  wk_methods_init (&reader.methods, import->strings);
  done = wk_art_threads_init (&reader.threads, wk_trace_writer_folder (import->writer), error) &&
         read_trace (&reader, error);
  wk_art_threads_clear (&reader.threads);
  wk_methods_clear (&reader.methods);
  wk_feed_clear (&reader.feed);
  return done;
}
