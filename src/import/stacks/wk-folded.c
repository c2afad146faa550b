/* Folded stacks: "outer;inner 12", or with two weights as difffolded.pl writes them. */

#include "wk-stacks.h"
#include "wk-weights.h"

/* In the head, after the first stack, one line in this many may be something else. */
#define STACKS_PER_STRAY 3

/* So many frames tell a stack that is longer than the head. */
#define FRAMES_OF_LONG_STACK 50

typedef struct
{
  WkStackText text;
  WkWeights weights;
} Folded;

typedef struct
{
  guint stacks;
  guint nested;
  guint banners;
  guint strays;
  guint spaced;  /* nested, but with a space after the semicolon, as in prose */
  guint records; /* stacks that look like lines of a log or a table */
  guint pairs;   /* stacks that also read as another with two weights, and as no earlier one */
} Survey;

/* stackcollapse-perf.pl and async-profiler mark the kinds of frame in this way. */
static const struct
{
  const char *suffix;
  const char *module;
} annotations[] = {
  { "_[k]", "[kernel.kallsyms]" }, { "_[j]", "[jit]" },         { "_[i]", "[inlined]" },
  { "_[w]", "[waker]" },           { "_[0]", "[interpreted]" }, { "_[1]", "[jit]" },
};

static gboolean
take_weight_from_end (WkSpan *line, WkWeight *weight)
{
  WkSpan word;

  wk_span_skip_spaces_from_end (line);
  word = (WkSpan){ line->end, line->end };
  while (word.at > line->at && word.at[-1] != ' ' && word.at[-1] != '\t')
    word.at--;
  line->end = word.at;
  return !wk_span_is_empty (*line) && wk_weight_parse (word, weight);
}

/* A stack may start with a frame such as "#12", so a comment's mark stands alone. */
static gboolean
is_ignored (WkSpan line)
{
  WkWeight weight;

  line = wk_span_trim (line);
  if (!wk_span_skip (&line, "#"))
    return wk_span_is_empty (line);
  return !wk_is_digit (wk_span_first (line)) || !take_weight_from_end (&line, &weight);
}

static guint
count_semicolons (WkSpan line)
{
  guint count = 0;

  for (const char *at = line.at; at < line.end; at++)
    count += *at == ';';
  return count;
}

/* A stack that has lost its weight is no heading: it begins as the next one does. */
static gboolean
is_table_row (WkSpan line, WkSpan heading)
{
  const char *semicolon = wk_span_find (heading, ";");

  return semicolon != NULL && count_semicolons (line) == count_semicolons (heading) &&
         memcmp (line.at, heading.at,
                 MIN ((gsize) (semicolon + 1 - heading.at), wk_span_length (line))) != 0;
}

/* A log's line has the time before its first semicolon. A list has "key: 1", "1 2 3" or tabs. */
static GRegex *
record_pattern_new (void)
{
  return g_regex_new ("\\A(?:[^;]{0,40}\\d\\d:\\d\\d:\\d\\d[^; ]*+ |\\[ *+\\d++\\.\\d++\\] |"
                      "[^; ]++(?<=[:=])\\z|[^; ]++ =\\z|[^;\\t]++\\t[^;]*[^;\\d][^;]*+\\z|"
                      "[^;\\s]++(?:\\s++[-\\d.]++){2,}+\\z|[-\\d.]++\\s++[-\\d.]++\\z)",
                      G_REGEX_RAW, 0, NULL);
}

static Survey
survey_head (const guint8 *head, gsize length)
{
  g_autoptr (GRegex) record = record_pattern_new ();
  WkSpan heading = wk_span_of ("");
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Survey survey = { 0 };

  for (WkSpan lines = wk_head_lines (head, length); !wk_span_is_empty (lines);)
    {
      WkSpan line = wk_take_line (&lines);
      const WkSpan whole = line;
      WkSpan stack;
      WkWeight weight;

      if (is_ignored (line))
        continue;
      if (!take_weight_from_end (&line, &weight))
        {
          const gboolean may_be_cut =
              wk_span_is_empty (lines) && head[length - 1] != '\n' && survey.nested > 0;

          *(survey.stacks > 0 ? &survey.strays : &survey.banners) += !may_be_cut;
          if (survey.stacks == 0)
            heading = whole;
          continue;
        }
      survey.stacks++;
      stack = wk_span_trim (line);
      survey.nested += wk_span_find (line, ";") != NULL;
      survey.spaced += wk_span_find (line, "; ") != NULL;
      survey.records +=
          is_table_row (whole, heading) ||
          g_regex_match_full (record, stack.at, (gssize) wk_span_length (stack), 0, 0, NULL, NULL);
      survey.pairs += take_weight_from_end (&line, &weight) &&
                      g_hash_table_add (seen, g_strndup (line.at, wk_span_length (line)));
    }
  return survey;
}

