#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "wk-cli.h"
#include "wk-error.h"
#include "wk-load.h"
#include "wk-notices.h"
#include "wk-save.h"
#include "wk-sentences.h"

/* ---- Loading ---- */

static gboolean
load (WkCli *cli, const char *path, GError **error)
{
  WkCliBar bar = wk_cli_bar (_("Indexing"));
  WkLoadOptions options = {
    .no_cache = cli->no_cache,
    .mapping = cli->mapping,
    .progress = wk_cli_bar_draw,
    .user_data = &bar,
  };
  g_autoptr (GError) cause = NULL;
  const char *hint;

  cli->trace = wk_load (path, &options, wk_cli_cancellable (), &cause);
  wk_cli_bar_clear (&bar);
  if (cli->trace != NULL)
    return TRUE;
  hint = wk_load_formats_hint (cause);
  g_set_error (error, cause->domain, cause->code, "%s%s%s", cause->message,
               *hint != '\0' ? "\n" : "", hint);
  return FALSE;
}

static void
print_warnings (const WkCli *cli)
{
  g_autoptr (GArray) notices = wk_trace_notices (cli->trace);
  g_autofree char *file = g_filename_display_name (cli->trace->path);

  for (guint i = 0; i < notices->len; i++)
    {
      const WkNotice *notice = &g_array_index (notices, WkNotice, i);
      g_autoptr (GString) text = NULL;

      if (notice->kind != WK_NOTICE_WARNING)
        continue;
      text = g_string_new (NULL);
      if (cli->syntax->takes_many_files)
        g_string_printf (text, "%s: ", file);
      g_string_append_printf (text, _("warning: %s"), notice->text);
      if (notice->example != NULL && notice->example[0] != '\0')
        wk_append_for_terminal (g_string_append (text, "\n    "), notice->example);
      wk_cli_warn (text->str);
    }
}

/* ---- The range and the filter ---- */

#define NO_ID G_MININT64

const char *
wk_cli_stacks_hint (void)
{
  return _("“wakeline-cli calls” adds up the file’s call stacks.");
}

static gboolean
check_clock (const WkCli *cli, GError **error)
{
  if (cli->trace->summary->clock != WK_CLOCK_NONE)
    return TRUE;
  if (cli->syntax->needs_times)
    {
      g_autofree char *message = wk_join_sentences (
          _("The file has stacks but no times, which this command needs."), wk_cli_stacks_hint ());

      g_set_error_literal (error, WK_ERROR, WK_ERROR_EMPTY, message);
    }
  else if (cli->from != NULL || cli->to != NULL)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_USAGE,
                         _("The file has no times, so --from and --to do not apply"));
  else
    return TRUE;
  return FALSE;
}

gboolean
wk_cli_find_range (WkCli *cli, GError **error)
{
  WkRange whole = wk_trace_range (cli->trace);
  WkRange asked = whole;

  if (!check_clock (cli, error))
    return FALSE;
  if (cli->from != NULL && !wk_time_parse (cli->from, whole.start, &asked.start, error))
    return FALSE;
  if (cli->to != NULL && !wk_time_parse (cli->to, whole.start, &asked.end, error))
    return FALSE;

  cli->range = (WkRange){ MAX (asked.start, whole.start), MIN (asked.end, whole.end) };
  if (cli->range.start < cli->range.end)
    return TRUE;

  if (cli->from != NULL && cli->to != NULL && asked.start >= asked.end)
    g_set_error (error, WK_ERROR, WK_ERROR_USAGE, _("--from must be earlier than --to"));
  else
    g_set_error (error, WK_ERROR, WK_ERROR_USAGE,
                 _("That time is outside the trace, which runs from %s to %s. An offset from its "
                   "start begins with a plus sign: +120ms"),
                    wk_time_ftrace (whole.start).text,
                    wk_time_ftrace (cli->trace->summary->bounds.end).text);
  return FALSE;
}

