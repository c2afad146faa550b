/* Targets that read a file as a trace. */

#include "art/wk-art.h"
#include "fuzz.h"
#include "matrix/wk-matrix.h"
#include "matrix/wk-method-map.h"
#include "perfetto/wk-perfetto.h"
#include "stacks/wk-stacks.h"
#include "systrace/wk-systrace.h"
#include "wk-dat-stream.h"
#include "wk-hash.h"
#include "json/wk-json.h"

/* A few bytes can rightly expand to far more, which is slow and shows nothing new. */
#define MOST_CONTENT ((gsize) 1024 * 1024)

/* Names the methods that the seeds' Matrix reports have. */
static const char matrix_rows[] = "0,1,1,30\n1,2,1,20\n2,3,1,10\n1,7,2,5\n";
static const char matrix_mapping[] = "1,1,a.B c ()V\n2,9,a.B d (I)Z\n3,1,e.F <init> ()V\n";

static void
load (const guint8 *data, gsize size, const char *mapping, guint32 choice)
{
  g_autofree char *path = fuzz_write ("trace", data, size);
  g_autoptr (WkTrace) trace = fuzz_load (path, mapping);

  if (trace != NULL)
    fuzz_exercise (trace, choice);
}

static void
load_alone (const guint8 *data, gsize size)
{
  load (data, size, NULL, (guint32) XXH3_64bits (data, size));
}

void
fuzz_kernel_text (const guint8 *data, gsize size)
{
  if (wk_systrace_sniff_text (data, size) || wk_systrace_sniff_page (data, size) ||
      wk_systrace_sniff_html (data, size))
    load_alone (data, size);
}

void
fuzz_perfetto (const guint8 *data, gsize size)
{
  if (wk_perfetto_sniff (data, size))
    load_alone (data, size);
}

void
fuzz_json (const guint8 *data, gsize size)
{
  if (wk_json_sniff_trace (data, size) || wk_json_sniff_any (data, size))
    load_alone (data, size);
}

void
fuzz_calls (const guint8 *data, gsize size)
{
  const guint32 choice = (guint32) XXH3_64bits (data, size);
  g_autofree char *mapping = NULL;

  if (wk_method_map_sniff (data, size))
    {
      mapping = fuzz_write ("mapping", data, size);
      load ((const guint8 *) matrix_rows, strlen (matrix_rows), mapping, choice);
    }
  else if (wk_matrix_sniff (data, size) || wk_matrix_sniff_log (data, size))
    {
      mapping = fuzz_write ("mapping", matrix_mapping, strlen (matrix_mapping));
      load (data, size, mapping, choice);
    }
  else if (wk_art_sniff (data, size) || wk_simpleperf_sniff (data, size) ||
           wk_perf_sniff (data, size) || wk_dtrace_sniff (data, size) ||
           wk_folded_sniff (data, size) || wk_folded_sniff_flat (data, size))
    load (data, size, NULL, choice);
}

/* Takes any input, so that every sniffer sees it. What is wrapped is read but not loaded. */
void
fuzz_containers (const guint8 *data, gsize size)
{
  static guint8 content[MOST_CONTENT];
  g_autofree char *path = fuzz_write ("trace", data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (WkSource) source = NULL;
  const char *damage;
  gssize length;

  wk_import_accepts (data, size);
  if (wk_dat_detect (data, size))
    return;
  source = wk_source_open (path, wk_import_accepts, NULL, &error);
  g_assert_true ((source == NULL) == (error != NULL));
  if (source == NULL)
    return;
  length = wk_source_read (source, content, sizeof content, &error);
  g_assert_true ((length < 0) == (error != NULL));
  damage = wk_source_damage (source);
  g_assert_true (damage == NULL || g_utf8_validate (damage, -1, NULL));
}

/* The helper may crash or loop. What counts is that the load ends, with a trace or an error. */
void
fuzz_dat (const guint8 *data, gsize size)
{
  if (wk_dat_detect (data, size))
    load_alone (data, size);
}
