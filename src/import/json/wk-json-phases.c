/* What each kind of event means. */

#include <glib/gi18n.h>

#include "wk-json-parser-private.h"

/* What an id is an id of. Equal ids of different families have nothing to do with each other. */
typedef enum
{
  ASYNC,
  OLD_ASYNC,
  FLOW,
  BOUND_FLOW,
} Family;

static inline const WireJsonToken *
member (const WkJsonParser *parser, WkJsonMember which)
{
  return wk_json_member (&parser->event, which);
}

static inline WkStringId
intern (WkJsonParser *parser, WkJsonMember which)
{
  return wk_json_parser_intern (parser, member (parser, which));
}

static gboolean
member_is (const WkJsonParser *parser, WkJsonMember which, const char *text)
{
  return wk_span_equals (wk_json_span (member (parser, which)), text);
}

/* Returns the event's name in the parser's scratch, for more to be appended. */
static GString *
start_name (WkJsonParser *parser)
{
  g_string_truncate (parser->scratch, 0);
  if (member (parser, WK_JSON_NAME) != NULL)
    wk_json_append (parser->scratch, member (parser, WK_JSON_NAME));
  return parser->scratch;
}

/* An event that belongs to a process still shows its thread, if it names one. */
static gint32
who_in_process (WkJsonParser *parser)
{
  return wk_json_parser_who (parser, member (parser, WK_JSON_TID) != NULL ? WK_JSON_NOTE_THREAD
                                                                          : WK_JSON_NOTE_PROCESS);
}

/* ---- Ids ---- */

/* 16, "16" and "0x10" are one id. Others are hashed, so that none is kept. */
static guint64
number_of_id (WkJsonParser *parser, const WireJsonToken *id)
{
  WkSpan rest = wk_json_span (id);
  guint64 number;

  if ((wk_span_starts (rest, "0x") ? wk_span_take_hex (&rest, &number)
                                   : wk_span_take_unsigned (&rest, &number)) &&
      wk_span_is_empty (rest))
    return number;
  wk_json_append (g_string_truncate (parser->scratch, 0), id);
  return XXH3_64bits (parser->scratch->str, parser->scratch->len);
}

typedef struct
{
  guint64 family;
  guint64 number;
  guint64 is_local;
  gint64 pid;
  guint64 category;
  guint64 scope;
  guint64 name;
} Identity;

static gint64
hash_identity (const Identity *identity)
{
  return (gint64) XXH3_64bits (identity, sizeof *identity);
}

/* Gives one number for all that ties the event to others. Returns FALSE if it has no id. */
static gboolean
identify (WkJsonParser *parser, Family family, gint64 *key)
{
  const WireJsonToken *both = member (parser, WK_JSON_ID2);
  const WireJsonToken *id = member (parser, WK_JSON_ID);
  Identity identity = { family };
  WireJsonToken inner;
  gint64 tid;

  if (both != NULL && wk_json_lookup (both, "local", &inner) != NULL)
    {
      id = &inner;
      identity.is_local = TRUE;
      wk_json_parser_ids (parser, &parser->event, &identity.pid, &tid);
    }
  else if (both != NULL && wk_json_lookup (both, "global", &inner) != NULL)
    id = &inner;
  if (id == NULL)
    return FALSE;
  identity.number = number_of_id (parser, id);
  identity.category = intern (parser, WK_JSON_CAT);
  identity.scope = member (parser, WK_JSON_SCOPE) != NULL ? intern (parser, WK_JSON_SCOPE) : 0;
  identity.name = family != ASYNC ? intern (parser, WK_JSON_NAME) : 0;
  *key = hash_identity (&identity);
  return TRUE;
}

/* ---- Flows ---- */

static const char *
read_flow (WkJsonParser *parser, const WkJsonPhase *phase, WkRecord *record)
{
  if (!identify (parser, FLOW, &record->flow.id))
    return N_ ("It has no “id”.");
  record->kind = WK_RECORD_FLOW;
  record->tid = wk_json_parser_who (parser, WK_JSON_NOTE_THREAD);
  record->flow.role = phase->kind;
  record->flow.binding = phase->kind == WK_FLOW_END && !member_is (parser, WK_JSON_BP, "e")
                             ? WK_FLOW_NEXT
                             : WK_FLOW_ENCLOSING;
  return NULL;
}

