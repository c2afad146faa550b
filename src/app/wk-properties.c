#include "wk-properties.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "wk-facts.h"
#include "wk-text.h"
#include "wk-three-way.h"
#include "wk-widgets.h"

/* The rest are counted together. */
#define MAX_EVENT_TYPES 200

/* A label that may wrap is given no more than its least width, so only a long one may. */
#define VALUE_CHARS 32
#define VALUE_MARGIN 8

static void
add_row (GObject *group, const char *title, const char *value)
{
  const gboolean is_long = g_utf8_strlen (value, -1) > VALUE_CHARS;
  g_autofree char *shown_title = wk_text_unsteer (g_strdup (title));
  PangoAttrList *no_hyphens = pango_attr_list_new ();
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "selectable", TRUE, "wrap", is_long, "wrap-mode",
                    PANGO_WRAP_WORD_CHAR, "xalign", 1.0, "justify", GTK_JUSTIFY_RIGHT,
                    "width-chars", is_long ? VALUE_CHARS : -1, "max-width-chars", VALUE_CHARS,
                    "margin-top", VALUE_MARGIN, "margin-bottom", VALUE_MARGIN, NULL);

  wk_label_set_names (GTK_LABEL (label), value);
  pango_attr_list_insert (no_hyphens, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (GTK_LABEL (label), no_hyphens);
  pango_attr_list_unref (no_hyphens);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), shown_title);
  gtk_widget_set_focusable (label, FALSE);
  gtk_widget_add_css_class (label, "dim-label");
  gtk_widget_add_css_class (label, "numeric");
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), label);
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), row);
}

static void
add_count (GObject *group, const char *title, guint64 count)
{
  g_autofree char *text = g_strdup_printf ("%'" G_GUINT64_FORMAT, count);

  add_row (group, title, text);
}

static void
add_string (GObject *group, const char *title, const WkTrace *trace, WkStringId id)
{
  if (id != 0)
    add_row (group, title, wk_trace_string (trace, id));
}

static void
fill_file (GObject *group, const WkTrace *trace)
{
  g_autofree char *path = g_filename_display_name (trace->path);
  g_autofree char *size = g_format_size (trace->summary->source_size);

  add_row (group, _("Location"), path);
  add_string (group, _("Format"), trace, trace->summary->format);
  add_string (group, _("Packed In"), trace, trace->summary->wrappings);
  add_string (group, _("Archive Member"), trace, trace->summary->member);
  add_row (group, trace->summary->wrappings != 0 ? _("Unpacked Size") : _("Size"), size);
}

static void
fill_time (GObject *group, const WkSummary *summary)
{
  g_autoptr (GDateTime) recorded =
      g_date_time_new_from_unix_local ((summary->bounds.start + summary->wall_offset) / WK_SEC);
  g_autofree char *date = recorded != NULL ? g_date_time_format (recorded, "%c") : NULL;

  add_row (group, _("Duration"), wk_time_exact (summary->bounds.end - summary->bounds.start).text);
  add_row (group, _("First Timestamp"), wk_time_ftrace (summary->bounds.start).text);
  add_row (group, _("Last Timestamp"), wk_time_ftrace (summary->bounds.end).text);
  if (summary->wall_offset != 0 && date != NULL)
    add_row (group, _("Recorded"), date);
  if (summary->clock == WK_CLOCK_COUNTER)
    add_row (group, _("Clock"), _("A counter; each tick is shown as a nanosecond"));
  else if (summary->clock == WK_CLOCK_SYNTHETIC)
    add_row (group, _("Clock"), _("None; durations are laid end to end"));
}

static void
fill_contents (GObject *group, const WkTrace *trace)
{
  const guint n_cpus = wk_trace_count_cpus (trace);

  if (trace->summary->extent != WK_EXTENT_WHOLE)
    adw_preferences_group_set_description (ADW_PREFERENCES_GROUP (group),
                                           _("Only part of the file is loaded."));
  add_count (group, _("Events"), trace->n_events);
  add_count (group, _("CPUs"), n_cpus);
  /* The idle task is neither a process nor a thread to a person. */
  add_count (group, _("Processes"), trace->n_processes - 1);
  add_count (group, _("Threads"), trace->n_threads - 1);
  add_count (group, _("Slices"), trace->summary->n_slices);
  add_count (group, _("Frames"), trace->n_frames);
}

/* Takes @facts. */
static void
fill_facts (GObject *group, GArray *facts)
{
  for (guint i = 0; i < facts->len; i++)
    add_row (group, g_array_index (facts, WkFact, i).title, g_array_index (facts, WkFact, i).value);
  gtk_widget_set_visible (GTK_WIDGET (group), facts->len > 0);
  g_array_unref (facts);
}

static int
commonest_first (gconstpointer a, gconstpointer b)
{
  const WkEventType *first = a;
  const WkEventType *second = b;

  return WK_THREE_WAY (second->count, first->count);
}

static void
fill_event_types (GObject *group, const WkTrace *trace)
{
  g_autoptr (GArray) types = g_array_new (FALSE, FALSE, sizeof (WkEventType));
  guint64 others = 0;

  g_array_append_vals (types, trace->event_types, trace->n_event_types);
  g_array_sort (types, commonest_first);
  for (guint i = 0; i < types->len; i++)
    {
      const WkEventType *type = &g_array_index (types, WkEventType, i);

      if (i >= MAX_EVENT_TYPES)
        others += type->count;
      else if (type->count > 0)
        add_count (group, wk_trace_string (trace, type->name), type->count);
    }
  if (others > 0)
    add_count (group, _("Other Events"), others);
}

void
wk_show_properties (GtkWindow *parent, const WkTrace *trace)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/wakeline/Wakeline/properties.ui");
  GtkWindow *dialog = GTK_WINDOW (gtk_builder_get_object (builder, "dialog"));

  fill_file (gtk_builder_get_object (builder, "file"), trace);
  fill_time (gtk_builder_get_object (builder, "time"), trace->summary);
  fill_contents (gtk_builder_get_object (builder, "contents"), trace);
  fill_facts (gtk_builder_get_object (builder, "sources"), wk_trace_sources (trace));
  fill_facts (gtk_builder_get_object (builder, "device"), wk_trace_facts (trace));
  fill_event_types (gtk_builder_get_object (builder, "event_types"), trace);
  gtk_window_set_transient_for (dialog, parent);
  gtk_window_present (dialog);
}
