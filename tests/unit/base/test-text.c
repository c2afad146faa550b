#include "wk-test.h"
#include "wk-text.h"

static void
a_line_has_no_controls_and_is_cut_between_characters (void **state)
{
  static const char *const cases[][2] = {
    { "", "" },
    { "a\nb\tc\xc2\x9b", "a b c " },
    { "一二三四五六", "一二三四五六" },
    { "一二三四五六七", "一二三四五六…" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *line = wk_one_line (cases[i][0], 6);

      assert_string_equal (line, cases[i][1]);
    }
}

static void
no_name_can_turn_the_text_after_it (void **state)
{
  static const gunichar steering[] = { 0x202a, 0x202b, 0x202c, 0x202d, 0x202e,
                                       0x2066, 0x2067, 0x2068, 0x2069 };

  for (guint i = 0; i < G_N_ELEMENTS (steering); i++)
    {
      g_autoptr (GString) text = g_string_append_unichar (g_string_new ("שם"), steering[i]);
      g_autofree char *line = wk_one_line (g_string_append (text, " 12\n")->str, G_MAXUINT);

      assert_string_equal (line, "שם\ufffd 12 ");
      assert_string_equal (wk_text_unsteer (text->str), "שם\ufffd 12\n");
    }
}

static void
a_document_has_no_control_but_newlines (void **state)
{
  g_autoptr (GString) out = g_string_new (NULL);

  wk_append_json_document (out, "[\n\"\x1f\xc2\x9b\xff帧\"]");
  assert_string_equal (out->str, "[\n\"\\u001f\\u009b\ufffd帧\"]\n");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_line_has_no_controls_and_is_cut_between_characters),
    cmocka_unit_test (no_name_can_turn_the_text_after_it),
    cmocka_unit_test (a_document_has_no_control_but_newlines),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
