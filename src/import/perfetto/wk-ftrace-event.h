/* One kernel event, however the recorder wrote it: as a message of its own, as a generic one that
 * carries its names, or as one that an earlier bundle described. */

#pragma once

#include "wk-ftrace-type.h"

/* Fields of FtraceEventBundle. */
enum
{
  WK_BUNDLE_CPU = 1,
  WK_BUNDLE_EVENT,
  WK_BUNDLE_LOST_EVENTS,
  WK_BUNDLE_COMPACT,
  WK_BUNDLE_CLOCK,
  WK_BUNDLE_FTRACE_TIME,
  WK_BUNDLE_BOOT_TIME,
  WK_BUNDLE_ERROR,
  WK_BUNDLE_LAST_READ,
  WK_BUNDLE_PREVIOUS_END,
  WK_BUNDLE_DESCRIPTOR,
  WK_N_BUNDLE_FIELDS
};

/* Events are taken so many at a time, which lets their entries in the memo be fetched side by side.
 */
#define WK_FTRACE_GROUP 32

/* Fields of FtraceEvent. */
enum
{
  WK_FTRACE_TIME = 1,
  WK_FTRACE_TID = 2,
  WK_FTRACE_FLAGS = 5,

  WK_FTRACE_PRINT = 3,
  WK_FTRACE_SWITCH = 4,
  WK_FTRACE_WAKING = 20,
  WK_FTRACE_ZERO = 331,
};

/* Fields of sched_switch, and of the three wakeups. */
enum
{
  WK_SWITCH_PREV_COMM = 1,
  WK_SWITCH_PREV_TID,
  WK_SWITCH_PREV_PRIORITY,
  WK_SWITCH_PREV_STATE,
  WK_SWITCH_NEXT_COMM,
  WK_SWITCH_NEXT_TID,
  WK_SWITCH_NEXT_PRIORITY,

  WK_WAKEUP_COMM = 1,
  WK_WAKEUP_TID,
  WK_WAKEUP_PRIORITY,
  WK_WAKEUP_TARGET_CPU = 5,
};

typedef struct
{
  guint64 time; /* G_MAXUINT64 if it has none */
  guint64 tid;
  gint flags; /* the kernel's common flags, or -1 */
  guint32 number;
  gboolean has_late_stamp; /* wk_ftrace_read_rest () met its time or its thread */
  WireBytes message;
} WkFtraceHead;

/* Reads what follows the stamp, which @head has: the time and the thread, where they come first, as
 * the recorder writes them. */
static inline gboolean
wk_ftrace_read_rest (WireBytes rest, WkFtraceHead *head)
{
  WireField field;

  head->flags = -1;
  while (wire_next (&rest, &field))
    if (field.type == WIRE_BYTES)
      {
        head->number = field.number;
        head->message = field.bytes;
      }
    else if (field.number == WK_FTRACE_FLAGS)
      head->flags = (guint8) field.value;
    else if (field.number <= WK_FTRACE_TID)
      {
        *(field.number == WK_FTRACE_TIME ? &head->time : &head->tid) = field.value;
        head->has_late_stamp = TRUE;
      }
  return wire_is_empty (rest);
}

/* Reads an FtraceEvent. Returns FALSE if it is damaged. */
static inline gboolean
wk_ftrace_read_head (WireBytes event, WkFtraceHead *head)
{
  *head = (WkFtraceHead){ .time = G_MAXUINT64 };
  return wk_ftrace_read_rest (event, head);
}

typedef struct
{
  WkSpan name;
  WireBytes message;
  const WkFtraceType *type;  /* that names the message's fields; NULL if it is generic or unknown */
  const WkFtraceType *known; /* the row for its name, or NULL */
  gboolean is_generic;
  char spare_name[24];
} WkFtraceEvent;

/* @type is the one for the head's number, or NULL. */
void
wk_ftrace_event_init (WkFtraceEvent *event, const WkFtraceHead *head, const WkFtraceType *type);

typedef struct
{
  WkSpan name; /* empty if it is not known */
  WkStyle style;
  WireField field;
} WkFtraceValue;

/* Takes the next field off @rest, which is at first the event's message. */
gboolean wk_ftrace_event_next (const WkFtraceEvent *event, WireBytes *rest, WkFtraceValue *value);

/* ---- As text ---- */

typedef struct
{
  GString *text;
  WkStateLayout layout;
  /* Returns a kernel symbol's name, or none. May be NULL. */
  WireBytes (*symbol) (guint64 iid, gpointer user_data);
  gpointer user_data;
} WkFtracePrinter;

/* Whether it is a driver's event whose fields are the parts of a marker. */
gboolean wk_ftrace_is_marker (WkSpan name);

typedef struct
{
  char letter; /* or 0 */
  guint64 pid;
  WkSpan name;
  guint64 value;
} WkFtraceMarker;

void wk_ftrace_print_marker (GString *text, const WkFtraceMarker *marker);

/* The event "zero" has a bit for each of begin, end and counter. */
static inline char
wk_zero_letter (guint64 flag)
{
  return "\0BEBCBEB"[flag % 8];
}

/* Appends the payload as the kernel would print it. Returns FALSE if it is damaged. */
gboolean wk_ftrace_print (const WkFtracePrinter *printer, const WkFtraceEvent *event);
void wk_ftrace_print_value (const WkFtracePrinter *printer, const WireField *field, WkStyle style);

/* Returns a text field without the line end and the NULs that the kernel may leave on it. */
static inline WkSpan
wk_ftrace_trim (WireBytes bytes)
{
  while (!wire_is_empty (bytes) && (bytes.end[-1] == '\n' || bytes.end[-1] == '\0'))
    bytes.end--;
  return wk_span_of_bytes (bytes);
}
