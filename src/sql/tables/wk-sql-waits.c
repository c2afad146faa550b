/* Waits for locks, and binder calls. Their ids are those of the waiting threads' slices. */

#include <glib/gi18n.h>

#include "wk-binder-calls.h"
#include "wk-locks.h"
#include "wk-lookup.h"
#include "wk-sql-catalog.h"

/* @listed has each lane's rows together, in order. No run may span two lanes. */
static void
add_rows (const WkTrace *trace, const GArray *listed, GArray *runs)
{
  const WkLane *lane = NULL;

  for (guint i = 0; i < listed->len; i++)
    {
      const WkRow row = g_array_index (listed, WkRow, i);

      if (lane != NULL && row < lane->end)
        wk_sql_add_id (runs, row);
      else
        {
          lane = wk_row_lane (trace, row);
          wk_sql_add_run (runs, row, row + 1);
        }
    }
}

static WkCell
upid_cell (const WkTrace *trace, WkUtid utid)
{
  return wk_id_cell (utid != WK_NONE ? trace->threads[utid].upid : WK_NONE);
}

/* A cell's text has to outlive the row. A trace has few methods. */
static WkCell
kept_cell (const char *text)
{
  return wk_optional_text_cell (g_intern_string (text));
}

static WkCell
get_own_tid (WkSqlRow *row)
{
  return wk_tid_cell (row->trace, wk_sql_track (row)->owner);
}

static WkCell
get_own_upid (WkSqlRow *row)
{
  return upid_cell (row->trace, wk_sql_track (row)->owner);
}

/* ---- Locks ---- */

static void
list_lock_waits (const WkTrace *trace, GArray *runs)
{
  g_autoptr (GArray) waits = wk_find_lock_waits (trace);

  add_rows (trace, waits, runs);
}

#define WAIT_COLUMN(name, read, value)                                                             \
  static WkCell name (WkSqlRow *row)                                                               \
  {                                                                                                \
    g_autoptr (WkLockWait) wait = read (row->trace, row->id);                                      \
    return value;                                                                                  \
  }
#define LOCK_COLUMN(name, value) WAIT_COLUMN (name, wk_lock_wait_read, value)
#define OWNER_COLUMN(name, value) WAIT_COLUMN (name, wk_lock_wait_new, value)

static const char *const lock_kinds[] = { "monitor", "runtime", "pthread", "gc" };

LOCK_COLUMN (get_kind, WK_TEXT_CELL (lock_kinds[wait->kind]))
LOCK_COLUMN (get_lock_name, kept_cell (wait->lock_name))
OWNER_COLUMN (get_owner_tid, wk_natural_cell (wait->owner_tid))
OWNER_COLUMN (get_owner_utid, wk_id_cell (wait->owner))
LOCK_COLUMN (get_blocked_method, kept_cell (wait->blocked_site.method))
LOCK_COLUMN (get_blocked_source, kept_cell (wait->blocked_site.location))
LOCK_COLUMN (get_owner_method, kept_cell (wait->owner_site.method))
LOCK_COLUMN (get_owner_source, kept_cell (wait->owner_site.location))
LOCK_COLUMN (get_waiters, wk_natural_cell (wait->waiters))

static const WkSqlColumn lock_columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_ROW, WK_SQL_ID },
  WK_SQL_TIME_COLUMNS,
  { "kind", WK_SQL_TEXT, get_kind },
  { "lock_name", WK_SQL_TEXT, get_lock_name },
  { "upid", WK_SQL_INTEGER, get_own_upid, WK_SQL_UPID, WK_SQL_PER_RUN },
  { "blocked_tid", WK_SQL_INTEGER, get_own_tid, WK_SQL_TID, WK_SQL_PER_RUN },
  { "blocked_utid", WK_SQL_INTEGER, wk_sql_get_track_owner, WK_SQL_UTID, WK_SQL_PER_RUN },
  { "owner_tid", WK_SQL_INTEGER, get_owner_tid, WK_SQL_TID },
  { "owner_utid", WK_SQL_INTEGER, get_owner_utid, WK_SQL_UTID },
  { "blocked_method", WK_SQL_TEXT, get_blocked_method, WK_SQL_MANY },
  { "blocked_source", WK_SQL_TEXT, get_blocked_source, WK_SQL_MANY },
  { "owner_method", WK_SQL_TEXT, get_owner_method, WK_SQL_MANY },
  { "owner_source", WK_SQL_TEXT, get_owner_source, WK_SQL_MANY },
  { "waiters", WK_SQL_INTEGER, get_waiters },
  { NULL },
};

