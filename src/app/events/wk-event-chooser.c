#include "wk-event-chooser.h"

#include <glib/gi18n.h>

#include "wk-labels.h"
#include "wk-release.h"
#include "wk-text.h"
#include "wk-three-way.h"
#include "wk-widgets.h"

#define ROW_SPACING 8
#define LONGEST_LIST_WITHOUT_SEARCH 10

/* ---- Choices ---- */

#define WK_TYPE_EVENT_CHOICE (wk_event_choice_get_type ())
G_DECLARE_FINAL_TYPE (WkEventChoice, wk_event_choice, WK, EVENT_CHOICE, GObject)

struct _WkEventChoice
{
  GObject parent_instance;

  guint32 value;
  guint32 count;
  char *label;
  char *key; /* means the same in a preview and in the whole trace */
};

G_DEFINE_FINAL_TYPE (WkEventChoice, wk_event_choice, G_TYPE_OBJECT)

static void
wk_event_choice_finalize (GObject *object)
{
  g_free (WK_EVENT_CHOICE (object)->label);
  g_free (WK_EVENT_CHOICE (object)->key);
  G_OBJECT_CLASS (wk_event_choice_parent_class)->finalize (object);
}

static void
wk_event_choice_class_init (WkEventChoiceClass *class)
{
  G_OBJECT_CLASS (class)->finalize = wk_event_choice_finalize;
}

static void
wk_event_choice_init (WkEventChoice *self)
{
}

static WkEventChoice *
choice_new (const WkTrace *trace, WkEventFacet facet, guint32 value, guint32 count)
{
  WkEventChoice *choice = g_object_new (WK_TYPE_EVENT_CHOICE, NULL);

  choice->value = value;
  choice->count = count;
  switch (facet)
    {
    case WK_FACET_NAME:
      choice->label = g_strdup (wk_trace_string (trace, trace->event_types[value].name));
      break;
    case WK_FACET_CPU:
      choice->label = wk_cpu_label (trace, value);
      choice->key = g_strdup_printf ("%u", value);
      break;
    case WK_FACET_THREAD:
      choice->label = wk_thread_label (trace, value);
      choice->key = g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                                     trace->threads[value].tid, trace->threads[value].start);
      break;
    case WK_FACET_LEVEL:
      choice->label = g_strdup (wk_log_priority_title (value));
      break;
    case WK_FACET_TAG:
      choice->label = g_strdup (value != 0 ? wk_trace_string (trace, value) : _("No Tag"));
      break;
    default:
      choice->label = wk_process_label (trace, value);
      break;
    }
  if (choice->key == NULL)
    choice->key = g_strdup (choice->label);
  wk_text_unsteer (choice->label);
  return choice;
}

static int
compare_labels (gconstpointer a, gconstpointer b)
{
  return g_ascii_strcasecmp ((*(WkEventChoice *const *) a)->label,
                             (*(WkEventChoice *const *) b)->label);
}

static int
compare_counts (gconstpointer a, gconstpointer b)
{
  guint32 first = (*(WkEventChoice *const *) a)->count;
  guint32 second = (*(WkEventChoice *const *) b)->count;

  return WK_THREE_WAY (second, first);
}

GListModel *
wk_event_choices_new (const WkTrace *trace, WkEventFacet facet)
{
  g_autoptr (GArray) counts = wk_event_facet_count (trace, facet);
  g_autoptr (GPtrArray) choices = g_ptr_array_new_with_free_func (g_object_unref);
  GListStore *store = g_list_store_new (WK_TYPE_EVENT_CHOICE);

  for (guint32 value = 0; value < counts->len; value++)
    if (g_array_index (counts, guint32, value) > 0)
      g_ptr_array_add (choices,
                       choice_new (trace, facet, value, g_array_index (counts, guint32, value)));
  if (facet != WK_FACET_CPU && facet != WK_FACET_LEVEL)
    g_ptr_array_sort (choices, facet == WK_FACET_NAME ? compare_labels : compare_counts);
  g_list_store_splice (store, 0, 0, choices->pdata, choices->len);
  return G_LIST_MODEL (store);
}

