/* From what was typed to a request: the source, the time, the owners and the functions. */

#include <glib/gi18n.h>

#include "wk-cli-calls.h"
#include "wk-error.h"

#define MOST_SUGGESTIONS 10

/* ---- The source ---- */

/* "samples" will do for "samples:cpu-clock", and so will "cpu-clock". */
static gboolean
is_called (const WkCallSource *source, const char *typed)
{
  const char *colon = strchr (source->id, ':');

  return g_ascii_strcasecmp (source->id, typed) == 0 ||
         (colon != NULL && (g_ascii_strcasecmp (colon + 1, typed) == 0 ||
                            (strlen (typed) == (gsize) (colon - source->id) &&
                             g_ascii_strncasecmp (source->id, typed, strlen (typed)) == 0)));
}

static gboolean
refuse_source (const WkCliCallsJob *job, GError **error)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < job->sources->len; i++)
    {
      const WkCallSource *source = job->sources->pdata[i];

      wk_append_for_terminal (g_string_append (list, "\n  "), source->id);
      for (guint j = 0; j < source->n_measures; j++)
        g_string_append_printf (list, "%s%s", j > 0 ? ", " : " (", source->measures[j].id);
      g_string_append_c (list, ')');
    }
  g_set_error (
      error, WK_ERROR, WK_ERROR_USAGE, "%s%s",
      _("The trace has no such source or measure. These are its sources, with their measures:"),
         list->str);
  return FALSE;
}

/* Takes the best source that fits all that was asked. */
static gboolean
choose_source (WkCliCallsJob *job, gboolean of_java_heap, GError **error)
{
  const WkCallsOptions *options = &job->options;
  const WkCallSource *exact = wk_call_sources_find (job->sources, options->source);
  g_autofree char *id = options->measure != NULL ? g_ascii_strdown (options->measure, -1) : NULL;

  for (guint i = 0; i < job->sources->len; i++)
    {
      const WkCallSource *source = job->sources->pdata[i];
      const WkMeasure *measure =
          id != NULL ? wk_call_source_measure (source, id) : source->measures;

      if (measure == NULL || (of_java_heap && source->kind != WK_SOURCE_JAVA_HEAP) ||
          (exact != NULL ? source != exact
                         : options->source != NULL && !is_called (source, options->source)))
        continue;
      job->request = wk_call_request (job->cli.trace, source);
      job->request.measure = measure->kind;
      return TRUE;
    }
  if (of_java_heap)
    return wk_cli_refuse (error, _("Only a Java heap has classes. Record one with Perfetto’s data source android.java_hprof."));
  if (job->sources->len > 0)
    return refuse_source (job, error);
  g_set_error_literal (error, WK_ERROR, WK_ERROR_EMPTY,
                       _("The trace has no slices, samples or heap dumps."));
  return FALSE;
}

/* ---- The time and the owners ---- */

static GArray *
array_of (guint32 id)
{
  return g_array_append_val (g_array_new (FALSE, FALSE, sizeof id), id);
}

/* Dumps are numbered from 1 through all sources, as the view `dumps` lists them. */
static gboolean
choose_dump (WkCliCallsJob *job, const WkHeapDump **dump, GError **error)
{
  guint64 number = 0;

  g_ascii_string_to_unsigned (job->options.dump, 10, 1, G_MAXUINT32, &number, NULL);
  for (guint i = 0; i < job->sources->len && number > 0; i++)
    {
      const WkCallSource *source = job->sources->pdata[i];

      if (number > source->n_dumps)
        {
          number -= source->n_dumps;
          continue;
        }
      if (job->options.source != NULL && !is_called (source, job->options.source))
        break;
      g_free (job->options.source);
      job->options.source = g_strdup (source->id);
      *dump = &source->dumps[number - 1];
      return TRUE;
    }
  g_set_error (error, WK_ERROR, WK_ERROR_USAGE,
               _("There is no dump “%s”; “--view dumps” lists them"), job->options.dump);
  return FALSE;
}

static gboolean
choose_report (WkCliCallsJob *job, GError **error)
{
  const WkTrace *trace = job->cli.trace;
  guint64 number;

  if (trace->n_matrix_reports == 0 ||
      !g_ascii_string_to_unsigned (job->options.report, 10, 1, trace->n_matrix_reports, &number,
                                   NULL))
    {
      g_set_error (error, WK_ERROR, WK_ERROR_USAGE,
                   _("There is no Matrix report “%s”; “--view reports” lists them"),
                      job->options.report);
      return FALSE;
    }
  job->request.range = trace->matrix_reports[number - 1].range;
  return TRUE;
}

static gboolean
choose_part (WkCliCallsJob *job, const WkHeapDump *dump, GError **error)
{
  const WkCli *cli = &job->cli;
  WkCallRequest *request = &job->request;

  if (request->source->kind == WK_SOURCE_STACKS &&
      (cli->from != NULL || cli->to != NULL || cli->threads != NULL))
    return wk_cli_refuse (error, _("These stacks have no times and no threads, so --from, --to, --process and --tid do not apply"));
  if (dump != NULL && cli->threads != NULL)
    return wk_cli_refuse (error, _("A dump is of one process, so leave out --process and --tid"));
  request->range = dump != NULL ? (WkRange){ dump->time, dump->time + 1 } : cli->range;
  request->threads = cli->threads != NULL ? g_array_ref (cli->threads) : NULL;
  request->processes = cli->processes != NULL ? g_array_ref (cli->processes) : NULL;
  if (dump != NULL)
    request->processes = array_of (dump->upid);
  return job->options.report == NULL || choose_report (job, error);
}

