/* An argument of an event's print format, compiled from libtraceevent's tree with its constants
 * worked out. libtraceevent parses each constant again for each event that it prints. */

#pragma once

#include <event-parse.h>

#include "wk-printout.h"

typedef struct WkExpression WkExpression;

/* Each returns NULL for what it does not know. The result borrows from @event. */
WkExpression *wk_expression_new_number (struct tep_event *event, const struct tep_print_arg *arg);
WkExpression *wk_expression_new_text (struct tep_event *event, const struct tep_print_arg *arg);
void wk_expression_free (WkExpression *expression);

/* A field that is not inside @record reads as 0, or as no text. */
guint64 wk_expression_number (const WkExpression *expression, const struct tep_record *record);
void wk_expression_print (const WkExpression *expression,
                          const struct tep_record *record,
                          WkPrintout *line);

/* Converts @value as C does to an integer of @size bytes, from 1 to 8, and back. */
static inline guint64
wk_narrow (guint64 value, guint size, gboolean is_signed)
{
  guint unused = (sizeof value - size) * CHAR_BIT;

  return is_signed ? (guint64) ((gint64) (value << unused) >> unused) : value << unused >> unused;
}
