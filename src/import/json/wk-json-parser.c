#include <glib/gi18n.h>

#include "wire-decimal.h"
#include "wk-json-parser-private.h"

#define FIRST_CAPACITY 4096
#define DIGITS_OF_USEC 3
#define MANY_NAMES 128
#define NO_NAME "[No name]"

/* A count of microseconds with this many digits is a time, and an id, with no further check. */
#define SAFE_DIGITS 15

void
wk_json_batch_clear (WkJsonBatch *batch)
{
  g_clear_pointer (&batch->records, g_free);
  g_clear_pointer (&batch->notes, g_array_unref);
  g_clear_pointer (&batch->names, g_free);
  g_clear_pointer (&batch->unnamed, g_free);
}

WkJsonParser *
wk_json_parser_new (WkStringPool *strings)
{
  WkJsonParser *parser = g_new0 (WkJsonParser, 1);

  parser->scratch = g_string_new (NULL);
  parser->strings.pool = strings;
  return parser;
}

void
wk_json_parser_free (WkJsonParser *parser)
{
  g_string_free (parser->scratch, TRUE);
  g_free (parser);
}

/* ---- Values ---- */

WkStringId
wk_json_parser_intern (WkJsonParser *parser, const WireJsonToken *token)
{
  if (token == NULL)
    return 0;
  if (G_LIKELY (!token->has_escapes))
    return wk_string_cache_add (&parser->strings, token->text, token->length);
  wk_json_append (g_string_truncate (parser->scratch, 0), token);
  return wk_string_cache_add (&parser->strings, parser->scratch->str, parser->scratch->len);
}

/* The usual case of a number: a few digits and nothing else. */
G_ALWAYS_INLINE static inline gboolean
read_plain (const WireJsonToken *token, gint64 *value)
{
  return token->length <= SAFE_DIGITS &&
         wire_decimal_parse_digits (token->text, token->length, value);
}

gboolean
wk_json_parser_time (const WkJsonParser *parser, WkJsonMember member, WkTime *time)
{
  const WireJsonToken *token = wk_json_member (&parser->event, member);

  if (token == NULL)
    return FALSE;
  if (!read_plain (token, time))
    return wire_decimal_parse (token->text, token->length, DIGITS_OF_USEC, time) &&
           *time >= -WK_TIME_MAX && *time <= WK_TIME_MAX;
  *time *= WK_USEC;
  return TRUE;
}

G_ALWAYS_INLINE static inline gint64
read_id (WkJsonParser *parser, const WireJsonToken *token, gint64 otherwise)
{
  WkSpan rest = wk_json_span (token);
  gint64 id;

  if (token == NULL)
    return otherwise;
  if (read_plain (token, &id))
    return id;
  /* A script that keeps its ids in floats writes 7.0. */
  if (wk_span_take_int64 (&rest, &id) && !wk_id_is_text (id) &&
      (wk_span_is_empty (rest) || (token->kind != WIRE_JSON_STRING && wk_span_equals (rest, ".0"))))
    return id;
  return wk_text_id (wk_json_parser_intern (parser, token));
}

void
wk_json_parser_ids (WkJsonParser *parser, const WkJsonEvent *event, gint64 *pid, gint64 *tid)
{
  *pid = read_id (parser, wk_json_member (event, WK_JSON_PID), 0);
  *tid = read_id (parser, wk_json_member (event, WK_JSON_TID), *pid);
}

/* ---- Notes and records ---- */

gint32
wk_json_parser_who (WkJsonParser *parser, WkJsonNoteKind kind)
{
  GArray *notes = parser->batch->notes;
  const WkJsonNote *known;
  guint32 *guess;
  gint64 pid;
  gint64 tid;

  wk_json_parser_ids (parser, &parser->event, &pid, &tid);
  guess =
      &parser->threads[((guint64) pid * 31 + (guint64) tid + kind) % WK_JSON_REMEMBERED_THREADS];
  known = *guess < notes->len ? &g_array_index (notes, WkJsonNote, *guess) : NULL;
  if (known == NULL || known->kind != kind || known->who.pid != pid || known->who.tid != tid)
    {
      const WkJsonNote note = { kind, .who = { pid, tid } };

      *guess = notes->len;
      g_array_append_vals (notes, &note, 1);
    }
  return (gint32) *guess;
}

void
wk_json_parser_fault (WkJsonParser *parser, WkFault fault, const char *cause)
{
  const WkJsonNote note = { WK_JSON_NOTE_FAULT, .fault = { fault, parser->offset, cause } };

  g_array_append_vals (parser->batch->notes, &note, 1);
}

static inline WkRecord *
add_record (WkJsonParser *parser)
{
  WkJsonBatch *batch = parser->batch;
  WkRecord *record;

  if (G_UNLIKELY (batch->n_records == batch->capacity))
    {
      batch->capacity = MAX (FIRST_CAPACITY, batch->capacity * 2);
      batch->records = g_renew (WkRecord, batch->records, batch->capacity);
      batch->names = g_renew (WkStringRequest, batch->names, batch->capacity);
      batch->unnamed = g_renew (guint32, batch->unnamed, batch->capacity);
    }
  record = &batch->records[batch->n_records++];
  wk_record_claim_ahead (record);
  *record = (WkRecord){ .time = parser->time,
                        .place = parser->offset,
                        .tid = WK_NO_ID,
                        .pid = WK_NO_ID,
                        .cpu = WK_NO_CPU,
                        .flags = WK_RECORD_USER };
  return record;
}

