/* What the parser's loop shares with the meanings of the phases. */

#pragma once

#include "wk-json-parser.h"
#include "wk-string-cache.h"

#define WK_JSON_N_PHASES 256
#define WK_JSON_REMEMBERED_THREADS 256

struct WkJsonParser
{
  WkJsonBatch *batch;
  WkJsonEvent event; /* the one being read */
  guint64 offset;    /* of that */
  WkTime time;
  GString *scratch;
  WkStringId phase_names[WK_JSON_N_PHASES];
  guint32 threads[WK_JSON_REMEMBERED_THREADS]; /* guesses at their places among the notes */
  WkStringCache strings;
};

typedef struct WkJsonPhase WkJsonPhase;

struct WkJsonPhase
{
  const char *name; /* of the raw event */
  /* Gives a meaning to @record, the batch's last. Returns why it cannot, or NULL. */
  const char *(*read) (WkJsonParser *parser, const WkJsonPhase *phase, WkRecord *record);
  guint kind; /* a WkRecordKind; for a flow, a WkFlowRole */
};

/* By letter. One with no place on the timeline has no .read, and an unknown one no .name. */
extern const WkJsonPhase wk_json_phases[WK_JSON_N_PHASES];

/* Adds a further record of the event being read. Earlier ones may move. */
WkRecord *wk_json_parser_add_meaning (WkJsonParser *parser, WkRecordKind kind);

/* Gives the event's name to the span @record, by the end of the batch. */
void wk_json_parser_name_span (WkJsonParser *parser, WkRecord *record);

/* Returns a record's .tid, for the event's thread or only its process. */
gint32 wk_json_parser_who (WkJsonParser *parser, WkJsonNoteKind kind);

/* Returns FALSE if the event has no such member, or it is no time. */
gboolean wk_json_parser_time (const WkJsonParser *parser, WkJsonMember member, WkTime *time);

void wk_json_parser_fault (WkJsonParser *parser, WkFault fault, const char *cause);

/* Counts an event that has no place on the timeline. */
void wk_json_parser_keep_raw (WkJsonParser *parser, WkRecord *record);
