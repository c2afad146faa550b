/* The text of `perf script`, and of simpleperf's report_sample.py. */

#include "text/wk-line.h"
#include "wk-perf-line.h"
#include "wk-stack-text.h"
#include "wk-stacks.h"

/* In a file with nothing but frames, so many must agree. */
#define FEWEST_BARE_FRAMES 2

typedef struct
{
  WkStackText text;
  WkStringCache *names;
  gboolean is_timed;
  gboolean has_headers;
  WkTime latest;

  /* The sample whose frames are coming. */
  gboolean is_open;
  gboolean is_doubtful; /* its header may be prose, so it needs a frame */
  gboolean has_own_frame;
  gboolean saw_blank;
  WkRecord record;
  WkStringId comm;
  guint64 line;
  GString *doubtful_text;

  /* An inlined frame has the address of the frame that it is in, which follows and has the module.
   */
  guint64 address;
  guint n_without_module;
  gboolean saw_module; /* in the last frame */
} Script;

typedef struct
{
  gboolean is_perf;
  gboolean is_timed;
  gboolean has_headers;
} Survey;

/* The lines of --header that say something of the device or the recording. */
static const struct
{
  const char *key;
  const char *fact;
} facts[] = {
  { "hostname", "machine_name" },
  { "os release", "system_release" },
  { "arch", "system_machine" },
  { "nrcpus online", "num_cpus" },
  { "cpudesc", "cpu_model" },
  { "perf version", "perf_version" },
  { "cmdline", "command_line" },
  { "captured on", "captured_on" },
  { "app_package_name", "app_package_name" },
  { "android_sdk_version", "android_sdk_version" },
};

/* ---- Sniffing ---- */

static gboolean
is_ftrace (WkSpan line)
{
  WkLine event;

  return wk_line_parse (line, &event);
}

static gboolean
is_padded_frame (WkSpan line)
{
  WkSpan address;
  WkSpan rest;

  return g_ascii_isspace (wk_span_first (line)) && wk_perf_split_frame (line, &address, &rest) &&
         address.end - line.at == WK_PERF_ADDRESS_WIDTH &&
         (*line.at == '\t' || !wk_span_is_empty (wk_span_trim (rest)));
}

/* The first line that only one of the two could have printed tells perf from ftrace. */
static Survey
survey_head (const guint8 *head, gsize length)
{
  Survey survey = { 0 };
  gboolean after_header = FALSE;
  gboolean in_chain = FALSE;
  guint n_frames = 0;
  guint n_others = 0;

  for (WkSpan lines = wk_head_lines (head, length); !wk_span_is_empty (lines);)
    {
      const WkSpan line = wk_take_line (&lines);
      WkPerfHeader header;
      const WkPerfLineKind kind = wk_perf_line_kind (line, in_chain, &header);
      const gboolean is_header = kind == WK_PERF_HEADER;

      if (is_header && header.has_time && (header.tid >= 0 || !is_ftrace (line)) &&
          (header.has_tid || !wk_span_is_empty (header.frame) || n_frames > 0 ||
           is_padded_frame (wk_take_line (&(WkSpan){ lines.at, lines.end }))))
        return (Survey){ TRUE, TRUE, TRUE };
      if (is_header && header.has_time && header.has_tid && wk_span_equals (header.comm, ":-1"))
        return (Survey){ TRUE, TRUE, TRUE };
      if (wk_span_starts (line, "# tracer:") || (is_header && is_ftrace (line)))
        return (Survey){ 0 };
      if (is_padded_frame (line) ||
          (in_chain && kind == WK_PERF_FRAME && wk_perf_has_module (line)) ||
          (is_header && header.has_tid && !wk_span_is_empty (header.frame)))
        {
          survey.has_headers |= after_header || is_header;
          n_frames++;
        }
      else
        n_others += is_header && n_frames > 0;
      after_header = is_header && !is_padded_frame (line);
      if (is_header)
        in_chain =
            header.has_tid && !wk_span_is_empty (header.event) && wk_span_is_empty (header.frame);
    }
  survey.is_perf = n_frames >= FEWEST_BARE_FRAMES && n_frames >= n_others;
  return survey;
}

gboolean
wk_perf_sniff (const guint8 *head, gsize length)
{
  return survey_head (head, length).is_perf;
}

/* ---- Samples ---- */

static WkStringId
intern (Script *script, WkSpan text)
{
  return wk_string_cache_add (script->names, text.at, wk_span_length (text));
}

