/* Lists a trace's findings, which a worker looks for as soon as the whole trace is there. */

#include "wk-findings-pane.h"

#include <glib/gi18n.h>

#include "wk-details-section.h"
#include "wk-findings.h"
#include "wk-outline.h"
#include "wk-table-share.h"
#include "wk-task.h"
#include "wk-why-pane.h"

/* Titles often differ only in a method's name, near their end. */
#define TITLE_LINES 6
#define TEXT_LINES 3
#define PICKED_LINES 24
/* Findings get their rows this many at a time, as the end of the list comes near. */
#define BATCH 6
/* More than the tallest screen holds. */
#define FIRST_PAGE 48

/* What a row shows. */
typedef struct
{
  const WkFinding *finding;
  const WkInstance *instance; /* NULL in the finding's own row */
} Entry;

struct _WkFindingsPane
{
  AdwBin parent_instance;

  WkSession *session;
  GCancellable *cancellable; /* of the survey under way */
  WkFindings *findings;      /* or NULL */
  GArray *entries;           /* (element-type Entry): by node */
  guint n_listed;            /* the findings that have a row */
  guint listing_source;

  GtkStack *stack;
  GtkLabel *subtitle;
  GtkListBox *list;
  GtkAdjustment *scroll;
};

G_DEFINE_FINAL_TYPE (WkFindingsPane, wk_findings_pane, ADW_TYPE_BIN)

/* ---- Rows ---- */

/* Lets a line break after the dots of a Java name, and not between a figure and its unit. */
static char *
mark_breaks (const char *text)
{
  static GRegex *dot, *unit;
  g_autofree char *plain = wk_details_displayable (text);
  g_autofree char *dotted = NULL;

  if (dot == NULL)
    {
      dot = g_regex_new ("(?<=[[:alnum:]])[.$](?=[[:alpha:]])", 0, 0, NULL);
      unit = g_regex_new ("(?<=[0-9]) (?=[nµm]?s\\b)", 0, 0, NULL);
    }
  dotted = g_regex_replace (dot, plain, -1, 0, "\\0\u200b", 0, NULL);
  return g_regex_replace_literal (unit, dotted, -1, 0, "\u00a0", 0, NULL);
}

static GtkWidget *
new_text (const char *text, const char *style, int lines, PangoEllipsizeMode cut)
{
  g_autofree char *shown = mark_breaks (text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  GtkWidget *label;

  /* A hyphen would pass for part of a name. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  label = g_object_new (GTK_TYPE_LABEL, "label", shown, "xalign", 0.0F, "yalign", 0.0F, "hexpand",
                        TRUE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1,
                        "lines", lines, "ellipsize", cut, "attributes", attributes, NULL);
  wk_label_tip_when_cut (label);
  gtk_widget_add_css_class (label, style);
  return label;
}

static GtkWidget *
new_time (WkTime time, const char *style, const char *tooltip)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", wk_time_brief (time).text, "valign",
                                   GTK_ALIGN_START, "tooltip-text", tooltip, NULL);

  gtk_widget_add_css_class (label, style);
  return label;
}

static void
fill_finding (GtkGrid *grid, const WkFinding *finding)
{
  gtk_widget_add_css_class (GTK_WIDGET (grid), "finding");
  gtk_grid_attach (grid, new_text (finding->title, "title", TITLE_LINES, PANGO_ELLIPSIZE_MIDDLE), 1,
                   0, 1, 1);
  if (finding->lost > 0)
    gtk_grid_attach (grid, new_time (finding->lost, "lost", _("Time Lost")), 2, 0, 1, 1);
  gtk_grid_attach (grid, new_text (finding->detail, "detail", TEXT_LINES, PANGO_ELLIPSIZE_END), 1,
                   1, 2, 1);
}

static void
show_whole_detail (GtkListBoxRow *row)
{
  GtkGrid *grid = GTK_GRID (gtk_list_box_row_get_child (row));

  gtk_label_set_lines (GTK_LABEL (gtk_grid_get_child_at (grid, 1, 1)), PICKED_LINES);
}

static void
fill_instance (GtkGrid *grid, const WkTrace *trace, const WkInstance *instance)
{
  const WkRange range = instance->range;
  const WkTime offset = range.start - trace->summary->bounds.start;
  /* Translators: a time from the start of the trace, such as “1.25 s”. */
  g_autofree char *when =
      g_strdup_printf (_("At +%s"), wk_time_exact (offset - offset % WK_MSEC).text);

  gtk_widget_add_css_class (GTK_WIDGET (grid), "instance");
  gtk_grid_attach (grid,
                   new_text (instance->text != NULL ? instance->text : when, "text", TEXT_LINES,
                             PANGO_ELLIPSIZE_END),
                   1, 0, 1, 1);
  if (range.end > range.start)
    gtk_grid_attach (grid, new_time (range.end - range.start, "numeric", _("Duration")), 2, 0, 1,
                                     1);
}

static GtkWidget *
new_entry (guint node, GtkWidget *expander, gpointer user_data)
{
  WkFindingsPane *self = user_data;
  const Entry *entry = &g_array_index (self->entries, Entry, node);
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 4, "row-spacing", 2, NULL);

  gtk_grid_attach (grid, expander, 0, 0, 1, 1);
  if (entry->instance == NULL)
    fill_finding (grid, entry->finding);
  else
    fill_instance (grid, wk_session_get_trace (self->session), entry->instance);
  return GTK_WIDGET (grid);
}

