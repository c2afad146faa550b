/* Everything that a load skipped or could not make sense of is counted under a name. */

#pragma once

#include "wk-model.h"

typedef enum
{
  /* The file. */
  WK_FAULT_DAMAGED_WRAPPING,
  WK_FAULT_OTHER_MEMBERS,
  WK_FAULT_BAD_LINE,
  WK_FAULT_LONG_LINE,
  WK_FAULT_BAD_PAYLOAD,
  WK_FAULT_BAD_MARKER,
  WK_FAULT_CUT_PAGE,
  WK_FAULT_UNREAD_BLOCK,
  WK_FAULT_BANNER_LINE,
  WK_FAULT_STACK_LINE,
  WK_FAULT_OUT_OF_ORDER,
  WK_FAULT_CUT_FILE,
  WK_FAULT_UNENDED_LINE,
  WK_FAULT_BAD_PACKET,
  WK_FAULT_UNKNOWN_PACKET,
  WK_FAULT_NO_CLOCK,
  WK_FAULT_BAD_EVENT,
  WK_FAULT_UNKNOWN_PHASE,
  WK_FAULT_WEIGHT_ROUNDED,

  /* The recording. */
  WK_FAULT_OVERWRITTEN,
  WK_FAULT_LOST_EVENTS,
  WK_FAULT_SWITCH_MISMATCH,
  WK_FAULT_END_WITHOUT_BEGIN,
  WK_FAULT_SLICE_CUT,
  WK_FAULT_SLICE_UNFINISHED,
  WK_FAULT_ASYNC_BEGUN_TWICE,
  WK_FAULT_TOO_DEEP,
  WK_FAULT_BINDER_UNMATCHED,
  WK_FAULT_MEMORY_UNOWNED,
  WK_FAULT_SAMPLES_LOST,
  WK_FAULT_SAMPLE_SKIPPED,
  WK_FAULT_UNWIND_ERROR,
  WK_FAULT_STACK_MISSING,
  WK_FAULT_PROFILER_STOPPED,
  WK_FAULT_HEAP_OVERRUN,
  WK_FAULT_HEAP_CLIENT_ERROR,
  WK_FAULT_HEAP_REJECTED,
  WK_FAULT_HEAP_DISCONNECTED,
  WK_FAULT_HEAP_DUMP_PARTIAL,
  WK_FAULT_PACKETS_LOST,
  WK_FAULT_NO_STATE,
  WK_FAULT_FLOW_UNMATCHED,

  /* Method traces and Matrix reports. */
  WK_FAULT_METHOD_OVERFLOW,
  WK_FAULT_METHOD_UNNAMED,
  WK_FAULT_CLOCK_BACKWARDS,
  WK_FAULT_NO_MAPPING,  /* counts method ids; the user should be asked for methodMapping.txt */
  WK_FAULT_UNMAPPED_ID, /* counts method ids that the mapping lacks */
  WK_FAULT_BAD_MAPPING_LINE,
  WK_FAULT_OTHER_LINE,
  WK_FAULT_REPORT_EMPTY,
  WK_FAULT_REPORT_REPEATED,
  WK_FAULT_REPORT_CUT,
  WK_FAULT_DEPTH_JUMP,
  WK_FAULT_CALLER_STRETCHED,

  WK_N_FAULTS
} WkFault;

typedef struct
{
  guint64 count;
  guint64 first_line;    /* from 1; 0 if it has no place in the file */
  guint64 first_byte;    /* the same, where the file has no lines */
  WkStringId first_text; /* that line, shortened, or a cause */
  WkEventId first_event; /* or WK_NONE */
  guint64 has_cause;     /* .first_text is one, as in wk-message.h */
} WkFaultCount;

typedef struct
{
  const char *id;      /* the `name` of the `stats` table and of JSON */
  gboolean is_warning; /* FALSE for what healthy traces have too, such as an end without a begin */
} WkFaultInfo;

const WkFaultInfo *wk_fault_info (WkFault fault);
