#include "wk-notices.h"

#include <glib/gi18n.h>
#include <inttypes.h>

#include "wk-facts.h"
#include "wk-message.h"
#include "wk-missing.h"

typedef struct
{
  WkFaultInfo info;
  const char *what; /* a label for the count, so that it needs no plural forms */
} Fault;

/* clang-format off */
static const Fault faults[WK_N_FAULTS] = {
  [WK_FAULT_DAMAGED_WRAPPING] = { { "damaged_container", TRUE },
    N_("The file is cut short or damaged. Everything before the damage is shown.") },
  [WK_FAULT_OTHER_MEMBERS] = { { "other_archive_members", FALSE },
    N_("Other files in the archive, not opened") },
  [WK_FAULT_BAD_LINE] = { { "unreadable_lines", TRUE },
    N_("Lines skipped because they are not trace events") },
  [WK_FAULT_LONG_LINE] = { { "overlong_lines", TRUE },
    N_("Lines skipped because they are longer than 256 KiB, or in a profile 16 MiB") },
  [WK_FAULT_BAD_PAYLOAD] = { { "unreadable_fields", TRUE },
    N_("Events left off the timeline because their fields cannot be read") },
  [WK_FAULT_BAD_MARKER] = { { "unreadable_markers", TRUE },
    N_("Markers left off the timeline because they cannot be read") },
  [WK_FAULT_CUT_PAGE] = { { "cut_page", TRUE },
    N_("The page ends in the middle of its trace data. Everything before the cut is shown.") },
  [WK_FAULT_UNREAD_BLOCK] = { { "unread_page_blocks", FALSE },
    N_("Parts of the file that this version does not read") },
  [WK_FAULT_BANNER_LINE] = { { "banner_lines", FALSE },
    N_("Lines above the trace, skipped") },
  [WK_FAULT_STACK_LINE] = { { "stack_lines", FALSE },
    N_("Lines of call stacks, not read") },
  [WK_FAULT_OUT_OF_ORDER] = { { "events_out_of_order", FALSE },
    N_("Events that were out of time order, and were sorted") },

  [WK_FAULT_OVERWRITTEN] = { { "events_overwritten", TRUE },
    N_("The trace buffer overran, so some CPUs have no data in the shaded span. A larger buffer avoids this. Events overwritten, at least") },
  [WK_FAULT_LOST_EVENTS] = { { "events_lost", TRUE },
    N_("The recorder fell behind, so some CPUs have no data in the shaded spans. Events lost, at least") },
  [WK_FAULT_SWITCH_MISMATCH] = { { "mismatched_sched_switches", TRUE },
    N_("Context switches away from a task that was not the one running, a sign of lost events") },
  [WK_FAULT_END_WITHOUT_BEGIN] = { { "ends_without_begin", FALSE },
    N_("Ends of sections whose beginning is not in the trace, ignored") },
  [WK_FAULT_SLICE_CUT] = { { "slices_cut", FALSE },
    N_("Slices whose own end is missing, cut at the first event that shows they were over") },
  [WK_FAULT_SLICE_UNFINISHED] = { { "slices_unfinished", FALSE },
    N_("Slices that had not finished when the trace ended") },
  [WK_FAULT_ASYNC_BEGUN_TWICE] = { { "async_begun_twice", FALSE },
    N_("Beginnings of async sections that were already open, ignored") },
  [WK_FAULT_TOO_DEEP] = { { "slices_too_deep", TRUE },
    N_("Slices left out because 32,768 others were open on their track") },
  [WK_FAULT_BINDER_UNMATCHED] = { { "binder_unmatched", FALSE },
    N_("Binder replies and receipts whose call is not in the trace") },
  [WK_FAULT_MEMORY_UNOWNED] = { { "memory_without_owner", FALSE },
    N_("Memory samples of a process that the trace does not identify") },
  [WK_FAULT_SAMPLES_LOST] = { { "samples_lost", TRUE },
    N_("The profiler fell behind. A lower frequency or a larger ring buffer avoids this. Samples and other records lost") },
  [WK_FAULT_SAMPLE_SKIPPED] = { { "samples_skipped", FALSE },
    N_("Samples that have no stack because the profiler could not read their process") },
  [WK_FAULT_UNWIND_ERROR] = { { "unwind_errors", FALSE },
    N_("Stacks whose outer calls are missing because unwinding failed") },
  [WK_FAULT_STACK_MISSING] = { { "stacks_missing", TRUE },
    N_("Samples shown without a stack because the packets that define it were lost") },
  [WK_FAULT_PROFILER_STOPPED] = { { "profiler_stopped", TRUE },
    N_("Profiles that end early because the profiler passed its limit of memory or CPU time") },
  [WK_FAULT_HEAP_OVERRUN] = { { "heap_buffer_overruns", TRUE },
    N_("A process allocated faster than heapprofd could read. A larger shmem_size_bytes or sampling_interval_bytes avoids this. Heap profiles that end early") },
  [WK_FAULT_HEAP_CLIENT_ERROR] = { { "heap_client_errors", TRUE },
    N_("Heap profiles that end early because of an error in the profiled process") },
  [WK_FAULT_HEAP_REJECTED] = { { "heap_profiles_rejected", TRUE },
    N_("Processes with no heap profile because another recording was profiling them") },
  [WK_FAULT_HEAP_DISCONNECTED] = { { "heap_clients_disconnected", FALSE },
    N_("Heap profiles whose process exited or disconnected before the recording ended") },
  [WK_FAULT_HEAP_DUMP_PARTIAL] = { { "heap_dumps_incomplete", TRUE },
    N_("Heap dumps that lack packets, so that their totals are too small") },
  [WK_FAULT_CUT_FILE] = { { "cut_file", TRUE },
    N_("The file is cut short. Everything before the cut is shown.") },
  [WK_FAULT_UNENDED_LINE] = { { "unended_line", TRUE },
    N_("The last line has no line end. If the file was cut short, that line’s name or value may be wrong.") },
  [WK_FAULT_BAD_PACKET] = { { "unreadable_packets", TRUE },
    N_("Packets skipped because they are damaged") },
  [WK_FAULT_UNKNOWN_PACKET] = { { "unknown_packets", FALSE },
    N_("Packets of a kind that this version does not show") },
  [WK_FAULT_NO_CLOCK] = { { "unconvertible_times", TRUE },
    N_("Packets skipped because their clock cannot be converted to the trace’s") },
  [WK_FAULT_BAD_EVENT] = { { "unreadable_events", TRUE },
    N_("Events skipped because they are damaged or lack a field") },
  [WK_FAULT_UNKNOWN_PHASE] = { { "unknown_phases", FALSE },
    N_("Events of a kind that has no place on the timeline, listed under Events only") },
  [WK_FAULT_WEIGHT_ROUNDED] = { { "weights_rounded", FALSE },
    N_("Weights rounded because they have more than nine decimals, or their sum more than 18 digits") },
  [WK_FAULT_PACKETS_LOST] = { { "packets_lost", TRUE },
    N_("The recorder lost data. A larger buffer avoids this. Losses that it reported") },
  [WK_FAULT_NO_STATE] = { { "packets_without_state", TRUE },
    N_("Packets skipped because earlier ones that they depend on were lost") },
  [WK_FAULT_FLOW_UNMATCHED] = { { "flows_unmatched", FALSE },
    N_("Ends of arrows that have no beginning, or no slice to attach to") },

  [WK_FAULT_METHOD_OVERFLOW] = { { "method_buffer_overflow", TRUE },
    N_("The trace buffer filled up, so the recording stops early. Give a larger buffer, or record with --streaming.") },
  [WK_FAULT_METHOD_UNNAMED] = { { "methods_unnamed", FALSE },
    N_("Methods that the trace does not name, shown by their ids") },
  [WK_FAULT_CLOCK_BACKWARDS] = { { "clock_ran_backwards", FALSE },
    N_("Events that were earlier than their thread’s previous one, and were moved up to it") },
  [WK_FAULT_NO_MAPPING] = { { "no_mapping", TRUE },
    N_("Methods are shown by their ids. To see their names, put the build’s methodMapping.txt beside the file, or give it with --mapping.") },
  [WK_FAULT_UNMAPPED_ID] = { { "unmapped_ids", TRUE },
    N_("The mapping may be from another build, and then all names are wrong. Method ids that it lacks") },
  [WK_FAULT_BAD_MAPPING_LINE] = { { "unreadable_mapping_lines", TRUE },
    N_("Lines of the mapping skipped because they cannot be read") },
  [WK_FAULT_OTHER_LINE] = { { "other_lines", FALSE },
    N_("Lines that are no part of a Matrix report, skipped") },
  [WK_FAULT_REPORT_EMPTY] = { { "reports_without_stack", FALSE },
    N_("Matrix reports that have no method stack, skipped") },
  [WK_FAULT_REPORT_REPEATED] = { { "reports_repeated", FALSE },
    N_("Further copies of a report, merged into the first") },
  [WK_FAULT_REPORT_CUT] = { { "reports_cut", TRUE },
    N_("Reports whose stack is cut short, so that its last calls are missing") },
  [WK_FAULT_DEPTH_JUMP] = { { "callers_missing", FALSE },
    N_("Calls whose caller is not in the report, put under the nearest one that is") },
  [WK_FAULT_CALLER_STRETCHED] = { { "callers_stretched", TRUE },
    N_("Calls reported as shorter than the calls inside them, and lengthened to hold those") },
};
/* clang-format on */

