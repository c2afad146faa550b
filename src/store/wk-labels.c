#include "wk-labels.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <math.h>

WkStateCode
wk_state_code (WkState state)
{
  static const char letters[] = "SDTtXZxKWPNI";
  WkStateCode code = { 0 };
  guint length = 0;

  if (state == WK_STATE_RUNNING)
    return (WkStateCode){ "Running" };
  if (state == WK_STATE_PREEMPTED)
    return (WkStateCode){ "R+" };
  if (state == WK_STATE_RUNNABLE)
    return (WkStateCode){ "R" };
  for (guint bit = 0; letters[bit] != '\0'; bit++)
    if (state & 1U << bit)
      code.text[length++] = letters[bit];
  return code;
}

const char *
wk_state_title (WkState state, gboolean io_wait)
{
  /* The first that applies. */
  static const struct
  {
    guint bits;
    const char *title;
  } titles[] = {
    { WK_STATE_RUNNING, NC_ ("thread state", "Running") },
    { WK_STATE_PREEMPTED, NC_ ("thread state", "Runnable (preempted)") },
    { WK_STATE_IDLE | WK_STATE_NO_LOAD, NC_ ("thread state", "Sleeping (idle)") },
    { WK_STATE_UNINTERRUPTIBLE, NC_ ("thread state", "Uninterruptible") },
    { WK_STATE_SLEEPING, NC_ ("thread state", "Sleeping") },
    { WK_STATE_STOPPED, NC_ ("thread state", "Stopped") },
    { WK_STATE_TRACED, NC_ ("thread state", "Stopped by a debugger") },
    { WK_STATE_EXIT_DEAD | WK_STATE_ZOMBIE | WK_STATE_TASK_DEAD, NC_ ("thread state", "Exited") },
    { WK_STATE_PARKED, NC_ ("thread state", "Parked") },
    { WK_STATE_WAKING | WK_STATE_WAKEKILL, NC_ ("thread state", "Waking") },
  };

  if (io_wait && (state & WK_STATE_UNINTERRUPTIBLE))
    return C_ ("thread state", "Uninterruptible (I/O)");
  for (guint i = 0; i < G_N_ELEMENTS (titles); i++)
    if (state & titles[i].bits)
      return g_dpgettext2 (NULL, "thread state", titles[i].title);
  return C_ ("thread state", "Runnable");
}

const char *
wk_cpu_cluster_title (const WkTrace *trace, guint cpu)
{
  const gint32 n_clusters = (gint32) trace->summary->n_clusters;
  const gint32 cluster = cpu < trace->n_cpus ? trace->cpus[cpu].cluster : -1;

  if (cluster < 0 || n_clusters < 2)
    return NULL;
  if (cluster == 0)
    return C_ ("CPU cluster", "little");
  return cluster == n_clusters - 1 ? C_ ("CPU cluster", "big") : C_ ("CPU cluster", "mid");
}

char *
wk_cpu_label (const WkTrace *trace, guint cpu)
{
  const char *cluster = wk_cpu_cluster_title (trace, cpu);

  if (cluster == NULL)
    return g_strdup_printf (_("CPU %u"), cpu);
  /* Translators: a CPU's number, and its cluster: little, mid or big. */
  return g_strdup_printf (_("CPU %u (%s)"), cpu, cluster);
}

/* Whether @number stands in @name as a word of its own, as in "stream 7". */
static gboolean
names_number (const char *name, const char *number)
{
  const gsize length = strlen (number);

  for (const char *at = name; (at = strstr (at, number)) != NULL; at++)
    if (at > name && at[-1] == ' ' && (at[length] == ' ' || at[length] == '\0'))
      return TRUE;
  return FALSE;
}

static char *
name_and_id (const WkTrace *trace, WkStringId name, const char *unnamed, gint64 id)
{
  const char *text = name != 0 ? wk_trace_string (trace, name) : unnamed;
  char number[sizeof "-9223372036854775808"];

  g_snprintf (number, sizeof number, "%" PRId64, id);
  if (wk_id_is_text (id) || (name != 0 && (id < 0 || names_number (text, number))))
    return g_strdup (text);
  return g_strjoin (" ", text, number, NULL);
}

char *
wk_thread_label (const WkTrace *trace, WkUtid utid)
{
  if (utid >= trace->n_threads)
    return g_strdup (_("Unknown thread"));
  if (utid == WK_UTID_IDLE)
    return g_strdup (_("Idle task"));
  return name_and_id (trace, trace->threads[utid].name, _("Thread"), trace->threads[utid].tid);
}

char *
wk_process_label (const WkTrace *trace, WkUpid upid)
{
  const WkProcess *process;
  g_autofree char *label = NULL;

  if (upid >= trace->n_processes)
    return g_strdup (_("Unknown process"));
  process = &trace->processes[upid];
  label = name_and_id (trace, process->name, _("Process"), process->pid);
  if (process->labels == 0)
    return g_steal_pointer (&label);
  return g_strdup_printf ("%s (%s)", label, wk_trace_string (trace, process->labels));
}

char *
wk_track_label (const WkTrace *trace, WkTrackId track)
{
  const WkTrack *found = &trace->tracks[track];

  if (found->type == WK_TRACK_RATE)
    /* Translators: a counter's name. This is the track of its change in each second. */
    return g_strdup_printf (_("%s (rate)"), wk_trace_string (trace, found->name));
  return g_strdup (found->name != 0 ? wk_trace_string (trace, found->name)
                                    : _(wk_track_info (found->type)->title));
}

