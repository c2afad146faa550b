/* The context menu. */

#include <glib/gi18n.h>

#include "wk-call-scope.h"
#include "wk-histogram.h"
#include "wk-timeline-private.h"
#include "wk-why-pane.h"
#include "wk-widgets.h"

static void
pin_item (GtkWidget *widget, const char *name, GVariant *item)
{
  wk_timeline_toggle_item_pinned (WK_TIMELINE (widget), g_variant_get_uint32 (item));
}

static void
expand_item (GtkWidget *widget, const char *name, GVariant *item)
{
  wk_timeline_toggle_item_expanded (WK_TIMELINE (widget), g_variant_get_uint32 (item));
}

static void
change_item (GtkWidget *widget, const char *name, GVariant *parameter)
{
  guint32 item, change;
  gboolean on_top;

  g_variant_get (parameter, "(ubu)", &item, &on_top, &change);
  wk_timeline_change_item (WK_TIMELINE (widget), item, on_top, change);
}

static void
add_note (GtkWidget *widget, const char *name, GVariant *parameter)
{
  const WkTime time = g_variant_get_int64 (parameter);

  wk_session_put_note (WK_TIMELINE (widget)->session,
                       &(WkNote){ .range = { time, time }, .text = (char *) "" });
  gtk_widget_activate_action (widget, "win.edit-note", NULL);
}

void
wk_timeline_install_menu_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "timeline.pin", "u", pin_item);
  gtk_widget_class_install_action (widget_class, "timeline.expand", "u", expand_item);
  gtk_widget_class_install_action (widget_class, "timeline.change", "(ubu)", change_item);
  gtk_widget_class_install_action (widget_class, "timeline.note", "x", add_note);
}

/* Keys without a modifier are no accelerators to GTK, so it has to be told of them. */
static void
add_targeted (GMenu *menu, const char *label, const char *action, GVariant *target, const char *key)
{
  g_autoptr (GMenuItem) entry = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (entry, action, target);
  /* A comparison's window has only some of the commands. */
  g_menu_item_set_attribute (entry, "hidden-when", "s", "action-missing");
  if (key != NULL)
    g_menu_item_set_attribute (entry, "accel", "s", key);
  g_menu_append_item (menu, entry);
}

/* @item is the action's target, or WK_NONE. */
static void
add_entry (GMenu *menu, const char *label, const char *action, WkItemId item, const char *key)
{
  add_targeted (menu, label, action, item != WK_NONE ? g_variant_new_uint32 (item) : NULL, key);
}

static GMenu *
add_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return section;
}

static void
add_selection_entries (WkTimeline *self, GMenu *menu)
{
  WkSelectionKind kind = wk_session_get_selection (self->session)->kind;
  WkRange range;

  if (wk_session_can_explain (self->session))
    add_entry (menu, _("E_xplain Why"), "win.show-why", WK_NONE, "y");
  if (kind != WK_SELECTION_NONE &&
      wk_selection_has_calls (wk_session_get_trace (self->session),
                              wk_session_get_selection (self->session)))
    add_entry (menu, _("Show C_alls"), "win.show-calls", WK_NONE, "c");
  if (wk_selection_has_histogram (wk_session_get_trace (self->session),
                                  wk_session_get_selection (self->session)))
    add_entry (menu, _("Show _Histogram"), "win.show-histogram", WK_NONE, "<Shift>h");
  if (self->frame != NULL)
    add_entry (menu, _("Pin or Unpin _Stages"), "win.toggle-stages", WK_NONE, "<Shift>t");
  if (wk_timeline_get_selected_range (self, &range))
    {
      add_entry (menu, _("_Zoom to Selection"), "win.zoom-to-selection", WK_NONE, "f");
      add_entry (menu, _("_Mark Selection"), "win.mark", WK_NONE, "m");
      if (self->offers_keeping)
        add_entry (menu, _("Add _Note…"), "win.keep-mark", WK_NONE, "<Shift>m");
    }
  if (kind == WK_SELECTION_ROW)
    {
      add_entry (menu, _("Follow Arrow _Back"), "win.follow-back", WK_NONE, "bracketleft");
      add_entry (menu, _("Follow Arrow _Forward"), "win.follow-forward", WK_NONE, "bracketright");
    }
  if (kind != WK_SELECTION_REGION && (kind != WK_SELECTION_NONE || self->result.trace != NULL))
    add_entry (menu, _("_Copy Name"), "win.copy-name", WK_NONE, "<Control>c");
}

static void
add_change (GMenu *menu, const char *label, const WkHit *hit, WkTrackChange change, const char *key)
{
  add_targeted (menu, label, "timeline.change",
                g_variant_new ("(ubu)", hit->item, hit->pinned, change), key);
}

