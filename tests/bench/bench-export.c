/* Times the export of one second from the middle of a trace against that of all of it, and prints
 * JSON. It fails if the second costs more than three times its share of the events. Times are the
 * processor's, and the output is thrown away. */

#include <fcntl.h>
#include <gio/gunixoutputstream.h>

#include "wk-bench.h"
#include "wk-export.h"

#define MAX_RATIO 3

typedef struct
{
  double milliseconds;
  double megabytes;
} Cost;

static Cost
measure (WkExportRequest request)
{
  g_autoptr (GOutputStream) stream =
      g_unix_output_stream_new (open ("/dev/null", O_WRONLY | O_CLOEXEC), TRUE);
  g_autoptr (GError) error = NULL;
  const WkElapsed began = wk_bench_now ();
  WkExportResult result;

  if (!wk_export (&request, stream, &result, NULL, &error))
    g_error ("%s", error->message);
  return (Cost){ wk_bench_since (began).process, (double) result.size / 1e6 };
}

static gboolean
report (WkTrace *trace)
{
  static const char *const names[] = { "a.json", "a.json.gz", "a.json.zst", "a.txt", "a.csv" };
  const WkTime middle = wk_event_time (trace, trace->n_events / 2);
  const WkRange second = { middle, MIN (middle + WK_SEC, wk_trace_range (trace).end) };
  const double share = (double) (wk_trace_first_event_from (trace, second.end) -
                                 wk_trace_first_event_from (trace, second.start)) /
                       trace->n_events;
  gboolean passed = TRUE;

  g_print ("{ \"share_of_events\": %.4f\n", share);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      WkExportRequest request = { trace, wk_trace_range (trace) };
      Cost whole;
      Cost part;

      request.format = wk_export_format_of (names[i], &request.compression);
      whole = measure (request);
      request.range = second;
      part = measure (request);
      g_print (", \"%s\": {\"whole_ms\": %.0f, \"whole_mb\": %.1f, \"second_ms\": %.1f, "
               "\"second_mb\": %.2f}\n",
               names[i] + strlen ("a."), whole.milliseconds, whole.megabytes, part.milliseconds,
               part.megabytes);
      passed &= part.milliseconds <= MAX_RATIO * share * whole.milliseconds;
    }
  g_print ("}\n");
  return passed;
}

int
main (int argc, char **argv)
{
  return wk_bench_main (argc, argv, report);
}
