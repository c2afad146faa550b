#include "wk-field-view.h"

#include <math.h>

#include "wk-interned.h"
#include "wk-packet-frame.h"
#include "wk-sequence.h"

#define DEEPEST 64
#define LONGEST_NUMBER 32
#define MOST_SHOWN 1000000

static WkField *
add (WkFieldView *view, const char *key, const char *text, gsize length)
{
  if (view->n_shown++ > 0 && view->line != NULL)
    g_string_append_c (view->line, ' ');
  if (view->line == NULL)
    return wk_event_reader_add_field (view->reader, key, strlen (key), text, length);
  g_string_append (view->line, key);
  g_string_append_c (view->line, '=');
  g_string_append_len (view->line, text, (gssize) length);
  g_strdelimit (view->line->str + view->line->len - length, "\r\n", ' ');
  return NULL;
}

void
wk_view_text (WkFieldView *view, const char *key, WireBytes text)
{
  add (view, key, text.at != NULL ? (const char *) text.at : "", wire_size (text));
}

void
wk_view_string (WkFieldView *view, const char *key, const char *text)
{
  add (view, key, text, strlen (text));
}

static void
add_integer (WkFieldView *view, const char *key, const char *text, gint64 value)
{
  WkField *field = add (view, key, text, strlen (text));

  if (field == NULL)
    return;
  field->is_integer = TRUE;
  field->integer = value;
}

void
wk_view_boolean (WkFieldView *view, const char *key, gboolean value)
{
  add_integer (view, key, value ? "true" : "false", value != FALSE);
}

void
wk_view_integer (WkFieldView *view, const char *key, gint64 value)
{
  char text[LONGEST_NUMBER];

  g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT, value);
  add_integer (view, key, text, value);
}

void
wk_view_unsigned (WkFieldView *view, const char *key, guint64 value)
{
  char text[LONGEST_NUMBER];

  g_snprintf (text, sizeof text, "%" G_GUINT64_FORMAT, value);
  if (value <= G_MAXINT64)
    add_integer (view, key, text, (gint64) value);
  else
    wk_view_string (view, key, text);
}

void
wk_view_hex (WkFieldView *view, const char *key, guint64 value)
{
  char text[LONGEST_NUMBER];

  g_snprintf (text, sizeof text, "0x%" G_GINT64_MODIFIER "x", value);
  add_integer (view, key, text, (gint64) value);
}

void
wk_view_real (WkFieldView *view, const char *key, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  WkField *field;

  g_ascii_formatd (text, sizeof text, "%.15g", value);
  if (g_ascii_strtod (text, NULL) != value)
    g_ascii_dtostr (text, sizeof text, value);
  field = add (view, key, text, strlen (text));
  if (field == NULL)
    return;
  field->is_real = isfinite (value);
  field->real = value;
}

WireBytes
wk_view_interned (WkFieldView *view, guint32 table, guint64 iid)
{
  const WkInternedName name = { iid, wire_find (view->packet.bytes, WK_PACKET_SEQUENCE).value,
                                table };

  return wk_interned_find (wk_event_reader_trace (view->reader), name, view->packet.place);
}

const WkSchema *
wk_schema_find (const WkSchema *schema, guint32 number)
{
  for (; schema != NULL && schema->number != 0; schema++)
    if (schema->number == number)
      return schema;
  if (schema == NULL || schema->show != NULL)
    return schema;
  return wk_schema_find (schema->message, number);
}

static void
show_number (WkFieldView *view, const char *key, const WireField *field, const WkSchema *schema)
{
  const WkFieldType type = schema != NULL ? schema->type : WK_FIELD_INT;

  if (schema != NULL && field->value < schema->n_names && schema->names[field->value] != NULL)
    wk_view_string (view, key, schema->names[field->value]);
  else if (type == WK_FIELD_DOUBLE || type == WK_FIELD_FLOAT)
    wk_view_real (view, key, wire_real (*field));
  else if (type == WK_FIELD_HEX)
    wk_view_hex (view, key, field->value);
  else if (type == WK_FIELD_SINT)
    wk_view_integer (view, key, wire_zigzag (field->value));
  else if (type != WK_FIELD_INT)
    wk_view_unsigned (view, key, field->value);
  else
    wk_view_integer (view, key,
                     field->type == WIRE_FIXED32 ? (gint32) field->value : (gint64) field->value);
}

static gboolean
is_text (WireBytes bytes)
{
  for (const guint8 *at = bytes.at; at < bytes.end; at++)
    if (*at < ' ' && (at == bytes.at || !g_ascii_isspace (*at)))
      return FALSE;
  return g_utf8_validate_len ((const char *) bytes.at, wire_size (bytes), NULL);
}

