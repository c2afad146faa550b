/* Without a pointer, without sight, with large text and on a small screen. */

#include "wk-commands.h"
#include "wk-gui-pane.h"
#include "wk-labels.h"
#include "wk-magnifier.h"
#include "wk-settings.h"

static gboolean
reader_says (const char *expected)
{
  g_autofree char *text = wk_timeline_dup_description (gui.timeline);
  g_autofree char *differs = gtk_test_accessible_check_property (
      GTK_ACCESSIBLE (gui.timeline), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text);

  return differs == NULL && g_pattern_match_simple (expected, text);
}

static void
walk_to (const char *expected)
{
  for (int i = 0; i < 20 && !reader_says (expected); i++)
    wk_gui_press ("ctrl+Down");
  assert_true (reader_says (expected));
}

static void
keys_alone_reach_a_slice_and_each_step_is_described (void **state)
{
  static const char *const steps[][2] = {
    { "Right", "Choreographer#doFrame\n14*ms*\nAt *2*ms*\nOn app 100" },
    { "Down", "measure\n4*ms*\nAt *4*ms*\nOn app 100" },
    { "Up Up", "Running\n20*ms*\nCPU 0*\nOn app 100" },
    { "Right Right", "Runnable\n10*ms*\nWoken by server 200\n*" },
    { "Right Down", "Choreographer#doFrame\n12*ms*" },
  };

  wk_gui_open_text (wk_gui_small_trace ());
  assert_true (reader_says ("Nothing is selected*"));
  walk_to ("CPUs*\nExpanded");
  wk_gui_press ("e");
  assert_true (reader_says ("CPUs*\nCollapsed"));
  wk_gui_press ("e ctrl+Down");
  assert_true (reader_says ("app 100\n50*ms*\nOn CPU 0"));

  walk_to ("app 100\nThread\nCPU time: 70 ms");
  for (guint i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      wk_gui_press (steps[i][0]);
      wk_gui_wait (reader_says (steps[i][1]));
    }
}

static gboolean
region_has_thread_of (const char *slice)
{
  const GArray *tracks = wk_gui_selection ()->tracks;
  const WkTrackId track = wk_row_lane (wk_gui_trace (), wk_gui_find_slice (slice))->track;

  for (guint i = 0; i < tracks->len; i++)
    if (g_array_index (tracks, WkTrackId, i) == track)
      return TRUE;
  return FALSE;
}

static void
keys_alone_make_and_adjust_a_region (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_session_set_view (gui.session, (WkRange){ wk_gui_ms (0), wk_gui_ms (50) });
  wk_session_select (gui.session,
                     &(WkSelection){ WK_SELECTION_ROW, wk_gui_find_slice ("measure") });

  wk_gui_press ("shift+Right shift+Right ctrl+shift+Left");
  assert_int_equal (wk_gui_selection ()->kind, WK_SELECTION_REGION);
  assert_int_equal (wk_gui_selection ()->range.start, wk_gui_ms (3));
  assert_int_equal (wk_gui_selection ()->range.end, wk_gui_ms (10));
  assert_true (region_has_thread_of ("measure"));
  assert_false (region_has_thread_of ("serve <b>&"));
  assert_true (reader_says ("Region of 7 ms, *\nOn 2 tracks"));

  wk_gui_press ("shift+Down shift+Down");
  assert_true (region_has_thread_of ("measure") && region_has_thread_of ("serve <b>&"));

  for (int i = 0; i < 8; i++)
    wk_gui_press ("shift+Left");
  wk_gui_press ("r");
  assert_true (reader_says ("Region of 1 ms, *\nOn all tracks"));
  wk_gui_press ("ctrl+a");
  assert_int_equal (wk_gui_selection ()->range.end, wk_gui_ms (50));
}

static void
the_menu_key_opens_the_selections_menu (void **state)
{
  wk_gui_open_text (wk_gui_small_trace ());
  wk_session_select (gui.session,
                     &(WkSelection){ WK_SELECTION_ROW, wk_gui_find_slice ("measure") });
  wk_gui_press ("Menu");
  wk_gui_wait (wk_gui_find_label ("Copy Name") && wk_gui_find_label ("Pin Track"));
}

