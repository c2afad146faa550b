#include "wk-document.h"

#include <glib/gi18n.h>

#include "wk-error.h"
#include "wk-graph.h"
#include "wk-listing.h"

/* What the text, or its latest part, has turned out to hold. */
typedef enum
{
  UNKNOWN,
  EVENTS,
  LISTING,
  IGNORED,
} Content;

typedef struct
{
  gboolean has_lost;
  guint64 lost; /* since its last event; 0 if the number is not known */
  gint32 graph_tid;
  WkStringId graph_comm;
} Cpu;

struct WkDocument
{
  WkBuilder *builder;
  WkStringPool *strings;
  Content content;
  WkListing listing;

  guint64 n_lines; /* before this block */
  guint64 n_events;
  WkTime latest;
  WkNote clock_note; /* the latest, in this block */
  WkStateLayout state_layout;
  guint n_losing; /* CPUs that have .has_lost */
  Cpu cpus[WK_MOST_CPUS];
};

WkDocument *
wk_document_new (WkBuilder *builder, WkStringPool *strings)
{
  WkDocument *document = g_new0 (WkDocument, 1);

  document->builder = builder;
  document->strings = strings;
  for (guint cpu = 0; cpu < WK_MOST_CPUS; cpu++)
    document->cpus[cpu].graph_tid = WK_NO_ID;
  return document;
}

void
wk_document_free (WkDocument *document)
{
  g_free (document);
}

void
wk_document_begin_part (WkDocument *document, gboolean is_ignored)
{
  document->content = is_ignored ? IGNORED : UNKNOWN;
}

gboolean
wk_document_part_is_unknown (const WkDocument *document)
{
  return document->content == UNKNOWN;
}

guint64
wk_document_line_of (const WkDocument *document, const WkNote *note)
{
  return document->n_lines + note->line + 1;
}

static void
count_lines (WkDocument *document, WkFault fault, guint64 count, const WkNote *note)
{
  wk_builder_count (document->builder, fault, count, wk_document_line_of (document, note),
                    note->text.at, wk_span_length (note->text));
}

/* ---- Events ---- */

/* A line that reports lost events has no time: they lie before that CPU's next event. */
static void
report_loss (WkDocument *document, guint cpu, WkTime time)
{
  WkRecord record = { .time = time, .cpu = cpu, .kind = WK_RECORD_LOST };

  record.lost = document->cpus[cpu].lost;
  wk_builder_add (document->builder, &record, 1);
  document->cpus[cpu].has_lost = FALSE;
  document->cpus[cpu].lost = 0;
  document->n_losing--;
}

static void
name_graph_tasks (const WkDocument *document, WkRecord *records, gsize count)
{
  for (WkRecord *record = records; record < records + count; record++)
    {
      gboolean is_call = record->kind >= WK_RECORD_CALL_BEGIN && record->kind <= WK_RECORD_CALL;

      if (record->tid != WK_NO_ID)
        continue;
      record->tid = document->cpus[record->cpu].graph_tid;
      record->comm = document->cpus[record->cpu].graph_comm;
      if (record->kind == WK_RECORD_SWITCH)
        record->tid = record->sched.prev_tid;
      else if (record->tid == WK_NO_ID && !is_call && record->kind != WK_RECORD_COUNTER)
        record->kind = WK_RECORD_RAW;
    }
}

static void
add_records (WkDocument *document, WkTokens *tokens, guint32 first, guint32 end)
{
  WkSummary *summary = wk_builder_summary (document->builder);

  if (first == end || document->content == IGNORED)
    return;
  /* A trace has one clock, so a line with another kind of timestamp is garbled. */
  if (document->n_events == 0)
    summary->clock = document->clock_note.clock;
  if (summary->clock != document->clock_note.clock)
    {
      count_lines (document, WK_FAULT_BAD_LINE, end - first, &document->clock_note);
      return;
    }

  document->content = EVENTS;
  document->n_events += end - first;
  document->latest = tokens->records[end - 1].time;
  if (tokens->has_unknown_tasks)
    name_graph_tasks (document, tokens->records + first, end - first);
  for (guint32 at = first; document->n_losing > 0 && at < end; at++)
    if (document->cpus[tokens->records[at].cpu].has_lost)
      {
        wk_builder_add (document->builder, tokens->records + first, at - first);
        report_loss (document, tokens->records[at].cpu, tokens->records[at].time);
        first = at;
      }
  wk_builder_add (document->builder, tokens->records + first, end - first);
}

