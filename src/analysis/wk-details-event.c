/* The details of what happens at one moment: raw events, lines of the log and samples. */

#include <math.h>

#include "wk-arrows.h"
#include "wk-navigate.h"
#include "wk-sheet.h"

#define MAX_FIELDS 256

static void
add_line (WkSheet *sheet, WkEventId event)
{
  g_autoptr (GError) error = NULL;
  const char *line = wk_event_reader_line (sheet->reader, event, &error);

  wk_sheet_wide_section (sheet, _("Original Line"));
  if (line != NULL)
    wk_sheet_take (sheet, "", g_strchug (g_strdup (line)))->style = WK_DETAIL_CODE;
  else
    wk_sheet_text (sheet, "", error->message)->style = WK_DETAIL_WARNING;
}

/* What SQL puts before each of a program's arguments would only crowd out their names. */
static const char *
short_key (const char *key)
{
  static const char *const prefixes[] = { "args.", "debug." };

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (key, prefixes[i]))
      return key + strlen (prefixes[i]);
  return key;
}

/* A track event has its name and its category among its fields. */
static gboolean
is_shown_above (const WkSheet *sheet, const WkField *field)
{
  const GArray *sections = sheet->details->sections;

  if (g_str_equal (field->key, "name"))
    return g_strcmp0 (field->text, sheet->details->title) == 0;
  for (guint i = 0; g_str_equal (field->key, "category") && i < sections->len; i++)
    {
      const GArray *shown = g_array_index (sections, WkDetailSection, i).fields;

      for (guint j = 0; j < shown->len; j++)
        if (g_str_equal (g_array_index (shown, WkDetail, j).label, _("Category")))
          return g_str_equal (g_array_index (shown, WkDetail, j).value, field->text);
    }
  return FALSE;
}

static void
add_fields (WkSheet *sheet, WkEventId event, gboolean is_kernel)
{
  const char *title = is_kernel ? _("Event Fields") : _("Arguments");
  guint count = 0;
  const WkField *fields = wk_event_reader_arguments (sheet->reader, event, &count, NULL);

  /* A payload that has no fields would only repeat the line. */
  if (fields == NULL || (count == 1 && g_str_equal (fields[0].key, "text")))
    return;
  wk_sheet_elastic_section (sheet, title);
  for (guint i = 0; i < MIN (count, MAX_FIELDS); i++)
    if (is_kernel || !is_shown_above (sheet, &fields[i]))
      wk_sheet_text (sheet, short_key (fields[i].key), fields[i].text);
  if (count > MAX_FIELDS)
    wk_sheet_number (sheet, _("More"), count - MAX_FIELDS);
}

void
wk_sheet_original (WkSheet *sheet, WkEventId event)
{
  const WkTrace *trace = sheet->trace;
  gboolean is_kernel;

  if (event >= trace->n_events)
    return;
  is_kernel = wk_event_type (trace, event)->is_kernel != 0;
  if (is_kernel)
    add_line (sheet, event);
  add_fields (sheet, event, is_kernel);
}

void
wk_describe_event (WkSheet *sheet, WkEventId event)
{
  const WkTrace *trace = sheet->trace;
  WkEvent raw;
  WkWakeup wakeup;
  WkTime time;

  if (event >= trace->n_events)
    return;
  raw = wk_trace_event (trace, event);
  time = wk_event_time (trace, event);

  wk_sheet_heading (
      sheet, _("Event"), g_strdup (wk_trace_string (trace, trace->event_types[raw.type].name)));
  wk_sheet_section (sheet, _("Time"));
  wk_sheet_moment (sheet, _("At"), time);

  wk_sheet_section (sheet, _("Where"));
  wk_sheet_thread_and_process (sheet, _("Thread"), raw.utid);
  wk_sheet_cpu (sheet,
                _("CPU"), raw.cpu,
                   wk_lane_row_at (trace, wk_cpu_lane (trace, raw.cpu, WK_TRACK_CPU_SCHED), time));
  wk_sheet_row (sheet, _("In slice"), wk_thread_slice_at (trace, raw.utid, time));
  if (wk_event_woke (trace, event, &wakeup))
    wk_sheet_link (sheet, _("Woke"), wk_thread_label (trace, wakeup.wakee),
                             wk_wakeup_target (&wakeup, FALSE));
  wk_sheet_original (sheet, event);
}