/* Returns NO_ID for what is no id. Those of JSON may be negative. */
static gint64
parse_id (const char *text)
{
  gint64 id;

  return text != NULL && g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &id, NULL)
             ? id
             : NO_ID;
}

static gboolean
is_named_process (const WkCli *cli, WkUpid upid, gint64 pid)
{
  const WkTrace *trace = cli->trace;

  if (upid == WK_NONE)
    return FALSE;
  if (pid != NO_ID)
    return trace->processes[upid].pid == pid;
  return g_str_equal (wk_trace_string (trace, trace->processes[upid].name), cli->process);
}

static gboolean
find_processes (WkCli *cli, GError **error)
{
  gint64 pid = parse_id (cli->process);

  cli->processes = g_array_new (FALSE, FALSE, sizeof (WkUpid));
  for (WkUpid upid = 0; upid < cli->trace->n_processes; upid++)
    if (is_named_process (cli, upid, pid))
      g_array_append_val (cli->processes, upid);

  if (cli->processes->len == 0)
    g_set_error (error, WK_ERROR, WK_ERROR_USAGE,
                 _("The trace has no process “%s”; “stats --by process” lists those that ran"),
                    cli->process);
  return cli->processes->len > 0;
}

static gboolean
find_threads (WkCli *cli, GError **error)
{
  gint64 pid = parse_id (cli->process);
  gint64 tid = parse_id (cli->tid);

  cli->threads = g_array_new (FALSE, FALSE, sizeof (WkUtid));
  for (WkUtid utid = 0; utid < cli->trace->n_threads; utid++)
    {
      const WkThread *thread = &cli->trace->threads[utid];

      if ((cli->tid == NULL || thread->tid == tid) &&
          (cli->process == NULL || is_named_process (cli, thread->upid, pid)))
        g_array_append_val (cli->threads, utid);
    }
  if (cli->tid == NULL)
    return TRUE;

  g_clear_pointer (&cli->processes, g_array_unref);
  if (cli->threads->len > 0)
    return TRUE;
  if (cli->process != NULL)
    g_set_error (error, WK_ERROR, WK_ERROR_USAGE,
                 _("Process “%s” has no thread %s"), cli->process, cli->tid);
  else
    g_set_error (error, WK_ERROR, WK_ERROR_USAGE, _("The trace has no thread %s"), cli->tid);
  return FALSE;
}

static void
unload (WkCli *cli)
{
  g_clear_pointer (&cli->trace, wk_trace_unref);
  g_clear_pointer (&cli->threads, g_array_unref);
  g_clear_pointer (&cli->processes, g_array_unref);
}

gboolean
wk_cli_load_file (WkCli *cli, const char *path, GError **error)
{
  unload (cli);
  if (!load (cli, path, error))
    return FALSE;
  if (!cli->syntax->own_notices)
    print_warnings (cli);

  if (!wk_cli_find_range (cli, error) || (cli->process != NULL && !find_processes (cli, error)))
    return FALSE;
  return (cli->process == NULL && cli->tid == NULL) || find_threads (cli, error);
}

gboolean
wk_cli_load (WkCli *cli, GError **error)
{
  return wk_cli_load_file (cli, cli->arguments[0], error);
}

gboolean
wk_cli_check_output (const WkCli *cli, const char *path, GError **error)
{
  for (char **name = cli->arguments; *name != NULL && path != NULL; name++)
    {
      g_autofree char *beside = wk_load_find_mapping (*name);

      if (!wk_save_check_target (path, *name, error) ||
          !wk_save_check_target (path, cli->mapping != NULL ? cli->mapping : beside, error))
        return FALSE;
    }
  return TRUE;
}

void
wk_cli_clear (WkCli *cli)
{
  g_clear_pointer (&cli->arguments, g_strfreev);
  g_clear_pointer (&cli->from, g_free);
  g_clear_pointer (&cli->to, g_free);
  g_clear_pointer (&cli->process, g_free);
  g_clear_pointer (&cli->tid, g_free);
  g_clear_pointer (&cli->mapping, g_free);
  unload (cli);
}
