#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "wk-cli.h"
#include "wk-error.h"
#include "wk-export.h"

static gboolean
check_options (
    const WkCli *cli, const char *output, const char *id, WkExportRequest *request, GError **error)
{
  if (output == NULL)
    return wk_cli_refuse (error, _("Name the file to write with -o, such as -o part.json.gz"));
  if (!wk_cli_check_output (cli, g_str_equal (output, "-") ? "/dev/stdout" : output, error))
    return FALSE;

  request->format = wk_export_format_of (output, &request->compression);
  if (id != NULL)
    for (request->format = 0; request->format < WK_N_EXPORT_FORMATS; request->format++)
      if (g_ascii_strcasecmp (id, wk_export_format_id (request->format)) == 0)
        break;
  if (request->format == WK_N_EXPORT_FORMATS)
    return wk_cli_refuse (error, _("Choose a format with --format: json, ftrace, sqlite or csv"));
  if (request->format == WK_EXPORT_SQLITE && g_str_equal (output, "-") && isatty (STDOUT_FILENO))
    return wk_cli_refuse (error, _("A database is not for a terminal: name a file with -o"));
  return TRUE;
}

static gboolean export(const WkCli *cli,
                       const char *output,
                       WkExportRequest *request,
                       GError **error)
{
  g_autoptr (GOutputStream) standard = g_unix_output_stream_new (STDOUT_FILENO, FALSE);
  g_auto (WkCliBar) bar = wk_cli_bar (_("Exporting"));
  g_autofree char *left_out = NULL;
  WkExportResult result;

  request->trace = cli->trace;
  request->range = cli->range;
  request->processes = cli->processes;
  request->progress = g_str_equal (output, "-") && isatty (STDOUT_FILENO) ? NULL : wk_cli_bar_draw;
  request->user_data = &bar;
  if (!(g_str_equal (output, "-")
            ? wk_export (request, standard, &result, wk_cli_cancellable (), error)
            : wk_export_to_file (request, output, &result, wk_cli_cancellable (), error)))
    return FALSE;
  wk_cli_bar_clear (&bar);
  left_out = wk_export_describe_left_out (&result);
  if (left_out != NULL)
    wk_cli_warn (left_out);
  return TRUE;
}

WkExit
wk_command_export (int argc, char **argv)
{
  g_autofree char *output = NULL;
  g_autofree char *format = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      N_ ("The file to write, or - for standard output; .gz and .zst compress it"), N_ ("OUT") },
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &format,
      N_ ("The format, where the file’s name does not tell it"), N_ ("FORMAT") },
    G_OPTION_ENTRY_NULL,
  };
  const WkCliSyntax syntax = {
    .arguments = N_ ("FILE -o OUT"),
    .summary = N_ ("Writes a trace, or a range of it, for other people and programs."),
    .description = N_ ("Formats:\n"
                       "  json     .json     Trace Event JSON, for Wakeline and Perfetto\n"
                       "  ftrace   .txt      the kernel’s text, from a trace that was text\n"
                       "  sqlite   .sqlite   the tables of “query”\n"
                       "  csv      .csv      a line for each slice, run, state and value"),
    .options = WK_CLI_RANGE | WK_CLI_PROCESS,
    .entries = entries,
  };
  g_auto (WkCli) cli = { 0 };
  g_autoptr (GError) error = NULL;
  WkExportRequest request = { 0 };

  if (!wk_cli_parse (&cli, &syntax, argc, argv, &error) ||
      !check_options (&cli, output, format, &request, &error) || !wk_cli_load (&cli, &error) ||
      !export(&cli, output, &request, &error))
    return wk_cli_fail (error);
  return WK_EXIT_DONE;
}
