/* A trace's values as the cells of a table. Each function gives NULL for what the store writes as
 * WK_NONE, -1, "" or NULL. */

#pragma once

#include "wk-cell.h"
#include "wk-trace.h"

static inline WkCell
wk_id_cell (guint32 id)
{
  return id == WK_NONE ? WK_NULL_CELL : WK_INTEGER_CELL (id);
}

static inline WkCell
wk_natural_cell (gint64 value)
{
  return value < 0 ? WK_NULL_CELL : WK_INTEGER_CELL (value);
}

/* A tid or pid; NULL for one that the trace gives as text. */
static inline WkCell
wk_task_id_cell (gint64 id)
{
  return wk_id_is_text (id) ? WK_NULL_CELL : WK_INTEGER_CELL (id);
}

static inline WkCell
wk_string_cell (const WkTrace *trace, WkStringId id)
{
  return id == 0 ? WK_NULL_CELL : WK_TEXT_CELL (wk_trace_string (trace, id));
}

static inline WkCell
wk_optional_text_cell (const char *text)
{
  return text == NULL ? WK_NULL_CELL : WK_TEXT_CELL (text);
}

static inline WkCell
wk_nonempty_text_cell (const char *text)
{
  return text == NULL || *text == '\0' ? WK_NULL_CELL : WK_TEXT_CELL (text);
}

static inline WkCell
wk_tid_cell (const WkTrace *trace, WkUtid utid)
{
  return utid != WK_NONE ? wk_task_id_cell (trace->threads[utid].tid) : WK_NULL_CELL;
}

static inline WkCell
wk_pid_cell (const WkTrace *trace, WkUpid upid)
{
  return upid != WK_NONE ? wk_task_id_cell (trace->processes[upid].pid) : WK_NULL_CELL;
}
