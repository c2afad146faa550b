/* The details that SurfaceFlinger's frame timeline adds to a slice. */

#include "wk-frame-links.h"
#include "wk-jank.h"
#include "wk-sheet.h"

/* Returns the expected frame on the layer of @report, or WK_NONE. */
static WkRow
find_expected (const WkTrace *trace, const WkFrameLinks *links, const WkFrameReport *report)
{
  for (guint i = 0; i < links->expected.count; i++)
    if (wk_row_frame_report (trace, links->expected.rows[i])->layer == report->layer)
      return links->expected.rows[i];
  return links->expected.count > 0 ? links->expected.rows[0] : WK_NONE;
}

static void
add_verdict (WkSheet *sheet, WkRow row, const WkFrameReport *report, WkRow expected)
{
  const WkTrace *trace = sheet->trace;
  WkDetail *field;

  wk_sheet_section (sheet, _("Verdict"));
  field = wk_sheet_take (sheet, _("Jank"), wk_jank_label (report->jank));
  if (wk_frame_report_tone (report) >= WK_TONE_WARNING)
    field->style = WK_DETAIL_WARNING;
  wk_sheet_text (sheet, _("Shown"), wk_present_title (report->present));
  if (expected != WK_NONE && wk_row_duration (trace, row) >= 0 &&
      wk_row_duration (trace, expected) >= 0)
    {
      const WkTime overrun = wk_row_end (trace, row) - wk_row_end (trace, expected);

      /* SurfaceFlinger forgives a small overrun. */
      if (overrun <= 0 || !report->finished_on_time || report->present == WK_PRESENT_LATE)
        wk_sheet_duration (sheet, overrun > 0 ? _("Late by") : _("To spare"), ABS (overrun));
    }
  wk_sheet_text (sheet, _("Finished on time"), report->finished_on_time ? _("Yes") : _("No"));
  wk_sheet_text (sheet, _("Composed by the GPU"), report->gpu_composition ? _("Yes") : _("No"));

  wk_sheet_section (sheet, _("What That Means"));
  for (guint32 bit = 1; bit <= report->jank; bit <<= 1)
    if ((report->jank & bit) && wk_jank_meaning (bit) != NULL)
      wk_sheet_text (sheet, "", wk_jank_meaning (bit));
}

/* Of "TX - com.example/com.example.ui.Main#7", only "Main#7" tells one layer from another. */
static char *
brief_layer (const char *layer)
{
  const char *window = strrchr (layer, '/');
  const char *dot = window != NULL ? strrchr (window, '.') : NULL;

  if (window != NULL)
    return g_strdup ((dot != NULL ? dot : window) + 1);
  return g_strdup (wk_layer_bare_name (layer));
}

/* Leaves out @own. */
static void
add_links (WkSheet *sheet, const char *label, const WkLinks *links, WkRow own)
{
  const WkTrace *trace = sheet->trace;

  for (guint i = 0; i < links->count; i++)
    {
      const WkRow row = links->rows[i];
      const WkTrack *track = wk_row_track (trace, row);
      const WkFrameReport *report = wk_row_frame_report (trace, row);

      if (row == own)
        continue;
      if (report == NULL || track->type != WK_TRACK_PROCESS_ACTUAL_FRAMES)
        wk_sheet_row (sheet, label, row);
      else
        wk_sheet_link (sheet, label,
                       report->layer != 0 ? brief_layer (wk_trace_string (trace, report->layer))
                                          : wk_row_label (trace, row),
                       (WkSelection){ WK_SELECTION_ROW, row })
            ->note = wk_jank_label (report->jank);
      label = "";
    }
}

void
wk_sheet_timeline (WkSheet *sheet, WkRow slice)
{
  const WkTrace *trace = sheet->trace;
  const WkFrameReport *report = wk_row_frame_report (trace, slice);
  WkFrameLinks links;

  if (!wk_frame_links_find (trace, slice, &links))
    return;
  if (report != NULL && wk_row_track (trace, slice)->type == WK_TRACK_PROCESS_ACTUAL_FRAMES)
    add_verdict (sheet, slice, report, find_expected (trace, &links, report));

  wk_sheet_wide_section (sheet, _("Frame Timeline"));
  if (report != NULL && report->layer != 0)
    wk_sheet_text (sheet, _("Layer"), wk_trace_string (trace, report->layer));
  add_links (sheet, _("Work"), &links.work, slice);
  add_links (sheet, _("Expected frame"), &links.expected, slice);
  add_links (sheet, _("Actual frame"), &links.actual, slice);
  add_links (sheet, _("Shown in"), &links.displays, slice);
  add_links (sheet, _("Apps’ frames"), &links.surfaces, slice);
}