static void
add_record (Script *script, WkRecord *record, WkStringId comm)
{
  WkBuilder *builder = script->text.import->builder;

  /* With no tid, a comm stands for a thread. */
  if (record->tid == WK_NO_ID && comm != 0)
    {
      record->pid = wk_builder_declare_process (builder, wk_text_id (comm));
      record->tid = wk_builder_declare_thread (builder, wk_text_id (comm), wk_text_id (comm));
    }
  else if (record->tid > 0 && comm != 0)
    {
      wk_builder_name_thread (builder, record->tid, comm);
      if (record->pid > 0)
        wk_builder_suggest_process_name (builder, record->pid, comm);
    }
  wk_builder_add (builder, record, 1);
  script->text.has_begun = TRUE;
}

static void
finish_sample (Script *script)
{
  WkStackText *text = &script->text;
  WkRecord *record = &script->record;

  if (!script->is_open)
    return;
  script->is_open = FALSE;
  if (script->is_doubtful)
    {
      wk_builder_count (text->import->builder,
                        text->has_begun ? WK_FAULT_BAD_LINE : WK_FAULT_BANNER_LINE, 1, script->line,
                        script->doubtful_text->str, script->doubtful_text->len);
      return;
    }
  record->sample.profile =
      wk_builder_declare_profile (text->import->builder, WK_PROFILE_SAMPLES, record->event, 0);
  record->sample.callsite = wk_frames_finish (text->frames, TRUE);
  if (record->event == 0)
    record->event = intern (script, wk_span_of ("sample"));
  add_record (script, record, script->comm);
}

static void
drop_cut_sample (Script *script)
{
  script->is_open = FALSE;
  wk_frames_drop (script->text.frames);
  wk_stack_text_cut (&script->text);
}

static void
add_frame (Script *script, WkSpan line)
{
  WkFrames *frames = script->text.frames;
  WkStackFrame frame;
  WkSpan digits;
  WkSpan rest;
  guint64 address = 0;

  wk_perf_split_frame (line, &digits, &rest);
  if (G_UNLIKELY (script->text.is_unended) && script->saw_module && wk_span_last (rest) != ')')
    {
      drop_cut_sample (script);
      return;
    }
  script->saw_module = wk_span_last (rest) == ')';
  frame = wk_frames_parse (frames, wk_perf_parse_frame, rest);
  if (G_UNLIKELY (frame.module == 0 || script->n_without_module > 0))
    {
      guint depth;
      WkStackFrame *stack = wk_frames_peek (frames, &depth);

      wk_span_take_hex (&digits, &address);
      if (address != script->address)
        script->n_without_module = 0;
      script->address = address;
      for (; frame.module != 0 && script->n_without_module > 0; script->n_without_module--)
        stack[depth - MIN (script->n_without_module, depth)].module = frame.module;
      script->n_without_module += frame.module == 0;
    }
  wk_frames_add (frames, frame);
  script->is_doubtful = FALSE;
}

static WkRecord
record_of (Script *script, const WkPerfHeader *header)
{
  WkRecord record = wk_sample_record (intern (script, header->event), 0, WK_NONE,
                                      header->period >= 0 ? header->period : 1);

  record.time = script->latest = header->time >= 0 ? header->time : script->latest;
  record.place = script->text.place;
  record.tid = header->tid;
  record.pid = header->pid;
  record.cpu = header->cpu;
  return record;
}

static void
begin_sample (Script *script, const WkPerfHeader *header, WkSpan line)
{
  script->record = record_of (script, header);
  script->comm = header->has_tid && header->tid < 0 ? 0 : intern (script, header->comm);
  script->line = script->text.number;
  script->is_open = TRUE;
  script->saw_blank = FALSE;
  script->n_without_module = 0;
  script->has_own_frame = !wk_span_is_empty (header->frame);
  script->is_doubtful =
      !header->has_time && !(header->has_tid && !wk_span_is_empty (header->event));
  if (script->is_doubtful)
    g_string_append_len (g_string_truncate (script->doubtful_text, 0), line.at,
                         (gssize) wk_span_length (line));
  if (script->has_own_frame)
    add_frame (script, header->frame);
}

/* What --show-switch-events, --show-lost-events and their like add. */
static void
read_own_record (Script *script, const WkPerfHeader *header, WkSpan line)
{
  WkSpan payload = header->payload;
  WkRecord record;
  guint64 lost;

  /* perf makes up records, at time 0, for what existed before the recording. */
  if (header->time <= 0)
    {
      wk_stack_text_count (&script->text, WK_FAULT_UNREAD_BLOCK, line);
      return;
    }
  if (wk_span_starts (header->event, WK_PERF_OWN_RECORD "LOST") &&
      wk_span_skip_past (&payload, "lost ") && wk_span_take_unsigned (&payload, &lost) &&
      lost <= G_MAXUINT32)
    wk_builder_count (script->text.import->builder, WK_FAULT_SAMPLES_LOST, lost,
                      script->text.number, NULL, 0);
  record = record_of (script, header);
  record.kind = wk_span_starts (header->event, WK_PERF_OWN_RECORD "SWITCH") &&
                        wk_span_starts (header->payload, "OUT")
                    ? WK_RECORD_OFF_CPU
                    : WK_RECORD_RAW;
  add_record (script, &record, 0);
}