static void
add_arranging_entries (WkTimeline *self, GMenu *parent, const WkHit *hit)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  GMenu *section = add_section (menu);

  add_change (section, _("Move _Up"), hit, WK_TRACK_UP, "<Alt>Up");
  add_change (section, _("Move _Down"), hit, WK_TRACK_DOWN, "<Alt>Down");
  add_change (section, _("Move to _Top"), hit, WK_TRACK_FIRST, "<Alt>Home");
  if (wk_layout_can_stretch (self->layout, hit->item))
    {
      section = add_section (menu);
      add_change (section, _("T_aller"), hit, WK_TRACK_TALLER, "<Control><Shift>Down");
      add_change (section, _("_Shorter"), hit, WK_TRACK_SHORTER, "<Control><Shift>Up");
      if (wk_layout_stretch (self->layout, hit->item) != WK_STRETCH_NONE)
        add_change (section, _("Reset _Height"), hit, WK_TRACK_OWN_HEIGHT, NULL);
    }
  if (self->offers_keeping)
    {
      section = add_section (menu);
      add_entry (section, _("_Layouts…"), "win.layouts", WK_NONE, "l");
      add_entry (section, _("_Reset All Tracks"), "win.reset-tracks", WK_NONE, NULL);
    }

  if (self->offers_keeping && wk_layout_can_hide (self->layout, hit->item))
    add_change (parent, _("H_ide Track"), hit, WK_TRACK_HIDE, "<Shift>x");
  g_menu_append_submenu (parent, _("Arran_ge"), G_MENU_MODEL (menu));
}

static void
add_track_entries (WkTimeline *self, GMenu *menu, const WkHit *hit)
{
  const char *pin =
      wk_layout_is_pinned (self->layout, hit->item) ? _("Un_pin Track") : _("_Pin Track");
  const char *expand =
      wk_layout_is_expanded (self->layout, hit->item) ? _("Co_llapse") : _("_Expand");

  if (hit->trace != NULL && hit->trace != wk_session_get_trace (self->session))
    pin = _("_Remove Track");
  add_entry (menu, pin, "timeline.pin", hit->item, "p");
  if (wk_layout_can_expand (self->layout, hit->item))
    add_entry (menu, expand, "timeline.expand", hit->item, "e");
  add_arranging_entries (self, menu, hit);
}

static gboolean
is_in_region (WkTimeline *self, const WkHit *hit)
{
  const WkSelection *selection = wk_session_get_selection (self->session);

  if (selection->kind != WK_SELECTION_REGION || hit->time < selection->range.start ||
      hit->time >= selection->range.end)
    return FALSE;
  if (hit->trace != wk_session_get_trace (self->session))
    return selection->tracks == NULL;
  for (guint i = 0; selection->tracks != NULL && i < selection->tracks->len; i++)
    if (g_array_index (selection->tracks, WkTrackId, i) == hit->track)
      return TRUE;
  return selection->tracks == NULL;
}

static void
add_entries (WkTimeline *self, GMenu *menu, const WkHit *hit)
{
  GMenu *general;

  add_selection_entries (self, add_section (menu));
  if (hit->item != WK_NONE)
    add_track_entries (self, add_section (menu), hit);
  general = add_section (menu);
  if (self->offers_keeping &&
      (hit->kind == WK_HIT_RULER || (hit->kind == WK_HIT_TRACK && hit->trace != NULL)))
    add_targeted (general, _("Add No_te Here…"), "timeline.note", g_variant_new_int64 (hit->time),
                              NULL);
  add_entry (general, _("Show _Whole Trace"), "win.zoom-to-fit", WK_NONE, "0");
  add_entry (general, _("Filter Trac_ks…"), "win.filter-tracks", WK_NONE, NULL);
  add_entry (general, _("Expand All Groups"), "win.expand-all", WK_NONE, NULL);
  add_entry (general, _("Collapse All Groups"), "win.collapse-all", WK_NONE, NULL);
  general = add_section (menu);
  add_entry (general, _("Exp_ort…"), "win.export", WK_NONE, NULL);
  add_entry (general, _("Cop_y View as Picture"), "win.copy-view", WK_NONE, NULL);
}

void
wk_timeline_offer_keeping (WkTimeline *self)
{
  self->offers_keeping = TRUE;
}

void
wk_timeline_show_menu (WkTimeline *self, const WkHit *hit, double x, double y)
{
  const WkNote *note = wk_timeline_note_at (self, x, y);
  g_autoptr (GMenu) menu = g_menu_new ();

  if ((hit->kind == WK_HIT_ROW || hit->selection.kind != WK_SELECTION_NONE) &&
      !is_in_region (self, hit))
    wk_timeline_select_hit (self, hit);

  if (note != NULL)
    {
      wk_session_set_note (self->session, note->id);
      add_entry (menu, _("_Edit Note…"), "win.edit-note", WK_NONE, NULL);
      add_entry (menu, _("_Delete Note"), "win.delete-note", WK_NONE, "Delete");
      add_entry (menu, _("Show _Notes"), "win.show-notes", WK_NONE, NULL);
    }
  else if (self->chart_menu == NULL)
    add_entries (self, menu, hit);
  else if (hit->kind == WK_HIT_ROW)
    g_menu_append_section (menu, NULL, self->chart_menu);
  else
    return;

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  self->menu = wk_context_menu_new (GTK_WIDGET (self), G_MENU_MODEL (menu));
  wk_context_menu_show (self->menu, x, y);
}