/* ---- Lines that are no events ---- */

/* Returns FALSE if @text, which is @note's without its margins, is not its kind of line. */
typedef gboolean (*ProseReader) (WkDocument *document, const WkNote *note, WkSpan text);

/* "CPU:1 [LOST 12 EVENTS]" from the kernel, "CPU:1 [12 EVENTS DROPPED]" from trace-cmd. */
static gboolean
read_loss (WkDocument *document, const WkNote *note, WkSpan text)
{
  guint64 count = 0;
  guint16 cpu;

  if (!wk_span_skip (&text, "CPU:") || !wk_line_take_cpu (&text, &cpu) ||
      !wk_span_skip (&text, " [") || wk_span_find (text, "EVENTS") == NULL)
    return FALSE;
  wk_span_skip (&text, "LOST ");
  wk_span_take_unsigned (&text, &count);
  document->n_losing += !document->cpus[cpu].has_lost;
  document->cpus[cpu].has_lost = TRUE;
  document->cpus[cpu].lost += count;
  return TRUE;
}

static gboolean
read_comment (WkDocument *document, const WkNote *note, WkSpan text)
{
  const WkFaultCount *overwritten =
      &wk_builder_summary (document->builder)->faults[WK_FAULT_OVERWRITTEN];
  guint64 kept;
  guint64 written;

  if (!wk_span_starts (text, "#"))
    return FALSE;
  if (wk_span_starts (text, "# tracer:"))
    document->content = EVENTS;
  else if (wk_span_starts (text, "##### CPU ") && overwritten->count == 0)
    wk_builder_count (document->builder, WK_FAULT_OVERWRITTEN, 1, 0, NULL, 0);
  else if ((wk_span_skip (&text, "# entries-in-buffer/entries-written: ") ||
            (wk_span_skip (&text, "# latency: ") && wk_span_skip_past (&text, "#"))) &&
           wk_span_take_unsigned (&text, &kept) && wk_span_skip (&text, "/") &&
           wk_span_take_unsigned (&text, &written) && written > kept)
    wk_builder_count (document->builder, WK_FAULT_OVERWRITTEN, written - kept, 0, NULL, 0);
  return TRUE;
}

static void
set_graph_task (WkDocument *document, const WkLine *line)
{
  document->cpus[line->cpu].graph_tid = line->tid;
  document->cpus[line->cpu].graph_comm =
      wk_string_pool_add (document->strings, line->comm.at, wk_span_length (line->comm));
}

static gboolean
read_graph_switch (WkDocument *document, const WkNote *note, WkSpan text)
{
  WkLine prev;
  WkLine next;

  if (!wk_graph_parse_switch (text, &prev, &next))
    return FALSE;
  set_graph_task (document, &next);
  return TRUE;
}

/* Without its task column, function_graph names a CPU's first task only as it leaves. */
static void
find_first_graph_tasks (WkDocument *document, const WkTokens *tokens)
{
  for (guint i = 0; i < tokens->notes->len; i++)
    {
      WkLine prev;
      WkLine next;

      if (wk_graph_parse_switch (g_array_index (tokens->notes, WkNote, i).text, &prev, &next) &&
          document->cpus[prev.cpu].graph_tid == WK_NO_ID)
        set_graph_task (document, &prev);
    }
}

/* What atrace and trace-cmd always print above the events. */
static gboolean
skip_preamble (WkDocument *document, const WkNote *note, WkSpan text)
{
  return wk_span_equals (text, "TRACE:") || wk_span_starts (text, "capturing trace") ||
         wk_span_starts (text, "cpus=") || wk_span_starts (text, "version = ") ||
         (wk_span_starts (text, "CPU ") && wk_span_skip_from_end (&text, " is empty"));
}

static gboolean
skip_decoration (WkDocument *document, const WkNote *note, WkSpan text)
{
  return wk_graph_is_decoration (text);
}