static void
add_entry (WkFindingsPane *self, GArray *nodes, Entry entry)
{
  const WkOutlineNode node = { entry.instance != NULL };

  g_array_append_val (self->entries, entry);
  g_array_append_val (nodes, node);
}

static char *
describe (const WkFindings *findings)
{
  if (findings->n_frames > 0)
    return g_strdup_printf (
        ngettext ("%u of %u frame late", "%u of %u frames late", findings->n_frames),
        findings->n_late_frames, findings->n_frames);
  return g_strdup (findings->by_main_threads ? _("By time lost on main threads")
                                             : _("By time lost"));
}

static void on_scrolled (WkFindingsPane *self);

static void
list_batch (gpointer user_data)
{
  WkFindingsPane *self = user_data;
  const GPtrArray *all = self->findings->all;
  const guint end = MIN (self->n_listed + BATCH, all->len);
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (WkOutlineNode));

  self->listing_source = 0;
  for (; self->n_listed < end; self->n_listed++)
    {
      const WkFinding *finding = all->pdata[self->n_listed];
      const GArray *instances = finding->instances;

      add_entry (self, nodes, (Entry){ finding });
      for (guint j = 0; j < instances->len; j++)
        add_entry (self, nodes, (Entry){ finding, &g_array_index (instances, WkInstance, j) });
    }
  wk_outline_append (self->list, nodes);
  /* Rows that fit on the page do not change the adjustment. */
  if (self->n_listed < FIRST_PAGE)
    on_scrolled (self);
}

/* Keeps two pages of rows below those in sight. */
static void
on_scrolled (WkFindingsPane *self)
{
  const double page = gtk_adjustment_get_page_size (self->scroll);

  if (self->findings != NULL && self->n_listed < self->findings->all->len &&
      self->listing_source == 0 &&
      gtk_adjustment_get_value (self->scroll) + 3 * page > gtk_adjustment_get_upper (self->scroll))
    self->listing_source = g_idle_add_once (list_batch, self);
}

static void
show_findings (WkFindingsPane *self)
{
  const GPtrArray *all = self->findings->all;
  g_autofree char *subtitle = describe (self->findings);

  wk_outline_fill (self->list, g_array_new (FALSE, FALSE, sizeof (WkOutlineNode)), new_entry, self);
  list_batch (self);
  gtk_label_set_text (self->subtitle, all->len > 0 || self->findings->n_frames > 0 ? subtitle : "");
  gtk_stack_set_visible_child_name (self->stack, all->len > 0 ? "findings" : "none");
}

/* Returns NULL if there is none. */
static const WkInstance *
longest_instance (const WkFinding *finding)
{
  const WkInstance *longest = NULL;

  for (guint i = 0; i < finding->instances->len; i++)
    {
      const WkInstance *instance = &g_array_index (finding->instances, WkInstance, i);

      if (longest == NULL ||
          instance->range.end - instance->range.start > longest->range.end - longest->range.start)
        longest = instance;
    }
  return longest;
}

static void
on_row_activated (WkFindingsPane *self, GtkListBoxRow *row)
{
  const Entry *entry = &g_array_index (self->entries, Entry, wk_outline_row_node (row));
  const WkInstance *instance =
      entry->instance != NULL ? entry->instance : longest_instance (entry->finding);

  if (entry->instance == NULL)
    show_whole_detail (row);
  if (instance == NULL)
    return;

  if (entry->finding->instances->len > 1)
    wk_outline_set_expanded (row, TRUE);
  wk_session_inspect (self->session, &instance->selection, instance->range);
  g_signal_emit_by_name (self, "picked");
}

/* ---- The survey ---- */

static void
survey_in_thread (GTask *task, gpointer source, gpointer trace, GCancellable *cancellable)
{
  WkFindings *findings = wk_findings_new (trace, cancellable);

  if (findings != NULL)
    g_task_return_pointer (task, findings, (GDestroyNotify) wk_findings_free);
  else
    g_task_return_error_if_cancelled (task);
}

