/* The columns of an event's line, in any of the layouts that the kernel and trace-cmd print:
 *
 *   task-tid [(tgid)] [cpu] [flags] 12.345678: event: payload
 *   task-tid cpuflags 12345us+: event: payload                          the latency format
 *   [12.345678 |] cpu) [task-tid |] [flags |] [1.2 us |] function () {  function_graph */

#pragma once

#include "wk-record.h"
#include "wk-span.h"
#include "wk-string-cache.h"
#include "wk-trace.h"

/* What an export puts before a line that is no event, such as a process dump's. To other readers,
 * some of which would give up on the line, it is then a comment. */
#define WK_TEXT_ASIDE "#wakeline: "

/* What the line says in place of "event: ". */
typedef enum
{
  WK_LINE_EVENT,
  WK_LINE_FUNCTION,     /* "f <-g", all of which is the payload */
  WK_LINE_SYSCALL,      /* "sys_read(fd: 3)"; the name is "sys_read" */
  WK_LINE_SYSCALL_EXIT, /* "sys_read -> 0x0" */
  WK_LINE_GRAPH,        /* the payload starts at the duration column */
} WkLineForm;

typedef struct
{
  WkTime time;
  WkClock clock;
  gint32 tid; /* WK_NO_ID only in function_graph's lines */
  gint32 pid;
  guint16 cpu;
  guint8 flags; /* WkRecordFlags */
  WkLineForm form;
  WkSpan comm; /* empty if the line does not know it */
  WkSpan name;
  WkSpan payload;
} WkLine;

/* Takes one line off @text, and returns it without its line end and what a file or page may have
 * put around it. Sets @ends_block if the page's block of data ends on it. */
WkSpan wk_line_take (WkSpan *text, gboolean in_page, gboolean *ends_block);

/* Returns FALSE if @text is no event. */
gboolean wk_line_parse (WkSpan text, WkLine *line);

#define WK_LINE_CACHE_CPUS 64

/* What stands before a line's CPU column. */
typedef struct
{
  gint32 tid;
  gint32 pid;
  WkStringId comm;
  guint32 length;
  char text[48];
} WkLineTask;

/* The task that one thread saw last on each CPU, which most lines repeat. A larger cache of all
 * tasks would not stay in the processor's own. All zeroes but for .strings is an empty cache. */
typedef struct
{
  WkStringCache *strings;
  gsize bracket; /* where the CPU column began last */
  WkLineTask tasks[WK_LINE_CACHE_CPUS];
} WkLineCache;

/* A quicker wk_line_parse (), which sets @comm to the id of the task's name in place of .comm. */
gboolean wk_line_parse_cached (WkLineCache *cache, WkSpan text, WkLine *line, WkStringId *comm);

/* For wk-graph.c. */
gboolean wk_line_parse_task (WkSpan text, WkLine *line);
gboolean wk_line_parse_body (WkSpan text, WkLine *line);
gboolean wk_line_take_cpu (WkSpan *text, guint16 *cpu);
guint8 wk_line_flags (WkSpan column);
