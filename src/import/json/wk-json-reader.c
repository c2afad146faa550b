#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-json-reader-private.h"
#include "wk-message.h"

#define LONGEST_FACTS (16 * WK_BLOCK_SIZE)

/* Returns FALSE if it needs more bytes. @text is not empty. */
typedef gboolean Step (WkJsonReader *reader, WkSpan *text);

/* The members of the object form that are read. */
static const struct
{
  const char *key;
  char opener;
  State state; /* IN_OBJECT for facts */
} parts[] = {
  { "traceEvents", '[', IN_EVENTS },
  { "systemTraceEvents", '"', IN_KERNEL_TEXT },
  { "androidProcessDump", '"', IN_KERNEL_TEXT },
  { "metadata", '{', IN_OBJECT },
  { "otherData", '{', IN_OBJECT },
};

WkJsonReader *
wk_json_reader_new (WkBuilder *builder, WkStringPool *strings, guint64 offset, gboolean in_page)
{
  WkJsonReader *reader = g_new0 (WkJsonReader, 1);

  wk_json_sink_init (&reader->sink, builder, strings);
  reader->in_page = in_page;
  reader->held = g_string_new (NULL);
  reader->offset = offset;
  return reader;
}

void
wk_json_reader_free (WkJsonReader *reader)
{
  g_clear_pointer (&reader->lines, wk_json_lines_free);
  wk_json_sink_clear (&reader->sink);
  wk_json_batch_clear (&reader->batch);
  g_string_free (reader->held, TRUE);
  g_free (reader);
}

/* Takes spaces off @text, and returns its next byte, or 0 at its end. */
static char
reach (WkSpan *text)
{
  text->at = wire_json_skip_space (text->at, text->end);
  return wk_span_first (*text);
}

/* Takes `"key":` off @text, and returns WIRE_JSON_KEY if a value follows. */
WireJsonKind
wk_json_take_key (WkSpan *text, WireJsonToken *key)
{
  WireJsonMembers members = { text->at, text->end };
  const gboolean is_key = !wk_span_is_empty (*text) && wire_json_take_key (&members, key) &&
                          wire_json_reach_token (&members);

  text->at = members.at;
  return is_key ? WIRE_JSON_KEY : wire_json_failure (&members);
}

/* Returns its place in parts[], or -1. */
static int
find_part (const WireJsonToken *key)
{
  for (int i = 0; i < (int) G_N_ELEMENTS (parts); i++)
    if (wk_span_equals (wk_json_span (key), parts[i].key))
      return i;
  return -1;
}

gboolean
wk_json_reader_reads_part (const WireJsonToken *key)
{
  return find_part (key) >= 0;
}

/* ---- Around the document ---- */

static gboolean
skip_banner (WkJsonReader *reader, WkSpan *text)
{
  WkSpan rest = *text;
  WkSpan line;
  gboolean begins;
  char opener;
  char next;

  wk_span_skip (&rest, "\xef\xbb\xbf");
  opener = reach (&rest);
  line = rest;
  rest.at += !wk_span_is_empty (rest);
  next = reach (&rest);
  if (wk_span_length (rest) < 2 && can_wait (reader, *text, LOOKAHEAD))
    return FALSE;
  begins = opener == 0 || (opener == '{' && strchr ("\"}", next) != NULL) ||
           (opener == '[' && strchr ("{],", next) != NULL) || reader->in_page;
  if (!begins && wk_span_skip_past (&line, "\n"))
    wk_builder_count (reader->sink.builder, WK_FAULT_BANNER_LINE, 1, 0, NULL, 0);
  else if (!begins && can_wait (reader, *text, LOOKAHEAD))
    return FALSE;
  else
    reader->state = OUTSIDE;
  *text = line;
  return TRUE;
}

