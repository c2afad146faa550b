/* The details of a heap dump. */

#include "wk-navigate.h"
#include "wk-sheet.h"

#define MOST_LISTED 10
#define FRAMES_SHOWN 4

typedef struct
{
  gint64 size;
  gint64 count;
} Amount;

typedef struct
{
  Amount allocated;
  Amount freed;
} Traffic;

/* One of the largest stacks or classes. */
typedef struct
{
  gint64 size;
  guint32 id;
} Ranked;

static void
rank (Ranked *largest, Ranked added)
{
  for (guint i = 0; i < MOST_LISTED; i++)
    if (added.size > largest[i].size)
      {
        const Ranked displaced = largest[i];

        largest[i] = added;
        added = displaced;
      }
}

static char *
bytes_text (gint64 size)
{
  return g_strdup_printf (ngettext ("%'lld byte", "%'lld bytes", ABS (size)), (long long) size);
}

static void
add_amount (WkSheet *sheet, const char *label, Amount amount)
{
  WkDetail *field = wk_sheet_take (sheet, label, bytes_text (amount.size));

  /* A dump at the maximum may have no counts. */
  if (amount.count != 0)
    field->note =
        g_strdup_printf (ngettext ("%'lld allocation", "%'lld allocations", ABS (amount.count)),
                         (long long) amount.count);
}

/* ---- A native heap ---- */

static void
add_to (Traffic *traffic, const WkSample *sample)
{
  const gboolean is_free = sample->weight < 0 || sample->count < 0;
  Amount *amount = is_free ? &traffic->freed : &traffic->allocated;

  if (__builtin_add_overflow (amount->size, ABS (sample->weight), &amount->size))
    amount->size = G_MAXINT64;
  if (__builtin_add_overflow (amount->count, ABS (sample->count), &amount->count))
    amount->count = G_MAXINT64;
}

static void
add_traffic (WkSheet *sheet, const char *title, const char *balance, const Traffic *traffic)
{
  wk_sheet_section (sheet, title);
  add_amount (sheet, balance,
              (Amount){ traffic->allocated.size - traffic->freed.size,
                        traffic->allocated.count - traffic->freed.count });
  add_amount (sheet, _("Allocated"), traffic->allocated);
  add_amount (sheet, _("Freed"), traffic->freed);
}

/* From the innermost frame out. */
static char *
stack_text (const WkTrace *trace, WkCallsiteId at, guint most_frames)
{
  GString *text = g_string_new (at == WK_NONE ? _("No stack") : "");

  for (; at != WK_NONE && most_frames-- > 0; at = trace->callsites[at].parent)
    g_string_append_printf (text, "%s%s", text->len > 0 ? " ← " : "",
                            wk_trace_string (trace, trace->callsites[at].name));
  if (at != WK_NONE)
    g_string_append (text, " ← …");
  return g_string_free (text, FALSE);
}

static void
add_stacks (WkSheet *sheet, const Ranked *largest)
{
  wk_sheet_wide_section (sheet, _("Most Unreleased"));
  for (guint i = 0; i < MOST_LISTED && largest[i].size > 0; i++)
    {
      g_autofree char *size = bytes_text (largest[i].size);
      WkDetail *field =
          wk_sheet_take (sheet, size, stack_text (sheet->trace, largest[i].id, FRAMES_SHOWN));

      field->style = WK_DETAIL_CODE;
      if (g_str_has_suffix (field->value, "…"))
        field->full = stack_text (sheet->trace, largest[i].id, G_MAXUINT);
    }
}

