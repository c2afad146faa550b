/* Sorts records that come roughly in order, as batches of ascending runs. It holds back only those
 * that a later batch could still precede. If too many are held, the rest goes through an external
 * sort. Equal times keep the order in which they came. */

#pragma once

#include <gio/gio.h>

#include "wk-record.h"

/* All zeroes is empty. */
typedef struct
{
  WkRecord *items; /* owned; each is one line of the cache */
  WkTime *times;   /* owned; see wk_records_note_times () */
  gsize count;
  gsize capacity;
} WkRecords;

/* Makes room for @count more. */
void wk_records_reserve (WkRecords *records, gsize count);
void wk_records_clear (WkRecords *records);

/* Copies the records' times, on the core that has just made them. Merging then reads no record. */
void wk_records_note_times (WkRecords *records);

/* Records that are due, in order. All zeroes is empty. */
typedef struct
{
  const WkRecord **items;
  gsize count;
  gsize capacity;
  GArray *spent; /* of WkRecords, to which no later record belongs */
} WkDueRecords;

void wk_due_records_clear (WkDueRecords *due);

/* One thread at a time adds and drains. Any may borrow and give back. */
typedef struct WkRunMerger WkRunMerger;

/* @folder is as for wk_file_open_unlinked (). */
WkRunMerger *wk_run_merger_new (gsize most_held, const char *folder);
void wk_run_merger_free (WkRunMerger *merger);

/* Gives @records, if they have no memory, that which was used last. */
void wk_run_merger_borrow (WkRunMerger *merger, WkRecords *records);

/* Takes @records, whose times were noted, and sets @due, which is empty. No later record is before
 * @floor, which is negative if that is not known. */
gboolean wk_run_merger_add (
    WkRunMerger *merger, WkRecords *records, WkTime floor, WkDueRecords *due, GError **error);

/* After the last batch, whose floor was above every time: sets @due to up to @count of those that
 * were sorted externally. Returns the share that is out, which is 1 in the end; or -1. */
double wk_run_merger_drain (WkRunMerger *merger, gsize count, WkDueRecords *due, GError **error);

/* Empties @due. Its records, and all that were due before, may no longer be read. */
void wk_run_merger_give_back (WkRunMerger *merger, WkDueRecords *due);
