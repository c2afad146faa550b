#include "wk-matrix-reports.h"
#include "wk-matrix.h"
#include "wk-methods.h"

typedef struct
{
  const WkMethod *method;
  gint64 count;
  gint32 cost;
} Row;

static gboolean
find_row (const WkTrace *trace, WkEventId event, Row *row, GError **error)
{
  const guint64 place = wk_event_place (trace, event);
  const WkSliceExtra *extra = wk_event_extra (trace, event);

  if (place >> 32 >= trace->n_methods)
    {
      wk_event_reader_fail (error);
      return FALSE;
    }
  *row = (Row){ &trace->methods[place >> 32], extra != NULL ? extra->more_calls + (gint64) 1 : 1,
                (gint32) place };
  return TRUE;
}

static gboolean
decode_line (WkEventReader *reader,
             gpointer state,
             WkEventId event,
             GString *line,
             gsize *payload,
             GError **error)
{
  const WkTrace *trace = wk_event_reader_trace (reader);
  Row row;

  if (!find_row (trace, event, &row, error))
    return FALSE;
  *payload = g_string_append (line, "matrix_call: ")->len;
  g_string_append_printf (
      line, "%s%s method_id=%" G_GUINT64_FORMAT " count=%" G_GINT64_FORMAT " cost_ms=%d",
      wk_trace_string (trace, row.method->name), wk_trace_string (trace, row.method->signature),
      row.method->id, row.count, row.cost);
  return TRUE;
}

static gboolean
decode_fields (WkEventReader *reader, gpointer state, WkEventId event, GError **error)
{
  const WkTrace *trace = wk_event_reader_trace (reader);
  const WkMatrixReport *report = wk_event_matrix_report (trace, event);
  g_autofree char *when = NULL;
  Row row;

  if (!find_row (trace, event, &row, error))
    return FALSE;
  wk_add_text_field (reader, "method", wk_trace_string (trace, row.method->name));
  wk_add_text_field (reader, "signature", wk_trace_string (trace, row.method->signature));
  wk_add_integer_field (reader, "method_id", (gint64) row.method->id);
  wk_add_integer_field (reader, "count", row.count);
  wk_add_integer_field (reader, "cost_ms", row.cost);
  if (report == NULL)
    return TRUE;
  wk_add_integer_field (reader, "report_id", report - trace->matrix_reports);
  if (report->first_event != event)
    return TRUE;
  when = wk_matrix_report_when (trace, report);
  wk_add_text_field (reader, "kind", wk_trace_string (trace, report->kind));
  wk_add_text_field (reader, "scene", wk_trace_string (trace, report->scene));
  wk_add_text_field (reader, "stack_key", wk_trace_string (trace, report->key));
  wk_add_text_field (reader, "reported", when);
  return TRUE;
}

const WkEventDecoder wk_matrix_decoder = { NULL, NULL, decode_line, decode_fields };
