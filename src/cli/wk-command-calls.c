#include <glib/gi18n.h>

#include "wk-cli-calls.h"
#include "wk-error.h"

/* A whole Bottom Up has a row for every frame of every stack. */
#define BOTTOM_UP_DEPTH 8
#define LEAST_WIDTH 400
#define MOST_WIDTH 30000

typedef enum
{
  IS_TABLE = 1 << 0,
  OF_STACKS = 1 << 1,
  OF_SOURCE = 1 << 2, /* it needs a request */
} ViewFlags;

typedef struct
{
  const char *id;
  gboolean (*write) (WkCliCallsJob *job, GError **error);
  ViewFlags flags;
  WkTreeShape shape;
} View;

static const View views[] = {
  { "top-down", wk_calls_write_tree, IS_TABLE | OF_STACKS | OF_SOURCE },
  { "bottom-up", wk_calls_write_tree, IS_TABLE | OF_STACKS | OF_SOURCE, WK_TREE_BOTTOM_UP },
  { "folded", wk_calls_write_folded, OF_STACKS | OF_SOURCE },
  { "dtrace", wk_calls_write_dtrace, OF_STACKS | OF_SOURCE },
  { "flame", wk_calls_write_flame, OF_STACKS | OF_SOURCE },
  { "classes", wk_calls_write_classes, IS_TABLE | OF_SOURCE },
  { "sources", wk_calls_write_sources, IS_TABLE },
  { "dumps", wk_calls_write_dumps, IS_TABLE },
  { "reports", wk_calls_write_reports, IS_TABLE },
};

typedef struct
{
  WkCliCallsJob job;
  const View *view;
} Command;

static void
clear_command (Command *command)
{
  WkCliCallsJob *job = &command->job;
  WkCallsOptions *options = &job->options;
  char *const texts[] = {
    options->view,        options->output, options->source,   options->measure,
    options->report,      options->dump,   options->focus,    options->depth,
    options->min_percent, options->sort,   options->packages, options->title,
  };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
  g_strfreev (options->hide);
  g_clear_pointer (&job->origins, wk_origins_unref);
  g_clear_pointer (&job->calls, wk_calls_unref);
  wk_call_request_clear (&job->request);
  g_clear_pointer (&job->sources, g_ptr_array_unref);
  wk_cli_clear (&job->cli);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Command, clear_command)

/* ---- Options ---- */

static gboolean
choose_view (Command *command, GError **error)
{
  const WkCallsOptions *options = &command->job.options;
  g_autofree char *output = g_ascii_strdown (options->output != NULL ? options->output : "", -1);
  const char *implied = g_str_has_suffix (output, ".svg")      ? "flame"
                        : g_str_has_suffix (output, ".folded") ? "folded"
                                                               : "top-down";
  g_autoptr (GString) choices = g_string_new (NULL);

  for (command->view = views; command->view < views + G_N_ELEMENTS (views); command->view++)
    {
      if (g_ascii_strcasecmp (command->view->id, options->view != NULL ? options->view : implied) ==
          0)
        return TRUE;
      g_string_append_printf (choices, "%s%s", choices->len > 0 ? ", " : "", command->view->id);
    }
  g_set_error (error, WK_ERROR, WK_ERROR_USAGE, _("--view takes one of: %s"), choices->str);
  return FALSE;
}

/* An option that would be ignored is refused. */
static gboolean
check_options_apply (const Command *command, GError **error)
{
  const WkCli *cli = &command->job.cli;
  const WkCallsOptions *options = &command->job.options;
  const gboolean is_table = (command->view->flags & IS_TABLE) != 0;
  const gboolean of_stacks = (command->view->flags & OF_STACKS) != 0;
  const gboolean of_source = (command->view->flags & OF_SOURCE) != 0;
  const gboolean is_flame = command->view->write == wk_calls_write_flame;
  const struct
  {
    const char *name;
    gboolean is_given;
    gboolean applies;
  } uses[] = {
    { "--json", cli->format == WK_FORMAT_JSON, is_table },
    { "--csv", cli->format == WK_FORMAT_CSV, is_table },
    { "--from", cli->from != NULL, of_source },
    { "--to", cli->to != NULL, of_source },
    { "--process", cli->process != NULL, of_source },
    { "--tid", cli->tid != NULL, of_source },
    { "--source", options->source != NULL, of_source },
    { "--dump", options->dump != NULL, of_source },
    { "--measure", options->measure != NULL, of_stacks },
    { "--report", options->report != NULL, of_stacks },
    { "--focus", options->focus != NULL, of_stacks },
    { "--hide", options->hide != NULL, of_stacks },
    { "--depth", options->depth != NULL, of_stacks },
    { "--min-percent", options->min_percent != NULL, of_stacks },
    { "--sort", options->sort != NULL, of_stacks && is_table },
    { "--invert", options->invert, !is_table },
    { "--title", options->title != NULL, is_flame },
    { "--width", options->width != WK_FLAME_WIDTH, is_flame },
    { "--dark", options->dark, is_flame },
  };

  for (guint i = 0; i < G_N_ELEMENTS (uses); i++)
    if (uses[i].is_given && !uses[i].applies)
      {
        g_set_error (error, WK_ERROR, WK_ERROR_USAGE,
                     _("%s does not apply to the view “%s”"), uses[i].name, command->view->id);
        return FALSE;
      }
  return TRUE;
}

