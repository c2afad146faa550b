/* The battery, and what a device's power monitor measures: the energy used on each rail, an
 * estimate for each subsystem, and the time that each has spent in each of its states.
 * linux.sysfs_power writes the same battery packets as android.power. */

#include <math.h>

#include "wk-source-kit.h"

#define MICROVOLTS_PER_VOLT 1000000
#define PICOWATTS_PER_MILLIWATT 1e9

enum
{
  PACKET_BATTERY = 38,
  PACKET_RAILS = 40,
  PACKET_ENERGY = 77,
  PACKET_RESIDENCY = 91,
};

enum
{
  BATTERY_CHARGE = 1,
  BATTERY_PERCENT,
  BATTERY_CURRENT,
  BATTERY_MEAN_CURRENT,
  BATTERY_NAME,
  BATTERY_ENERGY,
  BATTERY_VOLTAGE,
  N_BATTERY_FIELDS
};

/* Rails and residencies each have a list of descriptors and one of samples. */
enum
{
  DESCRIPTOR = 1,
  SAMPLE,
  RAILS_SESSION,

  RAIL_INDEX = 1,
  RAIL_NAME = 2,
  RAIL_TIME = 2,
  RAIL_ENERGY = 3,

  ENTITY_INDEX = 1,
  ENTITY_STATE_INDEX = 2,
  ENTITY_NAME = 3,
  ENTITY_STATE_NAME = 4,
  ENTITY_TIME = 3,
};

enum
{
  ENERGY_CONSUMER = 2,
  ENERGY_TOTAL,
  ENERGY_OF_UID,
  CONSUMER_ID = 1,
  CONSUMER_NAME = 4,
  SHARE_UID = 1,
  SHARE_ENERGY,
};

typedef struct
{
  WkTrackSet tracks;
  WkIdMap names; /* of rails, consumers and states, by key_of () */
  guint64 n_battery_packets;
} Power;

static const WkTrackKind energy_used = { WK_TRACK_POWER_RAIL, "µJ", "µW", 1, TRUE };

static gpointer
new_power (void)
{
  return g_new0 (Power, 1);
}

static void
free_power (gpointer data)
{
  Power *power = data;

  wk_id_map_clear (&power->tracks.known);
  wk_id_map_clear (&power->names);
  g_free (power);
}

static WkGroupId
group_in (const WkPacket *packet, WkGroupId parent, WkStringId name)
{
  return wk_track_set_group (&((Power *) packet->state)->tracks, packet, name, parent);
}

static guint32
track_in (const WkPacket *packet, const WkTrackKind *kind, WkGroupId group, WkStringId name)
{
  return wk_track_set_track (&((Power *) packet->state)->tracks, packet, kind, group, name);
}

static void
set_name (const WkPacket *packet, guint32 kind, guint64 a, guint64 b, WkStringId name)
{
  wk_id_map_set (&((Power *) packet->state)->names, wk_key (WK_KEY_TRACK, kind, a, b), name);
}

/* A ring buffer may have lost the descriptors, which come once. Then numbers are the names. */
static WkStringId
get_name (const WkPacket *packet, guint32 kind, guint64 a, guint64 b, const char *unknown)
{
  const guint64 name =
      wk_id_map_get (&((Power *) packet->state)->names, wk_key (WK_KEY_TRACK, kind, a, b));

  return name != WK_ID_MAP_ABSENT ? name : wk_packet_format (packet, "%s %u", unknown, (guint32) b);
}

/* ---- The battery ---- */

static WkRecord *
aim (
    const WkPacket *packet, WkRecord *record, WireBytes battery, const char *name, const char *unit)
{
  const WkTrackKind kind = { WK_TRACK_BATTERY, unit };

  record->track = track_in (packet, &kind, 0,
                            wk_packet_format (packet, "batt.%.*s%s%s", WK_TEXT_OF (battery),
                                              wire_is_empty (battery) ? "" : ".", name));
  return record;
}

