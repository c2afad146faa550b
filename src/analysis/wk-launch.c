#include "wk-launch.h"

#include <glib/gi18n.h>

#include "wk-lookup.h"

guint
wk_startup_parts (const WkTrace *trace, const WkStartup *startup, WkStartupPart *parts)
{
  static const char *const steps[] = { "bindApplication", "activityStart", "activityResume" };
  const gboolean has_new_process = startup->steps[WK_STARTUP_BIND] != WK_NONE;
  WkStartupPart all[WK_MOST_PHASES] = { { _("Launch"), startup->range, WK_NONE, "launch" } };
  guint n_all = 1;
  guint count = 0;

  if (has_new_process)
    all[0] = (WkStartupPart){ _("Process start"), startup->range, WK_NONE, "process_start" };
  for (guint i = 0; i < WK_N_STARTUP_STEPS; i++)
    if (startup->steps[i] != WK_NONE)
      all[n_all++] = (WkStartupPart){
        steps[i], { wk_row_start (trace, startup->steps[i]) }, startup->steps[i], steps[i]
      };
  if (startup->frame != WK_NONE)
    {
      const WkFrame *frame = wk_row_frame (trace, startup->frame);
      const WkTime drawn = frame->display != WK_NONE ? frame->app_end : frame->end;

      all[n_all++] =
          (WkStartupPart){ _("First frame"), { frame->start }, startup->frame, "first_frame" };
      all[n_all++] = (WkStartupPart){ _("Showing the window"), { drawn }, WK_NONE, "showing" };
    }

  for (guint i = 0; i < n_all; i++)
    {
      WkRange *range = &all[i].range;

      range->start = i > 0 ? all[i - 1].range.end : range->start;
      range->end = i + 1 < n_all ? CLAMP (all[i + 1].range.start, range->start, startup->range.end)
                                 : startup->range.end;
      if (range->start < range->end)
        parts[count++] = all[i];
    }
  return count;
}

const WkStartup *
wk_row_startup (const WkTrace *trace, WkRow row)
{
  for (guint i = 0; i < trace->n_startups; i++)
    if (trace->startups[i].launch == row)
      return &trace->startups[i];
  return NULL;
}

char *
wk_startup_label (const WkTrace *trace, const WkStartup *startup)
{
  const char *package = wk_startup_package (trace, startup);

  switch (startup->type)
    {
    case WK_STARTUP_COLD:
      return g_strdup_printf (_("Cold start of %s"), package);
    case WK_STARTUP_WARM:
      return g_strdup_printf (_("Warm start of %s"), package);
    case WK_STARTUP_HOT:
      return g_strdup_printf (_("Hot start of %s"), package);
    default:
      return g_strdup_printf (_("Start of %s"), package);
    }
}
