/* The records that a track event makes, before they have their tracks. */

#include <glib/gi18n.h>

#include "wk-track-event.h"

WkNumbers
wk_list_numbers (WireBytes message, guint32 number, WireType type, GArray *list)
{
  WireNumbers numbers = { message, number, type };
  guint64 value;

  g_array_set_size (list, 0);
  while (wire_next_number (&numbers, &value))
    g_array_append_val (list, value);
  return (WkNumbers){ (const guint64 *) list->data, list->len };
}

WkDraft *
wk_track_event_draft (WkTrackEvent *event, WkRecordKind kind, WkTrackUse use)
{
  WkDraft *draft;

  if (G_UNLIKELY (event->n_drafts == event->capacity))
    {
      event->capacity = 2 * event->capacity + 1;
      event->drafts = g_renew (WkDraft, event->drafts, event->capacity);
    }
  draft = &event->drafts[event->n_drafts++];
  *draft = event->blank;
  draft->record.kind = kind;
  draft->record.flags |= event->n_drafts > 1 ? WK_RECORD_SAME_EVENT : 0;
  draft->use = use;
  return draft;
}

WkDraft *
wk_track_event_draft_span (WkTrackEvent *event, WkRecordKind kind, WkTrackUse use)
{
  WkDraft *draft = wk_track_event_draft (event, kind, use);

  draft->record.comm = event->category;
  draft->record.span.name = event->name;
  draft->record.span.thread_time =
      kind == WK_RECORD_SPAN ? MIN (event->thread_time, 0) : event->thread_time;
  if (event->name == 0 && kind != WK_RECORD_SPAN_END)
    draft->record.span.name = wk_packet_literal (event->packet, "[No name]");
  return draft;
}

static void
draft_flow (WkTrackEvent *event, guint64 id, WkFlowRole role)
{
  WkRecord *record = &wk_track_event_draft (event, WK_RECORD_FLOW, WK_USE_THREAD)->record;

  record->flow.id = wk_key (WK_KEY_BOUND_FLOW, id, 0, 0);
  record->flow.role = role;
  record->flow.binding = WK_FLOW_ATTACHED;
}

static void
draft_flows (WkTrackEvent *event)
{
  static const struct
  {
    guint32 number;
    guint32 old_number; /* some programs write both */
    WkFlowRole role;
  } lists[] = {
    { WK_EVENT_FLOWS, WK_EVENT_OLD_FLOWS, WK_FLOW_STEP },
    { WK_EVENT_LAST_FLOWS, WK_EVENT_OLD_LAST_FLOWS, WK_FLOW_END },
  };
  static const WkFlowRole directions[] = { [1] = WK_FLOW_BRANCH, WK_FLOW_START, WK_FLOW_STEP };
  const guint64 direction = event->legacy[WK_LEGACY_FLOW_DIRECTION].value;

  if (event->legacy[WK_LEGACY_BIND_ID].number != 0 && direction > 0 &&
      direction < G_N_ELEMENTS (directions))
    draft_flow (event, event->legacy[WK_LEGACY_BIND_ID].value, directions[direction]);
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      const gboolean is_old = event->fields[lists[i].number].number == 0;
      const WkNumbers ids =
          wk_track_event_numbers (event, is_old ? lists[i].old_number : lists[i].number,
                                  is_old ? WIRE_VARINT : WIRE_FIXED64, event->lists[0]);

      for (gsize k = 0; k < ids.count; k++)
        draft_flow (event, ids.values[k], lists[i].role);
    }
}

static WkSum *
sum_of (const WkTrackEvent *event, guint64 uuid)
{
  WkSums *sums = event->sums;
  guint64 place;

  if (sums->generation != event->packet->generation)
    {
      sums->generation = event->packet->generation;
      wk_id_map_clear (&sums->by_uuid);
      g_array_set_size (sums->all, 0);
    }
  place = wk_id_map_get (&sums->by_uuid, uuid);
  if (place == WK_ID_MAP_ABSENT)
    {
      place = sums->all->len;
      g_array_set_size (sums->all, place + 1);
      wk_id_map_set (&sums->by_uuid, uuid, place);
    }
  return &g_array_index (sums->all, WkSum, place);
}

static void
draft_counter (WkTrackEvent *event, WkTrackUse use, guint64 uuid, WireType type, guint64 value)
{
  WkDraft *draft = wk_track_event_draft (event, WK_RECORD_COUNTER, use);
  WkSum *sum = sum_of (event, uuid);

  draft->sum = *sum;
  if (type == WIRE_VARINT)
    {
      draft->record.counter.integer = (gint64) value;
      draft->sum.integer = sum->integer = (gint64) ((guint64) sum->integer + value);
    }
  else
    {
      draft->record.flags |= WK_RECORD_REAL;
      draft->record.counter.real = wire_real ((WireField){ .type = type, .value = value });
      draft->sum.real = sum->real += draft->record.counter.real;
      draft->sum.has_real = sum->has_real = TRUE;
    }
  draft->record.counter.name = use == WK_USE_COUNTER ? event->name : 0;
  draft->uuid = uuid;
  draft->has_track = TRUE;
}

