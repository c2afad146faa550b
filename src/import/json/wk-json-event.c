#include "wk-json-event.h"

#include <math.h>

#include "wk-hash.h"

/* Every leaf repeats the keys above it, so a path is cut here. */
#define LONGEST_PATH 1024

#define NAME(text)                                                                                 \
  {                                                                                                \
    text, sizeof (text) - 1                                                                        \
  }

static const struct
{
  char text[15];
  guint8 length;
} member_names[] = {
  [WK_JSON_TS] = NAME ("ts"),
  [WK_JSON_PH] = NAME ("ph"),
  [WK_JSON_PID] = NAME ("pid"),
  [WK_JSON_TID] = NAME ("tid"),
  [WK_JSON_NAME] = NAME ("name"),
  [WK_JSON_CAT] = NAME ("cat"),
  [WK_JSON_ARGS] = NAME ("args"),
  [WK_JSON_DUR] = NAME ("dur"),
  [WK_JSON_TTS] = NAME ("tts"),
  [WK_JSON_TDUR] = NAME ("tdur"),
  [WK_JSON_ID] = NAME ("id"),
  [WK_JSON_ID2] = NAME ("id2"),
  [WK_JSON_S] = NAME ("s"),
  [WK_JSON_BP] = NAME ("bp"),
  [WK_JSON_SCOPE] = NAME ("scope"),
  [WK_JSON_BIND_ID] = NAME ("bind_id"),
  [WK_JSON_FLOW_IN] = NAME ("flow_in"),
  [WK_JSON_FLOW_OUT] = NAME ("flow_out"),
};

static WkJsonMember
member_named (WkSpan key)
{
  WkJsonMember member = 0;

  while (member < WK_JSON_OTHER &&
         (wk_span_length (key) != member_names[member].length ||
          !wk_text_equal (key.at, member_names[member].text, member_names[member].length)))
    member++;
  return member;
}

/* Takes a usual key with its colon, if that is all in the next eight bytes. Unrolled, each turn is
 * one comparison with a constant, and the processor learns the order in which a file has them. */
G_ALWAYS_INLINE static inline WkJsonMember
take_short_key (WireJsonMembers *members)
{
  const gsize punctuation = strlen ("\"\":");
  guint64 next;

  if (members->end - members->at < (gssize) sizeof next)
    return WK_JSON_OTHER;
  next = wk_word_at (members->at);
#pragma GCC unroll 32
  for (WkJsonMember member = 0; member <= WK_JSON_SCOPE; member++)
    {
      const gsize length = member_names[member].length;
      const guint64 key = '"' | wk_word_at (member_names[member].text) << 8 |
                          (guint64) ('"' | ':' << 8) << 8 * (length + 1);

      if ((next ^ key) << 8 * (sizeof next - length - punctuation) == 0)
        {
          members->at += length + punctuation;
          return member;
        }
    }
  return WK_JSON_OTHER;
}

G_ALWAYS_INLINE static inline gboolean
is_null (const WireJsonToken *token)
{
  return token->kind == WIRE_JSON_WORD && *token->text == 'n' &&
         wk_span_equals (wk_json_span (token), "null");
}

/* Times and ids seldom change their length from one event to the next. */
G_ALWAYS_INLINE static inline gboolean
finish_as_expected (WireJsonMembers *members, WkJsonMember member, WireJsonToken *value)
{
  if (member == WK_JSON_PH)
    return wire_json_finish_letter (members, value);
  return (member == WK_JSON_TS || member == WK_JSON_TTS || member == WK_JSON_PID ||
          member == WK_JSON_TID) &&
         wire_json_finish_like_number (members, value);
}

WireJsonKind
wk_json_event_parse (WkSpan text, WkJsonEvent *event, const char **stop)
{
  WireJsonMembers members = { text.at + 1, text.end };
  gboolean is_stuck = FALSE;
  guint32 present = 0;

  while (wire_json_reach_token (&members) && *members.at != '}')
    {
      WkJsonMember member = take_short_key (&members);
      WireJsonToken key;

      if (G_UNLIKELY (member == WK_JSON_OTHER))
        {
          is_stuck = !wire_json_take_key (&members, &key);
          if (is_stuck)
            break;
          member = member_named (wk_json_span (&key));
        }
      if (finish_as_expected (&members, member, &event->members[member]))
        {
          present |= 1U << member;
          continue;
        }
      is_stuck = !wire_json_finish_member (&members, &event->members[member]);
      if (is_stuck)
        break;
      present |= 1U << member;
      if (G_UNLIKELY (is_null (&event->members[member])))
        present &= ~(1U << member);
    }
  event->present = present;
  is_stuck = is_stuck || members.at == members.end;
  *stop = members.at + !is_stuck;
  return is_stuck ? wire_json_failure (&members) : WIRE_JSON_OBJECT_END;
}

