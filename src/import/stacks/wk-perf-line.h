/* The lines of `perf script`. Any column may be absent:
 *
 *   comm pid/tid [cpu] misc 12.345678: period event: payload address symbol+0x1f (module)
 *
 * With a call chain, the frames are on the lines below, each after a tab. */

#pragma once

#include "wk-frames.h"

/* perf pads an address to 16 digits, after a tab or a space. */
#define WK_PERF_ADDRESS_WIDTH 17
/* How the name of an event begins that is perf's own, and no sample. */
#define WK_PERF_OWN_RECORD "PERF_RECORD_"

typedef struct
{
  WkSpan comm;
  gint32 pid; /* or WK_NO_ID */
  gint32 tid;
  gboolean has_tid; /* which may be -1 */
  guint16 cpu;      /* or WK_NO_CPU */
  gboolean has_time;
  WkTime time;   /* or -1 if it is none or too large, as that of an offcpu-time sample is */
  gint64 period; /* or -1 */
  WkSpan event;
  WkSpan payload;
  WkSpan frame; /* from its address on */
} WkPerfHeader;

/* Any text is a header, if only a comm. */
void wk_perf_parse_header (WkSpan line, WkPerfHeader *header);

/* Splits a frame's line. Returns FALSE if it does not start with an address. */
gboolean wk_perf_split_frame (WkSpan line, WkSpan *address, WkSpan *rest);

/* Whether @frame ends in " (module)". */
gboolean wk_perf_has_module (WkSpan frame);

/* A WkFrameParser for that rest. The module of an inlined frame is 0. */
WkStackFrame wk_perf_parse_frame (WkStringPool *strings, WkSpan text);

typedef enum
{
  WK_PERF_BLANK,
  WK_PERF_COMMENT, /* or a line of source code */
  WK_PERF_FRAME,
  WK_PERF_DETAIL, /* of the line above: a place in the source, or a field of simpleperf's */
  WK_PERF_HEADER, /* or anything else */
} WkPerfLineKind;

/* Tells what a line is, and for a header sets @header. @in_chain says that the lines above are a
 * header with no frame of its own and perhaps some frames. */
WkPerfLineKind wk_perf_line_kind (WkSpan line, gboolean in_chain, WkPerfHeader *header);
