/* The views of `calls` that are plain lists: classes, sources, dumps and Matrix reports. */

#include <glib/gi18n.h>

#include "wk-cli-calls.h"
#include "wk-matrix-reports.h"
#include "wk-trace-cells.h"

/* ---- Tables ---- */

WkPrinter *
wk_calls_printer_new (const WkCliCallsJob *job,
                      const WkPrinterColumn *columns,
                      const char *const *units,
                      guint count)
{
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);
  g_autofree WkPrinterColumn *translated = g_memdup2 (columns, count * sizeof *columns);
  WkPrinter *printer;

  for (guint i = 0; i < count; i++)
    if (columns[i].title != NULL)
      {
        char *title = units != NULL && units[i] != NULL
            ? g_strdup_printf ("%s (%s)", _(columns[i].title), units[i])
                               : g_strdup (_(columns[i].title));

        g_ptr_array_add (titles, title);
        translated[i].title = title;
      }
  printer = wk_printer_new_choosing (job->cli.format, translated, count);
  wk_printer_set_stream (printer, job->stream);
  return printer;
}

/* ---- The lists ---- */

gboolean
wk_calls_write_classes (WkCliCallsJob *job, GError **error)
{
  static const WkPrinterColumn columns[] = {
    { "ts" },
    { "pid", N_ ("PID") },
    { "count", N_ ("Objects") },
    { "size", N_ ("Size") },
    { "retained", N_ ("Retained") },
    { "name", N_ ("Class") },
  };
  const char *const units[G_N_ELEMENTS (columns)] = { [3] = _("bytes"), [4] = _("bytes") };
  const WkTrace *trace = job->cli.trace;
  g_autoptr (GArray) classes = wk_heap_classes_new (trace, &job->request);
  g_autoptr (WkPrinter) printer =
      wk_calls_printer_new (job, columns, units, G_N_ELEMENTS (columns));

  for (guint i = 0; i < classes->len; i++)
    {
      const WkHeapClass *class = &g_array_index (classes, WkHeapClass, i);
      const WkCell cells[] = {
        WK_INTEGER_CELL (class->time),     wk_pid_cell (trace, class->upid),
        WK_INTEGER_CELL (class->count),    WK_INTEGER_CELL (class->size),
        WK_INTEGER_CELL (class->retained), wk_string_cell (trace, class->name),
      };

      if (!wk_printer_add_row (printer, cells, error))
        return FALSE;
    }
  return wk_printer_finish (printer, error);
}

gboolean
wk_calls_write_sources (WkCliCallsJob *job, GError **error)
{
  static const WkPrinterColumn columns[] = {
    { "source", N_ ("Source") },
    { "measure", N_ ("Measure") },
    { "unit", N_ ("Unit") },
    { "title", N_ ("Title") },
  };
  g_autoptr (WkPrinter) printer = wk_calls_printer_new (job, columns, NULL, G_N_ELEMENTS (columns));

  for (guint i = 0; i < job->sources->len; i++)
    {
      const WkCallSource *source = job->sources->pdata[i];

      for (const WkMeasure *measure = source->measures;
           measure < source->measures + source->n_measures; measure++)
        {
          g_autofree char *title = g_strdup_printf ("%s · %s", source->title, measure->title);
          const WkCell cells[] = { WK_TEXT_CELL (source->id), WK_TEXT_CELL (measure->id),
                                   WK_TEXT_CELL (wk_unit_id (measure->unit)),
                                   WK_TEXT_CELL (title) };

          if (!wk_printer_add_row (printer, cells, error))
            return FALSE;
        }
    }
  return wk_printer_finish (printer, error);
}

gboolean
wk_calls_write_dumps (WkCliCallsJob *job, GError **error)
{
  static const WkPrinterColumn columns[] = {
    { "dump", N_ ("Dump") }, { "source", N_ ("Source") }, { "ts" },
    { NULL, N_ ("Time") },   { "pid", N_ ("PID") },       { "process", N_ ("Process") },
  };
  const WkTrace *trace = job->cli.trace;
  g_autoptr (WkPrinter) printer = wk_calls_printer_new (job, columns, NULL, G_N_ELEMENTS (columns));
  gint64 number = 0;

  for (guint i = 0; i < job->sources->len; i++)
    {
      const WkCallSource *source = job->sources->pdata[i];

      for (guint j = 0; j < source->n_dumps; j++)
        {
          const WkHeapDump *dump = &source->dumps[j];
          const WkTimeText time = wk_time_ftrace (dump->time);
          const WkCell cells[] = {
            WK_INTEGER_CELL (++number),
            WK_TEXT_CELL (source->id),
            WK_INTEGER_CELL (dump->time),
            WK_TEXT_CELL (time.text),
            wk_pid_cell (trace, dump->upid),
            wk_string_cell (trace, dump->upid != WK_NONE ? trace->processes[dump->upid].name : 0),
          };

          if (!wk_printer_add_row (printer, cells, error))
            return FALSE;
        }
    }
  return wk_printer_finish (printer, error);
}

gboolean
wk_calls_write_reports (WkCliCallsJob *job, GError **error)
{
  static const WkPrinterColumn columns[] = {
    { "report", N_ ("Report") }, { "cost", N_ ("Cost") }, { "line", N_ ("Line") },
    { "time", N_ ("Time") },     { "kind", N_ ("Kind") }, { "scene", N_ ("Scene") },
    { "method", N_ ("Method") },
  };
  const char *const units[G_N_ELEMENTS (columns)] = { [1] = _("ms") };
  const WkTrace *trace = job->cli.trace;
  g_autoptr (GArray) order = wk_matrix_reports_by_cost (trace);
  g_autoptr (WkPrinter) printer =
      wk_calls_printer_new (job, columns, units, G_N_ELEMENTS (columns));

  for (guint i = 0; i < order->len; i++)
    {
      const guint32 place = g_array_index (order, guint32, i);
      const WkMatrixReport *report = &trace->matrix_reports[place];
      g_autofree char *when = wk_matrix_report_when (trace, report);
      const WkCell cells[] = {
        WK_INTEGER_CELL (place + 1),
        { WK_CELL_DURATION, .coarse = TRUE, .integer = report->cost },
        WK_INTEGER_CELL ((gint64) report->line),
        *when != '\0' ? WK_TEXT_CELL (when) : WK_NULL_CELL,
        wk_string_cell (trace, report->kind),
        wk_string_cell (trace, report->scene),
        wk_string_cell (trace, report->method),
      };

      if (!wk_printer_add_row (printer, cells, error))
        return FALSE;
    }
  return wk_printer_finish (printer, error);
}
