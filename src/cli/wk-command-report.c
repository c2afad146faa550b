#include <glib/gi18n.h>

#include "wk-cli.h"
#include "wk-error.h"
#include "wk-report.h"
#include "wk-save.h"

typedef struct
{
  char *path; /* of the output, or NULL */
  gboolean html;
  char *typed[WK_N_BUDGETS];
  gint64 limits[WK_N_BUDGETS];

  const WkReportWriter *writer;
  WkReportOutput output;
  gboolean any_failed;
  gboolean any_exceeded;
} Job;

static void
job_clear (Job *job)
{
  g_free (job->path);
  for (WkBudget budget = 0; budget < WK_N_BUDGETS; budget++)
    g_free (job->typed[budget]);
  g_string_free (job->output.text, TRUE);
  g_string_free (job->output.index, TRUE);
  json_array_unref (job->output.traces);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

static const WkReportWriter *
choose_writer (const WkCli *cli, const Job *job)
{
  g_autofree char *name = g_ascii_strdown (job->path != NULL ? job->path : "", -1);

  if (cli->format == WK_FORMAT_JSON)
    return &wk_report_as_json;
  if (job->html || g_str_has_suffix (name, ".html") || g_str_has_suffix (name, ".htm"))
    return &wk_report_as_html;
  return g_str_has_suffix (name, ".json") ? &wk_report_as_json : &wk_report_as_text;
}

static gboolean
check_options (const WkCli *cli, Job *job, GError **error)
{
  if (g_strcmp0 (job->path, "-") == 0)
    g_clear_pointer (&job->path, g_free);
  if (job->html && cli->format == WK_FORMAT_JSON)
    return wk_cli_refuse (error, _("Choose --json or --html, not both"));
  if (!wk_cli_check_output (cli, job->path, error))
    return FALSE;
  for (WkBudget budget = 0; budget < WK_N_BUDGETS; budget++)
    if (!wk_budget_parse (budget, job->typed[budget], &job->limits[budget], error))
      return FALSE;
  job->writer = choose_writer (cli, job);
  return TRUE;
}

static void
warn_of (const WkReport *report, const char *text)
{
  g_autofree char *line = g_strdup_printf (_("%s: %s"), report->name, text);

  wk_cli_warn (line);
}

static void
judge (Job *job, WkReport *report)
{
  for (WkBudget budget = 0; budget < WK_N_BUDGETS; budget++)
    {
      const WkVerdict verdict = wk_budget_judge (budget, job->limits[budget], report->findings);

      report->verdicts[budget] = verdict;
      job->any_exceeded |= wk_verdict_is_exceeded (&verdict);
      if (verdict.text != NULL && (wk_verdict_is_exceeded (&verdict) || verdict.measured < 0))
        warn_of (report, verdict.text);
    }
}

/* One trace of many that fails is reported as such. Fails only if there is no going on. */
static gboolean
add_trace (WkCli *cli, Job *job, const char *path, GError **error)
{
  g_auto (WkReport) report = { g_filename_display_name (path) };

  if (wk_cli_load_file (cli, path, &report.error))
    {
      report.trace = cli->trace;
      report.findings = wk_findings_new_for (cli->trace, cli->processes, wk_cli_cancellable ());
    }
  if (g_cancellable_set_error_if_cancelled (wk_cli_cancellable (), error))
    return FALSE;
  if (report.error != NULL && cli->arguments[1] == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&report.error));
      return FALSE;
    }

  if (report.error == NULL)
    judge (job, &report);
  else
    {
      /* Its further lines are a hint, which would repeat. */
      report.error->message[strcspn (report.error->message, "\n")] = '\0';
      if (report.error->domain == WK_ERROR && report.error->code == WK_ERROR_USAGE)
        warn_of (&report, report.error->message);
      else
        wk_cli_warn (report.error->message);
      job->any_failed = TRUE;
    }
  job->writer->add (&job->output, &report);
  job->output.n_traces++;
  return TRUE;
}

static gboolean
write_text (GOutputStream *stream, gpointer text, GError **error)
{
  return wk_print_to (stream, text, error);
}

static gboolean
write_report (WkCli *cli, Job *job, GError **error)
{
  for (char **path = cli->arguments; *path != NULL; path++)
    if (!add_trace (cli, job, *path, error))
      return FALSE;
  if (job->writer->finish != NULL)
    job->writer->finish (&job->output);
  return job->path != NULL ? wk_save (job->path, write_text, job->output.text, error)
                           : wk_print (job->output.text, error);
}

WkExit
wk_command_report (int argc, char **argv)
{
  g_auto (Job) job = {
    .output = { .text = g_string_new (NULL),
                .index = g_string_new (NULL),
                .traces = json_array_new () },
  };
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &job.path,
      N_ ("Write to this file; a name that ends in .html or .json sets the format"), N_ ("OUT") },
    { "html", 0, 0, G_OPTION_ARG_NONE, &job.html, N_ ("Write one HTML page, with pictures") },
    { "all", 0, 0, G_OPTION_ARG_NONE, &job.output.shows_all,
      N_ ("List every finding, and more instances of each") },
    { wk_budget_option (WK_BUDGET_LATE_FRAMES), 0, 0, G_OPTION_ARG_FILENAME,
      &job.typed[WK_BUDGET_LATE_FRAMES], N_ ("Exit with 3 if more frames than this are late"),
      "N" },
    { wk_budget_option (WK_BUDGET_LATE_SHARE), 0, 0, G_OPTION_ARG_FILENAME,
      &job.typed[WK_BUDGET_LATE_SHARE],
      N_ ("Exit with 3 if a larger share of the frames is late, such as 5%"), N_ ("SHARE") },
    { wk_budget_option (WK_BUDGET_STARTUP), 0, 0, G_OPTION_ARG_FILENAME,
      &job.typed[WK_BUDGET_STARTUP], N_ ("Exit with 3 if a startup takes longer, such as 500ms"),
      N_ ("TIME") },
    G_OPTION_ENTRY_NULL,
  };
  const WkCliSyntax syntax = {
    .arguments = N_ ("FILE…"),
    .summary = N_ ("Lists what is worth a look, ranked by the time that the user lost."),
    .description = N_ ("“wakeline-cli why FILE --frame ID” explains one of the late frames."),
    .options = WK_CLI_JSON | WK_CLI_PROCESS,
    .entries = entries,
    .own_notices = TRUE,
    .takes_many_files = TRUE,
  };
  g_auto (WkCli) cli = { 0 };
  g_autoptr (GError) error = NULL;

  if (!wk_cli_parse (&cli, &syntax, argc, argv, &error) || !check_options (&cli, &job, &error) ||
      !write_report (&cli, &job, &error))
    return wk_cli_fail (error);
  if (job.any_failed)
    return WK_EXIT_FAILED;
  return job.any_exceeded ? WK_EXIT_OVER_BUDGET : WK_EXIT_DONE;
}