WkRecord *
wk_json_parser_add_meaning (WkJsonParser *parser, WkRecordKind kind)
{
  WkRecord *record = add_record (parser);

  record->tid = record[-1].tid;
  record->kind = kind;
  record->flags |= WK_RECORD_SAME_EVENT;
  return record;
}

static inline void
set_name (WkJsonParser *parser, WkRecord *record, WkStringId name)
{
  if (G_UNLIKELY (name == 0) && record->kind != WK_RECORD_SPAN_END)
    name = wk_string_cache_add (&parser->strings, NO_NAME, strlen (NO_NAME));
  record->span.name = name;
}

void
wk_json_parser_name_span (WkJsonParser *parser, WkRecord *record)
{
  const WireJsonToken *name = wk_json_member (&parser->event, WK_JSON_NAME);
  WkJsonBatch *batch = parser->batch;
  WkStringId id;

  if (G_UNLIKELY (name == NULL || name->has_escapes))
    {
      set_name (parser, record, wk_json_parser_intern (parser, name));
      return;
    }
  id = batch->had_only_new_names
           ? 0
           : wk_string_cache_find (&parser->strings, name->text, name->length);
  if (G_LIKELY (id != 0))
    record->span.name = id;
  else
    {
      batch->names[batch->n_names] = (WkStringRequest){ name->text, name->length };
      batch->unnamed[batch->n_names++] = record - batch->records;
    }
}

void
wk_json_parser_add_names (WkJsonParser *parser, WkJsonBatch *batch)
{
  WkStringRequest *names = batch->names;
  const guint count = batch->n_names;
  guint n_new = 0;

  if (count == 0)
    return;
  wk_string_pool_add_all (parser->strings.pool, names, count);
  for (guint i = 0; i < count; i++)
    {
      /* Many a name never comes again, and would only push others out. */
      if (!names[i].is_new &&
          wk_string_cache_find (&parser->strings, names[i].text, names[i].length) == 0)
        wk_string_cache_keep (&parser->strings, names[i].text, names[i].length, names[i].id);
      set_name (parser, &batch->records[batch->unnamed[i]], names[i].id);
      n_new += names[i].is_new;
    }
  batch->n_names = 0;
  batch->had_new_names = n_new >= MAX (MANY_NAMES, count / 2);
  batch->had_only_new_names = batch->had_new_names && n_new >= batch->n_records / 8 * 7;
}

/* Returns why the event is skipped, or NULL. */
static inline const char *
read_event (WkJsonParser *parser, WkSpan text)
{
  const guint8 letter = wk_json_phase (&parser->event);
  const WkJsonPhase *phase = &wk_json_phases[letter];
  const char *cause = NULL;
  WkRecord *record;

  if (G_UNLIKELY (letter == 0))
    return parser->event.present != 0 ? N_ ("It has no “ph”.") : NULL;
  /* A clock sync's time is often another machine's. */
  if (G_UNLIKELY (letter == 'M' || letter == 'c'))
    {
      const WkJsonNote note = { WK_JSON_NOTE_METADATA, .metadata = text };

      g_array_append_vals (parser->batch->notes, &note, 1);
      return NULL;
    }
  if (!wk_json_parser_time (parser, WK_JSON_TS, &parser->time))
    return N_ ("Its “ts” is missing, or is no number of microseconds within 146 years of zero.");

  if (G_UNLIKELY (parser->phase_names[letter] == 0))
    parser->phase_names[letter] = wk_string_pool_add_string (
        parser->strings.pool, phase->name != NULL ? phase->name : "unknown_phase");
  record = add_record (parser);
  record->event = parser->phase_names[letter];
  if (G_LIKELY (phase->read != NULL))
    cause = phase->read (parser, phase, record);
  else
    wk_json_parser_keep_raw (parser, record);
  parser->batch->n_records -= cause != NULL;
  return cause;
}

void
wk_json_parser_keep_raw (WkJsonParser *parser, WkRecord *record)
{
  if (wk_json_member (&parser->event, WK_JSON_TID) != NULL)
    record->tid = wk_json_parser_who (parser, WK_JSON_NOTE_THREAD);
  wk_json_parser_fault (parser, WK_FAULT_UNKNOWN_PHASE, NULL);
}

void
wk_json_parser_run (WkJsonParser *parser, WkSpan text, guint64 offset, WkJsonBatch *batch)
{
  const char *const first = text.at;
  const char *stop;

  if (batch->notes == NULL)
    batch->notes = g_array_new (FALSE, FALSE, sizeof (WkJsonNote));
  g_array_set_size (batch->notes, 0);
  batch->n_names = 0;
  batch->n_records = 0;
  parser->batch = batch;

  for (; wk_json_reach_item (&text) == '{' &&
         wk_json_event_parse (text, &parser->event, &stop) == WIRE_JSON_OBJECT_END;
       text.at = stop)
    {
      const char *cause;

      parser->offset = offset + (text.at - first);
      cause = read_event (parser, (WkSpan){ text.at, stop });
      if (G_UNLIKELY (cause != NULL))
        wk_json_parser_fault (parser, WK_FAULT_BAD_EVENT, cause);
    }
  if (!batch->had_new_names)
    wk_json_parser_add_names (parser, batch);
  batch->text = (WkSpan){ first, text.at };
}