static gboolean
parse_depth (WkCliCallsJob *job, GError **error)
{
  guint64 depth = job->shape == WK_TREE_BOTTOM_UP ? BOTTOM_UP_DEPTH : 0;

  if (job->options.depth != NULL &&
      !g_ascii_string_to_unsigned (job->options.depth, 10, 0, G_MAXUINT32, &depth, NULL))
    return wk_cli_refuse (error, _("--depth takes a number of levels, or 0 for all"));
  job->depth = depth > 0 ? depth : G_MAXUINT32;
  return TRUE;
}

static gboolean
parse_percent (WkCliCallsJob *job, GError **error)
{
  const char *text = job->options.min_percent != NULL ? job->options.min_percent : "0";
  char *end;

  job->least_share = g_ascii_strtod (text, &end) / 100;
  return (end > text && (*end == '\0' || g_str_equal (end, "%")) && job->least_share >= 0 &&
          job->least_share <= 1) ||
         wk_cli_refuse (error, _("--min-percent takes a number from 0 to 100, such as 0.5"));
}

static gboolean
parse_order (WkCliCallsJob *job, GError **error)
{
  static const char *const orders[] = {
    [WK_CALLS_BY_TOTAL] = "total",
    [WK_CALLS_BY_SELF] = "self",
    [WK_CALLS_BY_COUNT] = "calls",
  };
  const char *usual = job->shape == WK_TREE_BOTTOM_UP ? "self" : "total";

  for (job->order = 0; job->order < G_N_ELEMENTS (orders); job->order++)
    if (g_ascii_strcasecmp (orders[job->order],
                            job->options.sort != NULL ? job->options.sort : usual) == 0)
      return TRUE;
  return wk_cli_refuse (error, _("--sort takes total, self or calls"));
}

static gboolean
check_options (Command *command, GError **error)
{
  WkCliCallsJob *job = &command->job;
  WkCallsOptions *options = &job->options;

  if (g_strcmp0 (options->output, "-") == 0)
    g_clear_pointer (&options->output, g_free);
  if (!choose_view (command, error) || !check_options_apply (command, error))
    return FALSE;
  if (!wk_cli_check_output (&job->cli, options->output, error))
    return FALSE;
  if ((options->report != NULL || options->dump != NULL) &&
      (job->cli.from != NULL || job->cli.to != NULL))
    return wk_cli_refuse (error,
                          _("--report and --dump choose the time, so leave out --from and --to"));
  if (options->width < LEAST_WIDTH || options->width > MOST_WIDTH)
    return wk_cli_refuse (error, _("--width takes from 400 to 30,000 pixels"));
  job->shape = options->invert ? WK_TREE_INVERTED : command->view->shape;
  return parse_depth (job, error) && parse_percent (job, error) && parse_order (job, error);
}

/* ---- Running ---- */

static void
warn_of_result (const WkCliCallsJob *job)
{
  g_autofree char *caveats = wk_calls_caveats (job->calls);

  if (caveats != NULL)
    wk_cli_warn (caveats);
  if (wk_calls_info (job->calls)->n_stacks == 0)
    wk_cli_warn (_("No stack is left in what was chosen."));
}

static gboolean
merge (WkCliCallsJob *job, GError **error)
{
  g_autofree char *typed =
      job->options.packages != NULL ? g_utf8_make_valid (job->options.packages, -1) : NULL;
  g_auto (GStrv) packages = typed != NULL ? wk_origins_parse_packages (typed) : NULL;

  job->calls = wk_calls_new (job->cli.trace, &job->request, wk_cli_cancellable (), error);
  if (job->calls == NULL)
    return FALSE;
  job->origins = wk_origins_new (job->cli.trace, (const char *const *) packages);
  warn_of_result (job);
  return TRUE;
}

