/* Prints records as the lines of the kernel's `trace` file. */

#pragma once

#include <event-parse.h>

#include "wk-printout.h"

/* The fields that every record starts with: type, flags, preemption count and thread. */
#define WK_RECORD_HEADER_SIZE 8

typedef struct WkEventPrinter WkEventPrinter;

/* Borrows @tep. With @counts_ticks, timestamps are printed as whole numbers and not as seconds. */
WkEventPrinter *wk_event_printer_new (struct tep_handle *tep, gboolean counts_ticks);
void wk_event_printer_free (WkEventPrinter *printer);

/* Prints the line of @record, after one for the events that were lost before it. The last newline
 * is the caller's to add. @record is at least WK_RECORD_HEADER_SIZE long. */
void wk_event_printer_print (WkEventPrinter *printer, struct tep_record *record, WkPrintout *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WkEventPrinter, wk_event_printer_free)
