#include "wk-stacks.h"

static void
append_weight (GString *out, const WkTrace *trace, const WkSample *sample)
{
  const int decimals = (int) trace->profiles[sample->profile].decimals;

  g_string_append_printf (out, "%0*" G_GINT64_FORMAT, decimals + 1, sample->weight);
  g_string_insert_c (out, (gssize) out->len - decimals, '.');
  while (out->str[out->len - 1] == '0')
    g_string_truncate (out, out->len - 1);
  if (out->str[out->len - 1] == '.')
    g_string_truncate (out, out->len - 1);
}

static gboolean
is_of (const WkTrace *trace, const WkSample *sample, WkEventId event)
{
  return sample != NULL && sample < trace->samples + trace->n_samples && sample->event == event;
}

/* The event's name, and then the event as a folded stack. */
static gboolean
decode_line (WkEventReader *reader,
             gpointer state,
             WkEventId event,
             GString *out,
             gsize *payload,
             GError **error)
{
  const WkTrace *trace = wk_event_reader_trace (reader);
  const WkSample *sample = wk_event_sample (trace, event);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  g_string_append (out, wk_event_name (trace, event));
  *payload = g_string_append (out, ": ")->len;
  for (WkCallsiteId at = sample != NULL ? sample->callsite : WK_NONE; at != WK_NONE;
       at = trace->callsites[at].parent)
    g_ptr_array_add (names, (gpointer) wk_trace_string (trace, trace->callsites[at].name));
  for (guint i = names->len; i-- > 0;)
    g_string_append (g_string_append (out, names->pdata[i]), i > 0 ? ";" : "");
  for (; is_of (trace, sample, event); sample++)
    append_weight (g_string_append_c (out, ' '), trace, sample);
  return TRUE;
}

static void
add_weight (WkEventReader *reader, const WkSample *sample)
{
  const WkTrace *trace = wk_event_reader_trace (reader);
  const WkProfile *profile = &trace->profiles[sample->profile];
  const char *key = profile->kind == WK_PROFILE_SAMPLES ? "period"
                    : profile->name != 0                ? wk_trace_string (trace, profile->name)
                                                        : "weight";
  g_autoptr (GString) text = g_string_new (NULL);
  WkField *field;

  append_weight (text, trace, sample);
  field = wk_event_reader_add_field (reader, key, strlen (key), text->str, text->len);
  field->is_real = strchr (text->str, '.') != NULL;
  field->is_integer = !field->is_real;
  field->real = g_ascii_strtod (text->str, NULL);
  field->integer = g_ascii_strtoll (text->str, NULL, 10);
}

static gboolean
decode_fields (WkEventReader *reader, gpointer state, WkEventId event, GError **error)
{
  const WkTrace *trace = wk_event_reader_trace (reader);
  const WkSample *sample = wk_event_sample (trace, event);
  WkCallsiteId at = sample != NULL ? sample->callsite : WK_NONE;
  g_autoptr (GString) key = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (; is_of (trace, sample, event); sample++)
    add_weight (reader, sample);
  for (guint i = 0; at != WK_NONE; i++, at = trace->callsites[at].parent)
    {
      g_string_printf (key, "stack[%u]", i);
      g_string_assign (text, wk_trace_string (trace, trace->callsites[at].name));
      if (trace->callsites[at].module != 0)
        g_string_append_printf (text, " (%s)",
                                wk_trace_string (trace, trace->callsites[at].module));
      wk_event_reader_add_field (reader, key->str, key->len, text->str, text->len);
    }
  return TRUE;
}

const WkEventDecoder wk_sample_decoder = { NULL, NULL, decode_line, decode_fields };