static void
no_two_commands_share_a_key (void **state)
{
  g_autoptr (GHashTable) owners = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < wk_n_commands; i++)
    {
      g_autofree char *list = wk_command_dup_keys (&wk_commands[i]);
      g_auto (GStrv) keys = g_strsplit (list, " ", -1);

      for (guint j = 0; keys[j] != NULL; j++)
        {
          GdkModifierType modifiers;
          guint keyval;

          assert_true (gtk_accelerator_parse (keys[j], &keyval, &modifiers));
          if (!g_hash_table_add (owners, gtk_accelerator_name (keyval, modifiers)))
            fail_msg ("%s of %s is taken", keys[j], wk_commands[i].action);
        }
    }
}

static gboolean
is_named (GtkWidget *widget)
{
  return gtk_test_accessible_has_property (GTK_ACCESSIBLE (widget),
                                           GTK_ACCESSIBLE_PROPERTY_LABEL) ||
         gtk_test_accessible_has_relation (GTK_ACCESSIBLE (widget),
                                           GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

/* Returns how many there are. */
static guint
check_icon_buttons (GtkWidget *widget)
{
  guint count = GTK_IS_BUTTON (widget) && gtk_button_get_icon_name (GTK_BUTTON (widget)) != NULL;

  if (!gtk_widget_get_mapped (widget))
    return 0;
  if (count > 0 && !is_named (widget))
    fail_msg ("The button %s has no name", gtk_button_get_icon_name (GTK_BUTTON (widget)));
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    count += check_icon_buttons (child);
  return count;
}

static void
set_text_scale (double factor)
{
  g_object_set (gtk_settings_get_default (), "gtk-xft-dpi", (int) (96 * 1024 * factor), NULL);
}

static void
every_pane_fits_a_small_screen_with_large_text_and_names_its_buttons (void **state)
{
  g_autofree char *path = wk_gui_simulate ("");
  g_autoptr (GtkSelectionModel) pages = NULL;
  GtkStack *panes;

  set_text_scale (1.5);
  wk_gui_open_text (wk_gui_small_trace ());
  wk_gui_open (path);
  wk_gui_press ("n ctrl+f");
  panes = gtk_stack_switcher_get_stack (
      GTK_STACK_SWITCHER (wk_gui_find_widget (GTK_TYPE_STACK_SWITCHER)));
  pages = gtk_stack_get_pages (panes);
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (pages)); i++)
    {
      int width, height;

      gtk_selection_model_select_item (pages, i, TRUE);
      wk_gui_settle ();
      gtk_widget_measure (GTK_WIDGET (gui.window), GTK_ORIENTATION_VERTICAL, 1280, &height, NULL,
                          NULL, NULL);
      gtk_widget_measure (gtk_stack_get_visible_child (panes), GTK_ORIENTATION_HORIZONTAL, -1,
                          &width, NULL, NULL, NULL);
      assert_in_range (height, 1, 720);
      assert_in_range (width, 0, 1280);
      assert_true (check_icon_buttons (GTK_WIDGET (gui.window)) > 0);
    }
  set_text_scale (1);
}

static void
large_text_magnifies_the_timeline_and_clicks_still_hit (void **state)
{
  const WkSceneSpec *spec;
  WkRow row;
  int usual_width;

  wk_gui_open_text (wk_gui_small_trace ());
  usual_width = wk_scene_spec (wk_timeline_get_scene (gui.timeline))->width;
  set_text_scale (1.25);
  g_settings_set_int (wk_settings_get (), "timeline-size", 120);
  wk_gui_settle ();
  spec = wk_scene_spec (wk_timeline_get_scene (gui.timeline));
  assert_float_equal (spec->scale, 1.5, 0);
  assert_in_range (spec->width * 3 / 2, 1, usual_width + 1);

  row = wk_gui_find_slice ("measure");
  wk_gui_click (wk_gui_row_point (row));
  assert_int_equal (wk_gui_selected_row (), row);
  set_text_scale (1);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    wk_gui_test (keys_alone_reach_a_slice_and_each_step_is_described),
    wk_gui_test (keys_alone_make_and_adjust_a_region),
    wk_gui_test (the_menu_key_opens_the_selections_menu),
    wk_gui_test (no_two_commands_share_a_key),
    wk_gui_test (every_pane_fits_a_small_screen_with_large_text_and_names_its_buttons),
    wk_gui_test (large_text_magnifies_the_timeline_and_clicks_still_hit),
  };

  return wk_gui_run_tests (tests);
}