/* ---- The widget ---- */

struct _WkEventChooser
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkLabel *label;
  GtkSearchEntry *search;
  GtkListView *list;
  GtkWidget *clear_button;

  WkEventFacet facet;
  GtkFilterListModel *shown;
  gboolean activates_first; /* of those, once they are known */
  GHashTable *ticked;       /* key → WkEventChoice */
  GPtrArray *items;         /* (element-type GtkListItem): those that are bound */
};

G_DEFINE_FINAL_TYPE (WkEventChooser, wk_event_chooser, ADW_TYPE_BIN)

static char *
describe_ticks (WkEventChooser *self)
{
  guint count = g_hash_table_size (self->ticked);
  WkEventChoice *only;
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, self->ticked);
  if (count == 1 && g_hash_table_iter_next (&iter, NULL, (gpointer *) &only))
    return g_strdup (only->label);

  switch (self->facet)
    {
    case WK_FACET_NAME:
      return count == 0 ? g_strdup (_("All Names"))
                        : g_strdup_printf (ngettext ("%'u Name", "%'u Names", count), count);
    case WK_FACET_CPU:
      return count == 0 ? g_strdup (_("All CPUs"))
                        : g_strdup_printf (ngettext ("%'u CPU", "%'u CPUs", count), count);
    case WK_FACET_LEVEL:
      return count == 0 ? g_strdup (_("All Levels"))
                        : g_strdup_printf (ngettext ("%'u Level", "%'u Levels", count), count);
    case WK_FACET_TAG:
      return count == 0 ? g_strdup (_("All Tags"))
                        : g_strdup_printf (ngettext ("%'u Tag", "%'u Tags", count), count);
    case WK_FACET_PROCESS:
      return count == 0 ? g_strdup (_("All Processes"))
                        : g_strdup_printf (ngettext ("%'u Process", "%'u Processes", count), count);
    default:
      return count == 0 ? g_strdup (_("All Threads"))
                        : g_strdup_printf (ngettext ("%'u Thread", "%'u Threads", count), count);
    }
}

static void
show_tick (WkEventChooser *self, GtkListItem *item)
{
  const WkEventChoice *choice = gtk_list_item_get_item (item);
  GtkWidget *check = gtk_widget_get_first_child (gtk_list_item_get_child (item));

  gtk_check_button_set_active (GTK_CHECK_BUTTON (check),
                               g_hash_table_contains (self->ticked, choice->key));
}

static void
show_ticks (WkEventChooser *self)
{
  g_autofree char *text = describe_ticks (self);
  gboolean has_ticks = wk_event_chooser_has_ticks (self);

  gtk_label_set_text (self->label, text);
  gtk_widget_set_sensitive (self->clear_button, has_ticks);
  wk_widget_set_css_class (self->label, "accent", has_ticks);
  for (guint i = 0; i < self->items->len; i++)
    show_tick (self, self->items->pdata[i]);
}

static void
tick (WkEventChooser *self, WkEventChoice *choice)
{
  g_hash_table_replace (self->ticked, choice->key, g_object_ref (choice));
}

static void
on_activate (WkEventChooser *self, guint position)
{
  g_autoptr (WkEventChoice) choice = g_list_model_get_item (G_LIST_MODEL (self->shown), position);

  if (choice == NULL)
    return;
  if (!g_hash_table_remove (self->ticked, choice->key))
    tick (self, choice);
  show_ticks (self);
  g_signal_emit_by_name (self, "changed");
}

static void
on_tick_shown (WkEventChooser *self)
{
  GListModel *shown = G_LIST_MODEL (self->shown);

  for (guint i = 0; i < g_list_model_get_n_items (shown); i++)
    {
      g_autoptr (WkEventChoice) choice = g_list_model_get_item (shown, i);

      tick (self, choice);
    }
  show_ticks (self);
  g_signal_emit_by_name (self, "changed");
}

