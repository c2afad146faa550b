#include "wk-call-style.h"

gboolean
wk_trace_is_profile (const WkTrace *trace)
{
  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    if (wk_trace_cpu_track (trace, cpu, WK_TRACK_CPU_SCHED) != WK_NONE)
      return FALSE;
  return trace->n_profiles > 0 || wk_trace_has_methods (trace);
}

gboolean
wk_track_shows_code (const WkTrace *trace, WkTrackId track)
{
  if (track == WK_NONE)
    return FALSE;
  return trace->tracks[track].type == WK_TRACK_THREAD_SAMPLED ||
         (trace->tracks[track].type == WK_TRACK_THREAD_SLICES && wk_trace_has_methods (trace));
}

/* Java's class is the first part with a capital, so the dots of "memcpy.isra.0" part nothing. */
WkNameParts
wk_call_name_parts (const char *name)
{
  WkNameParts parts = { 0 };
  gboolean in_class = g_ascii_isupper (name[0]);
  guint brackets = 0;
  gsize i = 0;

  for (; name[i] != '\0' && (name[i] != '(' || i == 0 || brackets > 0); i++)
    if (name[i] == '<' || name[i] == '>')
      brackets = name[i] == '<' ? brackets + 1 : MAX (brackets, 1) - 1;
    else if (brackets > 0 || name[i + 1] == '\0' || name[i + 1] == ':' || name[i + 1] == '.')
      continue;
    else if (name[i] == '`' || (name[i] == ':' && i > 0 && name[i - 1] == ':') ||
             (in_class && (name[i] == '.' || name[i] == ':') && !g_ascii_isdigit (name[i + 1])))
      parts = (WkNameParts){ parts.function, i + 1 };
    else if ((name[i] == '.' || name[i] == '/') && g_ascii_isupper (name[i + 1]))
      {
        parts = (WkNameParts){ i + 1, i + 1 };
        in_class = TRUE;
      }
  parts.end = i;
  return parts;
}

static gboolean
fits (WkCanvas *canvas, const char *text, gsize length, int width)
{
  g_autofree char *head = g_strndup (text, length);

  return wk_canvas_text_width (canvas, WK_FONT_LABEL, head) <= width;
}

const char *
wk_call_name_fit (WkCanvas *canvas, const char *name, int width)
{
  const WkNameParts parts = wk_call_name_parts (name);

  if (parts.function == 0 || fits (canvas, name, parts.end, width))
    return name;
  if (fits (canvas, name + parts.owner, parts.end - parts.owner, width))
    return name + parts.owner;
  return name + parts.function;
}
