/* The details of a frame: its verdict, its path, and how it differs from the usual one. */

#include "wk-frame-median.h"
#include "wk-frame-path.h"
#include "wk-jank.h"
#include "wk-roles.h"
#include "wk-sheet.h"

/* A stage that differs from the median frame's by less is not worth a line. */
#define LEAST_DIFFERENCE (WK_MSEC / 2)

static gboolean
is_from_buffers (const WkTrace *trace, const WkFrame *frame)
{
  return wk_role_of_name (wk_slice_name (trace, frame->ui_slice)) == WK_ROLE_QUEUE_BUFFER;
}

static void
add_budget (WkSheet *sheet, const WkFrame *frame)
{
  const WkTime excess = wk_frame_excess (frame);
  WkDetail *field = wk_sheet_duration (sheet, _("Budget"), frame->budget);

  if (frame->display != WK_NONE)
    field->note = g_strdup (_("until it was to be shown"));
  else if (frame->actual != WK_NONE)
    field->note = g_strdup (_("from its vsync"));
  else if (is_from_buffers (sheet->trace, frame))
    field->note = g_strdup (_("its usual time between buffers"));

  if ((frame->flags & WK_ROW_LATE) && excess > 0)
    {
      field = wk_sheet_duration (sheet, _("Late by"), excess);
      field->style = WK_DETAIL_WARNING;
      if (frame->flags & WK_ROW_UNFINISHED)
        field->note = g_strdup (_("or more"));
    }
  else if (frame->flags & (WK_ROW_UNFINISHED | WK_ROW_LATE))
    return;
  else if (excess <= 0)
    wk_sheet_duration (sheet, _("To spare"), -excess);
  else if (frame->actual != WK_NONE)
    wk_sheet_duration (sheet, _("Over by"), excess)->note =
                                  g_strdup (_("SurfaceFlinger saw no missed deadline"));
  else
    wk_sheet_duration (sheet, _("Over by"), excess)->note =
                                  g_strdup (_("within the usual jitter"));
}

static void
add_verdict (WkSheet *sheet, const WkFrame *frame, const WkFramePath *path)
{
  static const char *const visibilities[] = {
    [WK_VISIBILITY_UNKNOWN] = N_ ("The trace cannot tell"),
    [WK_VISIBILITY_HIDDEN] = N_ ("No: the display missed no beat"),
    [WK_VISIBILITY_VISIBLE] = N_ ("Yes: the display missed a beat"),
  };

  add_budget (sheet, frame);
  if (path->late != WK_N_STAGES)
    {
      const WkRow row = path->stages[path->late].row;
      WkDetail *field = wk_sheet_text (sheet, _("Late stage"), wk_stage_title (path->late));

      if (row != WK_NONE)
        field->link.selection = (WkSelection){ WK_SELECTION_ROW, row };
    }
  if ((frame->flags & WK_ROW_LATE) && (frame->flags & WK_ROW_DRAWN))
    wk_sheet_text (sheet, _("Visible"), _(visibilities[path->visibility]));
}

static void
add_facts (WkSheet *sheet, const WkFrame *frame)
{
  const WkTrace *trace = sheet->trace;

  wk_sheet_section (sheet, _("Frame"));
  wk_sheet_process (sheet, _("Process"), frame->upid);
  if (is_from_buffers (trace, frame))
    wk_sheet_thread (sheet, _("Thread"), wk_row_thread (trace, frame->ui_slice));
  if (frame->actual != WK_NONE)
    wk_sheet_link (sheet, _("Jank"),
                             wk_jank_label (wk_row_frame_report (trace, frame->actual)->jank),
                             (WkSelection){ WK_SELECTION_ROW, frame->actual });
  wk_sheet_row (sheet, _("Shown in"), frame->display);
  wk_sheet_text (sheet, _("Drawn"), frame->flags & WK_ROW_DRAWN ? _("Yes") : _("No"));
  if (frame->vsync_id >= 0)
    wk_sheet_number (sheet, _("Vsync id"), frame->vsync_id);
  if (frame->start_delay >= 0)
    wk_sheet_duration (sheet, _("Start delay"), frame->start_delay)->note =
                                  g_strdup (_("after its vsync"));
}

static void
add_path (WkSheet *sheet, const WkFrame *frame, const WkFramePath *path)
{
  const WkTrace *trace = sheet->trace;
  const WkRows draws = wk_frame_draw_candidates (trace, frame);

  wk_sheet_section (sheet, _("Path"));
  for (WkStageKind kind = 0; kind < WK_N_STAGES; kind++)
    {
      const WkStage *stage = &path->stages[kind];

      for (WkRow draw = draws.first; kind == WK_STAGE_RENDER && draw < draws.end; draw++)
        if (wk_frame_owns_draw (trace, frame, draw))
          wk_sheet_row (sheet, wk_stage_title (kind), draw);
      if (stage->row == WK_NONE || kind == WK_STAGE_RENDER)
        continue;
      wk_sheet_link (sheet, wk_stage_title (kind), wk_sheet_row_name (trace, stage->row),
                     (WkSelection){ WK_SELECTION_ROW, stage->row })
          ->note = wk_stage_length (stage) > 0
                       ? g_strdup (wk_time_exact (wk_stage_length (stage)).text)
                       : NULL;
    }
}

