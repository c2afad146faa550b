#include "wk-missing.h"

#include <glib/gi18n.h>

#include "wk-facts.h"
#include "wk-sentences.h"

#define SOURCE(name, config) "data_sources { config { name: \"" name "\" " config "} }"
#define FTRACE(config) SOURCE ("linux.ftrace", "ftrace_config { " config " } ")

/* clang-format off */

/* Kernel data that a trace lacks if it has no track of this type. */
static const struct
{
  WkTrackType type;
  const char *id;
  const char *text;
  const char *config; /* Perfetto's */
} kernel_data[] = {
  { WK_TRACK_CPU_SCHED, "no_scheduling",
    N_("No context switches, so no CPU tracks and no thread states. Record the atrace category “sched” or the event sched_switch."),
    FTRACE ("ftrace_events: \"sched/sched_switch\"") },
  { WK_TRACK_THREAD_WAKES, "no_wakeups",
    N_("No wakeups, so time spent waiting for a CPU reads as sleep and there are no wakeup arrows. Record the atrace category “sched” or the event sched_waking."),
    FTRACE ("ftrace_events: \"sched/sched_waking\"") },
  { WK_TRACK_CPU_FREQUENCY, "no_frequency",
    N_("No CPU frequencies, so no clusters either. Record the atrace category “freq” or the event cpu_frequency."),
    FTRACE ("ftrace_events: \"power/cpu_frequency\"") },
  { WK_TRACK_CPU_IDLE, "no_idle_states",
    N_("No CPU idle states. Record the atrace category “idle” or the event cpu_idle."),
    FTRACE ("ftrace_events: \"power/cpu_idle\"") },
  { WK_TRACK_THREAD_SLICES, "no_markers",
    N_("No sections, so nothing says what threads did, or what a frame’s time went on. Record the atrace categories “gfx” and “view”, and name your app."),
    FTRACE ("atrace_categories: \"gfx\" atrace_categories: \"view\" atrace_apps: \"com.example.app\"") },
};

/* The usual data sources of a Perfetto system trace, other than linux.ftrace. */
static const struct
{
  const char *name;
  const char *id;
  const char *text;
  const char *config;
} sources[] = {
  { "linux.process_stats", "no_process_stats",
    N_("No data from linux.process_stats, so processes lack their full names, their memory and their OOM scores."),
    SOURCE ("linux.process_stats", "process_stats_config { scan_all_processes_on_start: true proc_stats_poll_ms: 1000 } ") },
  { "android.surfaceflinger.frametimeline", "no_frame_timeline",
    N_("No data from android.surfaceflinger.frametimeline, so late frames are estimated, and nothing says whether the app, SurfaceFlinger or the GPU was late. It needs Android 12."),
    SOURCE ("android.surfaceflinger.frametimeline", "") },
  { "android.log", "no_log",
    N_("No data from android.log, so no log beside the timeline. It needs a userdebug build."),
    SOURCE ("android.log", "") },
  { "linux.sys_stats", "no_system_stats",
    N_("No data from linux.sys_stats, so no counters of the whole system’s memory and load."),
    SOURCE ("linux.sys_stats", "sys_stats_config { meminfo_period_ms: 1000 stat_period_ms: 1000 } ") },
  { "android.power", "no_power",
    N_("No data from android.power, so no battery counters and no power rails."),
    SOURCE ("android.power", "android_power_config { battery_poll_ms: 1000 battery_counters: BATTERY_COUNTER_CURRENT collect_power_rails: true } ") },
};

/* clang-format on */

static gboolean
has_kernel_events (const WkTrace *trace)
{
  for (guint32 i = 0; i < trace->n_event_types; i++)
    if (trace->event_types[i].is_kernel && trace->event_types[i].count > 0)
      return TRUE;
  return FALSE;
}

static gboolean
has_property_like (const WkTrace *trace, const char *prefix)
{
  for (guint32 i = 0; i < trace->n_properties; i++)
    if (g_str_has_prefix (wk_trace_string (trace, trace->properties[i].name), prefix))
      return TRUE;
  return FALSE;
}

/* Telling someone to record what their config already has would not help. */
static void
add_source (GArray *notices, const WkProperty *source, WkNotice notice, const char *text)
{
  notice.kind = WK_NOTICE_MISSING;
  notice.event = WK_NONE;
  notice.text = wk_join_sentences (text, source != NULL
                                   ? _("The config asks for it, but the device wrote none.")
                                   : _("Add this to the config:"));
  if (source != NULL)
    notice.example = NULL;
  g_array_append_val (notices, notice);
}

static void
add_kernel_data (GArray *notices, const WkTrace *trace)
{
  gboolean present[WK_N_TRACK_TYPES] = { FALSE };

  for (WkTrackId track = 0; track < trace->n_tracks; track++)
    present[trace->tracks[track].type] = TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (kernel_data); i++)
    if (!present[kernel_data[i].type])
      {
        WkNotice notice = {
          .kind = WK_NOTICE_MISSING,
          .id = kernel_data[i].id,
          .text = g_strdup (_(kernel_data[i].text)),
                            .example = wk_trace_is_perfetto (trace) ? kernel_data[i].config : NULL,
                            .event = WK_NONE,
          };

        g_array_append_val (notices, notice);
      }
}

static void
add_ftrace (GArray *notices, const WkTrace *trace)
{
  add_source (
      notices, wk_trace_property (trace, WK_PROPERTY_SOURCE, "linux.ftrace"),
      (WkNotice){ .id = "no_ftrace",
                  .example = FTRACE (
                      "atrace_categories: [\"sched\", \"freq\", \"idle\", \"gfx\", \"view\"]") },
      _("No data from linux.ftrace, so no CPU tracks, no thread states, no wakeups and no sections."));
}

gboolean
wk_trace_is_of_program (const WkTrace *trace)
{
  return !has_kernel_events (trace) &&
         (!wk_trace_is_perfetto (trace) || has_property_like (trace, "track_event") ||
          has_property_like (trace, "org.chromium.") ||
          has_property_like (trace, "android.heapprofd") ||
          has_property_like (trace, "android.java_hprof"));
}

void
wk_add_missing_notices (GArray *notices, const WkTrace *trace)
{
  const gboolean is_android = has_property_like (trace, "android");

  if (wk_trace_is_of_program (trace))
    return;
  if (has_kernel_events (trace))
    add_kernel_data (notices, trace);
  else
    add_ftrace (notices, trace);

  for (guint i = 0; i < G_N_ELEMENTS (sources) && wk_trace_is_perfetto (trace); i++)
    {
      const WkProperty *source = wk_trace_property (trace, WK_PROPERTY_SOURCE, sources[i].name);

      if ((source == NULL || source->packets == 0) &&
          (is_android || !g_str_has_prefix (sources[i].name, "android")))
        add_source (notices, source,
                    (WkNotice){ .id = sources[i].id, .example = sources[i].config },
                    _(sources[i].text));
    }
}
