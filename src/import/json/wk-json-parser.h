/* Turns a run of events into records. A parser keeps nothing from run to run but caches, so runs
 * are parsed side by side. What only the builder can do becomes a note. */

#pragma once

#include "wk-faults.h"
#include "wk-json-event.h"
#include "wk-record.h"
#include "wk-string-pool.h"

typedef enum
{
  WK_JSON_NOTE_PROCESS, /* records' .tid is the place of one of these two notes, or WK_NO_ID */
  WK_JSON_NOTE_THREAD,
  WK_JSON_NOTE_METADATA, /* an event that has no place in time */
  WK_JSON_NOTE_FAULT,
} WkJsonNoteKind;

typedef struct
{
  WkJsonNoteKind kind;
  union
  {
    struct
    {
      gint64 pid;
      gint64 tid;
      gint32 declared_pid; /* for whoever builds the batch */
      gint32 declared_tid;
    } who;
    WkSpan metadata;
    struct
    {
      WkFault kind;
      guint64 offset;
      const char *cause; /* not yet translated; or NULL */
    } fault;
  };
} WkJsonNote;

/* All zeroes is an empty one. */
typedef struct
{
  WkSpan text;       /* the events, and the commas and spaces around them */
  WkRecord *records; /* whose .place is an offset in the source */
  guint32 n_records;
  guint32 capacity;
  GArray *notes;

  /* Names that the parser did not know, which are added to the pool together. */
  WkStringRequest *names; /* with room for each record's */
  guint32 *unnamed;       /* the places of their records */
  guint32 n_names;

  /* What the names were when the batch was last used. */
  gboolean had_new_names;
  gboolean had_only_new_names;
} WkJsonBatch;

void wk_json_batch_clear (WkJsonBatch *batch);

typedef struct WkJsonParser WkJsonParser;

WkJsonParser *wk_json_parser_new (WkStringPool *strings);
void wk_json_parser_free (WkJsonParser *parser);

/* Replaces what @batch held with the whole events that @text, at @offset in the source, starts
 * with. */
void wk_json_parser_run (WkJsonParser *parser, WkSpan text, guint64 offset, WkJsonBatch *batch);

/* Gives their names to the records that still lack them. Where most names are new, a run leaves
 * that to whoever takes the batch, or all cores would take turns waiting for the pool. */
void wk_json_parser_add_names (WkJsonParser *parser, WkJsonBatch *batch);

/* Returns 0 for NULL. */
WkStringId wk_json_parser_intern (WkJsonParser *parser, const WireJsonToken *token);

/* Gives an event's ids as wk_builder_declare_thread () takes them. */
void wk_json_parser_ids (WkJsonParser *parser, const WkJsonEvent *event, gint64 *pid, gint64 *tid);