void
wk_describe_log (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  const WkRowData *data = &trace->data[row];
  const WkUtid utid = wk_trace_event (trace, data->event).utid;

  wk_sheet_heading (sheet, _("Log"), g_strdup (wk_trace_string (trace, data->log.tag)));
  wk_sheet_section (sheet, _("Time"));
  wk_sheet_moment (sheet, _("At"), wk_row_start (trace, row));
  wk_sheet_section (sheet, _("Where"));
  wk_sheet_text (sheet, _("Level"), wk_log_priority_title (data->priority));
  wk_sheet_thread_and_process (sheet, _("Thread"), utid);
  wk_sheet_row (sheet, _("In slice"), wk_thread_slice_at (trace, utid, wk_row_start (trace, row)));
  wk_sheet_wide_section (sheet, _("Message"));
  wk_sheet_text (sheet, "", wk_trace_string (trace, data->log.message))->style = WK_DETAIL_CODE;
}

/* Two integers may differ by more than a signed one holds. */
static char *
change_text (const WkRowData *before, const WkRowData *after)
{
  guint64 from = (guint64) before->counter.integer;
  guint64 to = (guint64) after->counter.integer;

  if ((before->flags | after->flags) & WK_ROW_REAL)
    return g_strdup_printf ("%+.15g", wk_row_value (after) - wk_row_value (before));
  if (from == to)
    return g_strdup ("0");
  if (after->counter.integer > before->counter.integer)
    return g_strdup_printf ("+%" G_GUINT64_FORMAT, to - from);
  return g_strdup_printf ("-%" G_GUINT64_FORMAT, from - to);
}

static WkDetail *
add_value (WkSheet *sheet, const char *label, WkRow row)
{
  const WkRowData *data = &sheet->trace->data[row];
  WkTrackId track = wk_row_lane (sheet->trace, row)->track;
  WkDetail *field = wk_sheet_take (sheet, label, wk_row_label (sheet->trace, row));
  g_autofree char *brief = wk_value_label (sheet->trace, track, wk_row_value (data));

  if (wk_track_unit (sheet->trace, track) != NULL && !g_str_equal (brief, field->value))
    field->note = g_steal_pointer (&brief);
  return field;
}

static void
add_change (WkSheet *sheet, WkTrackId track, const WkRowData *before, const WkRowData *after)
{
  const double change = wk_row_value (after) - wk_row_value (before);
  g_autofree char *brief = wk_value_label (sheet->trace, track, fabs (change));
  g_autofree char *exact = change_text (before, after);
  WkDetail *field =
      wk_sheet_take (sheet, _("Change"), wk_number_label (sheet->trace, track, exact));

  if (wk_track_unit (sheet->trace, track) != NULL && fabs (change) > 0)
    field->note = g_strconcat (change > 0 ? "+" : "-", brief, NULL);
}

void
wk_describe_counter (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  const WkRowData *data = &trace->data[row];
  WkTrackId id = wk_row_lane (trace, row)->track;
  const WkTrack *track = &trace->tracks[id];
  const WkTrackInfo *info = wk_track_info (track->type);
  WkRow previous = wk_row_previous (trace, row);
  WkRow next = wk_row_next (trace, row);
  WkTime end = MIN (wk_row_end (trace, row), trace->summary->bounds.end);
  WkDetail *field;

  wk_sheet_heading (sheet, _("Counter"), wk_track_label (trace, id));
  wk_sheet_section (sheet, _("Time"));
  wk_sheet_moment (sheet, _("Start"), wk_row_start (trace, row));
  field = wk_sheet_duration (sheet, _("Held for"), end - wk_row_start (trace, row));
  if (next == WK_NONE && end == trace->summary->bounds.end)
    field->note = g_strdup (_("to the end of the trace"));

  wk_sheet_section (sheet, _("Sample"));
  add_value (sheet, _("Value"), row);
  if (previous != WK_NONE)
    {
      if (track->type != WK_TRACK_CPU_IDLE && track->type != WK_TRACK_CPU_ONLINE)
        add_change (sheet, id, &trace->data[previous], data);
      add_value (sheet, _("Previous"), previous)->link.selection =
                            (WkSelection){ WK_SELECTION_ROW, previous };
    }
  if (next != WK_NONE)
    add_value (sheet, _("Next"), next)->link.selection = (WkSelection){ WK_SELECTION_ROW, next };

  wk_sheet_section (sheet, _("Where"));
  if (info->scope == WK_SCOPE_CPU)
    wk_sheet_cpu (sheet, _("CPU"), track->owner, WK_NONE);
  else if (info->scope == WK_SCOPE_PROCESS)
    wk_sheet_process (sheet, _("Process"), track->owner);
  if (data->event < trace->n_events)
    wk_sheet_thread (sheet, _("Written by"), wk_trace_event (trace, data->event).utid);
  wk_sheet_original (sheet, data->event);
}