/* An object with no array around it is the object form, or the first of one event a line. */
static gboolean
open_object (WkJsonReader *reader, WkSpan *text)
{
  WireJsonToken token = { 0 };
  WireJson json;

  wire_json_init (&json);
  wire_json_feed (&json, text->at, text->at + MIN (wk_span_length (*text), LOOKAHEAD));
  while (wire_json_next (&json, &token) > WIRE_JSON_ERROR && json.depth > 0)
    if (token.kind == WIRE_JSON_KEY && json.depth == 1 && !token.is_partial)
      {
        if (find_part (&token) >= 0 && parts[find_part (&token)].state != IN_OBJECT)
          break;
        if (wk_span_equals (wk_json_span (&token), "ph"))
          {
            reader->state = IN_EVENTS;
            return TRUE;
          }
      }
  if (token.kind == WIRE_JSON_MORE && can_wait (reader, *text, LOOKAHEAD))
    return FALSE;
  if (token.kind == WIRE_JSON_ERROR)
    return wk_json_reader_lose (reader, text, token.kind, json.at);
  text->at++;
  reader->in_object = TRUE;
  reader->state = IN_OBJECT;
  return TRUE;
}

static gboolean
read_outside (WkJsonReader *reader, WkSpan *text)
{
  const char next = wk_json_reach_item (text);

  if (wk_span_is_empty (*text))
    return TRUE;
  if (next == '{')
    return open_object (reader, text);
  if (next == '[')
    {
      text->at++;
      reader->in_array = reader->saw_events = TRUE;
      reader->state = IN_EVENTS;
      return TRUE;
    }
  /* A block's end tag comes here if it was split between two blocks of the source. */
  if (reader->in_page && next == '<')
    {
      reader->damage_end = G_MAXINT64;
      reader->state = LOST;
      return TRUE;
    }
  return wk_json_reader_lose (reader, text, WIRE_JSON_ERROR, text->at);
}

/* ---- Inside it ---- */

static gboolean
read_events (WkJsonReader *reader, WkSpan *text)
{
  /* In pieces, so that the batch stays small; but an event may be larger. */
  WkSpan piece = { text->at, text->at + MIN (wk_span_length (*text), WK_BLOCK_SIZE) };
  WkJsonEvent event = { 0 };
  const char *stop;

  if (wk_json_reach_item (text) == '{')
    {
      const WireJsonKind kind = wk_json_event_parse (up_to_longest (*text), &event, &stop);

      if (kind == WIRE_JSON_MORE && can_wait (reader, *text, WK_JSON_LONGEST_EVENT))
        return FALSE;
      if (kind != WIRE_JSON_OBJECT_END)
        return wk_json_reader_lose (reader, text, kind, stop);
      piece = (WkSpan){ text->at, MAX (piece.end, stop) };
      wk_json_parser_run (reader->sink.parser, piece, offset_of (reader, piece.at), &reader->batch);
      wk_json_sink_add (&reader->sink, &reader->batch);
      text->at = reader->batch.text.end;
    }
  else if (wk_span_skip (text, "]"))
    {
      reader->in_array = FALSE;
      reader->state = reader->in_object ? IN_OBJECT : OUTSIDE;
    }
  else if (!wk_span_is_empty (*text))
    return wk_json_reader_lose (reader, text, WIRE_JSON_ERROR, text->at);
  return TRUE;
}

/* Returns FALSE if it needs more bytes. @value is the text from the member's value on. */
static gboolean
read_facts (WkJsonReader *reader, const WireJsonToken *key, WkSpan value)
{
  WireJsonMembers members = { value.at, value.at + MIN (wk_span_length (value), LONGEST_FACTS) };
  WireJsonToken facts;

  if (wire_json_take_nested (&members, &facts))
    wk_json_sink_add_facts (&reader->sink, key, &facts);
  else if (members.at == value.end && can_wait (reader, value, LONGEST_FACTS))
    return FALSE;
  return TRUE;
}

/* Members that hold recorded data, which the user would miss. @value is the text from the value on.
 */
static void
count_unread_data (WkJsonReader *reader, const WireJsonToken *key, WkSpan value)
{
  static const char *const keys[] = { "samples", "stackFrames", "powerTraceAsString" };
  WkSpan inside = { value.at + 1, value.end };
  const char closer = *value.at == '[' ? ']' : *value.at == '{' ? '}' : '"';

  if (*value.at == 'n' || reach (&inside) == closer)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (wk_span_equals (wk_json_span (key), keys[i]))
      wk_builder_count_at (reader->sink.builder, WK_FAULT_UNREAD_BLOCK, 1,
                           offset_of (reader, value.at), keys[i]);
}