void
wk_view_field (WkFieldView *view, const char *key, const WireField *field, const WkSchema *schema)
{
  WireBytes entry = { 0 };

  if (schema != NULL && schema->interned != 0 && field->type != WIRE_BYTES)
    entry = wk_view_interned (view, schema->interned, field->value);

  if (schema != NULL && schema->show != NULL)
    {
      if (view->depth++ < DEEPEST)
        schema->show (view, key, field);
      view->depth--;
    }
  else if (entry.at != NULL && schema->message != NULL)
    wk_view_message (view, key, entry, schema->message);
  else if (entry.at != NULL)
    wk_view_text (view, key, wire_find (entry, WK_INTERNED_TEXT).bytes);
  else if (field->type != WIRE_BYTES)
    show_number (view, key, field, schema);
  else if (schema != NULL ? schema->type == WK_FIELD_MESSAGE
                          : !is_text (field->bytes) && wire_is_message (field->bytes))
    wk_view_message (view, key, field->bytes, schema != NULL ? schema->message : NULL);
  else
    wk_view_text (view, key, field->bytes);
}

/* @index counts the values of a repeated field. */
static void
show_value (WkFieldView *view,
            const char *prefix,
            const WireField *field,
            const WkSchema *schema,
            guint *index)
{
  g_autoptr (GString) key = g_string_new (prefix);

  if (key->len > 0 && (schema == NULL || *schema->name != '\0'))
    g_string_append_c (key, '.');
  if (schema == NULL)
    g_string_append_printf (key, "field_%u", field->number);
  else
    g_string_append (key, schema->name);
  if (schema != NULL && schema->is_repeated && *schema->name != '\0')
    g_string_append_printf (key, "[%u]", (*index)++);
  wk_view_field (view, key->str, field, schema);
}

static WireType
packed_type (WkFieldType type)
{
  if (type == WK_FIELD_FLOAT)
    return WIRE_FIXED32;
  return type == WK_FIELD_FIXED64 || type == WK_FIELD_DOUBLE ? WIRE_FIXED64 : WIRE_VARINT;
}

void
wk_view_message (WkFieldView *view, const char *prefix, WireBytes message, const WkSchema *schema)
{
  gsize n_rows = 0;
  g_autofree guint *indices = NULL;
  WireField field;

  while (schema != NULL && schema[n_rows].number != 0)
    n_rows++;
  indices = g_new0 (guint, n_rows + 1);
  view->depth++;
  /* An interned entry may name itself, many times over. */
  while (view->depth <= DEEPEST && view->n_shown < MOST_SHOWN && wire_next (&message, &field))
    {
      const WkSchema *row = wk_schema_find (schema, field.number);
      guint *index = &indices[row != NULL && row->is_repeated ? (gsize) (row - schema) : n_rows];

      if (row != NULL && row->type < WK_FIELD_STRING && row->is_repeated &&
          field.type == WIRE_BYTES)
        {
          WireField value = { field.number, packed_type (row->type) };

          while (wire_number (&field.bytes, value.type, &value.value))
            show_value (view, prefix, &value, row, index);
        }
      else if (row == NULL || row->type != WK_FIELD_HIDDEN)
        show_value (view, prefix, &field, row, index);
    }
  view->depth--;
}

void
wk_append_event_columns (GString *line, const WkTrace *trace, WkEventId id)
{
  const WkEvent event = wk_trace_event (trace, id);
  const WkThread *thread = event.utid != WK_NONE ? &trace->threads[event.utid] : NULL;

  if (thread != NULL)
    {
      const char *name =
          event.utid == WK_UTID_IDLE ? "<idle>" : wk_trace_string (trace, thread->name);

      g_string_append_printf (line, "%16s-%-7" G_GINT64_FORMAT " ", *name != '\0' ? name : "<...>",
                              thread->tid);
    }
  else
    g_string_append_printf (line, "%25s", "");
  if (thread != NULL && thread->upid != WK_NONE && thread->upid != WK_UPID_IDLE)
    g_string_append_printf (line, "(%7" G_GINT64_FORMAT ") ", trace->processes[thread->upid].pid);
  else
    g_string_append (line, "(-------) ");
  if (event.cpu != WK_NO_CPU)
    g_string_append_printf (line, "[%03u] ", event.cpu);
  g_string_append_printf (line, "%s: %s: ", wk_time_ftrace (wk_event_time (trace, id)).text,
                          wk_trace_string (trace, trace->event_types[event.type].name));
}
