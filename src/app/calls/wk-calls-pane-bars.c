/* The bars above the views: what is shown, and the ways to choose something else. */

#include <glib/gi18n.h>

#include "wk-calls-pane-private.h"
#include "wk-labels.h"
#include "wk-text.h"
#include "wk-widgets.h"

#define MAX_CHIP_CHARACTERS 36

static const struct
{
  const char *title;
  const char *tooltip;
} tabs[WK_N_CALLS_VIEWS] = {
  { N_ ("Call Chart"), N_ ("Calls in the order of time") },
  { N_ ("Flame Chart"), N_ ("Identical stacks merged, the widest first") },
  { N_ ("Top Down"), N_ ("Each function with those that it calls") },
  { N_ ("Bottom Up"), N_ ("Each function with those that call it") },
  { N_ ("Classes"), N_ ("Objects, size and retained size by class") },
};

/* ---- Choices ---- */

/* Empties @titles. A list of one offers nothing, and is hidden. */
static void
offer (GtkDropDown *choice, GPtrArray *titles, guint selected)
{
  GtkStringList *list = GTK_STRING_LIST (gtk_drop_down_get_model (choice));
  const guint count = g_list_model_get_n_items (G_LIST_MODEL (list));
  gboolean is_same = count == titles->len;

  for (guint i = 0; i < titles->len; i++)
    wk_text_unsteer (titles->pdata[i]);
  for (guint i = 0; i < count && is_same; i++)
    is_same = g_str_equal (gtk_string_list_get_string (list, i), titles->pdata[i]);
  gtk_widget_set_visible (GTK_WIDGET (choice), titles->len > 1);
  g_ptr_array_add (titles, NULL);
  if (!is_same)
    gtk_string_list_splice (list, 0, count, (const char *const *) titles->pdata);
  gtk_drop_down_set_selected (choice, selected);
  g_ptr_array_set_size (titles, 0);
}

static char *
describe_dump (const WkTrace *trace, const WkHeapDump *dump)
{
  g_autofree char *process = wk_process_label (trace, dump->upid);

  /* Translators: a time from the start of the trace, and a process. */
  return g_strdup_printf (_("Dump at +%s · %s"), wk_time_brief (dump->time - trace->summary->bounds.start).text, process);
}

static void
update_threads (WkCallsPane *self)
{
  const GArray *threads = wk_calls_pane_offers_threads (self) ? self->survey->threads : NULL;
  const gboolean names_some = self->scope.threads != NULL || self->scope.processes != NULL;
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (titles, g_strdup (names_some ? _("Selected threads") : _("All threads")));
  for (guint i = 0; threads != NULL && i < threads->len; i++)
    g_ptr_array_add (titles,
                     wk_thread_label (self->survey->trace, g_array_index (threads, WkUtid, i)));
  offer (self->threads, titles, self->thread != WK_NONE ? self->thread + 1 : 0);
}

static void
update_choices (WkCallsPane *self)
{
  const WkCallSource *source = self->source;
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);
  guint selected = 0;

  for (guint i = 0; source != NULL && i < self->survey->sources->len; i++)
    {
      const WkCallSource *other = self->survey->sources->pdata[i];

      g_ptr_array_add (titles, g_strdup (other->title));
      selected = other == source ? i : selected;
    }
  offer (self->sources, titles, selected);

  for (guint i = 0; source != NULL && i < source->n_measures; i++)
    g_ptr_array_add (titles, g_strdup (source->measures[i].title));
  offer (self->measures, titles,
         source != NULL ? (guint) (wk_calls_pane_measure (self) - source->measures) : 0);
  /* The Call Chart is always in wall time, and the classes have all their figures. */
  gtk_widget_set_sensitive (GTK_WIDGET (self->measures),
                            self->view != WK_CALLS_CHART && self->view != WK_CALLS_CLASSES);

  g_ptr_array_add (titles, g_strdup (_("Selected time")));
  for (guint i = 0; source != NULL && source->n_dumps > 1 && i < source->n_dumps; i++)
    g_ptr_array_add (titles, describe_dump (self->survey->trace, &source->dumps[i]));
  offer (self->dumps, titles, self->dump != WK_NONE && titles->len > 1 ? self->dump + 1 : 0);
}

