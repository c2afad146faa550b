#include "wk-art.h"
#include "wk-methods.h"

/* Returns one with no strings for an exit that names none. */
static const WkMethod *
method_of (const WkTrace *trace, WkEventId event)
{
  static const WkMethod none = { 0 };
  const guint64 place = wk_event_place (trace, event) >> WK_ART_ACTION_BITS;

  return place < trace->n_methods ? &trace->methods[place] : &none;
}

static gboolean
decode_line (WkEventReader *reader,
             gpointer state,
             WkEventId event,
             GString *line,
             gsize *payload,
             GError **error)
{
  const WkTrace *trace = wk_event_reader_trace (reader);
  const WkMethod *method = method_of (trace, event);

  g_string_append (line, wk_event_name (trace, event));
  *payload = g_string_append (line, ": ")->len;
  g_string_append (line, wk_trace_string (trace, method->name));
  g_string_append (line, wk_trace_string (trace, method->signature));
  return TRUE;
}

static gboolean
decode_fields (WkEventReader *reader, gpointer state, WkEventId event, GError **error)
{
  const WkTrace *trace = wk_event_reader_trace (reader);
  const WkMethod *method = method_of (trace, event);
  const WkArtAction action = wk_event_place (trace, event) & WK_ART_ACTION_MASK;

  wk_add_text_field (reader, "method", wk_trace_string (trace, method->name));
  wk_add_text_field (reader, "signature", wk_trace_string (trace, method->signature));
  wk_add_text_field (reader, "pathname", wk_trace_string (trace, method->file));
  if (method->line > 0)
    wk_add_integer_field (reader, "line_number", method->line);
  if (action != WK_ART_ENTER)
    wk_add_text_field (reader, "exit", action == WK_ART_UNWIND ? "exception" : "return");
  return TRUE;
}

const WkEventDecoder wk_art_decoder = { NULL, NULL, decode_line, decode_fields };