/* ---- Functions ---- */

typedef struct
{
  WkCalls *calls;
  const WkCallNode *nodes;
  guint count;
} Functions;

/* Returns: (element-type WkStringId): those whose name matches @pattern. */
static GArray *
match_functions (const Functions *functions, const char *pattern)
{
  g_autoptr (GPatternSpec) spec = g_pattern_spec_new (pattern);
  GArray *names = g_array_new (FALSE, FALSE, sizeof (WkStringId));

  for (guint i = 0; i < functions->count; i++)
    if (g_pattern_spec_match_string (spec,
                                     wk_calls_name (functions->calls, functions->nodes[i].name)))
      g_array_append_vals (names, &functions->nodes[i].name, 1);
  return names;
}

/* A whole name comes first, since one may hold a star: "parse(char*)". */
static GArray *
find_functions (const Functions *functions, const char *typed)
{
  g_autofree char *pattern = g_utf8_make_valid (typed, -1);
  g_autofree char *ending = g_strconcat ("*.", pattern, NULL);

  for (guint i = 0; i < functions->count; i++)
    if (g_str_equal (wk_calls_name (functions->calls, functions->nodes[i].name), typed))
      return array_of (functions->nodes[i].name);
  return match_functions (functions, strpbrk (pattern, "*?") != NULL ? pattern : ending);
}

static gboolean
refuse_function (const Functions *functions, const char *typed, const GArray *found, GError **error)
{
  g_autoptr (WkCallSearch) search = wk_call_search_new (functions->calls, typed, NULL, NULL);
  g_autoptr (GArray) similar = g_array_new (FALSE, FALSE, sizeof (WkStringId));
  const GArray *listed = found->len > 0 ? found : similar;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < functions->count; i++)
    if (wk_call_search_matches (search, functions->nodes[i].name))
      g_array_append_vals (similar, &functions->nodes[i].name, 1);
  if (found->len > 0)
    g_string_printf (text, _("--focus takes one function, and “%s” fits several:"), typed);
  else if (similar->len > 0)
    g_string_printf (text, _("No function is called “%s”. These names hold it:"), typed);
  else
    g_string_printf (
        text, _("No function is called “%s”; “--view bottom-up --depth 1” lists them"), typed);
  for (guint i = 0; i < MIN (listed->len, MOST_SUGGESTIONS); i++)
    wk_append_for_terminal (
        g_string_append (text, "\n  "),
        wk_calls_name (functions->calls, g_array_index (listed, WkStringId, i)));
  g_string_append (text, listed->len > MOST_SUGGESTIONS ? "\n  …" : "");
  return wk_cli_refuse (error, text->str);
}

/* One list of functions to hide may serve many traces, so what it does not find is no error. */
static void
hide_functions (WkCliCallsJob *job, const Functions *functions)
{
  job->request.hidden = g_array_new (FALSE, FALSE, sizeof (WkStringId));
  for (char **typed = job->options.hide; typed != NULL && *typed != NULL; typed++)
    {
      g_autoptr (GArray) found = find_functions (functions, *typed);
      g_autofree char *warning = g_strdup_printf (_("There is no function “%s” to hide."), *typed);

      if (found->len == 0)
        wk_cli_warn (warning);
      for (guint i = 0; i < found->len; i++)
        if (g_array_index (found, WkStringId, i) != job->request.focus)
          g_array_append_val (job->request.hidden, g_array_index (found, WkStringId, i));
    }
}

static gboolean
choose_functions (WkCliCallsJob *job, GError **error)
{
  WkCallRequest everything = wk_call_request (job->cli.trace, job->request.source);
  g_autoptr (WkCalls) calls = NULL;
  g_autoptr (WkCallTree) tree = NULL;
  g_autoptr (GArray) found = NULL;
  Functions functions;

  /* A heap has other functions at other times. */
  everything.measure = job->request.measure;
  calls =
      wk_calls_new (job->cli.trace, everything.source->n_dumps > 0 ? &job->request : &everything,
                    wk_cli_cancellable (), error);
  if (calls != NULL)
    tree = wk_call_tree_new (calls, WK_TREE_BOTTOM_UP, wk_cli_cancellable (), error);
  if (tree == NULL)
    return FALSE;
  functions.calls = calls;
  functions.nodes = wk_call_tree_children (tree, wk_call_tree_root (tree), &functions.count);

  if (job->options.focus != NULL)
    {
      found = find_functions (&functions, job->options.focus);
      if (found->len != 1)
        return refuse_function (&functions, job->options.focus, found, error);
      job->request.focus = g_array_index (found, WkStringId, 0);
    }
  hide_functions (job, &functions);
  return TRUE;
}

gboolean
wk_cli_calls_ask (WkCliCallsJob *job, gboolean of_java_heap, GError **error)
{
  const WkHeapDump *dump = NULL;

  return (job->options.dump == NULL || choose_dump (job, &dump, error)) &&
         choose_source (job, of_java_heap, error) && choose_part (job, dump, error) &&
         ((job->options.focus == NULL && job->options.hide == NULL) ||
          choose_functions (job, error));
}
