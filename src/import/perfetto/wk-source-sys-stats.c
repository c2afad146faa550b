/* The whole system's counters, polled from /proc and /sys. Each entry of a list is an event, so
 * that a sample's details are its own. */

#include "wk-kernel-counters.h"
#include "wk-packet-reader.h"
#include "wk-source-kit.h"

#define PACKET_SYS_STATS 7
#define KIBIBYTE 1024
#define SECTOR 512
#define USUAL_PAGE 4096
#define MOST_ORDERS 32
#define MILLIDEGREES_PER_DEGREE 1000

enum
{
  STATS_MEMINFO = 1,
  STATS_VMSTAT,
  STATS_CPU_TIMES,
  STATS_FORKS,
  STATS_IRQ_TOTAL,
  STATS_IRQ,
  STATS_SOFTIRQ_TOTAL,
  STATS_SOFTIRQ,
  STATS_END_TIME,
  STATS_DEVFREQ,
  STATS_CPU_FREQUENCY,
  STATS_BUDDYINFO,
  STATS_DISK,
  STATS_PRESSURE,
  STATS_THERMAL,
  STATS_CPU_IDLE,
  STATS_GPU_FREQUENCY,
  STATS_SLAB,
  N_STATS_FIELDS
};

/* Most entries are a key and a value. */
enum
{
  KEY = 1,
  VALUE,
  BUDDY_ZONE = 2,
  BUDDY_COUNTS = 3,
  THERMAL_TYPE = 3,
  SLAB_COUNT = 3,
  N_ENTRY_FIELDS = 10
};

typedef struct
{
  const WkPacket *packet;
  WkRecord record;
  guint32 number; /* its field in SysStats */
  WireBytes bytes;
  WireField fields[N_ENTRY_FIELDS];
} Entry;

static const WkTrackKind event_count = { WK_TRACK_SYSTEM_COUNTER, NULL, "/s", 1 };
static const WkTrackKind time_spent = { WK_TRACK_SYSTEM_COUNTER, "ns", WK_PERCENT_OF_TIME };
static const WkTrackKind cpu_time = { WK_TRACK_CPU_TIMES, "ns", WK_PERCENT_OF_TIME };

static WkGroupId
group_in (const Entry *entry, WkGroupId parent, WkStringId name)
{
  return wk_track_set_group (entry->packet->state, entry->packet, name, parent);
}

static WkGroupId
family (const Entry *entry, const char *name)
{
  return group_in (entry, 0, wk_packet_literal (entry->packet, name));
}

static void
add (Entry *entry, const WkTrackKind *kind, WkGroupId group, WkStringId name, gint64 value)
{
  entry->record.track = wk_track_set_track (entry->packet->state, entry->packet, kind, group, name);
  wk_packet_add_integer (entry->packet, &entry->record, value);
}

static gint64
value_of (const Entry *entry, guint32 number, gint64 factor)
{
  return wk_scale ((gint64) entry->fields[number].value, factor);
}

static WkStringId
key_of (const Entry *entry, const char *known, const char *family_name)
{
  if (known != NULL)
    return wk_packet_literal (entry->packet, known);
  return wk_packet_format (entry->packet, "%s.%" G_GINT64_FORMAT, family_name,
                           value_of (entry, KEY, 1));
}

/* ---- Memory ---- */

static void
read_meminfo (Entry *entry)
{
  static const WkTrackKind kind = { WK_TRACK_MEMINFO };

  add (entry, &kind, 0,
       key_of (entry, WK_NAME_IN (wk_meminfo_keys, entry->fields[KEY].value), "meminfo"),
       value_of (entry, VALUE, KIBIBYTE));
}

static void
read_vmstat (Entry *entry)
{
  static const WkTrackKind kinds[] = { { WK_TRACK_VMSTAT }, { WK_TRACK_VMSTAT, NULL, "/s", 1 } };
  const char *key = WK_NAME_IN (wk_vmstat_keys, entry->fields[KEY].value);

  add (entry, &kinds[key != NULL && wk_vmstat_is_cumulative (key)], family (entry, "vmstat"),
       key_of (entry, key, "vmstat"), value_of (entry, VALUE, 1));
}

static gint64
page_size (const Entry *entry)
{
  return entry->packet->reader->page_size != 0 ? entry->packet->reader->page_size : USUAL_PAGE;
}

