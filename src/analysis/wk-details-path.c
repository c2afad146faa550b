/* The details that a slice gets from being a part of a touch or of a startup. */

#include "wk-launch.h"
#include "wk-sheet.h"
#include "wk-touches.h"

static void
add_touch_step (WkSheet *sheet, const char *label, WkRow row, const WkTouch *touch)
{
  const WkTrace *trace = sheet->trace;

  if (row == WK_NONE)
    return;
  /* Translators: the time since a touch was read, as in "after 2 ms". */
  wk_sheet_link (sheet, label, wk_sheet_row_name (trace, row),
                 (WkSelection){ WK_SELECTION_ROW, row })
      ->note = wk_row_start (trace, row) > touch->range.start
      ? g_strdup_printf (_("after %s"),
                            wk_time_exact (wk_row_start (trace, row) - touch->range.start).text)
      : NULL;
}

void
wk_sheet_touch (WkSheet *sheet, WkRow slice)
{
  const WkTrace *trace = sheet->trace;
  WkTouch touch;

  if (!wk_slice_touch (trace, slice, &touch))
    return;
  wk_sheet_section (sheet, _("Touch"));
  add_touch_step (sheet, _("Read"), touch.read, &touch);
  add_touch_step (sheet, _("Dispatched"), touch.dispatch, &touch);
  add_touch_step (sheet, _("Delivered"), touch.delivery, &touch);
  add_touch_step (sheet, _("Answered by"), touch.frame, &touch);
  if (touch.frame == WK_NONE)
    wk_sheet_text (sheet, _("Answered by"), _("No frame"));
  wk_sheet_duration (sheet, _("In all"), touch.range.end - touch.range.start);
  if (touch.sent < touch.range.start)
    wk_sheet_duration (sheet, _("Oldest move waited"),
                                 wk_row_start (trace, touch.delivery) - touch.sent);
}

void
wk_sheet_startup (WkSheet *sheet, WkRow slice)
{
  const WkStartup *startup = wk_row_startup (sheet->trace, slice);
  WkStartupPart parts[WK_MOST_PHASES];
  WkTime duration;
  guint count;

  if (startup == NULL)
    return;
  count = wk_startup_parts (sheet->trace, startup, parts);
  duration = startup->range.end - startup->range.start;
  wk_sheet_section (sheet, _("Startup"));
  wk_sheet_take (sheet, "", wk_startup_label (sheet->trace, startup));
  wk_sheet_process (sheet, _("Process"), startup->upid);
  wk_sheet_duration (sheet, _("In all"), duration);

  wk_sheet_section (sheet, _("Phases"));
  for (const WkStartupPart *part = parts; part < parts + count; part++)
    {
      WkDetail *field = wk_sheet_duration (sheet, part->title, part->range.end - part->range.start);

      field->note = wk_percent_text (part->range.end - part->range.start, duration);
      if (part->row != WK_NONE)
        field->link.selection = (WkSelection){ WK_SELECTION_ROW, part->row };
      else
        field->link.time = part->range.start;
    }
}
