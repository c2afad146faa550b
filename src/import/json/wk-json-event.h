/* One Trace Event, as the places of its members in the caller's text. */

#pragma once

#include "wire-json.h"
#include "wk-span.h"

/* An event is read in one piece, so this much of a file may be in memory. */
#define WK_JSON_LONGEST_EVENT ((gsize) 64 * 1024 * 1024)

/* The most frequent come first. Up to WK_JSON_SCOPE, no name is longer than five letters. */
typedef enum
{
  WK_JSON_TS,
  WK_JSON_PH,
  WK_JSON_PID,
  WK_JSON_TID,
  WK_JSON_NAME,
  WK_JSON_CAT,
  WK_JSON_ARGS,
  WK_JSON_DUR,
  WK_JSON_TTS,
  WK_JSON_TDUR,
  WK_JSON_ID,
  WK_JSON_ID2,
  WK_JSON_S,
  WK_JSON_BP,
  WK_JSON_SCOPE,
  WK_JSON_BIND_ID,
  WK_JSON_FLOW_IN,
  WK_JSON_FLOW_OUT,
  WK_JSON_OTHER, /* the last of any other name */
  WK_JSON_N_MEMBERS
} WkJsonMember;

typedef struct
{
  guint32 present; /* a bit for each WkJsonMember that is there and not null */
  WireJsonToken members[WK_JSON_N_MEMBERS];
} WkJsonEvent;

/* Reads the object that @text starts with into @event, which is all zeroes or, for speed, the one
 * before. Returns WIRE_JSON_OBJECT_END, WIRE_JSON_ERROR or WIRE_JSON_MORE, and sets @stop to where
 * it came. */
WireJsonKind wk_json_event_parse (WkSpan text, WkJsonEvent *event, const char **stop);

/* Returns NULL if it is absent. */
static inline const WireJsonToken *
wk_json_member (const WkJsonEvent *event, WkJsonMember member)
{
  return event->present >> member & 1 ? &event->members[member] : NULL;
}

/* Empty for NULL. A string's is still escaped. */
static inline WkSpan
wk_json_span (const WireJsonToken *token)
{
  return token != NULL ? (WkSpan){ token->text, token->text + token->length } : wk_span_of ("");
}

/* Returns 0 if it has none. */
static inline char
wk_json_phase (const WkJsonEvent *event)
{
  const WireJsonToken *phase = wk_json_member (event, WK_JSON_PH);

  return phase != NULL && phase->kind == WIRE_JSON_STRING && phase->length > 0 ? *phase->text
                                                                               : '\0';
}

/* Whether an object that was found by searching is an event, and not a part of one. */
static inline gboolean
wk_json_event_is_plausible (const WkJsonEvent *event)
{
  return wk_json_phase (event) == 'M' ||
         (wk_json_phase (event) != 0 && wk_json_member (event, WK_JSON_TS) != NULL);
}

/* For wire_json_next_member (). What is NULL or no object has no members. */
WireJsonMembers wk_json_members_of (const WireJsonToken *object);

/* Returns @value, set to that member of @object, or NULL. */
const WireJsonToken *
wk_json_lookup (const WireJsonToken *object, const char *key, WireJsonToken *value);

/* Appends a token's text, with a string's escapes resolved. */
void wk_json_append (GString *out, const WireJsonToken *token);

/* Reads a finite number, quoted or not, into @integer if it is whole and fits, else into @real. */
gboolean
wk_json_number (const WireJsonToken *token, gboolean *is_real, gint64 *integer, double *real);

/* Returns FALSE to stop. */
typedef gboolean (*WkJsonLeafFunc) (const GString *path, const WireJsonToken *leaf, gpointer data);

/* Calls @func for each string, number and truth value in @value, with a path such as
 * "@root.points[2].x". */
void
wk_json_flatten (const WireJsonToken *value, const char *root, WkJsonLeafFunc func, gpointer data);

/* Takes a line, still escaped, off @text, which is inside a string. Returns what ended it: '\n',
 * the string's closing '"', or 0 for the end of @text. */
char wk_json_take_line (WkSpan *text, WireJsonToken *line);

/* Takes spaces and commas off @text, and returns its next byte, or 0 at its end. */
static inline char
wk_json_reach_item (WkSpan *text)
{
  while (text->at < text->end &&
         (*text->at == ',' || wire_json_classes[(guint8) *text->at] == WIRE_JSON_IS_SPACE))
    text->at++;
  return wk_span_first (*text);
}