/* The file ends with this header, which lacks the stack that the one before had. Where there are no
 * call chains, a tracepoint has none either. */
static gboolean
looks_cut (const Script *script, const WkPerfHeader *header)
{
  return script->text.is_unended && script->text.has_begun && wk_span_is_empty (header->frame) &&
         script->record.sample.callsite != WK_NONE &&
         !(script->has_own_frame && wk_span_find (header->payload, " ") != NULL);
}

static void
read_header (Script *script, const WkPerfHeader *header, WkSpan line)
{
  const gboolean is_own_record = wk_span_starts (header->event, WK_PERF_OWN_RECORD);

  if (script->is_timed && !header->has_time && !is_own_record)
    {
      /* Between frames, it is perf's standard error or the start of a frame that was cut. */
      if (script->saw_blank || script->has_own_frame)
        finish_sample (script);
      if (script->text.is_unended)
        drop_cut_sample (script);
      else
        wk_stack_text_skip (&script->text, line);
      return;
    }
  finish_sample (script);
  if (is_own_record)
    read_own_record (script, header, line);
  else if (looks_cut (script, header))
    wk_stack_text_cut (&script->text);
  else
    begin_sample (script, header, line);
}

static void
read_frame (Script *script, WkSpan line)
{
  if (G_UNLIKELY (!script->is_open))
    {
      WkPerfHeader nobody;

      if (script->has_headers)
        {
          wk_stack_text_skip (&script->text, line);
          return;
        }
      wk_perf_parse_header ((WkSpan){ line.at, line.at }, &nobody);
      begin_sample (script, &nobody, line);
    }
  /* Above a call chain, what looked like a frame is the address of data. */
  if (G_UNLIKELY (script->has_own_frame))
    {
      wk_frames_drop (script->text.frames);
      script->has_own_frame = FALSE;
      script->n_without_module = 0;
    }
  add_frame (script, line);
}

static void
read_comment (Script *script, WkSpan line)
{
  WkImport *import = script->text.import;
  WkSpan key;

  wk_span_skip (&line, "#");
  if (!wk_span_take_until (&line, ":", &key))
    return;
  for (guint i = 0; i < G_N_ELEMENTS (facts); i++)
    if (wk_span_equals (wk_span_trim (key), facts[i].key))
      wk_builder_set_fact (import->builder, facts[i].fact, intern (script, wk_span_trim (line)));
}

static void
read_line (WkStackText *text, WkSpan line)
{
  Script *script = (Script *) text;
  const gboolean in_chain = script->is_open && !script->has_own_frame && !script->is_doubtful;
  WkPerfHeader header;

  switch (wk_perf_line_kind (line, in_chain, &header))
    {
    case WK_PERF_FRAME:
      read_frame (script, line);
      break;
    case WK_PERF_HEADER:
      read_header (script, &header, line);
      break;
    case WK_PERF_BLANK:
      script->saw_blank = TRUE;
      if (text->is_unended && wk_span_first (line) == '\t')
        drop_cut_sample (script);
      if (!script->has_headers)
        finish_sample (script);
      break;
    case WK_PERF_COMMENT:
      read_comment (script, line);
      break;
    case WK_PERF_DETAIL:
      if (!script->is_open || script->saw_blank)
        wk_stack_text_skip (text, line);
      break;
    }
}

gboolean
wk_perf_read (WkImport *import, GError **error)
{
  gsize length;
  const guint8 *head = wk_source_head (import->source, &length);
  const Survey survey = survey_head (head, length);
  g_autofree WkStringCache *names = g_new0 (WkStringCache, 1);
  g_autoptr (GString) doubtful_text = g_string_new (NULL);
  Script script = {
    .names = names,
    .is_timed = survey.is_timed,
    .has_headers = survey.has_headers,
    .doubtful_text = doubtful_text,
  };
  gboolean done;

  names->pool = import->strings;
  done = wk_stack_text_init (&script.text, import, WK_PERF_FORMAT, WK_BUILDER_SORTING, error) &&
         wk_stack_text_read (&script.text, read_line, TRUE, error);
  if (done)
    {
      finish_sample (&script);
      if (!script.is_timed)
        wk_builder_summary (import->builder)->clock = WK_CLOCK_NONE;
    }
  wk_stack_text_clear (&script.text);
  return done;
}