/* How many free blocks a zone has of each size. */
static void
read_buddyinfo (Entry *entry)
{
  static const WkTrackKind kind = { WK_TRACK_GLOBAL_MEMORY, "blocks" };
  const WireBytes node = entry->fields[KEY].bytes;
  const WireBytes zone = entry->fields[BUDDY_ZONE].bytes;
  const WkGroupId group = group_in (
      entry, family (entry, "buddyinfo"),
      wk_packet_format (entry->packet, "Node %.*s %.*s", WK_TEXT_OF (node), WK_TEXT_OF (zone)));
  WireNumbers counts = { entry->bytes, BUDDY_COUNTS, WIRE_VARINT };
  guint64 count;

  for (guint order = 0; order < MOST_ORDERS && wire_next_number (&counts, &count); order++)
    add (entry, &kind, group,
         wk_packet_format (entry->packet, "mem.buddyinfo[%.*s][%.*s][%" G_GINT64_FORMAT " kB]",
                           WK_TEXT_OF (node), WK_TEXT_OF (zone),
                           page_size (entry) / KIBIBYTE << order),
         (guint32) count);
}

static void
read_slab (Entry *entry)
{
  static const WkTrackKind kind = { WK_TRACK_GLOBAL_MEMORY };

  add (entry, &kind, family (entry, "slabinfo"),
       wk_packet_format (entry->packet, "mem.slab.%.*s", WK_TEXT_OF (entry->fields[KEY].bytes)),
       wk_scale (value_of (entry, VALUE, page_size (entry)), value_of (entry, SLAB_COUNT, 1)));
}

/* ---- CPUs ---- */

static const WkSchema cpu_times[] = {
  { KEY, "cpu_id" },     { 2, "user_ns" },
  { 3, "user_nice_ns" }, { 4, "system_mode_ns" },
  { 5, "idle_ns" },      { 6, "io_wait_ns" },
  { 7, "irq_ns" },       { 8, "softirq_ns" },
  { 9, "steal_ns" },     { 0 },
};

static WkGroupId
cpu_group (const Entry *entry)
{
  return group_in (entry, 0,
                   wk_packet_format (entry->packet, "CPU %u", (guint32) entry->fields[KEY].value));
}

static void
read_cpu_times (Entry *entry)
{
  const WkGroupId group = cpu_group (entry);

  for (const WkSchema *time = &cpu_times[1]; time->number != 0; time++)
    if (entry->fields[time->number].number != 0)
      add (entry, &cpu_time, group, wk_packet_format (entry->packet, "cpu.times.%s", time->name),
           value_of (entry, time->number, 1));
}

static void
read_cpu_idle (Entry *entry)
{
  WireField state;

  for (WireBytes rest = entry->bytes; wire_next_numbered (&rest, VALUE, &state);)
    {
      const WireBytes name = wire_find (state.bytes, KEY).bytes;

      add (entry, &cpu_time, cpu_group (entry),
           wk_packet_format (entry->packet, "cpuidle%u.%.*s", (guint32) entry->fields[KEY].value,
                             WK_TEXT_OF (name)),
           wk_scale ((gint64) wire_find (state.bytes, VALUE).value, WK_USEC));
    }
}

static void
read_interrupts (Entry *entry)
{
  const gboolean is_soft = entry->number == STATS_SOFTIRQ;

  add (entry, &event_count, family (entry, is_soft ? "softirqs" : "interrupts"),
       wk_packet_format (entry->packet, "%s (id: %d)", is_soft ? "num_softirq" : "num_irq",
                         (gint32) entry->fields[KEY].value),
       value_of (entry, VALUE, 1));
}

static const char *const resources[] = { NULL,      "cpu.some", "cpu.full", "io.some",
                                         "io.full", "mem.some", "mem.full" };

static void
read_pressure (Entry *entry)
{
  const char *resource = WK_NAME_IN (resources, entry->fields[KEY].value);

  add (entry, &time_spent, family (entry, "pressure"),
       resource != NULL ? wk_packet_format (entry->packet, "psi.%s", resource)
                        : key_of (entry, NULL, "psi"),
       value_of (entry, VALUE, 1));
}

/* ---- Devices ---- */

/* These two go on the tracks that the kernel's events have. */

static void
add_named (Entry *entry, WkTrackType type, WireBytes device, const char *suffix, gint64 value)
{
  entry->record.track = type;
  entry->record.counter.name =
      wk_packet_format (entry->packet, "%.*s %s", WK_TEXT_OF (device), suffix);
  wk_packet_add_integer (entry->packet, &entry->record, value);
}

