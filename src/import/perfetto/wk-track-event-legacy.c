/* Track events that carry a phase of Trace Event JSON, as Chrome's older macros write them. */

#include <math.h>

#include "wk-sequence.h"
#include "wk-track-event.h"

#define N_PHASES 128

enum
{
  SCOPE_GLOBAL = 1,
  SCOPE_PROCESS,
};

typedef struct
{
  const char *name;
  gboolean (*draft) (WkTrackEvent *event, guint kind); /* NULL keeps it as a raw event */
  guint kind;                                          /* a WkRecordKind or a WkFlowRole */
} Phase;

static gboolean
draft_edge (WkTrackEvent *event, guint kind)
{
  wk_track_event_draft_span (event, kind, WK_USE_SLICES);
  return TRUE;
}

static gboolean
draft_complete (WkTrackEvent *event, guint kind)
{
  const WireField *thread_duration = &event->legacy[WK_LEGACY_THREAD_DURATION];
  const WkTime duration =
      wk_scale ((gint64) event->legacy[WK_LEGACY_DURATION].value, WK_MICROSECOND);
  WkRecord *record;

  if (duration < 0 || duration > WK_TIME_MAX - MAX (event->blank.record.time, 0))
    return FALSE;
  record = &wk_track_event_draft_span (event, kind, WK_USE_SLICES)->record;
  record->span.duration = duration;
  record->span.thread_time =
      thread_duration->number != 0
          ? MAX (-1, wk_scale ((gint64) thread_duration->value, WK_MICROSECOND))
          : -1;
  return TRUE;
}

static gboolean
draft_instant (WkTrackEvent *event, guint kind)
{
  const guint64 scope = event->legacy[WK_LEGACY_INSTANT_SCOPE].value;

  if (scope == SCOPE_GLOBAL)
    wk_track_event_draft_span (event, kind, WK_USE_THREAD)->record.track = WK_TRACK_GLOBAL_SLICES;
  else
    wk_track_event_draft_span (event, kind,
                               scope == SCOPE_PROCESS ? WK_USE_PROCESS : WK_USE_SLICES);
  return TRUE;
}

/* Returns the field of its id, or NULL. */
static const WireField *
find_id (const WkTrackEvent *event)
{
  static const guint32 numbers[] = { WK_LEGACY_ID, WK_LEGACY_GLOBAL_ID, WK_LEGACY_LOCAL_ID };

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (event->legacy[numbers[i]].number != 0)
      return &event->legacy[numbers[i]];
  return NULL;
}

/* The old phases are matched by name, the nestable ones by category. */
static gboolean
draft_async (WkTrackEvent *event, guint kind)
{
  const gboolean is_old = strchr ("STpF", (int) event->legacy[WK_LEGACY_PHASE].value) != NULL;
  const WireField *id = find_id (event);
  WkRecord *record;

  if (id == NULL)
    return FALSE;
  record = &wk_track_event_draft_span (
                event, kind, id->number == WK_LEGACY_LOCAL_ID ? WK_USE_LOCAL_ID : WK_USE_PROCESS)
                ->record;
  record->flags |= WK_RECORD_COOKIE;
  record->span.thread_time = -1;
  record->span.cookie = wk_key (
      is_old ? WK_KEY_OLD_ASYNC : WK_KEY_ASYNC, id->value, is_old ? event->name : event->category,
      wk_packet_string (event->packet, event->legacy[WK_LEGACY_ID_SCOPE].bytes));
  return TRUE;
}

static gboolean
draft_flow (WkTrackEvent *event, guint role)
{
  const WireField *id = find_id (event);
  WkRecord *record;

  if (id == NULL)
    return FALSE;
  record = &wk_track_event_draft (event, WK_RECORD_FLOW, WK_USE_THREAD)->record;
  record->flow.id = wk_key (WK_KEY_FLOW, id->value, (guint64) event->category << 32 | event->name,
                            id->number == WK_LEGACY_LOCAL_ID ? record->pid : 0);
  record->flow.role = role;
  record->flow.binding = role == WK_FLOW_END && event->legacy[WK_LEGACY_BINDS_ENCLOSING].value == 0
                             ? WK_FLOW_NEXT
                             : WK_FLOW_ENCLOSING;
  return TRUE;
}

static WireBytes
interned_text (const WkTrackEvent *event, guint32 table, guint64 iid)
{
  return wire_find (wk_packet_interned (event->packet, table, iid), WK_INTERNED_TEXT).bytes;
}

static WireBytes
name_of (const WkTrackEvent *event)
{
  const guint64 iid =
      MAX (event->fields[WK_EVENT_NAME_IID].value, event->legacy[WK_LEGACY_NAME_IID].value);

  return iid != 0 ? interned_text (event, WK_INTERNED_EVENT_NAMES, iid)
                  : event->fields[WK_EVENT_NAME].bytes;
}

static WireBytes
annotation_name (const WkTrackEvent *event, const WireField *fields)
{
  return fields[WK_ANNOTATION_NAME].number != 0
             ? fields[WK_ANNOTATION_NAME].bytes
             : interned_text (event, WK_INTERNED_ANNOTATION_NAMES,
                              fields[WK_ANNOTATION_NAME_IID].value);
}

