/* Reads only the trace's summary and small tables, so it is instant on a kept index. */

#include <glib/gi18n.h>

#include "wk-cli.h"
#include "wk-facts.h"
#include "wk-json-output.h"
#include "wk-labels.h"
#include "wk-matrix-reports.h"
#include "wk-notices.h"

static const char *const clock_ids[] = {
  [WK_CLOCK_SECONDS] = "seconds",
  [WK_CLOCK_COUNTER] = "counter",
  [WK_CLOCK_SYNTHETIC] = "synthetic",
  [WK_CLOCK_NONE] = "none",
};

static const struct
{
  const char *id;
  const char *title;
} notice_kinds[] = {
  [WK_NOTICE_WARNING] = { "warnings", N_ ("Warnings") },
  [WK_NOTICE_REMARK] = { "remarks", N_ ("Remarks") },
  [WK_NOTICE_MISSING] = { "missing", N_ ("Not recorded") },
};

typedef struct
{
  const char *id;
  const char *title;
  guint64 value;
} Count;

#define N_COUNTS 8

/* From here on, a count of 0 is not worth a line. */
#define FIRST_RARE_COUNT 7

static void
find_counts (const WkTrace *trace, Count counts[N_COUNTS])
{
  const guint64 n_cpus = wk_trace_count_cpus (trace);
  guint64 n_counters = 0;

  for (WkTrackId track = 0; track < trace->n_tracks; track++)
    n_counters += wk_track_info (trace->tracks[track].type)->rows == WK_ROW_COUNTER;

  /* The idle task is neither a process nor a thread to a person. */
  counts[0] = (Count){ "events", _("Events"), trace->n_events };
  counts[1] = (Count){ "cpus", _("CPUs"), n_cpus };
  counts[2] = (Count){ "processes", _("Processes"), trace->n_processes - 1 };
  counts[3] = (Count){ "threads", _("Threads"), trace->n_threads - 1 };
  counts[4] = (Count){ "slices", _("Slices"), trace->summary->n_slices };
  counts[5] = (Count){ "counters", _("Counters"), n_counters };
  counts[6] = (Count){ "frames", _("Frames"), trace->n_frames };
  counts[7] = (Count){ "stacks", _("Stacks"), trace->n_samples };
}

static WkUpid
find_app (const WkTrace *trace)
{
  for (WkUpid upid = 0; upid < trace->n_processes; upid++)
    if (trace->processes[upid].app_rank == 1)
      return upid;
  return WK_NONE;
}

/* ---- Text ---- */

static void
append_padded (GString *out, const char *title, guint title_width, const char *value)
{
  const gsize start = out->len;

  wk_append_for_terminal (out, title);
  for (guint width = wk_terminal_width (out->str + start); width < title_width; width++)
    g_string_append_c (out, ' ');
  wk_append_for_terminal (g_string_append_c (out, ' '), value);
  g_string_append_c (out, '\n');
}

static void
append_line (GString *out, const char *title, const char *value)
{
  const guint title_width = 12;

  if (*value != '\0')
    append_padded (out, title, title_width, value);
}

/* Takes @facts. */
static void
append_facts (GString *out, const char *heading, GArray *facts)
{
  const guint widest = 40;
  guint width = 0;

  if (facts->len > 0)
    g_string_append_printf (out, "\n%s\n", heading);
  for (guint i = 0; i < facts->len; i++)
    width = MAX (width, wk_terminal_width (g_array_index (facts, WkFact, i).title));
  for (guint i = 0; i < facts->len; i++)
    append_padded (g_string_append (out, "  "), g_array_index (facts, WkFact, i).title,
                   MIN (width, widest) + 1, g_array_index (facts, WkFact, i).value);
  g_array_unref (facts);
}

static void
append_notices (GString *out, const GArray *notices, WkNoticeKind kind)
{
  gboolean first = TRUE;

  for (guint i = 0; i < notices->len; i++)
    {
      const WkNotice *notice = &g_array_index (notices, WkNotice, i);

      if (notice->kind != kind)
        continue;
      if (first)
        g_string_append_printf (out, "\n%s\n", _(notice_kinds[kind].title));
      first = FALSE;

      wk_append_for_terminal (g_string_append (out, "  "), notice->text);
      if (notice->example != NULL && *notice->example != '\0')
        wk_append_for_terminal (g_string_append (out, "\n      "), notice->example);
      g_string_append_c (out, '\n');
    }
}