static gboolean
is_set (const WkJsonParser *parser, WkJsonMember flag)
{
  return member_is (parser, flag, "true") || member_is (parser, flag, "1");
}

static void
add_bound_flow (WkJsonParser *parser)
{
  const gboolean arrives = is_set (parser, WK_JSON_FLOW_IN);
  const gboolean leaves = is_set (parser, WK_JSON_FLOW_OUT);
  const Identity identity = { BOUND_FLOW, number_of_id (parser, member (parser, WK_JSON_BIND_ID)) };
  WkRecord *record;

  if (!arrives && !leaves)
    return;
  record = wk_json_parser_add_meaning (parser, WK_RECORD_FLOW);
  record->flow.id = hash_identity (&identity);
  record->flow.binding = WK_FLOW_ATTACHED;
  if (leaves)
    record->flow.role = arrives ? WK_FLOW_STEP : WK_FLOW_START;
  else
    record->flow.role = WK_FLOW_BRANCH;
}

/* ---- Slices ---- */

/* Sets what all slices have, but for a name that is set already. @record may move. */
static inline void
finish_span (WkJsonParser *parser, const WkJsonPhase *phase, WkRecord *record, WkTrackType track)
{
  record->kind = phase->kind;
  record->track = track;
  if (record->span.name == 0)
    wk_json_parser_name_span (parser, record);
  if (phase->kind != WK_RECORD_SPAN_END)
    record->comm = intern (parser, WK_JSON_CAT);
  if (G_UNLIKELY (member (parser, WK_JSON_BIND_ID) != NULL))
    add_bound_flow (parser);
}

static const char *
read_thread_span (WkJsonParser *parser, const WkJsonPhase *phase, WkRecord *record)
{
  const gboolean is_whole = phase->kind == WK_RECORD_SPAN;

  if (is_whole && (!wk_json_parser_time (parser, WK_JSON_DUR, &record->span.duration) ||
                   record->span.duration < 0 || record->time + record->span.duration > WK_TIME_MAX))
    return N_ ("Its “dur” is missing, negative or too large.");
  if (!wk_json_parser_time (parser, is_whole ? WK_JSON_TDUR : WK_JSON_TTS,
                            &record->span.thread_time) ||
      record->span.thread_time < 0)
    record->span.thread_time = -1;
  record->tid = wk_json_parser_who (parser, WK_JSON_NOTE_THREAD);
  finish_span (parser, phase, record, WK_TRACK_THREAD_SLICES);
  return NULL;
}

static const char *
read_instant (WkJsonParser *parser, const WkJsonPhase *phase, WkRecord *record)
{
  WkTrackType track = WK_TRACK_THREAD_SLICES;

  if (member_is (parser, WK_JSON_S, "g"))
    track = WK_TRACK_GLOBAL_SLICES;
  else if (member_is (parser, WK_JSON_S, "p"))
    {
      track = WK_TRACK_PROCESS_SLICES;
      record->tid = who_in_process (parser);
    }
  else
    record->tid = wk_json_parser_who (parser, WK_JSON_NOTE_THREAD);
  record->span.thread_time = -1;
  finish_span (parser, phase, record, track);
  return NULL;
}

static const char *
read_async (WkJsonParser *parser, const WkJsonPhase *phase, WkRecord *record)
{
  const gboolean is_old = strchr ("STpF", wk_json_phase (&parser->event)) != NULL;

  if (!identify (parser, is_old ? OLD_ASYNC : ASYNC, &record->span.cookie))
    return N_ ("It has no “id”.");
  record->flags |= WK_RECORD_COOKIE;
  record->tid = who_in_process (parser);
  record->span.thread_time = -1;
  finish_span (parser, phase, record, WK_TRACK_PROCESS_SLICES);
  return NULL;
}

