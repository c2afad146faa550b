/* One page that needs nothing else. Its policy forbids scripts and the network, should an escape
 * ever be missed. */

#include <glib/gi18n.h>

#include "wk-printer.h"
#include "wk-report.h"

#define FINDINGS_PICTURED 4

static const char head[] =
    "<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    ":root { color-scheme: light dark; --page: #fafafa; --card: #fff; --text: #242428;\n"
    "  --dim: #5e5c64; --line: #d8d8dc; --bad: #c01c28; --link: #1a5fb4 }\n"
    "@media (prefers-color-scheme: dark) { :root { --page: #1d1d20; --card: #28282c;\n"
    "  --text: #f2f2f4; --dim: #b0b0b8; --line: #46464c; --bad: #ff938c; --link: #81b8ff } }\n"
    "body { font: 15px/1.5 system-ui, sans-serif; max-width: 1240px; margin: 2em auto;\n"
    "  padding: 0 1em; background: var(--page); color: var(--text); overflow-wrap: anywhere }\n"
    "a { color: var(--link) } h2 { margin: 1.5em 0 0 } h4 { margin: 0; font-size: 1.1em }\n"
    "p { margin: .4em 0 } .bad { color: var(--bad); font-weight: 600 }\n"
    "article { background: var(--card); border: 1px solid var(--line); border-radius: 10px;\n"
    "  padding: 1em; margin: 1em 0 }\n"
    ".lost { float: right; margin-left: 1em; color: var(--bad) }\n"
    ".bar { height: 4px; margin: .4em 0; border-radius: 2px; background: var(--bad) }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "td, th { padding: .1em 1.2em .1em 0; text-align: left; vertical-align: top }\n"
    "th { color: var(--dim); font-weight: normal } .time { text-align: right; white-space: nowrap "
    "}\n"
    "img { display: block; max-width: 100%; margin-top: .8em; outline: 1px solid var(--line) }\n"
    "</style>\n";

static void
append_picture (GString *out, WkTrace *trace, const WkFinding *finding)
{
  g_autofree char *light = wk_finding_picture (trace, finding, FALSE);
  g_autofree char *dark = wk_finding_picture (trace, finding, TRUE);

  if (light != NULL && dark != NULL)
    wk_append_markup (out,
                      "<picture><source media=\"(prefers-color-scheme: dark)\" "
                      "srcset=\"data:image/png;base64,%s\">\n"
                      "<img alt=\"%s\" src=\"data:image/png;base64,%s\"></picture>\n",
                      dark, _("The timeline around the longest instance"), light);
}

static void
append_instances (WkReportOutput *output, const WkTrace *trace, const WkFinding *finding)
{
  GString *out = output->text;

  if (wk_report_n_instances_shown (output, finding) == 0)
    return;
  wk_append_markup (
      out, "<table><tr><th class=\"time\">%s</th><th class=\"time\">%s</th><th></th></tr>\n",
      _("Start"), _("Duration"));
  for (guint i = 0; i < wk_report_n_instances_shown (output, finding); i++)
    {
      const WkInstance *instance = &g_array_index (finding->instances, WkInstance, i);
      g_autofree char *label = wk_instance_label (trace, instance);

      wk_append_markup (
          out, "<tr><td class=\"time\">%s</td><td class=\"time\">%s</td><td>%s</td></tr>\n",
          wk_time_ftrace (instance->range.start).text,
          wk_time_brief (instance->range.end - instance->range.start).text, label);
    }
  g_string_append (out, "</table>\n");
}

static void
append_finding (WkReportOutput *output, const WkReport *report, guint place)
{
  const WkFinding *first = report->findings->all->pdata[0];
  const WkFinding *finding = report->findings->all->pdata[place];
  GString *out = output->text;

  if (wk_report_heading (report, place) != NULL)
    wk_append_markup (out, "<h3>%s</h3>\n", wk_report_heading (report, place));
  if (finding->lost > 0)
    wk_append_markup (out,
                      "<article><h4><span class=\"lost\">%s</span>%s</h4>\n"
                      "<div class=\"bar\" style=\"width: %d%%\"></div>\n",
                      wk_time_brief (finding->lost).text, finding->title,
                      MAX (1, (int) (100.0 * (double) finding->lost / (double) first->lost)));
  else
    wk_append_markup (out, "<article><h4>%s</h4>\n", finding->title);
  wk_append_markup (out, "<p>%s</p>\n", finding->detail);
  append_instances (output, report->trace, finding);
  if (place < FINDINGS_PICTURED)
    append_picture (out, report->trace, finding);
  g_string_append (out, "</article>\n");
}

static void
append_summary (GString *out, const WkReport *report)
{
  g_autofree char *summary = report->error == NULL ? wk_report_summary (report) : NULL;

  if (report->error == NULL)
    wk_append_markup (out, "<p>%s</p>\n", summary);
  else
    wk_append_markup (out, "<p class=\"bad\">%s</p>\n", report->error->message);
  for (const WkVerdict *verdict = report->verdicts; verdict < report->verdicts + WK_N_BUDGETS;
       verdict++)
    if (verdict->text != NULL)
      wk_append_markup (
          out, wk_verdict_is_exceeded (verdict) ? "<p class=\"bad\">%s</p>\n" : "<p>%s</p>\n",
          verdict->text);
}

static void
add (WkReportOutput *output, const WkReport *report)
{
  g_autofree char *footnote = NULL;

  wk_append_markup (output->index, "<tr><td><p><a href=\"#trace-%u\">%s</a></p></td><td>",
                    output->n_traces, report->name);
  append_summary (output->index, report);
  g_string_append (output->index, "</td></tr>\n");

  wk_append_markup (output->text, "<h2 id=\"trace-%u\">%s</h2>\n", output->n_traces, report->name);
  append_summary (output->text, report);
  if (report->error != NULL)
    return;
  for (guint i = 0; i < wk_report_n_findings_shown (output, report); i++)
    append_finding (output, report, i);
  footnote = wk_report_footnote (output, report);
  if (footnote != NULL)
    wk_append_markup (output->text, "<p>%s</p>\n", footnote);
}

static void
finish (WkReportOutput *output)
{
  g_autoptr (GString) top = g_string_new ("<!DOCTYPE html>\n<html>\n<head>\n");

  g_string_append (top, head);
  wk_append_markup (top, "<title>%s</title>\n</head>\n<body>\n<h1>%s</h1>\n",
                    _("Wakeline Report"), _("Wakeline Report"));
  if (output->n_traces > 1)
    g_string_append_printf (top, "<table>\n%s</table>\n", output->index->str);
  g_string_prepend (output->text, top->str);
  g_string_append (output->text, "</body>\n</html>\n");
}

const WkReportWriter wk_report_as_html = { add, finish };
