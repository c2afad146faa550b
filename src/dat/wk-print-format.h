/* A print format, compiled into a list of steps. It knows the common conversions and arguments,
 * for which it is several times as fast as libtraceevent and follows the kernel where that does
 * not: %c, and signed fields of 32-bit machines. */

#pragma once

#include "wk-expression.h"

typedef struct WkPrintFormat WkPrintFormat;

/* Returns NULL for a format that it does not know. The result borrows from @event and @args. */
WkPrintFormat *
wk_print_format_new (struct tep_event *event, const char *format, const struct tep_print_arg *args);
void wk_print_format_free (WkPrintFormat *format);

void wk_print_format_print (const WkPrintFormat *format,
                            const struct tep_record *record,
                            WkPrintout *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkPrintFormat, wk_print_format_free)