static void
on_chosen (WkCallsPane *self, GParamSpec *pspec, GtkDropDown *choice)
{
  const guint selected = gtk_drop_down_get_selected (choice);

  if (self->is_updating || self->source == NULL || selected == GTK_INVALID_LIST_POSITION)
    return;

  if (choice == self->sources)
    {
      wk_calls_pane_set_source (self, self->survey->sources->pdata[selected]);
      g_free (self->chosen_source);
      self->chosen_source = g_strdup (self->source->id);
    }
  else if (choice == self->measures)
    self->chosen_measure = self->source->measures[selected].kind;
  else if (choice == self->threads)
    wk_calls_pane_choose_thread (self, selected > 0 ? selected - 1 : WK_NONE);
  else
    self->dump = selected > 0 ? selected - 1 : WK_NONE;
  wk_calls_pane_ask_again (self, choice == self->measures || choice == self->dumps);
}

/* ---- What is shown ---- */

static void
add_part (GString *text, const char *part)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", part);
}

static const char *
describe_whole (const WkCallsInfo *info)
{
  return info->whole_is_range
      ? _("Percentages are of the selected time, so several threads can pass 100%.")
      : _("Percentages are of the total before any function is hidden or focused on.");
}

/* Says what the lists beside it do not. */
static void
add_scope (const WkCallsPane *self, GString *text)
{
  const WkCallSource *source = self->source;
  const WkTrace *trace = self->survey->trace;
  g_autofree char *time = NULL;
  g_autofree char *owners = NULL;

  if (self->survey->sources->len == 1 && source->kind != WK_SOURCE_TIMED)
    add_part (text, source->title);
  if (source->kind == WK_SOURCE_STACKS || (self->dump != WK_NONE && source->n_dumps > 1))
    return;

  time = self->dump != WK_NONE ? describe_dump (trace, &source->dumps[self->dump])
                               : wk_call_scope_describe_time (&self->scope, trace);
  add_part (text, time);
  if (self->dump != WK_NONE || self->thread != WK_NONE ||
      (wk_calls_pane_offers_threads (self) && self->scope.threads == NULL &&
       self->scope.processes == NULL))
    return;
  owners = wk_call_scope_describe_owners (&self->scope, trace, wk_call_source_is_heap (source));
  add_part (text, owners);
}

static void
update_summary (WkCallsPane *self)
{
  const WkCalls *calls = self->results.calls;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *caveats = calls != NULL ? wk_calls_caveats (calls) : NULL;

  if (self->source != NULL)
    add_scope (self, text);
  if (calls != NULL)
    {
      const WkCallsInfo *info = wk_calls_info (calls);
      /* Translators: an amount, such as “1.2 s” or “37 samples”. */
      g_autofree char *total =
          g_strdup_printf (_("%s in all"), wk_measure_brief (&info->measure, info->total).text);
      /* Translators: an amount, such as “1.2 s”: what percentages are of. */
      g_autofree char *whole =
          g_strdup_printf (_("100%% is %s"), wk_measure_brief (&info->measure, info->whole).text);

      add_part (text, total);
      if (info->whole != info->total && info->total > 0)
        add_part (text, whole);
    }
  gtk_label_set_text (self->summary, wk_text_unsteer (text->str));
  if (calls != NULL)
    g_string_append_printf (text, "\n%s", describe_whole (wk_calls_info (calls)));
  wk_widget_update_tooltip (self->summary, text->str);

  gtk_widget_set_visible (self->whole_button,
                          self->scope.selection.kind != WK_SELECTION_NONE && self->dump == WK_NONE);
  gtk_widget_set_visible (self->caveats, caveats != NULL);
  wk_widget_update_tooltip (self->caveats, caveats);
}

