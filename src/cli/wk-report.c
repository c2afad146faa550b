#include "wk-report.h"

#include <glib/gi18n.h>

#include "wk-cli.h"
#include "wk-labels.h"
#include "wk-navigate.h"
#include "wk-sentences.h"

#define FINDINGS_SHOWN 12
#define INSTANCES_SHOWN 3

void
wk_report_clear (WkReport *report)
{
  g_free (report->name);
  g_clear_error (&report->error);
  g_clear_pointer (&report->findings, wk_findings_free);
  for (WkBudget budget = 0; budget < WK_N_BUDGETS; budget++)
    g_free (report->verdicts[budget].text);
}

char *
wk_report_summary (const WkReport *report)
{
  const WkFindings *findings = report->findings;
  const WkRange bounds = report->trace->summary->bounds;
  GString *text;

  if (report->trace->summary->clock == WK_CLOCK_NONE)
    return g_strdup (_("stacks with no times"));
  text = g_string_new (wk_time_brief (bounds.end - bounds.start).text);
  if (findings->n_frames > 0)
    g_string_append_printf (g_string_append (text, " · "),
                            ngettext ("%u of %u frame late (%.1f%%)",
                                      "%u of %u frames late (%.1f%%)", findings->n_frames),
                            findings->n_late_frames, findings->n_frames,
                            100.0 * findings->n_late_frames / findings->n_frames);
  if (findings->longest_startup > 0)
    g_string_append_printf (g_string_append (text, " · "),
                            _("longest startup %s"),
                               wk_time_brief (findings->longest_startup).text);
  if (findings->by_main_threads)
    g_string_append (g_string_append (text, " · "), _("no drawn frames or startups"));
  return g_string_free (text, FALSE);
}

char *
wk_instance_label (const WkTrace *trace, const WkInstance *instance)
{
  const WkSelection *selection = &instance->selection;
  const WkUtid utid = wk_selection_get_thread (trace, selection);

  if (instance->text != NULL)
    return g_strdup (instance->text);
  if (selection->kind == WK_SELECTION_ROW && wk_row_kind (trace, selection->id) == WK_ROW_FRAME)
    return g_strdup_printf ("--frame %u", selection->id);
  if (utid != WK_NONE)
    return wk_thread_label (trace, utid);
  return selection->kind == WK_SELECTION_ROW ? wk_row_label (trace, selection->id) : g_strdup ("");
}

const char *
wk_report_heading (const WkReport *report, guint place)
{
  WkFinding *const *all = (WkFinding **) report->findings->all->pdata;

  if (all[0]->lost == 0)
    return place == 0 ? _("Worth a look") : NULL;
  if (all[place]->lost == 0)
    return all[place - 1]->lost > 0 ? _("Also worth a look") : NULL;
  if (place > 0)
    return NULL;
  return report->findings->by_main_threads ? _("By time lost on main threads")
                                           : _("By time that the user lost");
}

guint
wk_report_n_findings_shown (const WkReportOutput *output, const WkReport *report)
{
  return MIN (report->findings->all->len, output->shows_all ? G_MAXUINT : FINDINGS_SHOWN);
}

guint
wk_report_n_instances_shown (const WkReportOutput *output, const WkFinding *finding)
{
  const gboolean all = output->shows_all || finding->kind == WK_FINDING_STARTUP;

  /* Its instance is a link to a thread, which its detail names. */
  if (finding->kind == WK_FINDING_OVERHEAD)
    return 0;
  return MIN (finding->instances->len, all ? G_MAXUINT : INSTANCES_SHOWN);
}

char *
wk_report_footnote (const WkReportOutput *output, const WkReport *report)
{
  const guint left = report->findings->all->len - wk_report_n_findings_shown (output, report);

  if (report->findings->all->len == 0 && report->trace->n_samples > 0)
    return wk_join_sentences (_("Findings do not look at samples."), wk_cli_stacks_hint ());
  if (left == 0 && report->trace->n_matrix_reports > 0)
    return g_strdup (wk_cli_stacks_hint ());
  if (report->findings->all->len == 0)
    return g_strdup (_("Nothing was found."));
  if (left == 0)
    return NULL;
  return g_strdup_printf (ngettext ("%u more finding is listed with --all.",
                                    "%u more findings are listed with --all.", left),
                          left);
}