static gboolean
open_value (WkJsonReader *reader, const WireJsonToken *key, WkSpan *value)
{
  const int part = find_part (key);
  State state = part >= 0 && *value->at == parts[part].opener ? parts[part].state : IN_OTHER_VALUE;
  WkSpan inside = { value->at + 1, value->end };

  /* Whether it is empty must not depend on where a block ends. */
  reach (&inside);
  if (wk_span_is_empty (inside) && can_wait (reader, *value, LOOKAHEAD))
    return FALSE;
  if (state == IN_OBJECT && !read_facts (reader, key, *value))
    return FALSE;
  /* A page has its kernel text in a block of its own, and gets its lines back unquoted. */
  if (state == IN_KERNEL_TEXT && reader->in_page)
    {
      if (!wk_span_starts (*value, "\"\""))
        wk_builder_count_at (reader->sink.builder, WK_FAULT_UNREAD_BLOCK, 1,
                             offset_of (reader, value->at), NULL);
      state = IN_OTHER_VALUE;
    }
  if (state == IN_EVENTS || state == IN_KERNEL_TEXT)
    {
      value->at++;
      reader->in_array = state == IN_EVENTS;
      reader->saw_events = TRUE;
    }
  else
    {
      count_unread_data (reader, key, *value);
      state = IN_OTHER_VALUE;
      wire_json_init (&reader->other);
    }
  reader->state = state;
  return TRUE;
}

static gboolean
read_member (WkJsonReader *reader, WkSpan *text)
{
  WireJsonToken key;
  WireJsonKind kind;
  WkSpan rest;

  if (wk_json_reach_item (text) == '}')
    {
      text->at++;
      reader->in_object = FALSE;
      reader->state = OUTSIDE;
      return TRUE;
    }
  rest = *text;
  kind = wk_json_take_key (&rest, &key);
  if (kind == WIRE_JSON_MORE && wk_span_length (*text) < LOOKAHEAD)
    return FALSE;
  if (kind != WIRE_JSON_KEY)
    {
      const char *const start = text->at;

      wk_json_reader_lose (reader, text, WIRE_JSON_ERROR, rest.at);
      /* A stray bracket may have ended the events, and this be the next. */
      if (*start == '{')
        text->at = start;
      return TRUE;
    }
  if (!open_value (reader, &key, &rest))
    return FALSE;
  *text = rest;
  return TRUE;
}

static gboolean
skip_value (WkJsonReader *reader, WkSpan *text)
{
  WireJson *json = &reader->other;
  WireJsonToken token = { 0 };
  WireJsonKind kind;

  wire_json_feed (json, text->at, text->end);
  kind = json->depth > 0 ? wire_json_leave (json, 0) : wire_json_next (json, &token);
  text->at = json->at;
  if (kind == WIRE_JSON_ERROR)
    return wk_json_reader_lose (reader, text, kind, text->at);
  if (kind != WIRE_JSON_MORE && json->depth == 0 && !token.is_partial)
    reader->state = IN_OBJECT;
  return TRUE;
}

static gboolean
read_kernel_line (WkJsonReader *reader, WkSpan *text)
{
  const guint64 offset = offset_of (reader, text->at);
  WkSpan rest = *text;
  WireJsonToken line;
  const char ending = wk_json_take_line (&rest, &line);

  /* A line that the file's end cuts might read as another event. */
  if (ending == 0 && line.length < WK_BLOCK_SIZE)
    return FALSE;
  if (reader->lines == NULL)
    reader->lines = wk_json_lines_new (&reader->sink);
  if (!reader->in_long_line && line.length < WK_BLOCK_SIZE)
    wk_json_lines_add (reader->lines, &line, offset);
  else if (!reader->in_long_line)
    wk_builder_count_at (reader->sink.builder, WK_FAULT_LONG_LINE, 1, offset, NULL);
  reader->in_long_line = ending == 0;
  text->at = ending == 0 ? line.text + line.length : rest.at;
  if (ending == '"')
    reader->state = IN_OBJECT;
  return TRUE;
}