static gboolean
read_battery (WkPacket *packet)
{
  static const struct
  {
    guint32 number;
    const char *name;
    const char *unit;
  } counters[] = {
    { BATTERY_CHARGE, "charge_uah", "µAh" },          { BATTERY_CURRENT, "current_ua", "µA" },
    { BATTERY_MEAN_CURRENT, "current.avg_ua", "µA" }, { BATTERY_ENERGY, "energy_uwh", "µWh" },
    { BATTERY_VOLTAGE, "voltage_uv", "µV" },
  };
  WkRecord record =
      wk_packet_record (packet, wk_packet_literal (packet, "battery"), packet->payload);
  WireField fields[N_BATTERY_FIELDS];

  ((Power *) packet->state)->n_battery_packets++;
  wire_read (packet->payload, fields, N_BATTERY_FIELDS);

  const WireBytes battery = fields[BATTERY_NAME].bytes;
  const gint64 voltage = (gint64) fields[BATTERY_VOLTAGE].value;

  for (guint i = 0; i < G_N_ELEMENTS (counters); i++)
    if (fields[counters[i].number].number != 0)
      wk_packet_add_integer (packet,
                             aim (packet, &record, battery, counters[i].name, counters[i].unit),
                             (gint64) fields[counters[i].number].value);
  if (fields[BATTERY_PERCENT].number != 0)
    wk_packet_add_real (packet, aim (packet, &record, battery, "capacity_pct", "%"),
                        wire_real (fields[BATTERY_PERCENT]));
  if (voltage > 0 && fields[BATTERY_CHARGE].number == 0 && fields[BATTERY_ENERGY].number != 0)
    wk_packet_add_integer (packet, aim (packet, &record, battery, "charge_uah", "µAh"),
                           wk_scale ((gint64) fields[BATTERY_ENERGY].value, MICROVOLTS_PER_VOLT) /
                               voltage);
  /* Devices differ in the sign of a current that drains. */
  if (voltage > 0 && fields[BATTERY_CURRENT].number != 0)
    wk_packet_add_real (packet, aim (packet, &record, battery, "power_mw", "mW"),
                        fabs ((double) (gint64) fields[BATTERY_CURRENT].value * (double) voltage) /
                            PICOWATTS_PER_MILLIWATT);
  return TRUE;
}

/* ---- Rails ---- */

/* Returns what a Pixel's rail feeds, or NULL. Its regulator's number, in front, differs by model.
 */
