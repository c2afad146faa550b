#include "wk-tokenizer.h"

#include "wk-blocks.h"

#define REMEMBERED_RULES 1024
#define FIRST_CAPACITY 4096
#define NO_CLOCK ((WkClock) -1)

struct WkTokenizer
{
  gboolean in_page;
  struct
  {
    WkStringId event;
    const WkEventRule *rule;
  } rules[REMEMBERED_RULES];
  WkLineCache lines;
  WkStringCache strings;
};

void
wk_tokens_clear (WkTokens *tokens)
{
  g_clear_pointer (&tokens->records, g_free);
  g_clear_pointer (&tokens->notes, g_array_unref);
}

WkTokenizer *
wk_tokenizer_new (WkStringPool *strings, gboolean in_page)
{
  WkTokenizer *tokenizer = g_new0 (WkTokenizer, 1);

  tokenizer->in_page = in_page;
  tokenizer->strings.pool = strings;
  tokenizer->lines.strings = &tokenizer->strings;
  return tokenizer;
}

void
wk_tokenizer_free (WkTokenizer *tokenizer)
{
  g_free (tokenizer);
}

static void
add_note (WkTokens *tokens, WkNoteKind kind, WkClock clock, WkSpan text)
{
  WkNote note = { kind, clock, tokens->n_records, tokens->n_lines, text };

  g_array_append_val (tokens->notes, note);
}

static const WkEventRule *
rule_for (WkTokenizer *tokenizer, WkStringId event, WkSpan name)
{
  const guint place = event % REMEMBERED_RULES;

  if (G_UNLIKELY (tokenizer->rules[place].event != event || tokenizer->rules[place].rule == NULL))
    {
      tokenizer->rules[place].event = event;
      tokenizer->rules[place].rule = wk_event_rule_for (name);
    }
  return tokenizer->rules[place].rule;
}

/* The kernel prints the event "sys_enter_read" as "sys_read(…)". */
static void
interpret_syscall (WkStringCache *strings, const WkLine *line, WkRecord *record)
{
  const gboolean is_entry = line->form == WK_LINE_SYSCALL;
  WkSpan call = line->name;

  wk_record_syscall (record, is_entry ? WK_RECORD_WORK_BEGIN : WK_RECORD_WORK_END,
                     wk_intern (strings, call));
  wk_span_skip (&call, "sys_");
  record->event = wk_intern_joined (strings, is_entry ? "sys_enter_" : "sys_exit_", call, "");
}

static void
add_event (WkTokenizer *tokenizer,
           WkTokens *tokens,
           const WkLine *line,
           WkStringId comm,
           WkSpan text,
           guint64 place)
{
  WkStringCache *strings = &tokenizer->strings;
  const WkEventRule *rule;
  WkRecord *record;

  if (G_UNLIKELY (tokens->n_records == tokens->capacity))
    {
      tokens->capacity = MAX (FIRST_CAPACITY, tokens->capacity * 2);
      tokens->records = g_renew (WkRecord, tokens->records, tokens->capacity);
    }
  record = &tokens->records[tokens->n_records++];
  wk_record_claim_ahead (record);
  memset (record, 0, sizeof *record);
  record->time = line->time;
  record->place = place;
  record->tid = line->tid;
  record->pid = line->pid;
  record->cpu = line->cpu;
  record->flags = line->flags;
  record->comm = comm;
  tokens->has_unknown_tasks |= line->tid == WK_NO_ID;
  if (G_UNLIKELY (line->form == WK_LINE_SYSCALL || line->form == WK_LINE_SYSCALL_EXIT))
    {
      interpret_syscall (strings, line, record);
      return;
    }

  record->event = wk_intern (strings, line->name);
  /* An event between calls that have no times has no place on the timeline. */
  if (G_UNLIKELY (line->clock == WK_CLOCK_SYNTHETIC && line->form != WK_LINE_GRAPH))
    return;
  rule = rule_for (tokenizer, record->event, line->name);
  record->kind = rule->kind;
  record->track = rule->track;
  if (!rule->parse (strings, rule, line->payload, record))
    {
      record->kind = WK_RECORD_RAW;
      add_note (tokens,
                rule->parse == wk_parse_marker_event ? WK_NOTE_BAD_MARKER : WK_NOTE_BAD_PAYLOAD,
                line->clock, text);
    }
  else if (record->kind == WK_RECORD_SWITCH && (record->sched.prev_state & WK_STATE_NUMERIC))
    tokens->has_numeric_states = TRUE;
}

/* Takes what there is of a line that is longer than a block off @text. */
static void
skip_long_line (const WkTokenizer *tokenizer, WkSpan *text, gboolean is_start, WkTokens *tokens)
{
  gboolean ends_block;
  WkSpan piece = wk_line_take (text, tokenizer->in_page, &ends_block);

  if (is_start)
    add_note (tokens, WK_NOTE_LONG_LINE, NO_CLOCK, piece);
  if (ends_block)
    add_note (tokens, WK_NOTE_BLOCK_END, NO_CLOCK, piece);
  tokens->n_lines += text->at[-1] == '\n';
}

void
wk_tokenizer_run (
    WkTokenizer *tokenizer, WkSpan text, guint32 block, gboolean starts_mid_line, WkTokens *tokens)
{
  const char *const first = text.at;
  WkClock clock = NO_CLOCK;

  *tokens = (WkTokens){ .records = tokens->records,
                        .capacity = tokens->capacity,
                        .notes = tokens->notes };
  if (tokens->notes == NULL)
    tokens->notes = g_array_new (FALSE, FALSE, sizeof (WkNote));
  g_array_set_size (tokens->notes, 0);
  if (starts_mid_line || (wk_span_length (text) == WK_BLOCK_SIZE && wk_span_last (text) != '\n'))
    skip_long_line (tokenizer, &text, !starts_mid_line, tokens);

  for (; !wk_span_is_empty (text); tokens->n_lines++)
    {
      const guint64 place = wk_place (block, text.at - first);
      gboolean ends_block;
      WkSpan content = wk_line_take (&text, tokenizer->in_page, &ends_block);
      WkStringId comm;
      WkLine line;

      if (wk_line_parse_cached (&tokenizer->lines, content, &line, &comm))
        {
          if (G_UNLIKELY (line.clock != clock))
            add_note (tokens, WK_NOTE_CLOCK, clock = line.clock, content);
          add_event (tokenizer, tokens, &line, comm, content, place);
        }
      else if (!wk_span_is_empty (wk_span_trim (content)))
        add_note (tokens, WK_NOTE_PROSE, NO_CLOCK, content);
      if (G_UNLIKELY (ends_block))
        add_note (tokens, WK_NOTE_BLOCK_END, NO_CLOCK, content);
    }
}
