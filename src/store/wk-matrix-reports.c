#include "wk-matrix-reports.h"

#include "wk-facts.h"
#include "wk-three-way.h"

static int
costliest_first (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const WkMatrixReport *reports = user_data;
  const WkTime first = reports[*(const guint32 *) a].cost;
  const WkTime second = reports[*(const guint32 *) b].cost;

  return WK_THREE_WAY (second, first);
}

GArray *
wk_matrix_reports_by_cost (const WkTrace *trace)
{
  GArray *order = g_array_sized_new (FALSE, FALSE, sizeof (guint32), trace->n_matrix_reports);

  for (guint32 i = 0; i < trace->n_matrix_reports; i++)
    g_array_append_val (order, i);
  g_array_sort_with_data (order, costliest_first, (gpointer) trace->matrix_reports);
  return order;
}

const WkMatrixReport *
wk_event_matrix_report (const WkTrace *trace, WkEventId event)
{
  guint32 low = 0;

  if (trace->n_matrix_reports == 0 || event >= trace->n_events)
    return NULL;
  for (guint32 high = trace->n_matrix_reports; high - low > 1;)
    {
      const guint32 middle = low + (high - low) / 2;

      *(trace->matrix_reports[middle].first_event <= event ? &low : &high) = middle;
    }
  return &trace->matrix_reports[low];
}

char *
wk_matrix_report_when (const WkTrace *trace, const WkMatrixReport *report)
{
  g_autoptr (GDateTime) made =
      report->time > 0 ? g_date_time_new_from_unix_local (report->time / 1000) : NULL;

  return made != NULL ? g_date_time_format (made, "%F %T %z")
                      : g_strdup (wk_trace_string (trace, report->logged));
}

const char *
wk_trace_mapping (const WkTrace *trace)
{
  const WkProperty *fact = wk_trace_property (trace, WK_PROPERTY_FACT, WK_MAPPING_FACT);

  return fact != NULL ? wk_trace_string (trace, fact->value) : NULL;
}