static void
draft_extra_counters (WkTrackEvent *event,
                      guint32 values_at,
                      guint32 tracks_at,
                      const GArray *usual)
{
  const WireType type = values_at == WK_EVENT_EXTRA_REALS ? WIRE_FIXED64 : WIRE_VARINT;
  const WkNumbers values = wk_track_event_numbers (event, values_at, type, event->lists[0]);
  const WkNumbers tracks =
      event->fields[tracks_at].number != 0
          ? wk_track_event_numbers (event, tracks_at, WIRE_VARINT, event->lists[1])
          : (WkNumbers){ (const guint64 *) usual->data, usual->len };

  for (gsize i = 0; i < MIN (values.count, tracks.count); i++)
    draft_counter (event, WK_USE_EXTRA_COUNTER, tracks.values[i], type, values.values[i]);
  if (values.count > tracks.count)
    wk_packet_count (event->packet, WK_FAULT_BAD_PAYLOAD, values.count - tracks.count,
                     N_ ("A counter’s value has no track."));
}

static void
draft_log (WkTrackEvent *event)
{
  const WkPacket *packet = event->packet;
  WkRecord *record = &wk_track_event_draft (event, WK_RECORD_LOG, WK_USE_THREAD)->record;
  WireField fields[WK_N_LOG_MESSAGE_FIELDS];
  WireBytes location;
  guint64 priority;

  wire_read (event->fields[WK_EVENT_LOG].bytes, fields, G_N_ELEMENTS (fields));
  location = wk_packet_interned (packet, WK_INTERNED_SOURCE_LOCATIONS,
                                 fields[WK_LOG_MESSAGE_LOCATION].value);
  priority = fields[WK_LOG_MESSAGE_PRIORITY].value;
  record->log.priority =
      priority >= WK_LOG_VERBOSE && priority <= WK_LOG_FATAL ? priority : WK_LOG_INFO;
  record->log.message =
      wk_packet_interned_name (packet, WK_INTERNED_LOG_BODIES, fields[WK_LOG_MESSAGE_BODY].value);
  if (!wire_is_empty (location))
    {
      const WireBytes file = wire_find (location, WK_LOCATION_FILE).bytes;

      record->log.tag = wk_packet_format (packet, "%.*s:%u", WK_TEXT_OF (file),
                                          (guint32) wire_find (location, WK_LOCATION_LINE).value);
    }
}

static gboolean
draft_typed (WkTrackEvent *event)
{
  static const char *const names[] = { NULL, "begin", "end", "instant", "counter", "state" };
  static const WkRecordKind kinds[] = { [WK_TYPE_BEGIN] = WK_RECORD_SPAN_BEGIN,
                                        WK_RECORD_SPAN_END,
                                        WK_RECORD_SPAN };
  const WireField *fields = event->fields;
  const guint64 type = fields[WK_EVENT_TYPE].value;
  const WireField *value =
      &fields[fields[WK_EVENT_INTEGER].number != 0 ? WK_EVENT_INTEGER : WK_EVENT_REAL];

  if (WK_NAME_IN (names, type) == NULL)
    return FALSE;
  if (event->type_names[type] == 0)
    event->type_names[type] = wk_packet_literal (event->packet, names[type]);
  event->blank.record.event = event->type_names[type];
  if (type < WK_TYPE_COUNTER)
    wk_track_event_draft_span (event, kinds[type], WK_USE_SLICES);
  else if (event->blank.uuid == 0 || (type == WK_TYPE_COUNTER && value->number == 0))
    return FALSE;
  else if (type == WK_TYPE_COUNTER)
    draft_counter (event, WK_USE_COUNTER, event->blank.uuid, value->type, value->value);
  else
    {
      /* A state lasts until the next. One with no name is none. */
      wk_track_event_draft_span (event, WK_RECORD_SPAN_END, WK_USE_STATES)->record.span.name = 0;
      if (event->name != 0)
        wk_track_event_draft_span (event, WK_RECORD_SPAN_BEGIN, WK_USE_STATES);
    }
  return TRUE;
}

void
wk_track_event_draft_all (WkTrackEvent *event)
{
  const guint64 type = event->fields[WK_EVENT_TYPE].value;
  const gboolean is_legacy = event->legacy[WK_LEGACY_PHASE].number != 0 && type < WK_TYPE_COUNTER;
  WkRecordKind kind;

  if (!(is_legacy ? wk_track_event_draft_legacy : draft_typed) (event))
    {
      wk_packet_count (event->packet, WK_FAULT_BAD_PAYLOAD, 1,
                       N_ ("A track event lacks what its type needs."));
      if (event->blank.record.event == 0)
        event->blank.record.event = wk_packet_literal (event->packet, "track_event");
    }
  if (event->n_drafts == 0)
    wk_track_event_draft (event, WK_RECORD_RAW, WK_USE_THREAD);

  kind = event->drafts->record.kind;
  if (kind == WK_RECORD_SPAN_BEGIN || kind == WK_RECORD_SPAN_END || kind == WK_RECORD_SPAN)
    draft_flows (event);
  if (event->fields[WK_EVENT_LOG].number != 0)
    draft_log (event);
  if (event->fields[WK_EVENT_EXTRA_INTEGERS].number != 0)
    draft_extra_counters (event, WK_EVENT_EXTRA_INTEGERS, WK_EVENT_EXTRA_INTEGER_TRACKS,
                          event->defaults->integer_tracks);
  if (event->fields[WK_EVENT_EXTRA_REALS].number != 0)
    draft_extra_counters (event, WK_EVENT_EXTRA_REALS, WK_EVENT_EXTRA_REAL_TRACKS,
                          event->defaults->real_tracks);
}