const WkFaultInfo *
wk_fault_info (WkFault fault)
{
  return &faults[fault].info;
}

static char *
describe (WkFault fault, const WkFaultCount *counted)
{
  const char *what = _(faults[fault].what);
  unsigned long long count = counted->count;
  unsigned long long line = counted->first_line;
  unsigned long long byte = counted->first_byte;

  if (fault == WK_FAULT_DAMAGED_WRAPPING || fault == WK_FAULT_CUT_PAGE ||
      fault == WK_FAULT_CUT_FILE || fault == WK_FAULT_UNENDED_LINE ||
      fault == WK_FAULT_METHOD_OVERFLOW || fault == WK_FAULT_NO_MAPPING)
    return g_strdup (what);
  if (byte > 0)
    /* Translators: what was counted, how many, and a place in the file. */
    return g_strdup_printf (_("%s: %llu. The first is at byte %llu."), what, count, byte - 1);
  if (line == 0)
    /* Translators: what was counted, such as "Lines above the trace, skipped", and how many. */
    return g_strdup_printf (_("%s: %llu."), what, count);
  /* Translators: what was counted, how many, and a line number. */
  return g_strdup_printf (_("%s: %llu. The first is on line %llu."), what, count, line);
}

static void
add_faults (GArray *notices, const WkTrace *trace, WkNoticeKind kind)
{
  for (WkFault fault = 0; fault < WK_N_FAULTS; fault++)
    {
      const WkFaultCount *counted = &trace->summary->faults[fault];
      WkNotice notice = { kind, faults[fault].info.id, counted->count };

      if (counted->count == 0 || faults[fault].info.is_warning != (kind == WK_NOTICE_WARNING))
        continue;
      notice.text = describe (fault, counted);
      if (counted->first_text != 0)
        notice.example = wk_trace_string (trace, counted->first_text);
      if (counted->first_text != 0 && counted->has_cause)
        notice.example = notice.cause = wk_message_translate (notice.example);
      notice.event = counted->first_event;
      g_array_append_val (notices, notice);
    }
}