static void
update_matches (WkCallsPane *self)
{
  const WkCallSearch *search = self->results.search;
  const WkCallsInfo *info = search != NULL ? wk_calls_info (self->results.calls) : NULL;
  g_autofree char *text = NULL;

  if (search != NULL && wk_call_search_n_functions (search) == 0)
    text = g_strdup (_("No matches"));
  else if (search != NULL)
    /* Translators: the share of the stacks that hold a match, and its amount, such as “12 ms”. */
    text = g_strdup_printf (
        _("%.2f%% matched (%s)"),
           100.0 * (double) wk_call_search_total (search) / (double) MAX (info->total, 1),
           wk_measure_brief (&info->measure, wk_call_search_total (search)).text);
  gtk_label_set_text (self->matches, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (self->matches), text != NULL);
}

static const char *
chart_note (const WkCallsPane *self)
{
  if (self->source == NULL)
    return "";
  if (self->source->kind == WK_SOURCE_SAMPLES)
    return _("Sampled: each span is a run of samples that share a function, not one call.");
  if (self->survey->trace->summary->clock == WK_CLOCK_SYNTHETIC)
    return _("These calls have no start times: their order and durations are real, the gaps "
             "between them are not.");
  return "";
}

static void
update_buttons (WkCallsPane *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->invert_button), self->view == WK_CALLS_FLAME);
  gtk_widget_set_visible (self->zoom_out_button,
                          self->view == WK_CALLS_FLAME || self->view == WK_CALLS_CHART);
  gtk_widget_set_visible (self->heaviest_button,
                          self->view == WK_CALLS_TOP_DOWN || self->view == WK_CALLS_BOTTOM_UP);
  g_signal_emit_by_name (self, "changed");
}

void
wk_calls_pane_update_bars (WkCallsPane *self)
{
  self->is_updating = TRUE;
  for (WkCallsView view = 0; view < WK_N_CALLS_VIEWS; view++)
    gtk_widget_set_visible (GTK_WIDGET (self->tabs[view]), wk_calls_pane_has_view (self, view));
  gtk_toggle_button_set_active (self->tabs[self->view], TRUE);
  gtk_menu_button_set_label (self->view_button, _(tabs[self->view].title));
  update_choices (self);
  update_threads (self);
  self->is_updating = FALSE;

  update_summary (self);
  update_matches (self);
  gtk_widget_set_visible (GTK_WIDGET (self->legend), wk_calls_pane_origins (self) != NULL);
  gtk_label_set_text (self->chart_note, chart_note (self));
  gtk_widget_set_visible (GTK_WIDGET (self->chart_note), *chart_note (self) != '\0');
  update_buttons (self);
}

/* ---- The focus and the hidden functions ---- */

/* Taking the focus away does not bring back the one before it. */
static void
on_chip_clicked (WkCallsPane *self, GtkWidget *chip)
{
  const guint place = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (chip), "place"));
  const gboolean is_focus = g_array_index (self->filters, WkCallFilter, place).is_focus;

  for (guint i = self->filters->len; i-- > 0;)
    if (i == place || (is_focus && g_array_index (self->filters, WkCallFilter, i).is_focus))
      g_array_remove_index (self->filters, i);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  wk_calls_pane_update_filters (self);
  wk_calls_pane_ask_again (self, !is_focus);
}

static GtkWidget *
new_chip (WkCallsPane *self, guint place)
{
  const WkCallFilter *filter = &g_array_index (self->filters, WkCallFilter, place);
  g_autofree char *name =
      wk_text_unsteer (g_strdup (*filter->text != '\0' ? filter->text : _("[no name]")));
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *chip = g_object_new (GTK_TYPE_BUTTON, "child", box, "tooltip-text", name, NULL);
  GtkWidget *kind =
      gtk_label_new (filter->is_focus ? C_ ("function", "Focus") : C_ ("function", "Hidden"));

  gtk_widget_add_css_class (kind, "dim-label");
  gtk_box_append (GTK_BOX (box), kind);
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                "single-line-mode", TRUE, "max-width-chars", MAX_CHIP_CHARACTERS,
                                "width-chars", (int) MIN (g_utf8_strlen (name, -1) / 2, 12), NULL));
  gtk_box_append (GTK_BOX (box), gtk_image_new_from_icon_name ("window-close-symbolic"));
  gtk_widget_add_css_class (chip, "chip");
  g_object_set_data (G_OBJECT (chip), "place", GUINT_TO_POINTER (place));
  g_signal_connect_swapped (chip, "clicked", G_CALLBACK (on_chip_clicked), self);
  return chip;
}

