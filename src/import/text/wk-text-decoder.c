#include "wk-text-decoder.h"

#include "wk-fields.h"

static gboolean
parse_line (WkSpan bytes, gboolean in_page, WkSpan *text, WkLine *line, GError **error)
{
  gboolean ends_block;

  *text = wk_line_take (&bytes, in_page, &ends_block);
  if (wk_line_parse (*text, line))
    return TRUE;
  wk_event_reader_fail (error);
  return FALSE;
}

gboolean
wk_text_decode_line (WkSpan bytes, gboolean in_page, GString *out, gsize *payload, GError **error)
{
  WkSpan text;
  WkLine line;

  if (!parse_line (bytes, in_page, &text, &line, error))
    return FALSE;
  g_string_append_len (out, text.at, (gssize) wk_span_length (text));
  *payload = wk_span_is_empty (line.payload) ? out->len : (gsize) (line.payload.at - text.at);
  return TRUE;
}

static void
add_field (WkSpan key, WkSpan value, gpointer reader)
{
  WkField *field = wk_event_reader_add_field (reader, key.at, wk_span_length (key), value.at,
                                              wk_span_length (value));
  guint64 bits;

  if (!wk_span_starts (value, "0x"))
    field->is_integer = wk_span_take_int64 (&value, &field->integer);
  else if ((field->is_integer = wk_span_take_hex (&value, &bits)))
    field->integer = (gint64) bits;
  field->is_integer = field->is_integer && wk_span_is_empty (value);
}

gboolean
wk_text_decode_fields (WkSpan bytes, gboolean in_page, WkEventReader *reader, GError **error)
{
  WkSpan text;
  WkLine line;

  if (!parse_line (bytes, in_page, &text, &line, error))
    return FALSE;
  wk_line_foreach_field (&line, add_field, reader);
  return TRUE;
}

static gboolean
find_bytes (
    WkEventReader *reader, WkEventId event, WkSpan *bytes, gboolean *in_page, GError **error)
{
  const WkTrace *trace = wk_event_reader_trace (reader);
  gsize size;

  *in_page = wk_trace_has_format (trace, WK_SYSTRACE_FORMAT);
  bytes->at = wk_event_reader_bytes (reader, wk_event_place (trace, event), &size, error);
  if (bytes->at == NULL)
    return FALSE;
  bytes->end = bytes->at + size;
  return TRUE;
}

static gboolean
decode_line (WkEventReader *reader,
             gpointer state,
             WkEventId event,
             GString *out,
             gsize *payload,
             GError **error)
{
  gboolean in_page;
  WkSpan bytes;

  return find_bytes (reader, event, &bytes, &in_page, error) &&
         wk_text_decode_line (bytes, in_page, out, payload, error);
}

static gboolean
decode_fields (WkEventReader *reader, gpointer state, WkEventId event, GError **error)
{
  gboolean in_page;
  WkSpan bytes;

  return find_bytes (reader, event, &bytes, &in_page, error) &&
         wk_text_decode_fields (bytes, in_page, reader, error);
}

const WkEventDecoder wk_text_decoder = { NULL, NULL, decode_line, decode_fields };
