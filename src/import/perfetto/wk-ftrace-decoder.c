/* Gets a kernel event back. A compact one is first made into the message that it stands for. */

#include "wk-field-view.h"
#include "wk-ftrace-compact.h"
#include "wk-ftrace.h"
#include "wk-packet-frame.h"
#include "wk-perfetto.h"

/* Events in time order come from each CPU's bundle by turns. */
#define KEPT_COMPACTS 32

typedef struct
{
  guint64 place;
  gsize size;
  GArray *events;
  GPtrArray *names;
} Compact;

typedef struct
{
  WkPacketStore *store;
  GHashTable *described;
  WkStateLayout layout;
  Compact compacts[KEPT_COMPACTS];
  GString *message; /* of a compact event */
} Decoder;

static WireBytes
find_kept (const WkTrace *trace, guint32 number)
{
  return wk_interned_find (trace, (WkInternedName){ number, 0, WK_INTERNED_FTRACE }, 0);
}

static gpointer
new_decoder (WkTrace *trace)
{
  Decoder *decoder = g_new0 (Decoder, 1);
  const WireBytes layout = find_kept (trace, 0);

  decoder->store = wk_packet_store_new (trace);
  decoder->described =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) wk_ftrace_type_free);
  decoder->layout = wire_is_empty (layout) ? WK_STATE_LAYOUT_UNKNOWN : *layout.at;
  for (guint i = 0; i < KEPT_COMPACTS; i++)
    {
      decoder->compacts[i].events = g_array_new (FALSE, FALSE, sizeof (WkCompactEvent));
      decoder->compacts[i].names = g_ptr_array_new_with_free_func (g_free);
    }
  decoder->message = g_string_new (NULL);
  return decoder;
}

static void
free_decoder (gpointer state)
{
  Decoder *decoder = state;

  wk_packet_store_free (decoder->store);
  g_hash_table_unref (decoder->described);
  for (guint i = 0; i < KEPT_COMPACTS; i++)
    {
      g_array_unref (decoder->compacts[i].events);
      g_ptr_array_unref (decoder->compacts[i].names);
    }
  g_string_free (decoder->message, TRUE);
  g_free (decoder);
}

/* ---- Compact events ---- */

static gboolean
load_compact (Compact *kept, const WkStoredPacket *packet, guint64 place)
{
  const guint8 *const at = packet->bytes.at + (place - packet->place);
  WireBytes bundle = wire_find (packet->bytes, WK_PACKET_FTRACE).bytes;
  WkCompactBatch batch;
  WkCompact compact;
  WireField field;
  WireBytes name;

  do
    if (!wire_next_numbered (&bundle, WK_BUNDLE_COMPACT, &field))
      return FALSE;
  while (field.bytes.end <= at);

  kept->place = packet->place + (field.bytes.at - packet->bytes.at);
  kept->size = wire_size (field.bytes);
  g_array_set_size (kept->events, 0);
  g_ptr_array_set_size (kept->names, 0);
  for (wk_compact_init (&compact, field.bytes); wk_compact_next (&compact, &batch);)
    for (guint i = 0; i < batch.count; i++)
      {
        const WkCompactEvent event = wk_compact_batch_event (&batch, i);

        g_array_append_val (kept->events, event);
      }
  while (wk_compact_next_name (&field.bytes, &name))
    g_ptr_array_add (kept->names, g_strndup (wk_span_of_bytes (name).at, wire_size (name)));
  return TRUE;
}

static void
put_varint (GString *message, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (message, (char) (value | 0x80));
  g_string_append_c (message, (char) value);
}

static void
put_number (GString *message, guint number, guint64 value)
{
  put_varint (message, number << 3 | WIRE_VARINT);
  put_varint (message, value);
}

static void
put_text (GString *message, guint number, const char *text)
{
  put_varint (message, number << 3 | WIRE_BYTES);
  put_varint (message, strlen (text));
  g_string_append (message, text);
}

static const char *
name_in (const Compact *compact, const WkCompactEvent *event)
{
  return event->name < compact->names->len ? compact->names->pdata[event->name] : "";
}

/* For a bundle's first switch, the priority of the task that leaves is not at hand. */
static void
put_previous (
    GString *message, const WkTrace *trace, WkUtid utid, const Compact *compact, guint index)
{
  const WkCompactEvent *before =
      index > 0 ? &g_array_index (compact->events, WkCompactEvent, index - 1) : NULL;
  const WkThread *thread = &trace->threads[utid];

  if (before != NULL && !(before->is_switch && before->tid == (guint64) thread->tid))
    before = NULL;
  put_text (message, WK_SWITCH_PREV_COMM,
            before != NULL ? name_in (compact, before) : wk_trace_string (trace, thread->name));
  put_number (message, WK_SWITCH_PREV_TID, thread->tid);
  if (before != NULL)
    put_number (message, WK_SWITCH_PREV_PRIORITY, before->priority);
}