static gboolean
write_view (GOutputStream *stream, gpointer user_data, GError **error)
{
  Command *command = user_data;

  command->job.stream = stream;
  return command->view->write (&command->job, error);
}

static gboolean
run (Command *command, GError **error)
{
  WkCliCallsJob *job = &command->job;
  const View *view = command->view;

  job->sources = wk_call_sources_new (job->cli.trace);
  if ((view->flags & OF_SOURCE) &&
      !wk_cli_calls_ask (job, view->write == wk_calls_write_classes, error))
    return FALSE;
  if ((view->flags & OF_STACKS) && !merge (job, error))
    return FALSE;
  return job->options.output != NULL ? wk_save (job->options.output, write_view, command, error)
                                     : write_view (NULL, command, error);
}

#define TEXT_OPTION(name, letter, field, help, value)                                              \
  {                                                                                                \
    name, letter, 0, G_OPTION_ARG_FILENAME, &options->field, help, value                           \
  }

WkExit
wk_command_calls (int argc, char **argv)
{
  g_auto (Command) command = { .job.options.width = WK_FLAME_WIDTH };
  WkCallsOptions *options = &command.job.options;
  const GOptionEntry entries[] = {
    TEXT_OPTION ("view", 0, view, N_ ("What to print (top-down)"), N_ ("VIEW")),
    TEXT_OPTION ("output", 'o', output, N_ ("Write to this file"), N_ ("FILE")),
    TEXT_OPTION ("source", 0, source, N_ ("Which calls, samples or heap"), N_ ("SOURCE")),
    TEXT_OPTION ("measure", 0, measure, N_ ("What to add up, such as thread or allocated"),
                 N_ ("MEASURE")),
    TEXT_OPTION ("report", 0, report, N_ ("Only this Matrix report"), "N"),
    TEXT_OPTION ("dump", 0, dump, N_ ("Only this dump of a heap"), "N"),
    TEXT_OPTION ("focus", 0, focus, N_ ("Only this function and what it calls"), N_ ("FUNCTION")),
    { "hide", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->hide,
      N_ ("Give this function’s time to its callers; may be repeated"), N_ ("FUNCTION") },
    TEXT_OPTION ("depth", 0, depth, N_ ("Levels to show, or 0 for all (8 in bottom-up)"), "N"),
    TEXT_OPTION ("min-percent", 0, min_percent,
                 N_ ("Leave out what is less than this part of all stacks"), N_ ("PERCENT")),
    TEXT_OPTION ("sort", 0, sort, N_ ("Order rows by total, self or calls"), N_ ("COLUMN")),
    { "invert", 0, 0, G_OPTION_ARG_NONE, &options->invert,
      N_ ("Start stacks at their innermost function") },
    TEXT_OPTION ("packages", 0, packages, N_ ("The app’s own packages, apart by commas"),
                 N_ ("LIST")),
    TEXT_OPTION ("title", 0, title, N_ ("The flame graph’s title"), N_ ("TEXT")),
    { "width", 0, 0, G_OPTION_ARG_INT, &options->width, N_ ("The flame graph’s width (1200)"),
      "N" },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &options->dark,
      N_ ("Draw the flame graph in dark colours") },
    G_OPTION_ENTRY_NULL,
  };
  const WkCliSyntax syntax = {
    .arguments = N_ ("FILE --view VIEW"),
    .summary = N_ ("Adds up calls, samples or a heap by call stack."),
    .description = N_ (
        "Views:\n"
        "  top-down, bottom-up   trees with Self, Children and Total\n"
        "  folded, dtrace        stacks for other tools\n"
        "  flame                 an interactive flame graph, as SVG\n"
        "  classes               the classes of a Java heap\n"
        "  sources               what --source and --measure take\n"
        "  dumps, reports        what --dump and --report take\n"
        "\n"
        "A FUNCTION is a whole name, the end of one (Class.method), or a pattern with * and ?."),
    .options = WK_CLI_JSON | WK_CLI_CSV | WK_CLI_RANGE | WK_CLI_FILTER,
    .entries = entries,
  };
  g_autoptr (GError) error = NULL;

  if (!wk_cli_parse (&command.job.cli, &syntax, argc, argv, &error) ||
      !check_options (&command, &error) || !wk_cli_load (&command.job.cli, &error) ||
      !run (&command, &error))
    return wk_cli_fail (error);
  return WK_EXIT_DONE;
}
