#include "wk-art-reader.h"

typedef enum
{
  OPTIONS,
  THREADS,
  METHODS,
  UNKNOWN,
} Section;

static WkStringId
add_text (const WkArtReader *reader, WkSpan text)
{
  return wk_string_pool_add (reader->import->strings, text.at, wk_span_length (text));
}

gboolean
wk_art_take_text (WkArtReader *reader, WkSpan *text)
{
  const char *bytes = wk_art_take (reader, 2);
  const gsize length = bytes != NULL ? wk_art_number (bytes, 2) : 0;

  if (bytes == NULL || (bytes = wk_art_take (reader, length)) == NULL)
    return FALSE;
  *text = (WkSpan){ bytes, bytes + length };
  wk_span_skip_from_end (text, "\n");
  return TRUE;
}

void
wk_art_add_method (WkArtReader *reader, guint64 id, WkSpan text)
{
  const guint32 place = wk_methods_place (&reader->methods, id);
  WkMethod *method = wk_methods_at (&reader->methods, place);
  const WkSpan class = wk_span_take_part (&text, "\t");
  const WkSpan name = wk_span_take_part (&text, "\t");
  const WkSpan signature = wk_span_take_part (&text, "\t");
  const WkSpan file = wk_span_take_part (&text, "\t");

  wk_methods_name (&reader->methods, place, class, name, signature);
  method->file = wk_span_equals (file, "null") ? 0 : add_text (reader, file);
  wk_span_take_int32 (&text, &method->line);
}

gboolean
wk_art_add_method_line (WkArtReader *reader, WkSpan line)
{
  guint64 id;

  if (!wk_span_take_hex (&line, &id) || !wk_span_skip (&line, "\t"))
    return FALSE;
  wk_art_add_method (reader, id, line);
  return TRUE;
}

void
wk_art_name_thread (WkArtReader *reader, guint32 tid, WkSpan name)
{
  WkArtThread *thread = wk_art_threads_find (&reader->threads, tid);

  if (!wk_span_is_empty (name))
    thread->name = add_text (reader, name);
}

static gboolean
add_thread_line (WkArtReader *reader, WkSpan line)
{
  gint32 tid;

  if (!wk_span_take_id (&line, &tid) || !(wk_span_skip (&line, "\t") || wk_span_is_empty (line)))
    return FALSE;
  /* A record has room for only 16 bits of it. */
  wk_art_name_thread (reader, reader->version <= 3 ? (guint16) tid : (guint32) tid, line);
  return TRUE;
}

static void
add_option (WkArtReader *reader, WkSpan line)
{
  g_autofree char *name = NULL;
  WkSpan key;
  gint32 pid;

  if (!wk_span_take_until (&line, "=", &key))
    return;
  name = g_strdup_printf ("art_%.*s", (int) wk_span_length (key), key.at);
  wk_builder_set_fact (reader->import->builder, g_strdelimit (name, "-", '_'),
                       add_text (reader, line));

  if (wk_span_equals (key, "clock"))
    {
      reader->names_clock = TRUE;
      reader->recording.clock = wk_span_equals (line, "dual")         ? WK_ART_DUAL
                                : wk_span_equals (line, "thread-cpu") ? WK_ART_THREAD_CPU
                                                                      : WK_ART_WALL;
    }
  else if (wk_span_equals (key, "pid") && wk_span_take_id (&line, &pid))
    reader->recording.pid = pid;
  else if (wk_span_equals (key, "elapsed-time-usec"))
    wk_span_take_unsigned (&line, &reader->elapsed);
  else if (wk_span_equals (key, "num-method-calls"))
    wk_span_take_unsigned (&line, &reader->n_records);
  else if (wk_span_equals (key, "data-file-overflow") && wk_span_equals (line, "true"))
    wk_builder_count (reader->import->builder, WK_FAULT_METHOD_OVERFLOW, 1, 0, NULL, 0);
}

static Section
section_of (WkSpan line)
{
  if (wk_span_equals (line, "*version"))
    return OPTIONS;
  if (wk_span_equals (line, "*threads"))
    return THREADS;
  return wk_span_equals (line, "*methods") ? METHODS : UNKNOWN;
}

void
wk_art_read_text (WkArtReader *reader)
{
  Section section = OPTIONS;

  while (!reader->has_text && wk_art_check (reader))
    {
      const guint64 offset = wk_feed_offset (&reader->feed);
      WkSpan line;
      const WkFeedLine kind = wk_feed_line (&reader->feed, &line);

      if (kind == WK_FEED_END)
        return;
      reader->has_text = wk_span_equals (line, "*end");
      if (kind == WK_FEED_LAST_LINE || wk_span_is_empty (line))
        continue;
      if (*line.at == '*')
        section = section_of (line);
      else if (section == OPTIONS)
        add_option (reader, line);
      else if ((section == THREADS && !add_thread_line (reader, line)) ||
               (section == METHODS && !wk_art_add_method_line (reader, line)))
        wk_builder_count_at (reader->import->builder, WK_FAULT_BAD_LINE, 1, offset, NULL);
    }
}