static void
on_clear (WkEventChooser *self)
{
  wk_event_chooser_clear (self);
  g_signal_emit_by_name (self, "changed");
}

/* ---- Searching ---- */

static char *
get_label (WkEventChoice *choice)
{
  return g_strdup (choice->label);
}

static void
on_search_changed (WkEventChooser *self)
{
  gtk_string_filter_set_search (GTK_STRING_FILTER (gtk_filter_list_model_get_filter (self->shown)),
                                gtk_editable_get_text (GTK_EDITABLE (self->search)));
}

/* A long list is filtered bit by bit, so Enter may come before its first match. */
static void
activate_if_filtered (WkEventChooser *self)
{
  if (!self->activates_first || gtk_filter_list_model_get_pending (self->shown) > 0)
    return;
  self->activates_first = FALSE;
  on_activate (self, 0);
}

static void
on_search_activate (WkEventChooser *self)
{
  on_search_changed (self);
  self->activates_first = TRUE;
  activate_if_filtered (self);
}

/* ---- Rows ---- */

static void
on_setup (WkEventChooser *self, GtkListItem *item)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, ROW_SPACING));
  GtkWidget *count = gtk_label_new (NULL);

  /* A click anywhere on the row ticks it, so the check box only shows the outcome. */
  gtk_box_append (
      box, g_object_new (GTK_TYPE_CHECK_BUTTON, "can-target", FALSE, "can-focus", FALSE, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_INSCRIPTION, "hexpand", TRUE, "text-overflow",
                                     GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, NULL));
  gtk_widget_add_css_class (count, "dim-label");
  gtk_widget_add_css_class (count, "numeric");
  gtk_box_append (box, count);
  gtk_list_item_set_child (item, GTK_WIDGET (box));
}

static void
on_bind (WkEventChooser *self, GtkListItem *item)
{
  const WkEventChoice *choice = gtk_list_item_get_item (item);
  GtkWidget *count = gtk_widget_get_last_child (gtk_list_item_get_child (item));
  g_autofree char *number = g_strdup_printf ("%'u", choice->count);

  gtk_inscription_set_text (GTK_INSCRIPTION (gtk_widget_get_prev_sibling (count)), choice->label);
  gtk_label_set_text (GTK_LABEL (count), number);
  show_tick (self, item);
  g_ptr_array_add (self->items, item);
}

static void
on_unbind (WkEventChooser *self, GtkListItem *item)
{
  g_ptr_array_remove_fast (self->items, item);
}

/* A list view keeps widgets for 200 rows, so it has its model only while it is shown. */
static void
fill_list (GtkMenuButton *button, gpointer user_data)
{
  WkEventChooser *self = user_data;
  g_autoptr (GtkNoSelection) selection =
      gtk_no_selection_new (G_LIST_MODEL (g_object_ref (self->shown)));

  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (selection));
}

static void
empty_list (WkEventChooser *self)
{
  if (self->shown != NULL)
    gtk_list_view_set_model (self->list, NULL);
}

/* ---- Interface ---- */

void
wk_event_chooser_set_facet (WkEventChooser *self, WkEventFacet facet)
{
  static const char *const tooltips[WK_N_FACETS] = {
    [WK_FACET_NAME] = N_ ("Filter by Event Name"),
    [WK_FACET_CPU] = N_ ("Filter by CPU"),
    [WK_FACET_THREAD] = N_ ("Filter by the Thread That Was Running"),
    [WK_FACET_LEVEL] = N_ ("Filter by Level"),
    [WK_FACET_TAG] = N_ ("Filter by Tag"),
    [WK_FACET_PROCESS] = N_ ("Filter by Process"),
  };

  self->facet = facet;
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), _(tooltips[facet]));
  show_ticks (self);
}

static void
show_choices (WkEventChooser *self, GListModel *choices)
{
  GListModel *old = NULL;

  g_set_object (&old, gtk_filter_list_model_get_model (self->shown));
  gtk_filter_list_model_set_model (self->shown, choices);
  if (old != NULL)
    wk_release (old, g_object_unref);
}