const char *
wk_log_priority_title (WkLogPriority priority)
{
  static const char *const titles[] = {
    NC_ ("log level", "Verbose"), NC_ ("log level", "Debug"), NC_ ("log level", "Info"),
    NC_ ("log level", "Warning"), NC_ ("log level", "Error"), NC_ ("log level", "Fatal"),
  };

  return g_dpgettext2 (NULL, "log level",
                       titles[CLAMP (priority, WK_LOG_VERBOSE, WK_LOG_FATAL) - WK_LOG_VERBOSE]);
}

char *
wk_number_label (const WkTrace *trace, WkTrackId track, const char *number)
{
  const char *unit = wk_track_unit (trace, track);

  return g_strjoin (" ", number, g_strcmp0 (unit, "bytes") == 0 ? "B" : unit, NULL);
}

static char *
exact_value_label (const WkTrace *trace, WkTrackId track, const WkRowData *data)
{
  const WkTrackType type = trace->tracks[track].type;
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (type == WK_TRACK_CPU_IDLE || type == WK_TRACK_CPU_ONLINE)
    return wk_value_label (trace, track, wk_row_value (data));
  if (!(data->flags & WK_ROW_REAL))
    g_snprintf (number, sizeof number, "%" PRId64, data->counter.integer);
  else if (type == WK_TRACK_RATE)
    g_ascii_formatd (number, sizeof number, "%.9g", data->counter.real);
  else if (g_ascii_strtod (g_ascii_formatd (number, sizeof number, "%.15g", data->counter.real),
                           NULL) != data->counter.real)
    g_ascii_dtostr (number, sizeof number, data->counter.real);
  return wk_number_label (trace, track, number);
}

char *
wk_row_label (const WkTrace *trace, WkRow row)
{
  const WkTrackId track = wk_row_lane (trace, row)->track;
  const WkRowData *data = &trace->data[row];

  switch (wk_track_info (trace->tracks[track].type)->rows)
    {
    case WK_ROW_SCHED:
      return wk_thread_label (trace, data->sched.utid);
    case WK_ROW_STATE:
      return g_strdup (wk_state_title (data->state, (data->flags & WK_ROW_IO_WAIT) != 0));
    case WK_ROW_SLICE:
      return g_strdup (wk_trace_string (trace, data->slice.name));
    case WK_ROW_COUNTER:
      return exact_value_label (trace, track, data);
    case WK_ROW_LOAD:
      return g_strdup_printf (ngettext ("%u thread running", "%u threads running", data->load),
                              data->load);
    case WK_ROW_FRAME:
      return g_strdup (data->flags & WK_ROW_LATE ? _("Late frame") : _("Frame"));
    case WK_ROW_LOG:
      return g_strconcat (wk_trace_string (trace, data->log.tag), ": ",
                          wk_trace_string (trace, data->log.message), NULL);
    case WK_ROW_WAKE:
    default:
      return wk_thread_label (trace, data->wakee);
    }
}

/* With @is_fine, also the prefixes below one. */
static char *
with_prefix (double value, const char *unit, gboolean is_fine)
{
  static const char *const prefixes[] = { "n", "µ", "m", "", "k", "M", "G", "T", "P", "E" };
  guint prefix = 3;

  for (; fabs (value) >= 999.5 && prefix + 1 < G_N_ELEMENTS (prefixes); prefix++)
    value /= 1000;
  for (; is_fine && value != 0 && fabs (value) < 0.9995 && prefix > 0; prefix--)
    value *= 1000;
  return g_strdup_printf ("%.3g%s%s%s", value, *unit != '\0' ? " " : "", prefixes[prefix], unit);
}

char *
wk_value_label (const WkTrace *trace, WkTrackId track, double value)
{
  /* Units that take prefixes. */
  static const struct
  {
    const char *unit;
    const char *base;
    double factor;
    gboolean is_fine;
  } metric[] = {
    { "Hz", "Hz", 1 },         { "kHz", "Hz", 1e3 },        { "MHz", "Hz", 1e6 },
    { "bytes", "B", 1 },       { "bytes/s", "B/s", 1 },     { "µJ", "J", 1e-6, TRUE },
    { "µW", "W", 1e-6, TRUE }, { "mW", "W", 1e-3, TRUE },   { "µA", "A", 1e-6, TRUE },
    { "µV", "V", 1e-6, TRUE }, { "µAh", "Ah", 1e-6, TRUE }, { "µWh", "Wh", 1e-6, TRUE },
  };
  const double shown_whole = 100000;
  const WkTrackType type = trace->tracks[track].type;
  const char *unit = wk_track_unit (trace, track);
  g_autofree char *number = NULL;

  if (type == WK_TRACK_CPU_IDLE)
    return value < 0 ? g_strdup (_("Awake")) : g_strdup_printf (_("Idle state %.0f"), value);
  if (type == WK_TRACK_CPU_ONLINE)
    return g_strdup (value > 0 ? _("Online") : _("Offline"));
  if (g_strcmp0 (unit, "m°C") == 0)
    return g_strdup_printf ("%.1f °C", value / 1000);
  if (g_strcmp0 (unit, "ns") == 0 && fabs (value) < 0x1p62)
    return g_strdup (wk_time_brief (llround (value)).text);
  for (guint i = 0; unit != NULL && i < G_N_ELEMENTS (metric); i++)
    if (g_str_equal (unit, metric[i].unit))
      return with_prefix (value * metric[i].factor, metric[i].base, metric[i].is_fine);

  number =
      fabs (value) < shown_whole ? g_strdup_printf ("%.5g", value) : with_prefix (value, "", FALSE);
  return g_strjoin (" ", number, unit, NULL);
}