/* The pane cancels its survey when it goes away, so it is alive if there are findings. */
static void
on_surveyed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  WkFindings *findings = g_task_propagate_pointer (G_TASK (result), NULL);
  WkFindingsPane *self = user_data;

  if (findings == NULL)
    return;

  g_clear_object (&self->cancellable);
  self->findings = findings;
  show_findings (self);
  g_signal_emit_by_name (self, "surveyed");
}

static void
forget_findings (WkFindingsPane *self)
{
  wk_cancellable_drop (&self->cancellable);
  g_clear_pointer (&self->findings, wk_findings_free);
  g_clear_handle_id (&self->listing_source, g_source_remove);
  self->n_listed = 0;
}

static void
on_trace_changed (WkFindingsPane *self)
{
  WkTrace *trace = wk_session_get_trace (self->session);
  const gboolean is_whole = trace != NULL && trace->summary->extent == WK_EXTENT_WHOLE;
  GTask *task;

  wk_outline_fill (self->list, NULL, NULL, NULL);
  g_array_set_size (self->entries, 0);
  forget_findings (self);
  gtk_label_set_text (self->subtitle, "");
  gtk_stack_set_visible_child_name (self->stack, is_whole ? "busy" : "partial");
  if (!is_whole)
    return;

  task = g_task_new (NULL, wk_cancellable_renew (&self->cancellable), on_surveyed, self);
  g_task_set_priority (task, G_PRIORITY_DEFAULT_IDLE);
  wk_task_run (task, survey_in_thread, wk_trace_ref (trace), (GDestroyNotify) wk_trace_unref);
}

/* ---- The widget ---- */

static void
wk_findings_pane_dispose (GObject *object)
{
  WkFindingsPane *self = WK_FINDINGS_PANE (object);

  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (self->session, self);
  g_clear_object (&self->session);
  g_clear_pointer (&self->entries, g_array_unref);
  forget_findings (self);
  G_OBJECT_CLASS (wk_findings_pane_parent_class)->dispose (object);
}

static void
wk_findings_pane_class_init (WkFindingsPaneClass *klass)
{
  static const char *const signals[] = { "surveyed", "picked" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = wk_findings_pane_dispose;
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_new (signals[i], WK_TYPE_FINDINGS_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                  G_TYPE_NONE, 0);

  gtk_widget_class_set_css_name (widget_class, "findings");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/wakeline/Wakeline/findings-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WkFindingsPane, stack);
  gtk_widget_class_bind_template_child (widget_class, WkFindingsPane, subtitle);
  gtk_widget_class_bind_template_child (widget_class, WkFindingsPane, list);
  gtk_widget_class_bind_template_child (widget_class, WkFindingsPane, scroll);
  gtk_widget_class_bind_template_callback (widget_class, on_scrolled);
  gtk_widget_class_bind_template_callback (widget_class, gtk_spinner_start);
  gtk_widget_class_bind_template_callback (widget_class, gtk_spinner_stop);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
fill_grid (GtkWidget *pane, WkGrid *grid)
{
  const WkFindings *findings = WK_FINDINGS_PANE (pane)->findings;

  wk_grid_add_row (grid, _("Lost (ms)"), _("Total (ms)"), _("Count"), _("Finding"),
                                                                            _("Details"), NULL);
  grid->numbers = 1 << 0 | 1 << 1 | 1 << 2;
  for (guint i = 0; findings != NULL && i < findings->all->len; i++)
    {
      const WkFinding *finding = findings->all->pdata[i];
      g_autofree char *count = g_strdup_printf ("%u", finding->count);

      wk_grid_add_row (grid, wk_grid_milliseconds (finding->lost).text,
                       wk_grid_milliseconds (finding->total).text, count, finding->title,
                       finding->detail != NULL ? finding->detail : "", NULL);
    }
}

static void
wk_findings_pane_init (WkFindingsPane *self)
{
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  gtk_widget_init_template (GTK_WIDGET (self));
  wk_table_share_offer (GTK_WIDGET (self), fill_grid);
}

void
wk_findings_pane_set_session (WkFindingsPane *self, WkSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_swapped (session, "trace-changed", G_CALLBACK (on_trace_changed), self);
}

gboolean
wk_findings_pane_is_busy (WkFindingsPane *self)
{
  return self->cancellable != NULL || self->listing_source != 0;
}

guint
wk_findings_pane_get_count (WkFindingsPane *self)
{
  return self->findings != NULL ? self->findings->all->len : 0;
}