void
wk_event_chooser_set_choices (WkEventChooser *self, GListModel *choices)
{
  g_autoptr (GHashTable) old = self->ticked;
  guint count = choices != NULL ? g_list_model_get_n_items (choices) : 0;

  self->activates_first = FALSE;
  self->ticked = g_hash_table_new_similar (old);
  for (guint i = 0; i < count && g_hash_table_size (old) > 0; i++)
    {
      g_autoptr (WkEventChoice) choice = g_list_model_get_item (choices, i);

      if (g_hash_table_contains (old, choice->key))
        tick (self, choice);
    }

  gtk_editable_set_text (GTK_EDITABLE (self->search), "");
  gtk_widget_set_visible (GTK_WIDGET (self->search), count > LONGEST_LIST_WITHOUT_SEARCH);
  gtk_widget_set_sensitive (GTK_WIDGET (self), count > 0);
  show_choices (self, choices);
  show_ticks (self);
}

void
wk_event_chooser_clear (WkEventChooser *self)
{
  g_hash_table_remove_all (self->ticked);
  show_ticks (self);
}

gboolean
wk_event_chooser_has_ticks (WkEventChooser *self)
{
  return g_hash_table_size (self->ticked) > 0;
}

void
wk_event_chooser_apply (WkEventChooser *self, WkEventFilter *filter)
{
  WkEventChoice *choice;
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, self->ticked);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &choice))
    wk_event_filter_allow (filter, self->facet, choice->value);
}

static void
wk_event_chooser_dispose (GObject *object)
{
  WkEventChooser *self = WK_EVENT_CHOOSER (object);

  empty_list (self);
  g_clear_object (&self->shown);
  G_OBJECT_CLASS (wk_event_chooser_parent_class)->dispose (object);
}

static void
wk_event_chooser_finalize (GObject *object)
{
  WkEventChooser *self = WK_EVENT_CHOOSER (object);

  g_hash_table_unref (self->ticked);
  g_ptr_array_unref (self->items);
  G_OBJECT_CLASS (wk_event_chooser_parent_class)->finalize (object);
}

static void
wk_event_chooser_class_init (WkEventChooserClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = wk_event_chooser_dispose;
  G_OBJECT_CLASS (class)->finalize = wk_event_chooser_finalize;
  g_signal_new ("changed", WK_TYPE_EVENT_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/event-chooser.ui");
  gtk_widget_class_bind_template_child (widget_class, WkEventChooser, button);
  gtk_widget_class_bind_template_child (widget_class, WkEventChooser, label);
  gtk_widget_class_bind_template_child (widget_class, WkEventChooser, search);
  gtk_widget_class_bind_template_child (widget_class, WkEventChooser, list);
  gtk_widget_class_bind_template_child (widget_class, WkEventChooser, clear_button);
  gtk_widget_class_bind_template_callback (widget_class, empty_list);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_bind);
  gtk_widget_class_bind_template_callback (widget_class, on_clear);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_setup);
  gtk_widget_class_bind_template_callback (widget_class, on_tick_shown);
  gtk_widget_class_bind_template_callback (widget_class, on_unbind);
}

static void
wk_event_chooser_init (WkEventChooser *self)
{
  GtkExpression *label = gtk_cclosure_expression_new (G_TYPE_STRING, NULL, 0, NULL,
                                                      G_CALLBACK (get_label), NULL, NULL);

  self->ticked = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_object_unref);
  self->items = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));

  self->shown = gtk_filter_list_model_new (NULL, GTK_FILTER (gtk_string_filter_new (label)));
  gtk_filter_list_model_set_incremental (self->shown, TRUE);
  g_signal_connect_object (self->shown, "notify::pending", G_CALLBACK (activate_if_filtered), self,
                           G_CONNECT_SWAPPED);
  gtk_menu_button_set_create_popup_func (self->button, fill_list, self, NULL);
}
