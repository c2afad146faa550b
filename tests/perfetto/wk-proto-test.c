#include "wk-proto-test.h"

#include "wk-details.h"
#include "wk-event-reader.h"

GBytes *
wk_proto_encode (const char *text)
{
  g_autoptr (GBytes) input = g_bytes_new_static (text, strlen (text));
  g_autoptr (GSubprocess) protoc =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                            G_SUBPROCESS_FLAGS_STDERR_PIPE,
                        NULL, g_getenv ("WK_PROTOC"), "--encode=Trace", "-I",
                        g_getenv ("WK_PROTOS"), "trace.proto", NULL);
  g_autoptr (GBytes) complaints = NULL;
  GBytes *output = NULL;

  assert_non_null (protoc);
  assert_true (g_subprocess_communicate (protoc, input, NULL, &output, &complaints, NULL));
  if (!g_subprocess_get_successful (protoc))
    fail_msg ("%.*s", (int) g_bytes_get_size (complaints),
              (const char *) g_bytes_get_data (complaints, NULL));
  return output;
}

WkTrace *
wk_proto_load_bytes (const void *bytes, gsize size)
{
  static guint count;
  g_autofree char *name = g_strdup_printf ("%u.pftrace", count++);
  g_autofree char *path = wk_test_write (name, bytes, (gssize) size);

  return wk_test_load (path);
}

WkTrace *
wk_proto_load (const char *text)
{
  g_autoptr (GBytes) bytes = wk_proto_encode (text);

  return wk_proto_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

char *
wk_proto_fields (WkTrace *trace, WkEventId event)
{
  g_autoptr (WkEventReader) reader = wk_event_reader_new (trace);
  GString *out = g_string_new (NULL);
  const WkField *fields;
  guint count;

  assert_in_range (event + 1, 1, trace->n_events);
  fields = wk_event_reader_fields (reader, event, &count, NULL);
  assert_non_null (fields);
  for (guint i = 0; i < count; i++)
    g_string_append_printf (out, "%s=%s;", fields[i].key, fields[i].text);
  return g_string_free (out, FALSE);
}

char *
wk_proto_properties (const WkTrace *trace, WkPropertyKind kind)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < trace->n_properties; i++)
    {
      const WkProperty *property = &trace->properties[i];
      const char *name = wk_trace_string (trace, property->name);

      if (property->kind == kind && kind == WK_PROPERTY_FACT)
        g_string_append_printf (out, "%s=%s;", name, wk_trace_string (trace, property->value));
      else if (property->kind == kind)
        g_string_append_printf (out, "%s=%" G_GUINT64_FORMAT ";", name, property->packets);
    }
  return g_string_free (out, FALSE);
}

char *
wk_proto_dump_details (WkTrace *trace, WkTime time)
{
  WkSelection selection = { WK_SELECTION_ROW, WK_NONE };
  g_autoptr (WkDetails) details = NULL;

  for (WkRow row = 0; row < trace->n_rows; row++)
    if (wk_row_start (trace, row) == time &&
        wk_row_track (trace, row)->type == WK_TRACK_PROCESS_HEAP)
      selection.id = row;
  details = wk_details_new (trace, &selection, NULL);
  assert_non_null (details);
  return wk_details_to_text (details);
}