void
wk_calls_pane_update_filters (WkCallsPane *self)
{
  gboolean has_focus = FALSE;
  GtkWidget *chip;

  while ((chip = gtk_widget_get_first_child (GTK_WIDGET (self->filter_box))) != NULL)
    gtk_box_remove (self->filter_box, chip);
  for (guint i = self->filters->len; i-- > 0 && self->survey != NULL;)
    {
      const gboolean is_focus = g_array_index (self->filters, WkCallFilter, i).is_focus;

      if (!is_focus || !has_focus)
        gtk_box_prepend (self->filter_box, new_chip (self, i));
      has_focus |= is_focus;
    }
  gtk_widget_set_visible (self->filter_bar, self->filters->len > 0 && self->survey != NULL);
}

/* ---- The user ---- */

static void
on_tab_clicked (WkCallsPane *self, GtkToggleButton *button)
{
  for (WkCallsView view = 0; view < WK_N_CALLS_VIEWS; view++)
    if (self->tabs[view] == button)
      wk_calls_pane_run (self, (WkCallsCommand) view);
}

static void
on_text_changed (WkCallsPane *self)
{
  g_clear_pointer (&self->results.search, wk_call_search_unref);
  g_clear_pointer (&self->results.slice_search, wk_search_unref);
  wk_calls_pane_refresh (self);
}

static void
on_search_stopped (WkCallsPane *self)
{
  gtk_editable_set_text (self->entry, "");
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
on_whole_clicked (WkCallsPane *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  wk_session_remember (self->session);
  wk_session_select (self->session, &(WkSelection){ WK_SELECTION_NONE });
}

void
wk_calls_pane_init_bars (WkCallsPane *self)
{
  GtkDropDown *const choices[] = { self->sources, self->measures, self->threads, self->dumps };

  for (WkCallsView view = 0; view < WK_N_CALLS_VIEWS; view++)
    {
      GtkWidget *tab = gtk_toggle_button_new_with_label (_(tabs[view].title));

      g_object_set (tab, "tooltip-text",
                    _(tabs[view].tooltip), "has-frame", FALSE, "group", self->tabs[0],
                       "focus-on-click", FALSE, NULL);
      self->tabs[view] = GTK_TOGGLE_BUTTON (tab);
      g_signal_connect_swapped (tab, "clicked", G_CALLBACK (on_tab_clicked), self);
      gtk_box_append (self->tab_box, tab);
    }
  for (guint i = 0; i < G_N_ELEMENTS (choices); i++)
    {
      g_autoptr (GtkStringList) list = gtk_string_list_new (NULL);

      gtk_drop_down_set_model (choices[i], G_LIST_MODEL (list));
      g_signal_connect_swapped (choices[i], "notify::selected", G_CALLBACK (on_chosen), self);
    }

  g_signal_connect_swapped (self->entry, "changed", G_CALLBACK (on_text_changed), self);
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (gtk_widget_grab_focus), self);
  g_signal_connect_swapped (self->entry, "stop-search", G_CALLBACK (on_search_stopped), self);
  g_signal_connect_swapped (self->invert_button, "toggled", G_CALLBACK (wk_calls_pane_refresh),
                            self);
  g_signal_connect_swapped (self->whole_button, "clicked", G_CALLBACK (on_whole_clicked), self);
  g_signal_connect_swapped (self->flame, "zoom-changed", G_CALLBACK (update_buttons), self);
}
