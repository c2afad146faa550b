/* Gets an event's JSON back, or a kernel event's quoted line. Either may go on in later blocks. */

#include "text/wk-text-decoder.h"
#include "wk-blocks.h"
#include "wk-json-event.h"
#include "wk-json.h"

#define MOST_FIELDS 100000

typedef struct
{
  WkJsonEvent event;
  WkSpan text;
} Found;

typedef struct
{
  Found found;
  GString *joined; /* the bytes of an event that is in more than one block */
  GString *text;

  /* While fields are added. */
  WkEventReader *reader;
  guint n_fields;
} State;

/* Returns whether @text holds all of what it starts with, and then puts that into @out. */
typedef gboolean (*Taker) (WkSpan text, gpointer out);

static gpointer
new_state (WkTrace *trace)
{
  State *state = g_new0 (State, 1);

  state->joined = g_string_new (NULL);
  state->text = g_string_new (NULL);
  return state;
}

static void
free_state (gpointer data)
{
  State *state = data;

  g_string_free (state->joined, TRUE);
  g_string_free (state->text, TRUE);
  g_free (state);
}

static gboolean
fetch (WkEventReader *reader, State *state, WkEventId id, Taker take, gpointer out, GError **error)
{
  const WkTrace *trace = wk_event_reader_trace (reader);
  const guint32 n_blocks = wk_trace_n_blocks (trace);
  GString *joined = g_string_truncate (state->joined, 0);
  const guint64 place = wk_event_place (trace, id);
  const WkSpan glimpse = wk_event_reader_glimpse (reader, place);
  guint32 block = place / WK_BLOCK_SIZE;
  const char *bytes;
  gsize size;

  if (!wk_span_is_empty (glimpse) && take (glimpse, out))
    return TRUE;
  bytes = wk_event_reader_bytes (reader, place, &size, error);
  if (bytes == NULL || take ((WkSpan){ bytes, bytes + size }, out))
    return bytes != NULL;
  g_string_append_len (joined, bytes, (gssize) size);
  while (block + 1 < n_blocks && joined->len < WK_JSON_LONGEST_EVENT)
    {
      for (const gsize wanted = MIN (2 * joined->len, WK_JSON_LONGEST_EVENT);
           block + 1 < n_blocks && joined->len < wanted;)
        {
          bytes = wk_event_reader_bytes (reader, wk_place (++block, 0), &size, error);
          if (bytes == NULL)
            return FALSE;
          g_string_append_len (joined, bytes, (gssize) size);
        }
      if (take ((WkSpan){ joined->str, joined->str + joined->len }, out))
        return TRUE;
    }
  wk_event_reader_fail (error);
  return FALSE;
}

/* ---- Trace events ---- */

static gboolean
take_event (WkSpan text, gpointer out)
{
  Found *found = out;

  found->text.at = text.at;
  return wk_json_event_parse (text, &found->event, &found->text.end) == WIRE_JSON_OBJECT_END;
}

static gboolean
decode_line (WkEventReader *reader,
             gpointer state,
             WkEventId event,
             GString *line,
             gsize *payload,
             GError **error)
{
  Found *found = &((State *) state)->found;

  if (!fetch (reader, state, event, take_event, found, error))
    return FALSE;
  /* A line break and its indentation become one space. */
  for (const char *at = found->text.at; at < found->text.end;)
    {
      const char *start = at;

      while (at < found->text.end && (guint8) *at >= ' ')
        at++;
      g_string_append_len (line, start, at - start);
      if (at == found->text.end)
        break;
      g_string_append_c (line, ' ');
      at = wire_json_skip_space (at + 1, found->text.end);
    }
  *payload = 0;
  return TRUE;
}

static gboolean
add_field (const GString *path, const WireJsonToken *leaf, gpointer data)
{
  State *state = data;
  const WkSpan word = wk_json_span (leaf->kind == WIRE_JSON_WORD ? leaf : NULL);
  WkField *field;
  gboolean is_real;

  if (state->n_fields++ == MOST_FIELDS)
    {
      wk_event_reader_add_field (state->reader, "…", strlen ("…"), "…", strlen ("…"));
      return FALSE;
    }
  wk_json_append (g_string_truncate (state->text, 0), leaf);
  field = wk_event_reader_add_field (state->reader, path->str, path->len, state->text->str,
                                     state->text->len);
  if (wk_span_equals (word, "true") || wk_span_equals (word, "false"))
    {
      field->is_integer = TRUE;
      field->integer = wk_span_equals (word, "true");
    }
  else if (!wk_span_is_empty (word) &&
           wk_json_number (leaf, &is_real, &field->integer, &field->real))
    {
      field->is_integer = !is_real;
      field->is_real = is_real;
    }
  return TRUE;
}

static gboolean
decode_fields (WkEventReader *reader, gpointer data, WkEventId event, GError **error)
{
  State *state = data;
  Found *found = &state->found;

  if (!fetch (reader, state, event, take_event, found, error))
    return FALSE;
  state->reader = reader;
  state->n_fields = 0;
  if (wk_json_member (&found->event, WK_JSON_ARGS) != NULL)
    wk_json_flatten (wk_json_member (&found->event, WK_JSON_ARGS), "args", add_field, state);
  return TRUE;
}

const WkEventDecoder wk_json_decoder = { new_state, free_state, decode_line, decode_fields };

/* ---- Kernel events ---- */

static gboolean
take_quoted_line (WkSpan text, gpointer out)
{
  WireJsonToken line;

  if (wk_json_take_line (&text, &line) == 0)
    return FALSE;
  wk_json_append (g_string_truncate (out, 0), &line);
  return TRUE;
}

static WkSpan
unquoted (const State *state)
{
  return (WkSpan){ state->text->str, state->text->str + state->text->len };
}

static gboolean
decode_kernel_line (WkEventReader *reader,
                    gpointer data,
                    WkEventId event,
                    GString *line,
                    gsize *payload,
                    GError **error)
{
  State *state = data;

  return fetch (reader, state, event, take_quoted_line, state->text, error) &&
         wk_text_decode_line (unquoted (state), FALSE, line, payload, error);
}

static gboolean
decode_kernel_fields (WkEventReader *reader, gpointer data, WkEventId event, GError **error)
{
  State *state = data;

  return fetch (reader, state, event, take_quoted_line, state->text, error) &&
         wk_text_decode_fields (unquoted (state), FALSE, reader, error);
}

const WkEventDecoder wk_json_kernel_decoder = { new_state, free_state, decode_kernel_line,
                                                decode_kernel_fields };
