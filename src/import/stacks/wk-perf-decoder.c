#include "text/wk-fields.h"
#include "wk-blocks.h"
#include "wk-perf-line.h"
#include "wk-stack-text.h"
#include "wk-stacks.h"

/* Reads the line at @place into @line, and moves on to the next. At the end it gives a blank. */
static gboolean
read_line (WkEventReader *reader, guint64 *place, GString *line, WkSpan *content, GError **error)
{
  const guint64 end = wk_event_reader_trace (reader)->summary->source_size;
  const char *newline = NULL;

  g_string_truncate (line, 0);
  while (newline == NULL && *place < end && line->len <= WK_LONGEST_STACK_LINE)
    {
      gsize size;
      const char *bytes = wk_event_reader_bytes (reader, *place, &size, error);

      if (bytes == NULL)
        return FALSE;
      newline = memchr (bytes, '\n', size);
      if (newline != NULL)
        size = newline + 1 - bytes;
      g_string_append_len (line, bytes, (gssize) size);
      *place += size;
    }
  *content = wk_take_line (&(WkSpan){ line->str, line->str + line->len });
  return TRUE;
}

/* The header's line, with the innermost frame after it where that is on the next. */
static gboolean
decode_line (WkEventReader *reader,
             gpointer state,
             WkEventId event,
             GString *out,
             gsize *payload,
             GError **error)
{
  guint64 place = wk_event_place (wk_event_reader_trace (reader), event);
  g_autoptr (GString) buffer = g_string_new (NULL);
  WkPerfHeader header;
  WkSpan line;

  if (!read_line (reader, &place, buffer, &line, error))
    return FALSE;
  *payload = 0;
  if (wk_perf_line_kind (line, FALSE, &header) == WK_PERF_HEADER)
    {
      const WkSpan first = wk_span_is_empty (header.payload) ? header.frame : header.payload;

      wk_span_skip_spaces_from_end (&line);
      g_string_append_len (out, line.at, (gssize) wk_span_length (line));
      *payload = wk_span_is_empty (first) ? out->len : (gsize) (first.at - line.at);
      if (!wk_span_is_empty (first))
        return TRUE;
      if (!read_line (reader, &place, buffer, &line, error))
        return FALSE;
      if (wk_perf_line_kind (line, TRUE, &header) != WK_PERF_FRAME)
        return TRUE;
      *payload = g_string_append_c (out, ' ')->len;
    }
  line = wk_span_trim (line);
  g_string_append_len (out, line.at, (gssize) wk_span_length (line));
  return TRUE;
}

static void
add_field (WkSpan key, WkSpan value, gpointer reader)
{
  WkField *field = wk_event_reader_add_field (reader, key.at, wk_span_length (key), value.at,
                                              wk_span_length (value));

  field->is_integer = wk_span_take_int64 (&value, &field->integer) && wk_span_is_empty (value);
}

static void
add_numbered (WkEventReader *reader, const char *name, guint number, WkSpan value)
{
  g_autofree char *key = g_strdup_printf ("%s[%u]", name, number);

  value = wk_span_trim (value);
  wk_event_reader_add_field (reader, key, strlen (key), value.at, wk_span_length (value));
}

static void
add_header (WkEventReader *reader, const WkPerfHeader *header)
{
  g_autofree char *period = g_strdup_printf ("%" G_GINT64_FORMAT, header->period);
  WkLine tracepoint = { .name = header->event, .payload = header->payload };

  if (header->period >= 0)
    add_field (wk_span_of ("period"), wk_span_of (period), reader);
  wk_span_skip_past (&tracepoint.name, ":");
  if (!wk_span_is_empty (header->payload))
    wk_line_foreach_field (&tracepoint, add_field, reader);
}

static void
add_detail (WkEventReader *reader, WkSpan line, guint n_frames)
{
  WkSpan key;

  if (wk_span_starts (line, "\t\t") && wk_span_take_until (&line, " : ", &key))
    add_field (wk_span_trim (key), line, reader);
  else if (wk_span_first (line) == ' ' && n_frames > 0)
    add_numbered (reader, "source", n_frames - 1, line);
}

static gboolean
decode_fields (WkEventReader *reader, gpointer state, WkEventId event, GError **error)
{
  guint64 place = wk_event_place (wk_event_reader_trace (reader), event);
  g_autoptr (GString) buffer = g_string_new (NULL);
  guint n_frames = 0;
  gboolean in_chain = TRUE;
  WkPerfHeader header;
  WkSpan line;

  if (!read_line (reader, &place, buffer, &line, error))
    return FALSE;
  if (wk_perf_line_kind (line, FALSE, &header) != WK_PERF_HEADER)
    add_numbered (reader, "stack", n_frames++, line);
  else
    {
      add_header (reader, &header);
      in_chain = wk_span_is_empty (header.frame);
      /* A tab on the next line shows that it is the address of data. */
      if (!in_chain)
        {
          g_autoptr (GString) next = g_string_new (NULL);

          if (!read_line (reader, &(guint64){ place }, next, &line, error))
            return FALSE;
          if (wk_span_first (line) == '\t')
            add_field (wk_span_of ("addr"), header.frame, reader);
          else
            add_numbered (reader, "stack", n_frames++, header.frame);
        }
    }

  while (read_line (reader, &place, buffer, &line, error))
    {
      const WkPerfLineKind kind = wk_perf_line_kind (line, in_chain, &header);

      if (kind == WK_PERF_FRAME)
        add_numbered (reader, "stack", n_frames++, line);
      else if (kind == WK_PERF_DETAIL)
        add_detail (reader, line, n_frames);
      else
        return TRUE;
    }
  return FALSE;
}

const WkEventDecoder wk_perf_decoder = { NULL, NULL, decode_line, decode_fields };
