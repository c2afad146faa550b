/* What a user should know about a trace before trusting it, in translated sentences. */

#pragma once

#include "wk-trace.h"

typedef enum
{
  WK_NOTICE_WARNING, /* data was skipped or lost */
  WK_NOTICE_REMARK,  /* counted, but usual */
  WK_NOTICE_MISSING, /* something that was not recorded, and how to record it */
} WkNoticeKind;

typedef struct
{
  WkNoticeKind kind;
  const char *id; /* never translated */
  guint64 count;  /* 0 where there is nothing to count */
  char *text;     /* plain text; names the first line's number, if there is one */
  /* That line, the cause, or the config that records what is missing. Borrowed; or NULL. */
  const char *example;
  WkEventId event; /* the first event concerned, or WK_NONE */
  char *cause;     /* or NULL */
} WkNotice;

/* Returns: (transfer full) (element-type WkNotice): warnings first. */
GArray *wk_trace_notices (const WkTrace *trace);