static gboolean
read_listing (WkDocument *document, const WkNote *note, WkSpan text)
{
  if (wk_span_equals (text, "PROCESS DUMP"))
    {
      document->content = LISTING;
      return TRUE;
    }
  return document->content == LISTING &&
         wk_listing_read (&document->listing, text, document->builder, document->strings);
}

static gboolean
count_stack_line (WkDocument *document, const WkNote *note, WkSpan text)
{
  if (document->content != EVENTS || !wk_span_starts (text, "=> "))
    return FALSE;
  count_lines (document, WK_FAULT_STACK_LINE, 1, note);
  return TRUE;
}

/* The first that knows a line takes it. */
static const ProseReader prose_readers[] = {
  read_comment, read_listing,      count_stack_line, skip_preamble,
  read_loss,    read_graph_switch, skip_decoration,
};

static void
read_prose (WkDocument *document, const WkNote *note)
{
  WkSpan text = wk_span_trim (note->text);

  wk_span_skip (&text, WK_TEXT_ASIDE);
  for (guint i = 0; i < G_N_ELEMENTS (prose_readers); i++)
    if (prose_readers[i](document, note, text))
      return;
  count_lines (document, document->content == UNKNOWN ? WK_FAULT_BANNER_LINE : WK_FAULT_BAD_LINE, 1,
               note);
}

/* ---- Blocks ---- */

static void
read_note (WkDocument *document, const WkNote *note)
{
  if (document->content == IGNORED && note->kind != WK_NOTE_CLOCK)
    return;

  switch (note->kind)
    {
    case WK_NOTE_PROSE:
      read_prose (document, note);
      break;
    case WK_NOTE_LONG_LINE:
      if (!wk_span_is_empty (wk_span_trim (note->text)))
        count_lines (document, WK_FAULT_LONG_LINE, 1, note);
      break;
    case WK_NOTE_CLOCK:
      document->clock_note = *note;
      break;
    case WK_NOTE_BAD_PAYLOAD:
      count_lines (document, WK_FAULT_BAD_PAYLOAD, 1, note);
      break;
    case WK_NOTE_BAD_MARKER:
      count_lines (document, WK_FAULT_BAD_MARKER, 1, note);
      break;
    case WK_NOTE_BLOCK_END: /* only a page has these, and its filter takes them */
      break;
    }
}

void
wk_document_add (WkDocument *document, WkTokens *tokens, WkNoteFilter filter, gpointer user_data)
{
  guint32 done = 0;

  if (tokens->has_unknown_tasks)
    find_first_graph_tasks (document, tokens);
  if (tokens->has_numeric_states)
    wk_decode_numeric_states (tokens->records, tokens->n_records, &document->state_layout);
  for (guint i = 0; i < tokens->notes->len; i++)
    {
      const WkNote *note = &g_array_index (tokens->notes, WkNote, i);

      add_records (document, tokens, done, note->n_records);
      done = note->n_records;
      if (filter == NULL || !filter (note, user_data))
        read_note (document, note);
    }
  add_records (document, tokens, done, tokens->n_records);
  document->n_lines += tokens->n_lines;
}

static void
explain_no_events (WkDocument *document, GError **error)
{
  const WkFaultCount *bad = &wk_builder_summary (document->builder)->faults[WK_FAULT_BAD_LINE];
  g_autofree char *example = wk_string_pool_dup (document->strings, bad->first_text);

  if (bad->count > 0)
    g_set_error (error, WK_ERROR, WK_ERROR_NOT_A_TRACE,
                 _("No line is a trace event. The first that should be one is line %llu: %s"),
                    (unsigned long long) bad->first_line, example);
  else
    g_set_error_literal (
        error, WK_ERROR, WK_ERROR_EMPTY,
        _("The trace has a header but no events. Tracing may have been off, or no "
                           "event enabled."));
}

gboolean
wk_document_finish (WkDocument *document, gboolean may_be_empty, GError **error)
{
  if (document->n_events == 0 && !may_be_empty)
    {
      explain_no_events (document, error);
      return FALSE;
    }
  for (guint cpu = 0; cpu < WK_MOST_CPUS; cpu++)
    if (document->cpus[cpu].has_lost)
      report_loss (document, cpu, document->latest);
  return TRUE;
}
