#include "wk-sheet.h"

void
wk_sheet_heading (WkSheet *sheet, const char *kind, char *title)
{
  sheet->details->kind = g_strdup (kind);
  sheet->details->title = title;
}

void
wk_sheet_section (WkSheet *sheet, const char *title)
{
  sheet->next_title = title;
  sheet->next_width = WK_SECTION_NARROW;
}

void
wk_sheet_elastic_section (WkSheet *sheet, const char *title)
{
  sheet->next_title = title;
  sheet->next_width = WK_SECTION_ELASTIC;
}

void
wk_sheet_wide_section (WkSheet *sheet, const char *title)
{
  sheet->next_title = title;
  sheet->next_width = WK_SECTION_WIDE;
}

static void
clear_field (gpointer data)
{
  WkDetail *field = data;

  g_free (field->label);
  g_free (field->value);
  g_free (field->note);
  g_free (field->full);
}

WkDetail *
wk_sheet_take (WkSheet *sheet, const char *label, char *value)
{
  GArray *sections = sheet->details->sections;
  WkDetail field = { .label = g_strdup (label), .link.time = -1 };
  GArray *fields;

  if (sheet->next_title != NULL)
    {
      WkDetailSection section = { g_strdup (sheet->next_title),
                                  g_array_new (FALSE, FALSE, sizeof (WkDetail)),
                                  sheet->next_width };

      g_array_set_clear_func (section.fields, clear_field);
      g_array_append_val (sections, section);
      sheet->next_title = NULL;
    }
  field.value = value;
  fields = g_array_index (sections, WkDetailSection, sections->len - 1).fields;
  g_array_append_val (fields, field);
  return &g_array_index (fields, WkDetail, fields->len - 1);
}

WkDetail *
wk_sheet_text (WkSheet *sheet, const char *label, const char *value)
{
  return wk_sheet_take (sheet, label, g_strdup (value));
}

WkDetail *
wk_sheet_number (WkSheet *sheet, const char *label, gint64 value)
{
  return wk_sheet_take (sheet, label, g_strdup_printf ("%" G_GINT64_FORMAT, value));
}

WkDetail *
wk_sheet_duration (WkSheet *sheet, const char *label, WkTime duration)
{
  return wk_sheet_text (sheet, label, wk_time_exact (duration).text);
}

WkDetail *
wk_sheet_link (WkSheet *sheet, const char *label, char *value, WkSelection target)
{
  WkDetail *field = wk_sheet_take (sheet, label, value);

  field->link.selection = target;
  return field;
}

WkDetail *
wk_sheet_time (WkSheet *sheet, const char *label, WkTime time)
{
  WkTime offset = time - sheet->trace->summary->bounds.start;
  WkDetail *field = wk_sheet_take (
      sheet, label, g_strconcat (offset >= 0 ? "+" : "", wk_time_exact (offset).text, NULL));

  field->link.time = time;
  return field;
}

void
wk_sheet_moment (WkSheet *sheet, const char *label, WkTime time)
{
  const WkSummary *summary = sheet->trace->summary;
  g_autoptr (GDateTime) second = NULL;
  g_autoptr (GDateTime) wall = NULL;
  WkTime since_1970;

  wk_sheet_time (sheet, label, time);
  if (summary->clock == WK_CLOCK_SECONDS)
    wk_sheet_text (sheet, _("Timestamp"), wk_time_ftrace (time).text);
  else if (summary->clock == WK_CLOCK_COUNTER)
    wk_sheet_number (sheet, _("Timestamp"), time);

  if (summary->wall_offset == 0 || __builtin_add_overflow (time, summary->wall_offset, &since_1970))
    return;
  second = g_date_time_new_from_unix_local (since_1970 / WK_SEC);
  wall = g_date_time_add (second, since_1970 % WK_SEC / WK_USEC);
  /* The trace gives the wall clock to the millisecond. */
  wk_sheet_take (
      sheet, _("Wall time"),
                g_strdup_printf ("%04d-%02d-%02d %02d:%02d:%02d.%03d", g_date_time_get_year (wall),
                                 g_date_time_get_month (wall), g_date_time_get_day_of_month (wall),
                                 g_date_time_get_hour (wall), g_date_time_get_minute (wall),
                                 g_date_time_get_second (wall),
                                 g_date_time_get_microsecond (wall) / 1000));
}

void
wk_sheet_timing (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  WkTime shown = wk_row_end (trace, row) - wk_row_start (trace, row);
  WkDetail *field;

  wk_sheet_section (sheet, _("Time"));
  wk_sheet_moment (sheet, _("Start"), wk_row_start (trace, row));
  if (wk_row_duration (trace, row) >= 0)
    {
      wk_sheet_duration (sheet, _("Duration"), shown);
      return;
    }

  field = wk_sheet_text (sheet, _("Duration"), _("Did not finish"));
  field->style = WK_DETAIL_WARNING;
  if (trace->data[row].flags & WK_ROW_CUT)
    field->note = g_strdup_printf (_("over within %s"), wk_time_exact (shown).text);
  else
    field->note = g_strdup_printf (_("open for %s"), wk_time_exact (shown).text);
}

char *
wk_sheet_row_name (const WkTrace *trace, WkRow row)
{
  if (wk_row_kind (trace, row) == WK_ROW_COUNTER)
    return wk_track_label (trace, wk_row_lane (trace, row)->track);
  return wk_row_label (trace, row);
}

void
wk_sheet_row (WkSheet *sheet, const char *label, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  WkDetail *field;

  if (row == WK_NONE)
    return;
  field = wk_sheet_link (sheet, label, wk_row_label (trace, row),
                         (WkSelection){ WK_SELECTION_ROW, row });
  if (wk_row_duration (trace, row) > 0)
    field->note = g_strdup (wk_time_exact (wk_row_duration (trace, row)).text);
}

void
wk_sheet_thread (WkSheet *sheet, const char *label, WkUtid utid)
{
  if (utid == WK_UTID_IDLE)
    wk_sheet_text (sheet, label, _("Idle task"));
  else if (utid != WK_NONE)
    wk_sheet_link (sheet, label, wk_thread_label (sheet->trace, utid),
                   (WkSelection){ WK_SELECTION_THREAD, utid });
}

void
wk_sheet_process (WkSheet *sheet, const char *label, WkUpid upid)
{
  if (upid != WK_NONE && upid != WK_UPID_IDLE)
    wk_sheet_link (sheet, label, wk_process_label (sheet->trace, upid),
                   (WkSelection){ WK_SELECTION_PROCESS, upid });
}

void
wk_sheet_thread_and_process (WkSheet *sheet, const char *label, WkUtid utid)
{
  wk_sheet_thread (sheet, label, utid);
  if (utid != WK_NONE)
    wk_sheet_process (sheet, _("Process"), sheet->trace->threads[utid].upid);
}

void
wk_sheet_cpu (WkSheet *sheet, const char *label, guint cpu, WkRow sched)
{
  if (cpu < sheet->trace->n_cpus)
    wk_sheet_link (sheet, label, wk_cpu_label (sheet->trace, cpu),
                   (WkSelection){ sched != WK_NONE ? WK_SELECTION_ROW : WK_SELECTION_NONE, sched });
}

char *
wk_percent_text (WkTime part, WkTime whole)
{
  return g_strdup_printf (_("%.1f%%"), whole > 0 ? 100.0 * (double) part / (double) whole : 0);
}