static gboolean
find_compact (Decoder *decoder, WkFieldView *view, WkEventId id, WkFtraceHead *head)
{
  const WkTrace *trace = wk_event_reader_trace (view->reader);
  const guint64 place = wk_event_place (trace, id) & ~WK_PLACE_COMPACT;
  Compact *compact = &decoder->compacts[wk_trace_event (trace, id).cpu % KEPT_COMPACTS];
  GString *message = g_string_truncate (decoder->message, 0);
  const WkCompactEvent *event;

  if ((place - compact->place >= compact->size && !load_compact (compact, &view->packet, place)) ||
      place - compact->place >= compact->events->len)
    return FALSE;
  event = &g_array_index (compact->events, WkCompactEvent, place - compact->place);
  if (event->is_switch)
    {
      if (wk_trace_event (trace, id).utid != WK_NONE)
        put_previous (message, trace, wk_trace_event (trace, id).utid, compact,
                      place - compact->place);
      put_number (message, WK_SWITCH_PREV_STATE, event->prev_state);
      put_text (message, WK_SWITCH_NEXT_COMM, name_in (compact, event));
      put_number (message, WK_SWITCH_NEXT_TID, event->tid);
      put_number (message, WK_SWITCH_NEXT_PRIORITY, event->priority);
    }
  else
    {
      put_text (message, WK_WAKEUP_COMM, name_in (compact, event));
      put_number (message, WK_WAKEUP_TID, event->tid);
      put_number (message, WK_WAKEUP_PRIORITY, event->priority);
      put_number (message, WK_WAKEUP_TARGET_CPU, event->target_cpu);
    }
  head->number = event->is_switch ? WK_FTRACE_SWITCH : WK_FTRACE_WAKING;
  head->message = (WireBytes){ (guint8 *) message->str, (guint8 *) message->str + message->len };
  return TRUE;
}

/* ---- Any event ---- */

static const WkFtraceType *
type_for (Decoder *decoder, const WkTrace *trace, guint32 number)
{
  WkFtraceType *type = g_hash_table_lookup (decoder->described, GUINT_TO_POINTER (number));

  if (number < WK_FTRACE_NUMBERS)
    return wk_ftrace_type_for (number);
  if (type == NULL && !wire_is_empty (find_kept (trace, number)))
    {
      type = wk_ftrace_type_new (find_kept (trace, number));
      g_hash_table_insert (decoder->described, GUINT_TO_POINTER (number), type);
    }
  return type;
}

static gboolean
find_event (Decoder *decoder, WkFieldView *view, WkEventId id, WkFtraceEvent *event, GError **error)
{
  const WkTrace *trace = wk_event_reader_trace (view->reader);
  const guint64 place = wk_event_place (trace, id) & ~WK_PLACE_COMPACT;
  WkFtraceHead head = { 0 };
  WireField field;
  WireBytes rest;
  gboolean found;

  if (!wk_packet_store_find (decoder->store, place, &view->packet, error))
    return FALSE;
  rest =
      (WireBytes){ view->packet.bytes.at + (place - view->packet.place), view->packet.bytes.end };
  found = place != wk_event_place (trace, id)
              ? find_compact (decoder, view, id, &head)
              : wire_next (&rest, &field) && wk_ftrace_read_head (field.bytes, &head);
  wk_ftrace_event_init (event, &head, type_for (decoder, trace, head.number));
  return found || wk_event_reader_fail (error);
}

static WireBytes
find_symbol (guint64 iid, gpointer view)
{
  return wire_find (wk_view_interned (view, WK_INTERNED_KERNEL_SYMBOLS, iid), WK_INTERNED_TEXT)
      .bytes;
}

static gboolean
decode_line (WkEventReader *reader,
             gpointer state,
             WkEventId id,
             GString *line,
             gsize *payload,
             GError **error)
{
  Decoder *decoder = state;
  WkFieldView view = { reader };
  const WkFtracePrinter printer = { line, decoder->layout, find_symbol, &view };
  WkFtraceEvent event;

  if (!find_event (decoder, &view, id, &event, error))
    return FALSE;
  wk_append_event_columns (line, wk_event_reader_trace (reader), id);
  *payload = line->len;
  wk_ftrace_print (&printer, &event);
  g_strdelimit (line->str + *payload, "\r\n", ' ');
  return TRUE;
}

static void
show_value (WkFieldView *view, const WkFtraceValue *value)
{
  g_autofree char *key = wk_span_is_empty (value->name)
                             ? g_strdup_printf ("field_%u", value->field.number)
                             : g_strndup (value->name.at, wk_span_length (value->name));
  const WireBytes symbol =
      value->style == WK_STYLE_SYMBOL ? find_symbol (value->field.value, view) : (WireBytes){ 0 };
  const WkSpan text = wk_ftrace_trim (value->field.bytes);

  if (value->field.type == WIRE_BYTES)
    wk_event_reader_add_field (view->reader, key, strlen (key), text.at, wk_span_length (text));
  else if (!wire_is_empty (symbol))
    wk_view_text (view, key, symbol);
  else if (value->style == WK_STYLE_SYMBOL ||
           (value->style == WK_STYLE_UNSIGNED && value->field.value > G_MAXINT64))
    wk_view_hex (view, key, value->field.value);
  else
    wk_view_integer (view, key, (gint64) value->field.value);
}

static gboolean
decode_fields (WkEventReader *reader, gpointer decoder, WkEventId id, GError **error)
{
  WkFieldView view = { reader };
  WkFtraceEvent event;
  WkFtraceValue value;

  if (!find_event (decoder, &view, id, &event, error))
    return FALSE;
  for (WireBytes rest = event.message; wk_ftrace_event_next (&event, &rest, &value);)
    show_value (&view, &value);
  return TRUE;
}

const WkEventDecoder wk_ftrace_decoder = { new_decoder, free_decoder, decode_line, decode_fields };