/* Under its slice's name alone, a step would count as one more of those. */
static gboolean
draft_async_step (WkTrackEvent *event, guint kind)
{
  const WireBytes name = name_of (event);
  WireField fields[WK_N_ANNOTATION_FIELDS];
  WireField annotation;

  if (!draft_async (event, kind))
    return FALSE;
  for (WireBytes rest = event->packet->payload;
       wire_next_numbered (&rest, WK_EVENT_ANNOTATION, &annotation);)
    {
      wire_read (annotation.bytes, fields, G_N_ELEMENTS (fields));

      const WireBytes key = annotation_name (event, fields);
      const WireBytes step = fields[WK_ANNOTATION_STRING_IID].number != 0
                                 ? interned_text (event, WK_INTERNED_ANNOTATION_STRINGS,
                                                  fields[WK_ANNOTATION_STRING_IID].value)
                                 : fields[WK_ANNOTATION_STRING].bytes;

      if (!wire_is_empty (step) &&
          wk_packet_string (event->packet, key) == wk_packet_literal (event->packet, "step"))
        event->drafts[event->n_drafts - 1].record.span.name =
            wk_packet_format (event->packet, "%.*s:%.*s", WK_TEXT_OF (name), WK_TEXT_OF (step));
    }
  return TRUE;
}

/* Each annotation is a series. */
static gboolean
draft_counters (WkTrackEvent *event, guint kind)
{
  const WireBytes name = name_of (event);
  WireField fields[WK_N_ANNOTATION_FIELDS];
  WireField annotation;

  for (WireBytes rest = event->packet->payload;
       wire_next_numbered (&rest, WK_EVENT_ANNOTATION, &annotation);)
    {
      wire_read (annotation.bytes, fields, G_N_ELEMENTS (fields));

      const gboolean is_real = fields[WK_ANNOTATION_REAL].number != 0;
      const WireField *integer =
          &fields[fields[WK_ANNOTATION_INTEGER].number != 0 ? WK_ANNOTATION_INTEGER
                                                            : WK_ANNOTATION_UNSIGNED];
      const WireBytes series = annotation_name (event, fields);

      if (is_real ? !isfinite (wire_real (fields[WK_ANNOTATION_REAL])) : integer->number == 0)
        continue;

      WkRecord *record = &wk_track_event_draft (event, kind, WK_USE_PROCESS)->record;
      record->counter.name =
          wk_packet_format (event->packet, "%.*s %.*s", WK_TEXT_OF (name), WK_TEXT_OF (series));
      record->flags |= is_real ? WK_RECORD_REAL : 0;
      if (is_real)
        record->counter.real = wire_real (fields[WK_ANNOTATION_REAL]);
      else
        record->counter.integer = (gint64) integer->value;
    }
  return event->n_drafts > 0;
}

/* Metadata has no time worth the name, so it is no event. */
static gboolean
draft_metadata (WkTrackEvent *event, guint kind)
{
  const WkPacket *packet = event->packet;
  const WireBytes annotation = event->fields[WK_EVENT_ANNOTATION].bytes;
  const gboolean of_thread = event->name == wk_packet_literal (packet, "thread_name");
  WkDraft *draft =
      wk_track_event_draft (event, kind, of_thread ? WK_USE_THREAD_NAME : WK_USE_PROCESS_NAME);
  const WireField iid = wire_find (annotation, WK_ANNOTATION_STRING_IID);

  if (of_thread || event->name == wk_packet_literal (packet, "process_name"))
    draft->record.span.name =
        iid.number != 0
            ? wk_packet_interned_name (packet, WK_INTERNED_ANNOTATION_STRINGS, iid.value)
            : wk_packet_string (packet, wire_find (annotation, WK_ANNOTATION_STRING).bytes);
  return TRUE;
}

gboolean
wk_track_event_draft_legacy (WkTrackEvent *event)
{
  static const Phase phases[N_PHASES] = {
    ['B'] = { "begin", draft_edge, WK_RECORD_SPAN_BEGIN },
    ['E'] = { "end", draft_edge, WK_RECORD_SPAN_END },
    ['X'] = { "complete", draft_complete, WK_RECORD_SPAN },
    ['R'] = { "mark", draft_edge, WK_RECORD_SPAN },
    ['I'] = { "instant", draft_instant, WK_RECORD_SPAN },
    ['i'] = { "instant", draft_instant, WK_RECORD_SPAN },
    ['S'] = { "async_begin", draft_async, WK_RECORD_SPAN_BEGIN },
    ['b'] = { "async_begin", draft_async, WK_RECORD_SPAN_BEGIN },
    ['F'] = { "async_end", draft_async, WK_RECORD_SPAN_END },
    ['e'] = { "async_end", draft_async, WK_RECORD_SPAN_END },
    ['T'] = { "async_step", draft_async_step, WK_RECORD_SPAN },
    ['p'] = { "async_step", draft_async_step, WK_RECORD_SPAN },
    ['n'] = { "async_instant", draft_async, WK_RECORD_SPAN },
    ['s'] = { "flow_start", draft_flow, WK_FLOW_START },
    ['t'] = { "flow_step", draft_flow, WK_FLOW_STEP },
    ['f'] = { "flow_end", draft_flow, WK_FLOW_END },
    ['C'] = { "counter", draft_counters, WK_RECORD_COUNTER },
    ['M'] = { "metadata", draft_metadata, WK_RECORD_RAW },
    ['('] = { "context_enter" },
    [')'] = { "context_leave" },
    ['N'] = { "object_created" },
    ['O'] = { "object_snapshot" },
    ['D'] = { "object_destroyed" },
    ['P'] = { "sample" },
  };
  const guint64 letter = event->legacy[WK_LEGACY_PHASE].value;
  const Phase *phase = &phases[letter < N_PHASES ? letter : 0];

  event->blank.record.event =
      wk_packet_literal (event->packet, phase->name != NULL ? phase->name : "legacy_event");
  return phase->draft == NULL || phase->draft (event, phase->kind);
}
