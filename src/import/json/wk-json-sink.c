#include "wk-json-sink.h"

/* Facts are for a person to read, and some programs put whole tables among them. */
#define MOST_FACTS 1000
#define LONGEST_FACT 4096

typedef struct
{
  guint64 offset;
  guint64 place;
} Stretch;

void
wk_json_sink_init (WkJsonSink *sink, WkBuilder *builder, WkStringPool *strings)
{
  *sink = (WkJsonSink){
    .builder = builder,
    .strings = strings,
    .parser = wk_json_parser_new (strings),
    .stretches = g_array_new (FALSE, FALSE, sizeof (Stretch)),
    .facts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };
}

void
wk_json_sink_clear (WkJsonSink *sink)
{
  wk_json_parser_free (sink->parser);
  g_array_unref (sink->stretches);
  g_hash_table_unref (sink->facts);
}

void
wk_json_sink_locate (WkJsonSink *sink, guint64 offset, guint64 place)
{
  const Stretch stretch = { offset, place };

  g_array_append_vals (sink->stretches, &stretch, 1);
}

/* Events are built soon after they are read, so the search starts from the end. */
static guint64
place_of (const WkJsonSink *sink, guint64 offset)
{
  for (guint i = sink->stretches->len; i-- > 0;)
    {
      const Stretch *stretch = &g_array_index (sink->stretches, Stretch, i);

      if (stretch->offset <= offset)
        return stretch->place + (offset - stretch->offset);
    }
  return offset;
}

/* ---- Metadata ---- */

static gboolean
add_fact (const GString *path, const WireJsonToken *leaf, gpointer data)
{
  WkJsonSink *sink = data;
  WireJsonToken start = *leaf;

  if (g_hash_table_size (sink->facts) == MOST_FACTS &&
      !g_hash_table_contains (sink->facts, path->str))
    return FALSE;
  g_hash_table_add (sink->facts, g_strdup (path->str));
  start.length = MIN (start.length, LONGEST_FACT);
  wk_builder_set_fact (sink->builder, path->str, wk_json_parser_intern (sink->parser, &start));
  return TRUE;
}

void
wk_json_sink_add_facts (WkJsonSink *sink, const WireJsonToken *name, const WireJsonToken *value)
{
  g_autoptr (GString) root = g_string_new (NULL);

  wk_json_append (root, name);
  wk_json_flatten (value, root->str, add_fact, sink);
}

static const struct
{
  const char *name;
  const char *argument;
  gboolean is_of_thread;
  void (*set_text) (WkBuilder *builder, gint32 id, WkStringId text);
  void (*set_number) (WkBuilder *builder, gint32 id, gint32 number);
} settings[] = {
  { "process_name", "name", FALSE, wk_builder_name_process },
  { "process_labels", "labels", FALSE, wk_builder_label_process },
  { "process_sort_index", "sort_index", FALSE, NULL, wk_builder_rank_process },
  { "thread_name", "name", TRUE, wk_builder_name_thread },
  { "thread_sort_index", "sort_index", TRUE, NULL, wk_builder_rank_thread },
};

static void
apply_setting (WkJsonSink *sink, const WkJsonEvent *event, guint row, const WireJsonToken *value)
{
  gboolean is_real;
  gint64 number;
  double real;
  gint64 pid;
  gint64 tid;
  gint32 id;

  wk_json_parser_ids (sink->parser, event, &pid, &tid);
  id = settings[row].is_of_thread ? wk_builder_declare_thread (sink->builder, pid, tid)
                                  : wk_builder_declare_process (sink->builder, pid);
  if (settings[row].set_text != NULL)
    settings[row].set_text (sink->builder, id, wk_json_parser_intern (sink->parser, value));
  else if (wk_json_number (value, &is_real, &number, &real))
    {
      real = is_real ? real : (double) number;
      settings[row].set_number (sink->builder, id, (gint32) CLAMP (real, G_MININT32, G_MAXINT32));
    }
}

static void
read_metadata (WkJsonSink *sink, WkSpan text)
{
  const WireJsonToken *name;
  const WireJsonToken *arguments;
  WireJsonToken value;
  WkJsonEvent event = { 0 };
  const char *stop;

  wk_json_event_parse (text, &event, &stop);
  name = wk_json_member (&event, WK_JSON_NAME);
  arguments = wk_json_member (&event, WK_JSON_ARGS);
  for (guint row = 0; row < G_N_ELEMENTS (settings); row++)
    if (wk_span_equals (wk_json_span (name), settings[row].name) &&
        wk_json_lookup (arguments, settings[row].argument, &value) != NULL)
      {
        apply_setting (sink, &event, row, &value);
        return;
      }
  if (name != NULL && arguments != NULL)
    wk_json_sink_add_facts (sink, name, arguments);
}

/* ---- Batches ---- */

static void
read_note (WkJsonSink *sink, WkJsonNote *note)
{
  switch (note->kind)
    {
    case WK_JSON_NOTE_PROCESS:
    case WK_JSON_NOTE_THREAD:
      note->who.declared_pid = wk_builder_declare_process (sink->builder, note->who.pid);
      note->who.declared_tid =
          note->kind == WK_JSON_NOTE_THREAD
              ? wk_builder_declare_thread (sink->builder, note->who.pid, note->who.tid)
              : WK_NO_ID;
      break;
    case WK_JSON_NOTE_METADATA:
      read_metadata (sink, note->metadata);
      break;
    case WK_JSON_NOTE_FAULT:
      wk_builder_count_at (sink->builder, note->fault.kind, 1, note->fault.offset,
                           note->fault.cause);
      break;
    }
}

void
wk_json_sink_add (WkJsonSink *sink, WkJsonBatch *batch)
{
  WkJsonNote *notes = (WkJsonNote *) batch->notes->data;

  wk_json_parser_add_names (sink->parser, batch);
  for (guint i = 0; i < batch->notes->len; i++)
    read_note (sink, &notes[i]);
  for (guint i = 0; i < batch->n_records; i++)
    {
      WkRecord *record = &batch->records[i];
      const WkJsonNote *note = record->tid != WK_NO_ID ? &notes[record->tid] : NULL;

      record->place = place_of (sink, record->place);
      if (note == NULL)
        continue;
      record->tid = note->who.declared_tid;
      if (record->track == WK_TRACK_PROCESS_SLICES)
        record->span.pid = note->who.declared_pid;
      else if (record->kind == WK_RECORD_COUNTER)
        record->counter.owner = note->who.declared_pid;
    }
  if (batch->n_records > 0)
    wk_builder_add (sink->builder, batch->records, batch->n_records);
  sink->n_records += batch->n_records;
}
