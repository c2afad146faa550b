/* The device, its build and its kernel. */

#include "wk-packet-reader.h"

#define PACKET_SYSTEM_INFO 45
#define PACKET_CPU_INFO 67
#define INFO_UTSNAME 1
#define INFO_PAGE_SIZE 6
#define UTSNAME_SYSTEM 1
#define UTSNAME_RELEASE 3
#define UTSNAME_MACHINE 4

typedef struct
{
  guint32 number;
  const char *name; /* as in Perfetto's metadata table, so that queries carry over */
} Fact;

static const Fact kernel_facts[] = {
  { UTSNAME_SYSTEM, "system_name" },
  { UTSNAME_RELEASE, "system_release" },
  { 2, "system_version" },
  { UTSNAME_MACHINE, "system_machine" },
  { 0 },
};

static const Fact device_facts[] = {
  { 14, "android_device_manufacturer" },
  { 2, "android_build_fingerprint" },
  { 5, "android_sdk_version" },
  { 9, "android_soc_model" },
  { 10, "android_hardware_revision" },
  { 11, "android_storage_model" },
  { 12, "android_ram_model" },
  { 17, "machine_name" },
  { 8, "num_cpus" },
  { 16, "system_ram_bytes" },
  { INFO_PAGE_SIZE, "page_size" },
  { 7, "timezone_off_mins" },
  { 4, "tracing_service_version" },
  { 0 },
};

static void
set_facts (const WkPacket *packet, WireBytes message, const Fact *facts)
{
  for (const Fact *fact = facts; fact->number != 0; fact++)
    {
      const WireField field = wire_find (message, fact->number);
      g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, (gint64) field.value);
      const WkStringId value = field.type == WIRE_BYTES ? wk_packet_string (packet, field.bytes)
                                                        : wk_packet_literal (packet, number);

      if (field.number != 0 && value != 0)
        wk_builder_set_fact (packet->builder, fact->name, value);
    }
}

/* "5.10.66-android12" */
static guint32
parse_version (WireBytes release)
{
  g_autofree char *text = g_strndup ((const char *) release.at, wire_size (release));
  char *end;
  guint64 major;

  if (text == NULL)
    return 0;
  major = g_ascii_strtoull (text, &end, 10);
  if (*end != '.' || major > G_MAXUINT8)
    return 0;
  return WK_KERNEL_VERSION (major, g_ascii_strtoull (end + 1, NULL, 10) & G_MAXUINT16);
}

static gboolean
read_system_info (WkPacket *packet)
{
  const WireBytes utsname = wire_find (packet->payload, INFO_UTSNAME).bytes;
  const guint32 version = parse_version (wire_find (utsname, UTSNAME_RELEASE).bytes);
  const WireBytes machine = wire_find (utsname, UTSNAME_MACHINE).bytes;
  g_autofree char *machine_name = g_strndup ((const char *) machine.at, wire_size (machine));

  set_facts (packet, packet->payload, device_facts);
  set_facts (packet, utsname, kernel_facts);
  packet->reader->page_size = MAX (packet->reader->page_size,
                                   wire_find (packet->payload, INFO_PAGE_SIZE).value & G_MAXINT32);
  if (version != 0)
    packet->reader->kernel_version = version;
  if (machine_name != NULL)
    packet->reader->architecture = wk_architecture_of (machine_name);
  return wire_is_message (utsname);
}

/* The clusters that it would tell are also found from the frequencies. */
static gboolean
read_cpu_info (WkPacket *packet)
{
  return TRUE;
}

const WkDataSource wk_source_system_info = {
  .name = "linux.system_info",
  .kinds = {
    { PACKET_SYSTEM_INFO, read_system_info, .is_uncounted = TRUE },
    { PACKET_CPU_INFO, read_cpu_info },
  },
};