const WkSqlTable wk_sql_lock_contention_table = {
  .name = "lock_contention",
  .summary = N_ ("Waits for locks, with their owners and call sites"),
  .list_runs = list_lock_waits,
  .columns = lock_columns,
};

/* ---- Binder ---- */

static void
list_calls (const WkTrace *trace, GArray *runs)
{
  g_autoptr (GArray) calls = wk_find_binder_calls (trace);

  add_rows (trace, calls, runs);
}

static WkBinderCall
call_of (const WkSqlRow *row)
{
  WkBinderCall call = { 0 };

  wk_binder_call_of (row->trace, row->id, &call);
  return call;
}

static WkUtid
server_of (const WkSqlRow *row)
{
  const WkRow served = call_of (row).served;

  return served != WK_NONE ? wk_row_thread (row->trace, served) : WK_NONE;
}

static WkBinderTimes
times_of (const WkSqlRow *row)
{
  const WkBinderCall call = call_of (row);

  return wk_binder_call_times (row->trace, &call);
}

#define CALL_COLUMN(name, value)                                                                   \
  static WkCell name (WkSqlRow *row) { return value; }

CALL_COLUMN (get_one_way, WK_INTEGER_CELL (call_of (row).is_one_way))
CALL_COLUMN (get_served, wk_id_cell (call_of (row).served))
CALL_COLUMN (get_server_tid, wk_tid_cell (row->trace, server_of (row)))
CALL_COLUMN (get_server_utid, wk_id_cell (server_of (row)))
CALL_COLUMN (get_server_upid, upid_cell (row->trace, server_of (row)))
CALL_COLUMN (get_delivery, wk_natural_cell (times_of (row).delivery))
CALL_COLUMN (get_serving, wk_natural_cell (times_of (row).serving))
CALL_COLUMN (get_return, wk_natural_cell (times_of (row).returning))

static WkCell
get_method (WkSqlRow *row)
{
  const WkBinderCall call = call_of (row);
  g_autofree char *method = wk_binder_call_method (row->trace, &call);

  return kept_cell (method);
}

static WkCell
get_busy_pool (WkSqlRow *row)
{
  const WkBinderCall call = call_of (row);

  return WK_INTEGER_CELL (wk_binder_call_busy_pool (row->trace, &call) > 0);
}

static const WkSqlColumn call_columns[] = {
  { "id", WK_SQL_INTEGER, wk_sql_get_id, WK_SQL_ROW, WK_SQL_ID },
  WK_SQL_TIME_COLUMNS,
  { "one_way", WK_SQL_INTEGER, get_one_way },
  { "method", WK_SQL_TEXT, get_method, WK_SQL_MANY },
  { "client_tid", WK_SQL_INTEGER, get_own_tid, WK_SQL_TID, WK_SQL_PER_RUN },
  { "client_utid", WK_SQL_INTEGER, wk_sql_get_track_owner, WK_SQL_UTID, WK_SQL_PER_RUN },
  { "client_upid", WK_SQL_INTEGER, get_own_upid, WK_SQL_UPID, WK_SQL_PER_RUN },
  { "server_tid", WK_SQL_INTEGER, get_server_tid, WK_SQL_TID },
  { "server_utid", WK_SQL_INTEGER, get_server_utid, WK_SQL_UTID },
  { "server_upid", WK_SQL_INTEGER, get_server_upid, WK_SQL_UPID },
  { "server_slice_id", WK_SQL_INTEGER, get_served, WK_SQL_ROW },
  { "delivery_dur", WK_SQL_INTEGER, get_delivery, WK_SQL_MANY },
  { "server_dur", WK_SQL_INTEGER, get_serving, WK_SQL_MANY },
  { "return_dur", WK_SQL_INTEGER, get_return, WK_SQL_MANY },
  { "all_threads_busy", WK_SQL_INTEGER, get_busy_pool },
  { NULL },
};

const WkSqlTable wk_sql_binder_call_table = {
  .name = "binder_call",
  .summary = N_ ("Binder calls, with their servers and where their time went"),
  .list_runs = list_calls,
  .columns = call_columns,
};
