/* An event's place is the first byte of a message. The way down to it from its packet tells which
 * schema it has. */

#include "wk-data-source.h"
#include "wk-field-view.h"
#include "wk-perfetto.h"

static gboolean
find_field_at (WireBytes message, const guint8 *at, WireField *field)
{
  while (wire_next (&message, field))
    if (field->type == WIRE_BYTES && field->bytes.at <= at && at <= field->bytes.end)
      return TRUE;
  return FALSE;
}

/* The stack comes from the index, where its frames have their last names. Innermost first. */
static void
show_sample (WkFieldView *view, WkEventId event)
{
  const WkTrace *trace = wk_event_reader_trace (view->reader);
  const WkSample *sample = wk_event_sample (trace, event);
  const WkProfile *profile = sample != NULL ? &trace->profiles[sample->profile] : NULL;
  guint depth = 0;
  char key[32];

  if (profile == NULL || profile->kind == WK_PROFILE_JAVA_HEAP)
    return;
  wk_view_string (view, profile->kind == WK_PROFILE_SAMPLES ? "event" : "heap_name",
                  wk_trace_string (trace, profile->name));
  if (profile->kind == WK_PROFILE_SAMPLES)
    wk_view_integer (view, "period", sample->weight);
  for (WkCallsiteId at = sample->callsite; at != WK_NONE; at = trace->callsites[at].parent)
    {
      const char *name = wk_trace_string (trace, trace->callsites[at].name);
      const char *module = wk_trace_string (trace, trace->callsites[at].module);
      g_autofree char *both = g_strdup_printf ("%s (%s)", name, module);

      g_snprintf (key, sizeof key, "stack[%u]", depth++);
      wk_view_string (view, key, *module != '\0' ? both : name);
    }
}

static gboolean
show_event (WkFieldView *view, WkPacketStore *store, WkEventId event, GError **error)
{
  const guint64 place = wk_event_place (wk_event_reader_trace (view->reader), event);
  WkSchema payload = { .type = WK_FIELD_MESSAGE };
  const WkSchema *schema = &payload;
  const WkPacketKind *kind;
  const guint8 *at;
  WireField field;
  guint row;

  if (!wk_packet_store_find (store, place, &view->packet, error))
    return FALSE;
  at = view->packet.bytes.at + (place - view->packet.place);
  if (!find_field_at (view->packet.bytes, at, &field))
    return wk_event_reader_fail (error);
  kind = wk_packet_kind_for (field.number, &row);
  payload.message = kind != NULL ? kind->schema : NULL;

  while (field.bytes.at != at)
    {
      if (!find_field_at (field.bytes, at, &field))
        return wk_event_reader_fail (error);
      schema = wk_schema_find (schema != NULL ? schema->message : NULL, field.number);
    }
  if (schema != NULL && schema->show != NULL)
    wk_view_field (view, "", &field, schema);
  else
    wk_view_message (view, "", field.bytes, schema != NULL ? schema->message : NULL);
  show_sample (view, event);
  return TRUE;
}

static gpointer
new_state (WkTrace *trace)
{
  return wk_packet_store_new (trace);
}

static gboolean
decode_line (WkEventReader *reader,
             gpointer store,
             WkEventId event,
             GString *line,
             gsize *payload,
             GError **error)
{
  WkFieldView view = { reader, line };

  wk_append_event_columns (line, wk_event_reader_trace (reader), event);
  *payload = line->len;
  return show_event (&view, store, event, error);
}

static gboolean
decode_fields (WkEventReader *reader, gpointer store, WkEventId event, GError **error)
{
  WkFieldView view = { reader };

  return show_event (&view, store, event, error);
}

const WkEventDecoder wk_packet_decoder = { new_state, (GDestroyNotify) wk_packet_store_free,
                                           decode_line, decode_fields };
