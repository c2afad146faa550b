#include "wire-decimal.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void
a_decimal_is_scaled_exactly_and_rounded_half_away_from_zero (void **state)
{
  static const struct
  {
    const char *text;
    int scale;
    int64_t value;
  } cases[] = {
    { "0", 3, 0 },
    { "12", 0, 12 },
    { "-12.5", 3, -12500 },
    { "+.5", 3, 500 },
    { "5.", 3, 5000 },
    { "1700000000123456.789", 3, INT64_C (1700000000123456789) },
    { "1.700000000123456789e15", 3, INT64_C (1700000000123456789) },
    { "1700000000123456789E-3", 3, INT64_C (1700000000123456789) },
    { "0.0004", 3, 0 },
    { "0.0005", 3, 1 },
    { "-0.0005", 3, -1 },
    { "0.5", 0, 1 },
    { "5e-4", 3, 1 },
    { "5e-5", 3, 0 },
    { "0.28999999999999998", 3, 290 },
    { "0e99999999999999999999", 3, 0 },
    { "1e-99999999999999999999", 3, 0 },
    { "000000000000000000000000001", 0, 1 },
    { "9223372036854775807", 0, INT64_MAX },
    { "-9223372036854775808", 0, INT64_MIN },
  };

  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    {
      int64_t value = -7;

      assert_true (
          wire_decimal_parse (cases[i].text, strlen (cases[i].text), cases[i].scale, &value));
      assert_int_equal (value, cases[i].value);
    }
}

static void
what_is_no_number_or_too_large_is_refused (void **state)
{
  static const char *const texts[] = {
    "",
    "-",
    ".",
    "e3",
    "1e",
    "1e+",
    "1.2.3",
    "0x10",
    "1 ",
    "NaN",
    "9223372036854775808",
    "9223372036854775807.5",
    "-9223372036854775809",
    "1e19",
    "1e99999999999999999999",
  };

  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    {
      int64_t value;

      assert_false (wire_decimal_parse (texts[i], strlen (texts[i]), 0, &value));
    }
}

static void
plain_digits_are_read_as_the_general_parser_reads_them (void **state)
{
  char text[] = "9081726354453627180";
  int64_t value;
  int64_t expected;

  for (size_t length = 1; length <= 18; length++)
    {
      assert_true (wire_decimal_parse_digits (text, length, &value));
      assert_true (wire_decimal_parse (text, length, 0, &expected));
      assert_int_equal (value, expected);
    }
  assert_false (wire_decimal_parse_digits (text, 0, &value));
  assert_false (wire_decimal_parse_digits (text, 19, &value));
  for (size_t at = 0; at < 7; at++)
    for (int byte = UINT8_MAX; byte >= 0; byte--)
      {
        char changed[] = "9090909";

        changed[at] = (char) byte;
        assert_int_equal (wire_decimal_parse_digits (changed, 7, &value),
                          byte >= '0' && byte <= '9');
      }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (a_decimal_is_scaled_exactly_and_rounded_half_away_from_zero),
    cmocka_unit_test (what_is_no_number_or_too_large_is_refused),
    cmocka_unit_test (plain_digits_are_read_as_the_general_parser_reads_them),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
