#include "wk-tab-strip.h"

#include <glib/gi18n.h>

#include "wk-widgets.h"

/* What an arrow scrolls, of the visible width. */
#define STEP 0.75

struct _WkTabStrip
{
  GtkWidget parent_instance;

  GtkWidget *back;
  GtkWidget *scroller;
  GtkWidget *forward;
  GtkWidget *row;
  guint tick;
  gboolean should_reveal;
};

G_DEFINE_FINAL_TYPE (WkTabStrip, wk_tab_strip, GTK_TYPE_WIDGET)

enum
{
  PROP_CHILD = 1,
};

static GtkAdjustment *
adjustment_of (WkTabStrip *self)
{
  return gtk_scrolled_window_get_hadjustment (GTK_SCROLLED_WINDOW (self->scroller));
}

/* ---- Scrolling ---- */

static void
reveal_active (WkTabStrip *self)
{
  graphene_rect_t bounds;

  for (GtkWidget *tab = gtk_widget_get_first_child (self->row); tab != NULL;
       tab = gtk_widget_get_next_sibling (tab))
    if (GTK_IS_TOGGLE_BUTTON (tab) && gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (tab)) &&
        gtk_widget_compute_bounds (tab, self->row, &bounds))
      gtk_adjustment_clamp_page (adjustment_of (self), bounds.origin.x,
                                 bounds.origin.x + bounds.size.width);
}

static gboolean
update (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  WkTabStrip *self = WK_TAB_STRIP (widget);
  GtkAdjustment *adjustment = adjustment_of (self);
  double value;

  if (self->should_reveal)
    reveal_active (self);
  value = gtk_adjustment_get_value (adjustment);
  gtk_widget_set_sensitive (self->back, value > 0);
  gtk_widget_set_sensitive (self->forward, value + gtk_adjustment_get_page_size (adjustment) <
                                               gtk_adjustment_get_upper (adjustment));
  self->should_reveal = FALSE;
  self->tick = 0;
  return G_SOURCE_REMOVE;
}

/* The adjustment changes during a layout, when nothing else may. */
static void
queue_update (WkTabStrip *self)
{
  if (self->tick == 0)
    self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), update, NULL, NULL);
}

static void
queue_reveal (WkTabStrip *self)
{
  self->should_reveal = TRUE;
  queue_update (self);
}

static void
on_arrow_clicked (WkTabStrip *self, GtkWidget *arrow)
{
  GtkAdjustment *adjustment = adjustment_of (self);
  const double step = STEP * gtk_adjustment_get_page_size (adjustment);

  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment) +
                                            (arrow == self->back ? -step : step));
}

/* A row's tabs come and go, and it tells of neither. */
static void
watch_tabs (WkTabStrip *self)
{
  for (GtkWidget *tab = gtk_widget_get_first_child (self->row); tab != NULL;
       tab = gtk_widget_get_next_sibling (tab))
    if (GTK_IS_TOGGLE_BUTTON (tab) &&
        g_signal_handler_find (tab, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, self) == 0)
      g_signal_connect_object (tab, "toggled", G_CALLBACK (queue_reveal), self, G_CONNECT_SWAPPED);
}

/* ---- Layout ---- */

static void
wk_tab_strip_measure (GtkWidget *widget,
                      GtkOrientation orientation,
                      int for_size,
                      int *minimum,
                      int *natural,
                      int *minimum_baseline,
                      int *natural_baseline)
{
  WkTabStrip *self = WK_TAB_STRIP (widget);

  gtk_widget_measure (self->scroller, orientation, -1, minimum, natural, NULL, NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = MIN (*natural, *minimum + 2 * wk_widget_minimum_width (self->back));
}

static void
wk_tab_strip_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WkTabStrip *self = WK_TAB_STRIP (widget);
  const gboolean overflows = wk_widget_minimum_width (self->row) > width;
  const int arrow = overflows ? wk_widget_minimum_width (self->back) : 0;

  watch_tabs (self);
  gtk_widget_set_child_visible (self->back, overflows);
  gtk_widget_set_child_visible (self->forward, overflows);
  gtk_widget_size_allocate (self->scroller, &(GtkAllocation){ arrow, 0, width - 2 * arrow, height },
                            -1);
  if (!overflows)
    return;
  gtk_widget_size_allocate (self->back, &(GtkAllocation){ 0, 0, arrow, height }, -1);
  gtk_widget_size_allocate (
      self->forward,
      &(GtkAllocation){ width - arrow, 0, wk_widget_minimum_width (self->forward), height }, -1);
}

/* ---- The object ---- */

static void
wk_tab_strip_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  WkTabStrip *self = WK_TAB_STRIP (object);

  self->row = g_value_get_object (value);
  gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (self->scroller), self->row);
}

static void
wk_tab_strip_dispose (GObject *object)
{
  WkTabStrip *self = WK_TAB_STRIP (object);

  if (self->scroller != NULL)
    g_signal_handlers_disconnect_by_data (adjustment_of (self), self);
  g_clear_pointer (&self->back, gtk_widget_unparent);
  g_clear_pointer (&self->scroller, gtk_widget_unparent);
  g_clear_pointer (&self->forward, gtk_widget_unparent);
  G_OBJECT_CLASS (wk_tab_strip_parent_class)->dispose (object);
}

static void
wk_tab_strip_class_init (WkTabStripClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->set_property = wk_tab_strip_set_property;
  object_class->dispose = wk_tab_strip_dispose;
  widget_class->measure = wk_tab_strip_measure;
  widget_class->size_allocate = wk_tab_strip_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "tabstrip");
  g_object_class_install_property (object_class, PROP_CHILD,
                                   g_param_spec_object ("child", NULL, NULL, GTK_TYPE_WIDGET,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
}

/* The keyboard needs no arrows, since the row scrolls to the focus. */
static GtkWidget *
add_arrow (WkTabStrip *self, const char *icon, const char *tooltip)
{
  GtkWidget *arrow = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", tooltip,
                                   "has-frame", FALSE, "can-focus", FALSE, NULL);

  gtk_widget_set_parent (arrow, GTK_WIDGET (self));
  gtk_widget_set_child_visible (arrow, FALSE);
  g_signal_connect_swapped (arrow, "clicked", G_CALLBACK (on_arrow_clicked), self);
  return arrow;
}

static void
wk_tab_strip_init (WkTabStrip *self)
{
  self->back = add_arrow (self, "pan-start-symbolic", _("Scroll Left"));
  self->scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_EXTERNAL,
                    "vscrollbar-policy", GTK_POLICY_NEVER, "propagate-natural-width", TRUE, NULL);
  gtk_widget_set_parent (self->scroller, GTK_WIDGET (self));
  self->forward = add_arrow (self, "pan-end-symbolic", _("Scroll Right"));
  g_signal_connect_swapped (adjustment_of (self), "changed", G_CALLBACK (queue_reveal), self);
  g_signal_connect_swapped (adjustment_of (self), "value-changed", G_CALLBACK (queue_update), self);
}
