#include "wk-log-pane.h"

#include <glib/gi18n.h>

#include "wk-labels.h"

typedef enum
{
  COLUMN_OFFSET,
  COLUMN_CLOCK,
  COLUMN_THREAD,
  COLUMN_LEVEL,
  COLUMN_TAG,
  COLUMN_MESSAGE,
  N_COLUMNS
} Column;

static const WkTableColumn columns[N_COLUMNS] = {
  [COLUMN_OFFSET] = { NC_ ("column", "Time (ms)"), WK_COLUMN_NUMBER },
  [COLUMN_CLOCK] = { NC_ ("column", "Clock"), WK_COLUMN_NUMBER },
  [COLUMN_THREAD] = { NC_ ("column", "Thread"), WK_COLUMN_NAME, 20 },
  [COLUMN_LEVEL] = { NC_ ("column", "Level"), .width = 8 },
  [COLUMN_TAG] = { NC_ ("column", "Tag"), WK_COLUMN_NAME, 20 },
  [COLUMN_MESSAGE] = { NC_ ("column", "Message"), WK_COLUMN_EXPAND },
};

/* The time of day as logcat prints it, where the trace tells it; else the timestamp. */
static char *
clock_text (const WkSummary *summary, WkTime time)
{
  const WkTime wall = time + summary->wall_offset;
  g_autoptr (GDateTime) date = summary->wall_offset != 0 && wall >= 0
                                   ? g_date_time_new_from_unix_local (wall / WK_SEC)
                                   : NULL;

  if (date == NULL)
    return g_strdup (wk_time_ftrace (time).text);
  return g_strdup_printf ("%02d:%02d:%02d.%03d", g_date_time_get_hour (date),
                          g_date_time_get_minute (date), g_date_time_get_second (date),
                          (int) (wall % WK_SEC / WK_MSEC));
}

static void
append_cell (WkListedEvent *listed, guint column, GString *out)
{
  const WkTrace *trace = listed->trace;
  const WkRowData *line = &trace->data[wk_log_first_from (trace, listed->log, listed->event)];
  const WkTime time = wk_event_time (trace, listed->event);
  const WkUtid utid = wk_trace_event (trace, listed->event).utid;
  g_autofree char *label = NULL;

  switch (column)
    {
    case COLUMN_OFFSET:
      wk_cell_append_readable (&listed->offset, out);
      break;
    case COLUMN_CLOCK:
      label = clock_text (trace->summary, time);
      break;
    case COLUMN_THREAD:
      label = utid != WK_NONE ? wk_thread_label (trace, utid) : NULL;
      break;
    case COLUMN_LEVEL:
      g_string_append (out, wk_log_priority_title (line->priority));
      break;
    case COLUMN_TAG:
      g_string_append (out, wk_trace_string (trace, line->log.tag));
      break;
    default:
      g_string_append (out, wk_trace_string (trace, line->log.message));
      break;
    }
  if (label != NULL)
    g_string_append (out, label);
}

static char *
describe_count (guint count, guint total)
{
  if (count == total)
    return g_strdup_printf (ngettext ("%'u line", "%'u lines", total), total);
  return g_strdup_printf (ngettext ("%'u of %'u line", "%'u of %'u lines", total), count, total);
}

GtkWidget *
wk_log_pane_new (WkSession *session)
{
  static const WkListKind kind = {
    .is_log = TRUE,
    .facets = { WK_FACET_LEVEL, WK_FACET_TAG, WK_FACET_PROCESS },
    .columns = columns,
    .n_columns = N_COLUMNS,
    .append_cell = append_cell,
    .describe_count = describe_count,
    .placeholder = N_ ("Text in a tag or a message"),
    .pattern_label = N_ ("Filter by text"),
    .no_match = N_ ("No Lines Match"),
  };

  return wk_list_pane_new (session, &kind);
}