WireJsonMembers
wk_json_members_of (const WireJsonToken *object)
{
  const WkSpan text = object != NULL && object->kind == WIRE_JSON_OBJECT ? wk_json_span (object)
                                                                         : wk_span_of ("{}");

  return (WireJsonMembers){ text.at + 1, text.end };
}

const WireJsonToken *
wk_json_lookup (const WireJsonToken *object, const char *key, WireJsonToken *value)
{
  WireJsonMembers members = wk_json_members_of (object);
  WireJsonToken name;

  while (wire_json_next_member (&members, &name, value) == WIRE_JSON_KEY)
    if (wk_span_equals (wk_json_span (&name), key) && !is_null (value))
      return value;
  return NULL;
}

void
wk_json_append (GString *out, const WireJsonToken *token)
{
  const gsize before = out->len;
  const char *at;

  g_string_append_len (out, token->text, (gssize) token->length);
  if (!token->has_escapes)
    return;
  at = out->str + before;
  g_string_truncate (
      out, before + wire_json_unescape (&at, out->str + out->len, TRUE, out->str + before));
}

gboolean
wk_json_number (const WireJsonToken *token, gboolean *is_real, gint64 *integer, double *real)
{
  WkSpan rest = wk_json_span (token);
  char *stop;

  *is_real = !wk_span_take_int64 (&rest, integer) || !wk_span_is_empty (rest);
  if (!*is_real)
    return TRUE;
  /* Inside an object, a quote or a delimiter follows each token and stops this. */
  *real = g_ascii_strtod (token->text, &stop);
  return token->length > 0 && stop == rest.end && isfinite (*real);
}

/* An object or array that is open. */
typedef struct
{
  gsize path_length;
  gint64 next_index; /* or -1 in an object */
} Level;

/* Sets @path to that of the key or value @token, which is in @level. */
static void
extend_path (GString *path, Level *level, WireJsonToken token)
{
  if (token.kind != WIRE_JSON_KEY && level->next_index < 0)
    return;
  g_string_truncate (path, level->path_length);
  if (token.kind == WIRE_JSON_KEY)
    wk_json_append (g_string_append_c (path, '.'), &token);
  else
    g_string_append_printf (path, "[%" G_GINT64_FORMAT "]", level->next_index++);
  g_string_truncate (path, LONGEST_PATH);
}

void
wk_json_flatten (const WireJsonToken *value, const char *root, WkJsonLeafFunc func, gpointer data)
{
  g_autoptr (GString) path = g_string_new (root);
  Level levels[WIRE_JSON_MAX_DEPTH];
  WireJsonToken token;
  WireJson json;

  if (value->kind != WIRE_JSON_OBJECT && value->kind != WIRE_JSON_ARRAY)
    {
      func (path, value, data);
      return;
    }
  wire_json_init (&json);
  wire_json_feed (&json, value->text, value->text + value->length);
  for (guint depth = 0; wire_json_next (&json, &token) > WIRE_JSON_ERROR; depth = json.depth)
    {
      if (json.depth < depth)
        continue;
      if (depth > 0)
        extend_path (path, &levels[depth - 1], token);
      if (json.depth > depth)
        levels[depth] = (Level){ path->len, token.kind == WIRE_JSON_ARRAY ? 0 : -1 };
      else if (token.kind != WIRE_JSON_KEY && !is_null (&token) && !func (path, &token, data))
        return;
    }
}

char
wk_json_take_line (WkSpan *text, WireJsonToken *line)
{
  *line = (WireJsonToken){ .text = text->at, .kind = WIRE_JSON_STRING };
  for (;;)
    {
      text->at = wire_json_find_special (text->at, text->end);
      line->length = text->at - line->text;
      if (wk_span_skip (text, "\""))
        return '"';
      if (wk_span_skip (text, "\\n") || wk_span_skip (text, "\\u000a") ||
          wk_span_skip (text, "\\u000A"))
        return '\n';
      if (wk_span_length (*text) < 2)
        {
          text->at = text->end;
          return 0;
        }
      line->has_escapes = TRUE;
      text->at += 2;
    }
}