static const char *
consumer_of_rail (const char *rail)
{
  static const char *const consumers[][2] = {
    { "M_VDD_CPUCL0", "cpu.little" },
    { "M_VDD_CPUCL0_M", "cpu.little.mem" },
    { "M_VDD_CPUCL1", "cpu.mid" },
    { "M_VDD_CPUCL1_M", "cpu.mid.mem" },
    { "M_VDD_CPUCL2", "cpu.big" },
    { "M_VDD_TPU", "tpu" },
    { "S_VDD_G3D", "gpu" },
    { "S_VDD_G3D_L2", "gpu.l2" },
    { "S_VDD_AOC", "aoc.logic" },
    { "S_VDD_AOC_RET", "aoc.memory" },
    { "M_VDD_INT", "system.fabric" },
    { "M_VDD_MIF", "memory.interface" },
    { "S_VDDQ_MEM", "ddr.a" },
    { "S_VDD2L", "ddr.b" },
    { "S_VDD2L_MEM", "ddr.b" },
    { "S_VDD2H_MEM", "ddr.c" },
    { "S_PLL_MIPI_UFS", "ufs" },
    { "VSYS_PWR_DISP", "display" },
    { "VSYS_PWR_DISPLAY", "display" },
    { "VSYS_PWR_CAMERA", "camera" },
    { "S_VDD_CAM", "multimedia" },
    { "S_UDFPS", "udfps" },
    { "VSYS_PWR_MODEM", "modem" },
    { "VSYS_PWR_RFFE", "radio.frontend" },
    { "VSYS_PWR_MMWAVE", "mmwave" },
    { "VSYS_PWR_WLAN_BT", "wifi.bt" },
    { "S_GNSS_CORE", "gps" },
    { "M_LLDO1", "ldo.main.a" },
    { "M_DISP", "ldo.main.a.display" },
    { "M_LLDO2", "ldo.main.b" },
    { "S_LLDO1", "ldo.sub" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (consumers); i++)
    if (g_str_has_suffix (rail, consumers[i][0]))
      return consumers[i][1];
  return NULL;
}

static gboolean
read_rail (const WkPacket *packet, WireBytes rail)
{
  const WireBytes text = wire_find (rail, RAIL_NAME).bytes;
  g_autofree char *name = g_strdup_printf ("%.*s", WK_TEXT_OF (text));
  const char *consumer = consumer_of_rail (name);

  set_name (packet, PACKET_RAILS, wire_find (packet->payload, RAILS_SESSION).value,
            wire_find (rail, RAIL_INDEX).value,
            consumer != NULL ? wk_packet_format (packet, "power.rails.%s", consumer)
                             : wk_packet_format (packet, "power.%s_uws", name));
  return wire_is_message (rail);
}

static gboolean
read_rails (WkPacket *packet)
{
  const guint64 session = wire_find (packet->payload, RAILS_SESSION).value;
  const WkGroupId group = group_in (packet, 0, wk_packet_literal (packet, "energy since boot"));
  gboolean is_sound = wk_packet_read_each (packet, packet->payload, DESCRIPTOR, read_rail);
  WireField fields[RAIL_ENERGY + 1];
  WireField sample;

  for (WireBytes rest = packet->payload; wire_next_numbered (&rest, SAMPLE, &sample);)
    {
      WkRecord record =
          wk_packet_record (packet, wk_packet_literal (packet, "power_rail"), sample.bytes);

      if (!wire_read (sample.bytes, fields, G_N_ELEMENTS (fields)))
        is_sound = FALSE;
      else if (fields[RAIL_TIME].number == 0 ||
               wk_packet_convert (packet, WK_CLOCK_ID_BOOTTIME,
                                  wk_scale ((gint64) fields[RAIL_TIME].value, WK_MSEC),
                                  &record.time))
        {
          record.track = track_in (
              packet, &energy_used, group,
              get_name (packet, PACKET_RAILS, session, fields[RAIL_INDEX].value, "power.rail"));
          wk_packet_add_integer (packet, &record, (gint64) fields[RAIL_ENERGY].value);
        }
    }
  return is_sound;
}

/* ---- Estimates and residencies ---- */

static gboolean
read_consumer (const WkPacket *packet, WireBytes consumer)
{
  set_name (packet, PACKET_ENERGY, 0, wire_find (consumer, CONSUMER_ID).value,
            wk_packet_string (packet, wire_find (consumer, CONSUMER_NAME).bytes));
  return wire_is_message (consumer);
}

static gboolean
read_energy (WkPacket *packet)
{
  static const WkTrackKind kind = { WK_TRACK_POWER_COUNTER, "µJ", "µW", 1 };
  WkRecord record =
      wk_packet_record (packet, wk_packet_literal (packet, "energy_estimate"), packet->payload);
  const WkGroupId group = group_in (packet, 0, wk_packet_literal (packet, "energy estimates"));
  const WireField total = wire_find (packet->payload, ENERGY_TOTAL);
  const gboolean is_sound = wk_packet_read_each (
      packet, wire_find (packet->payload, DESCRIPTOR).bytes, DESCRIPTOR, read_consumer);
  const WkStringId name = get_name (packet, PACKET_ENERGY, 0,
                                    wire_find (packet->payload, ENERGY_CONSUMER).value, "consumer");
  WireField share;

  if (total.number == 0)
    return is_sound;
  record.track = track_in (packet, &kind, group, name);
  wk_packet_add_integer (packet, &record, (gint64) total.value);
  for (WireBytes rest = packet->payload; wire_next_numbered (&rest, ENERGY_OF_UID, &share);)
    {
      record.track = track_in (
          packet, &kind, group_in (packet, group, name),
          wk_packet_format (packet, "uid %d", (gint32) wire_find (share.bytes, SHARE_UID).value));
      wk_packet_add_integer (packet, &record, (gint64) wire_find (share.bytes, SHARE_ENERGY).value);
    }
  return is_sound;
}

/* An entity's own name stands with a state that none has. */
#define NO_STATE G_MAXUINT64

static gboolean
read_entity_state (const WkPacket *packet, WireBytes state)
{
  WireField fields[ENTITY_STATE_NAME + 1];

  if (!wire_read (state, fields, G_N_ELEMENTS (fields)))
    return FALSE;
  set_name (packet, PACKET_RESIDENCY, NO_STATE, fields[ENTITY_INDEX].value,
            wk_packet_string (packet, fields[ENTITY_NAME].bytes));
  set_name (packet, PACKET_RESIDENCY, fields[ENTITY_INDEX].value, fields[ENTITY_STATE_INDEX].value,
            wk_packet_string (packet, fields[ENTITY_STATE_NAME].bytes));
  return TRUE;
}

static gboolean
read_time_in_state (const WkPacket *packet, WireBytes sample)
{
  static const WkTrackKind kind = { WK_TRACK_POWER_COUNTER, "ns", WK_PERCENT_OF_TIME };
  WkRecord record =
      wk_packet_record (packet, wk_packet_literal (packet, "state_residency"), sample);
  WkGroupId group = group_in (packet, 0, wk_packet_literal (packet, "state residency"));
  WireField fields[ENTITY_TIME + 1];

  if (!wire_read (sample, fields, G_N_ELEMENTS (fields)))
    return FALSE;
  group = group_in (
      packet, group,
      get_name (packet, PACKET_RESIDENCY, NO_STATE, fields[ENTITY_INDEX].value, "entity"));
  record.track = track_in (packet, &kind, group,
                           get_name (packet, PACKET_RESIDENCY, fields[ENTITY_INDEX].value,
                                     fields[ENTITY_STATE_INDEX].value, "state"));
  wk_packet_add_integer (packet, &record, wk_scale ((gint64) fields[ENTITY_TIME].value, WK_MSEC));
  return TRUE;
}

static gboolean
read_residency (WkPacket *packet)
{
  const gboolean is_sound =
      wk_packet_read_each (packet, packet->payload, DESCRIPTOR, read_entity_state);

  return wk_packet_read_each (packet, packet->payload, SAMPLE, read_time_in_state) && is_sound;
}

static void
finish (WkPacket *packet)
{
  const guint64 count = ((Power *) packet->state)->n_battery_packets;
  const gboolean is_linux = wk_builder_has_source (packet->builder, "linux.sysfs_power") &&
                            !wk_builder_has_source (packet->builder, "android.power");

  if (count > 0)
    wk_builder_add_source (packet->builder, is_linux ? "linux.sysfs_power" : "android.power",
                           count);
}

static const WkSchema battery[] = {
  { BATTERY_CHARGE, "charge_counter_uah" },
  { BATTERY_PERCENT, "capacity_percent", WK_FIELD_FLOAT },
  { BATTERY_CURRENT, "current_ua" },
  { BATTERY_MEAN_CURRENT, "current_avg_ua" },
  { BATTERY_NAME, "name", WK_FIELD_STRING },
  { BATTERY_ENERGY, "energy_counter_uwh" },
  { BATTERY_VOLTAGE, "voltage_uv" },
  { 0 },
};

static const WkSchema rails[] = {
  { SAMPLE, "energy_data",
    WK_MESSAGE (
        { RAIL_INDEX, "index" }, { RAIL_TIME, "timestamp_ms" }, { RAIL_ENERGY, "energy_uws" }) },
  { 0 },
};

static const WkSchema energy[] = {
  { DESCRIPTOR, "", WK_FIELD_HIDDEN },
  { ENERGY_CONSUMER, "energy_consumer_id" },
  { ENERGY_TOTAL, "energy_uws" },
  { ENERGY_OF_UID, "per_uid", WK_MESSAGE ({ SHARE_UID, "uid" }, { SHARE_ENERGY, "energy_uws" }),
    .is_repeated = TRUE },
  { 0 },
};

static const WkSchema residency[] = {
  { SAMPLE, "residency",
    WK_MESSAGE ({ ENTITY_INDEX, "entity_index" },
                { ENTITY_STATE_INDEX, "state_index" },
                { ENTITY_TIME, "total_time_in_state_ms" },
                { 4, "total_state_entry_count" },
                { 5, "last_entry_timestamp_ms" }) },
  { 0 },
};

const WkDataSource wk_source_power = {
  .name = "android.power",
  .kinds = {
    { PACKET_BATTERY, read_battery, battery, .is_uncounted = TRUE },
    { PACKET_RAILS, read_rails, rails },
    { PACKET_ENERGY, read_energy, energy },
    { PACKET_RESIDENCY, read_residency, residency },
  },
  .new_state = new_power,
  .finish = finish,
  .free_state = free_power,
};
