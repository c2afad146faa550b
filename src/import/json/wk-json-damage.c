/* Counts what is not valid JSON, and finds the next event after it. */

#include <glib/gi18n.h>

#include "wk-json-reader-private.h"

/* After damage, bytes are read again to find the next event, but on average only this often. */
#define MOST_REREADS 8

static void
count_damage (WkJsonReader *reader, guint64 offset, const char *cause)
{
  wk_builder_count_at (reader->sink.builder, WK_FAULT_BAD_EVENT, 1, offset, cause);
}

static gboolean
is_too_deep (const char *start, const char *stop)
{
  WireJson json;
  WireJsonToken token;

  wire_json_init (&json);
  wire_json_feed (&json, start, stop);
  while (wire_json_next (&json, &token) > WIRE_JSON_ERROR)
    continue;
  return json.depth == WIRE_JSON_MAX_DEPTH;
}

/* Gives up what @text starts with, which was read up to @stop with the outcome @kind. A lost quote
 * or bracket swallows the events behind it, so the search for the next starts inside it. */
gboolean
wk_json_reader_lose (WkJsonReader *reader, WkSpan *text, WireJsonKind kind, const char *stop)
{
  const guint64 start = offset_of (reader, text->at);
  const gboolean is_new = start >= reader->damage_end;

  if (is_new && kind == WIRE_JSON_ERROR && is_too_deep (text->at, stop))
    count_damage (reader, start, N_ ("It is deeper than 1,024 levels."));
  else if (is_new && kind == WIRE_JSON_ERROR)
    count_damage (reader, start, N_ ("It is not valid JSON."));
  else if (is_new && kind == WIRE_JSON_MORE && stop - text->at >= (gssize) WK_JSON_LONGEST_EVENT)
    count_damage (reader, start, N_ ("It is longer than 64 MiB."));
  else if (is_new && kind == WIRE_JSON_MORE)
    {
      reader->has_open_event = TRUE;
      reader->open_event = start;
    }
  reader->damage_end = MAX (reader->damage_end, offset_of (reader, stop));
  reader->n_reread += stop - text->at;
  reader->state = LOST;
  text->at = reader->n_reread / MOST_REREADS <= (reader->damage_end + LOOKAHEAD)
                 ? text->at + 1
                 : MAX (stop, text->at + 1);
  return TRUE;
}

static gboolean
recover (WkJsonReader *reader, const WkSpan *text, State state)
{
  if (reader->has_open_event)
    count_damage (reader, reader->open_event, N_ ("It is not valid JSON."));
  reader->has_open_event = FALSE;
  reader->damage_end = offset_of (reader, text->at);
  reader->state = state;
  return TRUE;
}

/* Goes on if the object that @text starts with is an event. */
static gboolean
try_event (WkJsonReader *reader, WkSpan *text)
{
  WkJsonEvent event = { 0 };
  const char *stop;
  WireJsonKind kind = wk_json_event_parse (up_to_longest (*text), &event, &stop);

  if (kind == WIRE_JSON_MORE && can_wait (reader, *text, WK_JSON_LONGEST_EVENT))
    return FALSE;
  if (kind == WIRE_JSON_OBJECT_END && wk_json_event_is_plausible (&event))
    return recover (reader, text, IN_EVENTS);
  /* A brace that no key follows is more likely part of a string. */
  if (reader->state == LOST && kind == WIRE_JSON_ERROR &&
      stop == wire_json_skip_space (text->at + 1, text->end))
    kind = WIRE_JSON_OBJECT_END;
  return wk_json_reader_lose (reader, text, kind, stop);
}

/* Goes on if the bracket that @text starts with ends the object form's events. */
static gboolean
try_part (WkJsonReader *reader, WkSpan *text)
{
  WkSpan rest = { text->at + 1, text->end };
  WireJsonToken key;
  WireJsonKind kind;

  wk_json_reach_item (&rest);
  kind = wk_json_take_key (&rest, &key);
  if (kind == WIRE_JSON_MORE && can_wait (reader, *text, LOOKAHEAD))
    return FALSE;
  text->at++;
  if (kind != WIRE_JSON_KEY || !wk_json_reader_reads_part (&key) || reader->has_open_event)
    return TRUE;
  reader->in_array = FALSE;
  return recover (reader, text, IN_OBJECT);
}

gboolean
wk_json_reader_search (WkJsonReader *reader, WkSpan *text)
{
  for (; !wk_span_is_empty (*text); text->at++)
    if (*text->at == '{')
      return try_event (reader, text);
    else if (*text->at == ']' && reader->in_object)
      return try_part (reader, text);
  return TRUE;
}