static void
read_thermal (Entry *entry)
{
  const guint32 name = entry->fields[THERMAL_TYPE].number != 0 ? THERMAL_TYPE : KEY;

  if (entry->fields[VALUE].number != 0)
    add_named (entry, WK_TRACK_TEMPERATURE, entry->fields[name].bytes, "Temperature",
               value_of (entry, VALUE, MILLIDEGREES_PER_DEGREE));
}

/* The value is the driver's own. The kernel means hertz by it. */
static void
read_devfreq (Entry *entry)
{
  add_named (entry, WK_TRACK_CLOCK_RATE, entry->fields[KEY].bytes, "Frequency",
             value_of (entry, VALUE, 1));
}

static void
read_disk (Entry *entry)
{
  static const WkTrackKind bytes = { WK_TRACK_SYSTEM_COUNTER, "bytes", "bytes/s", 1 };
  static const struct
  {
    const char *name;
    const WkTrackKind *kind;
    gint64 factor;
  } counters[] = {
    { "read_bytes", &bytes, SECTOR },    { "read_time", &time_spent, WK_MSEC },
    { "write_bytes", &bytes, SECTOR },   { "write_time", &time_spent, WK_MSEC },
    { "discard_bytes", &bytes, SECTOR }, { "discard_time", &time_spent, WK_MSEC },
    { "flush_count", &event_count, 1 },  { "flush_time", &time_spent, WK_MSEC },
  };
  const WireBytes device = entry->fields[KEY].bytes;
  const WkGroupId group =
      group_in (entry, family (entry, "diskstats"), wk_packet_string (entry->packet, device));

  for (guint i = 0; i < G_N_ELEMENTS (counters); i++)
    if (entry->fields[VALUE + i].number != 0)
      add (entry, counters[i].kind, group,
           wk_packet_format (entry->packet, "diskstat.[%.*s].%s", WK_TEXT_OF (device),
                             counters[i].name),
           value_of (entry, VALUE + i, counters[i].factor));
}

/* ---- The packet ---- */

#define ENTRY(...)                                                                                 \
  WK_FIELD_HIDDEN, .message = (const WkSchema[])                                                   \
  {                                                                                                \
    __VA_ARGS__, { 0 }                                                                             \
  }

/* The lists are hidden in the packet's own event. */
/* clang-format off */
static const WkSchema stats[] = {
  { STATS_MEMINFO, "meminfo", ENTRY (
    { KEY, "key", WK_ENUM (wk_meminfo_keys) }, { VALUE, "value_kb" }) },
  { STATS_VMSTAT, "vmstat", ENTRY ({ KEY, "key", WK_ENUM (wk_vmstat_keys) }, { VALUE, "value" }) },
  { STATS_CPU_TIMES, "cpu_stat", WK_FIELD_HIDDEN, .message = cpu_times },
  { STATS_FORKS, "num_forks" },
  { STATS_IRQ_TOTAL, "num_irq_total" },
  { STATS_IRQ, "num_irq", ENTRY ({ KEY, "irq" }, { VALUE, "count" }) },
  { STATS_SOFTIRQ_TOTAL, "num_softirq_total" },
  { STATS_SOFTIRQ, "num_softirq", ENTRY ({ KEY, "irq" }, { VALUE, "count" }) },
  { STATS_END_TIME, "collection_end_timestamp" },
  { STATS_DEVFREQ, "devfreq", ENTRY ({ KEY, "device", WK_FIELD_STRING }, { VALUE, "cur_freq" }) },
  { STATS_CPU_FREQUENCY, "cpufreq_khz", .is_repeated = TRUE },
  { STATS_BUDDYINFO, "buddy_info", ENTRY (
    { KEY, "node", WK_FIELD_STRING }, { BUDDY_ZONE, "zone", WK_FIELD_STRING },
    { BUDDY_COUNTS, "order_pages", .is_repeated = TRUE }) },
  { STATS_DISK, "disk_stat", ENTRY (
    { KEY, "device_name", WK_FIELD_STRING }, { 2, "read_sectors" }, { 3, "read_time_ms" },
    { 4, "write_sectors" }, { 5, "write_time_ms" }, { 6, "discard_sectors" },
    { 7, "discard_time_ms" }, { 8, "flush_count" }, { 9, "flush_time_ms" }) },
  { STATS_PRESSURE, "psi", ENTRY (
    { KEY, "resource", WK_ENUM (resources) }, { VALUE, "total_ns" }) },
  { STATS_THERMAL, "thermal_zone", ENTRY (
    { KEY, "name", WK_FIELD_STRING }, { VALUE, "temp" },
    { THERMAL_TYPE, "type", WK_FIELD_STRING }) },
  { STATS_CPU_IDLE, "cpuidle_state", ENTRY (
    { KEY, "cpu_id" },
    { VALUE, "states", WK_FIELD_MESSAGE, TRUE, (const WkSchema[]){
      { KEY, "state", WK_FIELD_STRING }, { VALUE, "duration_us" }, { 0 } } }) },
  { STATS_GPU_FREQUENCY, "gpufreq_mhz", .is_repeated = TRUE },
  { STATS_SLAB, "slab_info", ENTRY (
    { KEY, "name", WK_FIELD_STRING }, { VALUE, "pages_per_slab" }, { SLAB_COUNT, "num_slabs" }) },
  { 0 },
};
/* clang-format on */