static const char *
read_async_step (WkJsonParser *parser, const WkJsonPhase *phase, WkRecord *record)
{
  WireJsonToken step;

  /* Perfetto writes a thread's state under the same letter, with no id. */
  if (member (parser, WK_JSON_ID) == NULL && member (parser, WK_JSON_ID2) == NULL)
    {
      wk_json_parser_keep_raw (parser, record);
      return NULL;
    }
  if (wk_json_lookup (member (parser, WK_JSON_ARGS), "step", &step) != NULL)
    {
      GString *name = g_string_append_c (start_name (parser), ':');

      wk_json_append (name, &step);
      record->span.name = wk_string_cache_add (&parser->strings, name->str, name->len);
    }
  return read_async (parser, phase, record);
}

/* ---- Counters ---- */

static WkStringId
name_counter (WkJsonParser *parser, const WireJsonToken *series)
{
  const WireJsonToken *id = member (parser, WK_JSON_ID);
  GString *name = start_name (parser);

  if (id != NULL && id->kind == WIRE_JSON_STRING)
    wk_json_append (g_string_append (name, " id: "), id);
  wk_json_append (g_string_append_c (name, ' '), series);
  return wk_string_cache_add (&parser->strings, name->str, name->len);
}

static const char *
read_counter (WkJsonParser *parser, const WkJsonPhase *phase, WkRecord *record)
{
  WireJsonMembers series = wk_json_members_of (member (parser, WK_JSON_ARGS));
  gboolean lacks_value = FALSE;
  WireJsonToken key;
  WireJsonToken value;

  record->tid = who_in_process (parser);
  while (wire_json_next_member (&series, &key, &value) == WIRE_JSON_KEY)
    {
      gboolean is_real;
      gint64 integer;
      double real;

      if (!wk_json_number (&value, &is_real, &integer, &real))
        {
          lacks_value = TRUE;
          continue;
        }
      if (record->kind == WK_RECORD_COUNTER)
        record = wk_json_parser_add_meaning (parser, WK_RECORD_COUNTER);
      record->kind = WK_RECORD_COUNTER;
      record->track = WK_TRACK_PROCESS_EVENT_COUNTER;
      record->counter.name = name_counter (parser, &key);
      record->flags |= is_real ? WK_RECORD_REAL : 0;
      if (is_real)
        record->counter.real = real;
      else
        record->counter.integer = integer;
    }
  if (lacks_value || record->kind != WK_RECORD_COUNTER)
    wk_json_parser_fault (parser, WK_FAULT_BAD_PAYLOAD, N_ ("A counter’s value is no number."));
  return NULL;
}

const WkJsonPhase wk_json_phases[WK_JSON_N_PHASES] = {
  ['B'] = { "begin", read_thread_span, WK_RECORD_SPAN_BEGIN },
  ['E'] = { "end", read_thread_span, WK_RECORD_SPAN_END },
  ['X'] = { "complete", read_thread_span, WK_RECORD_SPAN },
  ['i'] = { "instant", read_instant, WK_RECORD_SPAN },
  ['I'] = { "instant", read_instant, WK_RECORD_SPAN },
  ['R'] = { "mark", read_instant, WK_RECORD_SPAN },
  ['C'] = { "counter", read_counter },
  ['b'] = { "async_begin", read_async, WK_RECORD_SPAN_BEGIN },
  ['e'] = { "async_end", read_async, WK_RECORD_SPAN_END },
  ['n'] = { "async_instant", read_async, WK_RECORD_SPAN },
  ['S'] = { "async_begin", read_async, WK_RECORD_SPAN_BEGIN },
  ['F'] = { "async_end", read_async, WK_RECORD_SPAN_END },
  ['T'] = { "async_step", read_async_step, WK_RECORD_SPAN },
  ['p'] = { "async_step", read_async_step, WK_RECORD_SPAN },
  ['s'] = { "flow_start", read_flow, WK_FLOW_START },
  ['t'] = { "flow_step", read_flow, WK_FLOW_STEP },
  ['f'] = { "flow_end", read_flow, WK_FLOW_END },
  ['P'] = { "sample" },
  ['N'] = { "object_created" },
  ['O'] = { "object_snapshot" },
  ['D'] = { "object_destroyed" },
  ['V'] = { "memory_dump" },
  ['v'] = { "memory_dump" },
  ['('] = { "context_enter" },
  [')'] = { "context_leave" },
  ['='] = { "link_ids" },
};