static gboolean
ends_in_long_stack (const guint8 *head, gsize length)
{
  const guint8 *newline = memrchr (head, '\n', length);
  const guint8 *start = newline != NULL ? newline + 1 : head;
  guint n_frames = 0;

  if (length < WK_SOURCE_HEAD_SIZE || (gsize) (start - head) > length / 2)
    return FALSE;
  for (const guint8 *at = start; at < head + length; at++)
    {
      /* Neither JSON nor a script is one. */
      if (*at == '\0' || *at == '"' || *at == '\r')
        return FALSE;
      n_frames += *at == ';';
    }
  return n_frames >= FRAMES_OF_LONG_STACK;
}

/* Much else has lines that end in numbers. */
static gboolean
is_other_text (const Survey *survey)
{
  return (survey->stacks > 0 && survey->records == survey->stacks) ||
         (survey->spaced == survey->nested && survey->banners > survey->stacks);
}

gboolean
wk_folded_sniff (const guint8 *head, gsize length)
{
  const Survey survey = survey_head (head, length);

  return (survey.nested > 0 && !is_other_text (&survey) &&
          survey.strays <= (survey.stacks + 1) / STACKS_PER_STRAY) ||
         (survey.strays == 0 && ends_in_long_stack (head, length));
}

gboolean
wk_folded_sniff_flat (const guint8 *head, gsize length)
{
  const Survey survey = survey_head (head, length);

  return survey.stacks > survey.banners && survey.strays == 0 &&
         survey.records <= survey.stacks / 2;
}

static WkStackFrame
parse_frame (WkStringPool *strings, WkSpan text)
{
  text = wk_span_trim (text);
  for (guint i = 0; i < G_N_ELEMENTS (annotations); i++)
    if (wk_span_skip_from_end (&text, annotations[i].suffix))
      return wk_stack_frame (strings, text, wk_span_of (annotations[i].module));
  return wk_stack_frame (strings, text, wk_span_of (""));
}

static void
read_line (WkStackText *text, WkSpan line)
{
  Folded *folded = (Folded *) text;
  WkWeight columns[WK_MOST_COLUMNS];
  WkSpan stack = line;

  if (is_ignored (line))
    return;
  for (guint i = folded->weights.n_columns; i-- > 0;)
    if (!take_weight_from_end (&stack, &columns[i]))
      {
        wk_stack_text_skip (text, line);
        return;
      }
  text->has_begun = TRUE;
  for (stack = wk_span_trim (stack); !wk_span_is_empty (stack);)
    {
      const WkSpan frame = wk_span_take_part (&stack, ";");

      wk_frames_add (text->frames, wk_frames_parse (text->frames, parse_frame, frame));
    }
  wk_weights_add (&folded->weights, wk_frames_finish (text->frames, FALSE), columns);
}

gboolean
wk_folded_read (WkImport *import, GError **error)
{
  gsize length;
  const guint8 *head = wk_source_head (import->source, &length);
  const Survey survey = survey_head (head, length);
  const gboolean is_differential = survey.stacks > 1 && survey.pairs == survey.stacks;
  Folded folded = { 0 };
  const gboolean done =
      wk_stack_text_init (&folded.text, import, WK_FOLDED_FORMAT, WK_BUILDER_STREAMING, error) &&
      wk_weights_init (&folded.weights, import, is_differential ? 2 : 1, error) &&
      wk_stack_text_read (&folded.text, read_line, FALSE, error) &&
      wk_weights_finish (&folded.weights, &folded.text, error);

  wk_weights_clear (&folded.weights);
  wk_stack_text_clear (&folded.text);
  return done;
}