/* What is no list of entries is one event. */
static void
read_plain_fields (const WkPacket *packet)
{
  static const guint32 totals[] = { STATS_FORKS, STATS_IRQ_TOTAL, STATS_SOFTIRQ_TOTAL };
  static const WkTrackKind gpu_clock = { WK_TRACK_GPU_COUNTER, "MHz" };
  Entry entry = { packet, wk_packet_record (packet, wk_packet_literal (packet, "sys_stats"),
                                            packet->payload) };
  WireNumbers cpus = { packet->payload, STATS_CPU_FREQUENCY, WIRE_VARINT };
  WireNumbers gpus = { packet->payload, STATS_GPU_FREQUENCY, WIRE_VARINT };
  guint64 frequency;

  wire_read (packet->payload, entry.fields, N_ENTRY_FIELDS);
  for (guint i = 0; i < G_N_ELEMENTS (totals); i++)
    if (entry.fields[totals[i]].number != 0)
      add (&entry, &event_count, 0, wk_packet_literal (packet, stats[totals[i] - 1].name),
           value_of (&entry, totals[i], 1));
  for (guint gpu = 0; wire_next_number (&gpus, &frequency); gpu++)
    add (&entry, &gpu_clock, 0, wk_packet_format (packet, "GPU %u Frequency", gpu),
         (gint64) frequency);

  /* A CPU that is offline or cannot be read has 0. */
  entry.record.track = WK_TRACK_CPU_FREQUENCY;
  for (gint32 cpu = 0; cpu < WK_MOST_CPUS && wire_next_number (&cpus, &frequency); cpu++)
    {
      entry.record.counter.owner = cpu;
      if ((guint32) frequency != 0)
        wk_packet_add_integer (packet, &entry.record, (guint32) frequency);
    }
}

static gboolean
read_stats (WkPacket *packet)
{
  static void (*const readers[N_STATS_FIELDS]) (Entry *) = {
    [STATS_MEMINFO] = read_meminfo,     [STATS_VMSTAT] = read_vmstat,
    [STATS_CPU_TIMES] = read_cpu_times, [STATS_IRQ] = read_interrupts,
    [STATS_SOFTIRQ] = read_interrupts,  [STATS_DEVFREQ] = read_devfreq,
    [STATS_BUDDYINFO] = read_buddyinfo, [STATS_DISK] = read_disk,
    [STATS_PRESSURE] = read_pressure,   [STATS_THERMAL] = read_thermal,
    [STATS_CPU_IDLE] = read_cpu_idle,   [STATS_SLAB] = read_slab,
  };
  gboolean is_sound = TRUE;
  WireField field;

  for (WireBytes rest = packet->payload; wire_next (&rest, &field);)
    if (field.number >= N_STATS_FIELDS)
      wk_packet_count (packet, WK_FAULT_UNKNOWN_PACKET, 1, "linux.sys_stats");
    else if (readers[field.number] != NULL)
      {
        const WkStringId event = wk_packet_literal (packet, stats[field.number - 1].name);
        Entry entry = { packet, wk_packet_record (packet, event, field.bytes), field.number,
                        field.bytes };

        if (field.type == WIRE_BYTES && wire_read (field.bytes, entry.fields, N_ENTRY_FIELDS))
          readers[field.number](&entry);
        else
          is_sound = FALSE;
      }
  read_plain_fields (packet);
  return is_sound;
}

const WkDataSource wk_source_sys_stats = {
  .name = "linux.sys_stats",
  .kinds = { { PACKET_SYS_STATS, read_stats, stats } },
  .new_state = wk_track_set_new,
  .free_state = wk_track_set_free,
};