static void
append_report (GString *out, const WkTrace *trace, const WkMatrixReport *report)
{
  g_autofree char *when = wk_matrix_report_when (trace, report);
  const char *const texts[] = {
    wk_trace_string (trace, report->kind),
    when,
    wk_trace_string (trace, report->scene),
    wk_trace_string (trace, report->method),
  };

  g_string_append_printf (out,
                          "  %10s  --from +%" G_GINT64_FORMAT "ms --to +%" G_GINT64_FORMAT "ms",
                          wk_time_exact (report->cost).text, report->range.start / WK_MSEC,
                          report->range.end / WK_MSEC);
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    if (*texts[i] != '\0')
      wk_append_for_terminal (g_string_append (out, "  "), texts[i]);
  g_string_append_c (out, '\n');
}

static void
append_reports (GString *out, const WkTrace *trace)
{
  const guint most = 50;
  g_autoptr (GArray) order = wk_matrix_reports_by_cost (trace);

  if (order->len > 0)
    g_string_append_printf (out, "\n%s\n", _("Matrix reports, by cost"));
  for (guint i = 0; i < MIN (order->len, most); i++)
    append_report (out, trace, &trace->matrix_reports[g_array_index (order, guint32, i)]);
  if (order->len <= most)
    return;
  g_string_append_printf (g_string_append (out, "  "),
                          ngettext ("%u more is in --json and in the table matrix_report.",
                                    "%u more are in --json and in the table matrix_report.",
                                    order->len - most),
                          order->len - most);
  g_string_append_c (out, '\n');
}

static void
append_text (GString *out, const WkTrace *trace, const GArray *notices)
{
  const WkSummary *summary = trace->summary;
  WkUpid app = find_app (trace);
  g_autofree char *app_label = app != WK_NONE ? wk_process_label (trace, app) : g_strdup ("");
  g_autofree char *size = g_format_size (summary->source_size);
  Count counts[N_COUNTS];

  append_line (out, _("File"), trace->path);
  append_line (out, _("Format"), wk_trace_string (trace, summary->format));
  append_line (out, _("Wrapped in"), wk_trace_string (trace, summary->wrappings));
  append_line (out, _("Member"), wk_trace_string (trace, summary->member));
  append_line (out, _("Content"), size);
  if (summary->clock != WK_CLOCK_NONE)
    {
      append_line (out, _("Start"), wk_time_ftrace (summary->bounds.start).text);
      append_line (out, _("End"), wk_time_ftrace (summary->bounds.end).text);
      append_line (out, _("Duration"),
                           wk_time_exact (summary->bounds.end - summary->bounds.start).text);
    }

  find_counts (trace, counts);
  for (guint i = 0; i < N_COUNTS; i++)
    {
      g_autofree char *number = g_strdup_printf ("%'" G_GUINT64_FORMAT, counts[i].value);

      if (counts[i].value > 0 || (summary->clock != WK_CLOCK_NONE && i < FIRST_RARE_COUNT))
        append_line (out, counts[i].title, number);
    }
  append_line (out, _("App"), app_label);
  append_facts (out, _("Device and recording"), wk_trace_facts (trace));
  append_facts (out, _("Data sources"), wk_trace_sources (trace));
  append_reports (out, trace);

  for (WkNoticeKind kind = 0; kind < G_N_ELEMENTS (notice_kinds); kind++)
    append_notices (out, notices, kind);
}

/* ---- JSON ---- */

static void
set_optional_text (JsonObject *object, const char *key, const char *text)
{
  json_object_set_string_member (object, key, text != NULL && *text != '\0' ? text : NULL);
}

static JsonArray *
notices_to_json (const GArray *notices, WkNoticeKind kind)
{
  JsonArray *list = json_array_new ();

  for (guint i = 0; i < notices->len; i++)
    {
      const WkNotice *notice = &g_array_index (notices, WkNotice, i);
      JsonObject *object;

      if (notice->kind != kind)
        continue;
      object = json_object_new ();
      json_object_set_string_member (object, "name", notice->id);
      json_object_set_int_member (object, "count", (gint64) notice->count);
      json_object_set_string_member (object, "message", notice->text);
      set_optional_text (object, "example", notice->example);
      json_array_add_object_element (list, object);
    }
  return list;
}

