/* Adds up waits for locks by site, and binder calls by server and method. */

#include "wk-binder-calls.h"
#include "wk-locks.h"
#include "wk-lookup.h"
#include "wk-stats-private.h"
#include "wk-three-way.h"
#include "wk-time-sum.h"

typedef struct
{
  WkStats *stats;
  GHashTable *places; /* of the groups, by a text of all that tells them apart */
  GString *key;
  GError **error;
  gboolean failed;
} Waits;

static const char *
keep_text (WkStats *stats, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (stats->texts, text) : NULL;
}

/* Counts @row in the group that is like @site, and returns that; or NULL if @row never ended,
 * or if it failed. */
static WkGroup *
add_to_site (Waits *waits, WkRow row, WkGroup site)
{
  WkStats *stats = waits->stats;
  const WkTime length = wk_stats_clip (stats, row);
  WkGroup *group;
  guint place;

  site.wait.name = keep_text (stats, site.wait.name);
  site.wait.held_in = keep_text (stats, site.wait.held_in);
  g_string_printf (waits->key, "%u %d %p %p", site.wait.upid, site.wait.is_one_way, site.wait.name,
                   site.wait.held_in);
  place = GPOINTER_TO_UINT (g_hash_table_lookup (waits->places, waits->key->str));
  if (place == 0)
    {
      site.key.id = stats->n_groups;
      waits->failed = !wk_stats_add_group (stats, site, waits->error);
      if (waits->failed)
        return NULL;
      place = stats->n_groups;
      g_hash_table_insert (waits->places, g_strdup (waits->key->str), GUINT_TO_POINTER (place));
    }
  group = wk_stats_group (stats, place - 1);
  g_array_append_vals (stats->waits, &(WkWait){ row, group->key.id }, 1);

  if (stats->trace->data[row].flags & WK_ROW_UNFINISHED)
    {
      group->n_unfinished++;
      return NULL;
    }
  group->count++;
  group->total += length;
  group->wait.longest = MAX (group->wait.longest, length);
  return group;
}

static char *
short_name (const WkCallSite *site)
{
  return site->method != NULL ? wk_method_short_name (site->method) : NULL;
}

static gboolean
add_lock_wait (WkRow row, WkKey key, gpointer user_data)
{
  Waits *waits = user_data;
  const WkTrace *trace = waits->stats->trace;
  g_autoptr (WkLockWait) wait = wk_lock_wait_read (trace, row);
  g_autofree char *wanted_in = short_name (&wait->blocked_site);
  g_autofree char *held_in = short_name (&wait->owner_site);
  const WkUpid upid = trace->threads[wait->blocked].upid;
  WkGroup *group =
      add_to_site (waits, row,
                   (WkGroup){ .wait = { .name = wanted_in != NULL ? wanted_in : wait->lock_name,
                                        .held_in = held_in,
                                        .upid = upid } });

  if (group != NULL && upid != WK_NONE && trace->processes[upid].main_thread == wait->blocked)
    wk_time_add (&group->wait.on_main, wk_stats_clip (waits->stats, row));
  return !waits->failed;
}

/* The parts are cut to the region, and to the client's wait, so that they add up to that. A one-way
 * call has only its delivery, which nobody waits for. */
static void
add_parts (const WkStats *stats, const WkBinderCall *call, WkGroup *group)
{
  const WkRange whole = wk_row_range (stats->trace, call->call);
  const WkRange served = wk_row_range (stats->trace, call->served);
  const WkTime cuts[] = { whole.start, CLAMP (served.start, whole.start, whole.end),
                          CLAMP (served.end, whole.start, whole.end), whole.end };

  if (call->is_one_way)
    wk_time_add (&group->wait.parts[0], wk_range_overlap (stats->range, whole.start, served.start));
  for (guint i = 0; !call->is_one_way && i < G_N_ELEMENTS (group->wait.parts); i++)
    wk_time_add (&group->wait.parts[i], wk_range_overlap (stats->range, cuts[i], cuts[i + 1]));
}

static gboolean
add_binder_call (WkRow row, WkKey key, gpointer user_data)
{
  Waits *waits = user_data;
  const WkTrace *trace = waits->stats->trace;
  g_autofree char *method = NULL;
  WkGroup site = { .wait.upid = WK_NONE };
  WkBinderCall call;
  WkGroup *group;

  wk_binder_call_of (trace, row, &call);
  method = wk_binder_call_method (trace, &call);
  site.wait.name = method;
  site.wait.is_one_way = call.is_one_way;
  if (call.served != WK_NONE)
    site.wait.upid = trace->threads[wk_row_thread (trace, call.served)].upid;
  group = add_to_site (waits, row, site);
  if (group != NULL && call.served != WK_NONE)
    {
      add_parts (waits->stats, &call, group);
      group->wait.n_busy += wk_binder_call_busy_pool (trace, &call) > 0;
    }
  return !waits->failed;
}

static int
largest_first (gconstpointer a, gconstpointer b, gpointer unused)
{
  const WkSum first = ((const WkGroup *) a)->total;
  const WkSum second = ((const WkGroup *) b)->total;

  return WK_THREE_WAY (second, first);
}

gboolean
wk_stats_add_up_waits (WkStats *stats, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) key = g_string_new (NULL);
  Waits waits = { stats, places, key, error };

  stats->texts = g_string_chunk_new (4096);
  stats->waits = g_array_new (FALSE, FALSE, sizeof (WkWait));
  wk_stats_scan (stats, stats->kind == WK_STATS_LOCK ? add_lock_wait : add_binder_call, &waits,
                 cancellable);
  /* This is the order of ties, such as all sites at which no main thread waited. */
  wk_stats_sort_groups (stats, largest_first);
  return !waits.failed;
}
