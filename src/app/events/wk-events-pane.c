#include "wk-events-pane.h"

#include <glib/gi18n.h>

#include "wk-labels.h"

typedef enum
{
  COLUMN_OFFSET,
  COLUMN_TIMESTAMP,
  COLUMN_CPU,
  COLUMN_THREAD,
  COLUMN_NAME,
  COLUMN_PAYLOAD,
  N_COLUMNS
} Column;

static const WkTableColumn columns[N_COLUMNS] = {
  [COLUMN_OFFSET] = { NC_ ("column", "Time (ms)"), WK_COLUMN_NUMBER },
  [COLUMN_TIMESTAMP] = { NC_ ("column", "Timestamp"), WK_COLUMN_NUMBER },
  [COLUMN_CPU] = { NC_ ("column", "CPU"), WK_COLUMN_NUMBER },
  [COLUMN_THREAD] = { NC_ ("column", "Thread"), WK_COLUMN_NAME, 20 },
  [COLUMN_NAME] = { NC_ ("column", "Event"), WK_COLUMN_NAME, 20 },
  [COLUMN_PAYLOAD] = { NC_ ("column", "Data"), WK_COLUMN_EXPAND },
};

static void
append_cell (WkListedEvent *listed, guint column, GString *out)
{
  const WkTrace *trace = listed->trace;
  const WkEvent event = wk_trace_event (trace, listed->event);
  const WkTime time = wk_event_time (trace, listed->event);
  g_autofree char *label = NULL;
  const char *text = NULL;

  switch (column)
    {
    case COLUMN_OFFSET:
      wk_cell_append_readable (&listed->offset, out);
      break;
    case COLUMN_TIMESTAMP:
      g_string_append (out, wk_time_ftrace (time).text);
      break;
    case COLUMN_CPU:
      if (event.cpu != WK_NO_CPU)
        g_string_append_printf (out, "%u", event.cpu);
      break;
    case COLUMN_THREAD:
      if (event.utid != WK_NONE)
        label = wk_thread_label (trace, event.utid);
      text = label;
      break;
    case COLUMN_NAME:
      text = wk_trace_string (trace, trace->event_types[event.type].name);
      break;
    default:
      if (listed->error == NULL)
        text = wk_event_reader_payload (listed->reader, listed->event, &listed->error);
      break;
    }
  if (text != NULL)
    g_string_append (out, text);
}

static char *
describe_count (guint count, guint total)
{
  if (count == total)
    return g_strdup_printf (ngettext ("%'u event", "%'u events", total), total);
  return g_strdup_printf (ngettext ("%'u of %'u event", "%'u of %'u events", total), count, total);
}

GtkWidget *
wk_events_pane_new (WkSession *session)
{
  static const WkListKind kind = {
    .facets = { WK_FACET_NAME, WK_FACET_CPU, WK_FACET_THREAD },
    .columns = columns,
    .n_columns = N_COLUMNS,
    .cpu_column = COLUMN_CPU,
    .append_cell = append_cell,
    .describe_count = describe_count,
    .placeholder = N_ ("Regular expression, such as pid.*1234"),
    .pattern_label = N_ ("Filter by regular expression"),
    .no_match = N_ ("No Events Match"),
  };

  return wk_list_pane_new (session, &kind);
}