static char *
difference_text (WkTime time, WkTime usual)
{
  return g_strconcat (time >= usual ? "+" : "−", wk_time_exact (ABS (time - usual)).text, NULL);
}

static void
add_slice_differences (WkSheet *sheet, WkRow row, WkRow median)
{
  WkDifference differences[WK_MOST_DIFFERENCES];
  const guint count = wk_frame_differences (sheet->trace, row, median, differences);

  wk_sheet_wide_section (sheet, _("Slices Against the Median Frame"));
  for (const WkDifference *one = differences; one < differences + count; one++)
    {
      g_autofree char *label = difference_text (one->time, one->usual);
      WkDetail *field = wk_sheet_link (sheet, label, wk_row_label (sheet->trace, one->slice),
                                       (WkSelection){ WK_SELECTION_ROW, one->slice });

      if (one->usual_count == 0)
        field->note = g_strdup (_("only in this frame"));
      else if (one->count == 0)
        field->note = g_strdup (_("only in the median frame"));
      else if (one->count != one->usual_count)
        /* Translators: how often a slice occurs in this frame, and in the median frame. */
        field->note = g_strdup_printf (_("%u× against %u×"), one->count, one->usual_count);
    }
}

static void
add_comparison (WkSheet *sheet, WkRow row, const WkFrame *frame, const WkFramePath *path)
{
  const WkTrace *trace = sheet->trace;
  const WkRow median = wk_median_frame (trace, frame->upid);
  WkFramePath usual;

  if (median == WK_NONE || median == row)
    return;
  wk_frame_path_find (trace, median, &usual);
  wk_sheet_section (sheet, _("Against the Median Frame"));
  wk_sheet_link (sheet, _("Median frame"),
                           g_strdup (wk_time_exact (wk_row_duration (trace, median)).text),
                           (WkSelection){ WK_SELECTION_ROW, median });
  for (WkStageKind kind = 0; kind < WK_N_STAGES; kind++)
    {
      const WkStage *own = &path->stages[kind];
      const WkStage *other = &usual.stages[kind];

      if (own->row != WK_NONE && other->row != WK_NONE &&
          ABS (wk_stage_length (own) - wk_stage_length (other)) >= LEAST_DIFFERENCE)
        wk_sheet_link (sheet, wk_stage_title (kind),
                       difference_text (wk_stage_length (own), wk_stage_length (other)),
                       (WkSelection){ WK_SELECTION_ROW, own->row });
    }
  add_slice_differences (sheet, row, median);
}

static void
add_states (WkSheet *sheet, const WkFrame *frame)
{
  const WkTrace *trace = sheet->trace;
  const WkRange own = { frame->start, MIN (frame->end, wk_row_end (trace, frame->ui_slice)) };
  const WkUtid thread = wk_row_thread (trace, frame->ui_slice);

  if (is_from_buffers (trace, frame))
    wk_sheet_state_times (sheet, _("Thread States"), thread, own);
  else if (frame->ui_slice == frame->actual)
    wk_sheet_state_times (sheet, _("Main Thread States"),
                                    trace->processes[frame->upid].main_thread, own);
  else
    wk_sheet_state_times (sheet, _("UI Thread States"), thread, own);
  if (frame->render_slice != WK_NONE)
    wk_sheet_state_times (
        sheet, _("Render Thread States"), wk_row_thread (trace, frame->render_slice),
                  (WkRange){ wk_row_start (trace, frame->render_slice),
                             MIN (frame->end, wk_row_end (trace, frame->render_slice)) });
}

static const char *
frame_title (const WkFrame *frame)
{
  if (frame->flags & WK_ROW_LATE)
    return _("Late frame");
  if (frame->flags & WK_ROW_UNFINISHED)
    return _("Unfinished frame");
  return frame->actual != WK_NONE && wk_frame_excess (frame) > 0 ? _("Frame over its budget")
                                                                 : _("Frame on time");
}

void
wk_describe_frame (WkSheet *sheet, WkRow row)
{
  const WkFrame *frame = wk_row_frame (sheet->trace, row);
  WkFramePath path;

  wk_frame_path_find (sheet->trace, row, &path);
  wk_sheet_heading (sheet, _("Frame"), g_strdup (frame_title (frame)));
  wk_sheet_timing (sheet, row);
  add_verdict (sheet, frame, &path);
  add_facts (sheet, frame);
  add_path (sheet, frame, &path);
  if (frame->flags & WK_ROW_DRAWN)
    add_comparison (sheet, row, frame, &path);
  add_states (sheet, frame);
}