static void
add_plain (GArray *notices, WkNoticeKind kind, const char *id, const char *text)
{
  WkNotice notice = { .kind = kind, .id = id, .text = g_strdup (text), .event = WK_NONE };

  g_array_append_val (notices, notice);
}

static void
clear_notice (gpointer notice)
{
  g_free (((WkNotice *) notice)->text);
  g_free (((WkNotice *) notice)->cause);
}

static gboolean
has_thread_clock_only (const WkTrace *trace)
{
  const WkProperty *clock = wk_trace_property (trace, WK_PROPERTY_FACT, "art_clock");

  return clock != NULL && g_str_equal (wk_trace_string (trace, clock->value), "thread-cpu");
}

GArray *
wk_trace_notices (const WkTrace *trace)
{
  GArray *notices = g_array_new (FALSE, FALSE, sizeof (WkNotice));

  g_array_set_clear_func (notices, clear_notice);
  add_faults (notices, trace, WK_NOTICE_WARNING);
  if (trace->summary->clock == WK_CLOCK_COUNTER)
    add_plain (
        notices, WK_NOTICE_WARNING, "counter_clock",
        _("The trace’s clock counts ticks, not seconds. Each tick is shown as a nanosecond."));
  if (has_thread_clock_only (trace))
    add_plain (notices, WK_NOTICE_WARNING, "thread_clock_only",
               _("The trace has each thread’s CPU time and no wall time, so waits take no time "
                 "and threads do not line up with each other."));
  if (trace->n_matrix_reports > 0)
    add_plain (notices, WK_NOTICE_WARNING, "no_timestamps",
               _("Matrix reports have no start times, so calls are laid end to end: their order "
                 "and durations are real, the gaps between them are not."));
  else if (trace->summary->clock == WK_CLOCK_SYNTHETIC)
    add_plain (notices, WK_NOTICE_WARNING, "no_timestamps",
               _("The file has no timestamps, so calls are laid end to end: their order and "
                 "durations are real, their start times are not. Record with the option "
                 "funcgraph-abstime."));
  if (trace->summary->clock == WK_CLOCK_NONE)
    add_plain (notices, WK_NOTICE_REMARK, "no_clock",
               _("The file has stacks but no times, so it has a flame chart and no timeline."));
  add_faults (notices, trace, WK_NOTICE_REMARK);
  wk_add_missing_notices (notices, trace);
  return notices;
}