static void
set_properties (JsonObject *object, const WkTrace *trace)
{
  const WkPacketTotals totals = wk_trace_packet_totals (trace);
  JsonObject *metadata = json_object_new ();
  JsonObject *sources = json_object_new ();

  for (guint32 i = 0; i < trace->n_properties; i++)
    {
      const WkProperty *property = &trace->properties[i];
      const char *name = wk_trace_string (trace, property->name);

      if (property->kind == WK_PROPERTY_FACT)
        json_object_set_string_member (metadata, name, wk_trace_string (trace, property->value));
      else
        json_object_set_int_member (sources, name, (gint64) property->packets);
    }
  json_object_set_object_member (object, "metadata", metadata);
  json_object_set_object_member (object, "data_sources", sources);
  json_object_set_int_member (object, "packets_not_understood", (gint64) totals.not_understood);
  json_object_set_int_member (object, "packets_skipped", (gint64) totals.skipped);
  json_object_set_int_member (object, "recorder_losses", (gint64) totals.losses);
  json_object_set_int_member (object, "kernel_events_lost", (gint64) totals.events_lost);
}

static JsonArray *
reports_to_json (const WkTrace *trace)
{
  JsonArray *list = json_array_new ();

  for (guint32 i = 0; i < trace->n_matrix_reports; i++)
    {
      const WkMatrixReport *report = &trace->matrix_reports[i];
      JsonObject *object = json_object_new ();

      json_object_set_int_member (object, "ts", report->range.start);
      json_object_set_int_member (object, "dur", report->range.end - report->range.start);
      json_object_set_int_member (object, "cost", report->cost);
      set_optional_text (object, "kind", wk_trace_string (trace, report->kind));
      set_optional_text (object, "scene", wk_trace_string (trace, report->scene));
      set_optional_text (object, "stack_key", wk_trace_string (trace, report->key));
      set_optional_text (object, "key_method", wk_trace_string (trace, report->method));
      set_optional_text (object, "process", wk_trace_string (trace, report->process));
      if (report->time > 0)
        json_object_set_int_member (object, "time_ms", report->time);
      else
        json_object_set_null_member (object, "time_ms");
      set_optional_text (object, "logged", wk_trace_string (trace, report->logged));
      json_object_set_int_member (object, "line", (gint64) report->line);
      json_array_add_object_element (list, object);
    }
  return list;
}

static gboolean
print_json (const WkTrace *trace, const GArray *notices, GError **error)
{
  const WkSummary *summary = trace->summary;
  g_autoptr (JsonObject) object = json_object_new ();
  Count counts[N_COUNTS];

  set_optional_text (object, "format", wk_trace_string (trace, summary->format));
  set_optional_text (object, "wrappings", wk_trace_string (trace, summary->wrappings));
  set_optional_text (object, "member", wk_trace_string (trace, summary->member));
  json_object_set_int_member (object, "bytes", (gint64) summary->source_size);
  json_object_set_string_member (object, "clock", clock_ids[summary->clock]);
  json_object_set_int_member (object, "start_ts", summary->bounds.start);
  json_object_set_int_member (object, "end_ts", summary->bounds.end);

  find_counts (trace, counts);
  for (guint i = 0; i < N_COUNTS; i++)
    json_object_set_int_member (object, counts[i].id, (gint64) counts[i].value);
  json_object_set_object_member (object, "app", wk_json_process (trace, find_app (trace)));
  set_properties (object, trace);
  if (trace->n_matrix_reports > 0)
    json_object_set_array_member (object, "matrix_reports", reports_to_json (trace));
  for (WkNoticeKind kind = 0; kind < G_N_ELEMENTS (notice_kinds); kind++)
    json_object_set_array_member (object, notice_kinds[kind].id, notices_to_json (notices, kind));
  return wk_print_json (object, error);
}

static gboolean
print_info (const WkCli *cli, GError **error)
{
  g_autoptr (GArray) notices = wk_trace_notices (cli->trace);
  g_autoptr (GString) out = g_string_new (NULL);

  if (cli->format == WK_FORMAT_JSON)
    return print_json (cli->trace, notices, error);
  append_text (out, cli->trace, notices);
  return wk_print (out, error);
}

WkExit
wk_command_info (int argc, char **argv)
{
  static const WkCliSyntax syntax = {
    .arguments = N_ ("FILE"),
    .summary = N_ ("Tells a trace’s format, time span and counts, what was skipped and what is "
                   "missing."),
    .options = WK_CLI_JSON,
    .own_notices = TRUE,
  };
  g_auto (WkCli) cli = { 0 };
  g_autoptr (GError) error = NULL;

  if (!wk_cli_parse (&cli, &syntax, argc, argv, &error) || !wk_cli_load (&cli, &error) ||
      !print_info (&cli, &error))
    return wk_cli_fail (error);
  return WK_EXIT_DONE;
}