static void
add_native_heap (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  const WkTrack *track = wk_row_track (trace, row);
  const WkTime time = wk_row_start (trace, row);
  /* By callsite, from 1. */
  g_autofree guint64 *held = g_new0 (guint64, trace->n_callsites + 1);
  Ranked largest[MOST_LISTED] = { 0 };
  Traffic all = { 0 };
  Traffic last = { 0 };

  for (guint32 i = 0; i < trace->n_samples && trace->samples[i].time <= time; i++)
    {
      const WkSample *sample = &trace->samples[i];
      const WkProfile *profile = &trace->profiles[sample->profile];

      if (profile->kind != WK_PROFILE_NATIVE_HEAP || profile->name != track->name ||
          sample->owner != track->owner)
        continue;
      held[sample->callsite + 1] += sample->weight;
      add_to (&all, sample);
      if (sample->time == time)
        add_to (&last, sample);
    }
  for (guint32 i = 0; i <= trace->n_callsites; i++)
    rank (largest, (Ranked){ (gint64) held[i], i - 1 });

  add_traffic (sheet, _("Since Profiling Began"), _("Unreleased"), &all);
  if (wk_row_previous (trace, row) != WK_NONE)
    add_traffic (sheet, _("Since the Previous Dump"), _("Change"), &last);
  add_stacks (sheet, largest);
}

/* ---- A Java heap ---- */

static void
add_classes (WkSheet *sheet, const char *title, const Ranked *largest)
{
  wk_sheet_wide_section (sheet, title);
  for (guint i = 0; i < MOST_LISTED && largest[i].size > 0; i++)
    {
      const WkHeapClass *class = &sheet->trace->heap_classes[largest[i].id];
      g_autofree char *size = bytes_text (largest[i].size);
      WkDetail *field = wk_sheet_text (sheet, size, wk_trace_string (sheet->trace, class->name));

      field->style = WK_DETAIL_CODE;
      field->note = g_strdup_printf (ngettext ("%'lld object", "%'lld objects", class->count),
                                     (long long) class->count);
    }
}

static void
add_java_heap (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  const WkUpid upid = wk_row_track (trace, row)->owner;
  Ranked by_retained[MOST_LISTED] = { 0 };
  Ranked by_size[MOST_LISTED] = { 0 };
  Amount all = { 0 };
  guint n_classes = 0;

  for (guint32 i = 0; i < trace->n_heap_classes; i++)
    {
      const WkHeapClass *class = &trace->heap_classes[i];

      if (class->time != wk_row_start (trace, row) || class->upid != upid)
        continue;
      n_classes++;
      all.size += class->size;
      all.count += class->count;
      rank (by_retained, (Ranked){ class->retained, i });
      rank (by_size, (Ranked){ class->size, i });
    }

  wk_sheet_section (sheet, _("Reachable From the Roots"));
  wk_sheet_take (sheet, _("Size"), bytes_text (all.size));
  wk_sheet_number (sheet, _("Objects"), all.count);
  wk_sheet_number (sheet, _("Classes"), n_classes);
  add_classes (sheet, _("Classes That Retain the Most"), by_retained);
  add_classes (sheet, _("Largest Classes"), by_size);
}

/* ---- Either ---- */

static void
add_neighbour (WkSheet *sheet, const char *label, WkRow row)
{
  if (row != WK_NONE)
    wk_sheet_time (sheet, label, wk_row_start (sheet->trace, row))->link.selection =
        (WkSelection){ WK_SELECTION_ROW, row };
}

void
wk_describe_heap_dump (WkSheet *sheet, WkRow row)
{
  const WkTrace *trace = sheet->trace;
  const WkEvent event = wk_trace_event (trace, trace->data[row].event);

  wk_sheet_heading (sheet, _("Heap dump"), g_strdup (wk_slice_name (trace, row)));
  wk_sheet_section (sheet, _("Time"));
  wk_sheet_moment (sheet, _("At"), wk_row_start (trace, row));
  add_neighbour (sheet, _("Previous"), wk_row_previous (trace, row));
  add_neighbour (sheet, _("Next"), wk_row_next (trace, row));
  wk_sheet_section (sheet, _("Where"));
  wk_sheet_process (sheet, _("Process"), wk_row_track (trace, row)->owner);
  if (g_str_equal (wk_trace_string (trace, trace->event_types[event.type].name), "heap_graph"))
    add_java_heap (sheet, row);
  else
    add_native_heap (sheet, row);
  wk_sheet_original (sheet, trace->data[row].event);
}