static Step *const steps[N_STATES] = {
  [IN_BANNER] = skip_banner,      [OUTSIDE] = read_outside,
  [IN_OBJECT] = read_member,      [IN_EVENTS] = read_events,
  [IN_OTHER_VALUE] = skip_value,  [IN_KERNEL_TEXT] = read_kernel_line,
  [LOST] = wk_json_reader_search,
};

/* ---- Taking bytes ---- */

/* Returns how many bytes it used. */
static gsize
run_steps (WkJsonReader *reader, WkSpan text)
{
  gsize left;

  reader->first = text.at;
  while (!wk_span_is_empty (text) && steps[reader->state](reader, &text))
    ;
  reader->offset = offset_of (reader, text.at);
  /* Doubling keeps the time for a large event linear. */
  left = wk_span_length (text);
  reader->retry_size = left < LOOKAHEAD ? 0 : MIN (2 * left, WK_JSON_LONGEST_EVENT);
  return text.at - reader->first;
}

static void
run_held (WkJsonReader *reader)
{
  GString *held = reader->held;

  g_string_erase (held, 0,
                  (gssize) run_steps (reader, (WkSpan){ held->str, held->str + held->len }));
}

void
wk_json_reader_locate (WkJsonReader *reader, guint64 place)
{
  wk_json_sink_locate (&reader->sink, reader->offset + reader->held->len, place);
}

void
wk_json_reader_feed (WkJsonReader *reader, WkSpan text)
{
  const gboolean was_holding = reader->held->len > 0;

  if (!was_holding)
    text.at += run_steps (reader, text);
  g_string_append_len (reader->held, text.at, (gssize) wk_span_length (text));
  if (was_holding && reader->held->len >= reader->retry_size)
    run_held (reader);
}

void
wk_json_reader_offer (WkJsonReader *reader, WkJsonBatch *batch)
{
  if (reader->state != IN_EVENTS || reader->held->len > 0)
    {
      wk_json_reader_feed (reader, batch->text);
      return;
    }
  wk_json_sink_add (&reader->sink, batch);
  reader->offset += wk_span_length (batch->text);
}

void
wk_json_reader_offer_lines (WkJsonReader *reader, WkLineBatch *batch)
{
  if (reader->state != IN_KERNEL_TEXT || reader->held->len > 0 || reader->lines == NULL ||
      reader->in_long_line)
    {
      wk_json_reader_feed (reader, batch->quoted);
      return;
    }
  wk_json_lines_add_batch (reader->lines, batch);
  reader->offset += wk_span_length (batch->quoted);
}

static void
explain_no_events (const WkJsonReader *reader, GError **error)
{
  const WkFaultCount *faults = wk_builder_summary (reader->sink.builder)->faults;
  const WkFaultCount *bad = &faults[WK_FAULT_BAD_EVENT];
  g_autofree char *kept = wk_string_pool_dup (reader->sink.strings, bad->first_text);
  g_autofree char *cause = wk_message_translate (kept);

  if (bad->count > 0)
    g_set_error (
        error, WK_ERROR, WK_ERROR_NOT_A_TRACE,
        _("Nothing in this JSON is a trace event. The first that should be one is at byte "
                   "%llu: %s"),
           (unsigned long long) bad->first_byte - 1, cause);
  else if (faults[WK_FAULT_CUT_FILE].count > 0)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_EMPTY,
                         _("The file is cut short before its first event."));
  else if (reader->saw_events || reader->state == IN_EVENTS)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_EMPTY,
                         _("The trace holds no events, or only metadata."));
  else
    g_set_error_literal (error, WK_ERROR, WK_ERROR_NOT_A_TRACE,
                         _("This is JSON, but not a trace: it has no “traceEvents”."));
}

gboolean
wk_json_reader_finish (WkJsonReader *reader, gboolean is_whole, GError **error)
{
  reader->is_last = is_whole;
  run_held (reader);
  if (reader->lines != NULL)
    wk_json_lines_finish (reader->lines);
  if (is_whole && (reader->has_open_event ||
                   (reader->state != LOST && (reader->in_array || reader->in_object))))
    wk_builder_count_at (reader->sink.builder, WK_FAULT_CUT_FILE, 1, reader->offset, NULL);
  if (reader->sink.n_records == 0)
    explain_no_events (reader, error);
  return reader->sink.n_records > 0;
}
