#include "wk-user-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "wk-error.h"
#include "wk-source.h"
#include "wk-text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

#define MAX_DEPTH 64
#define ESCAPE_LENGTH ((gsize) 6)
#define SURROGATE_MASK 0xfc00
#define HIGH_SURROGATE 0xd800
#define LOW_SURROGATE 0xdc00

char *
wk_user_file_path (const char *name)
{
  return g_build_filename (g_get_user_data_dir (), "wakeline", name, NULL);
}

JsonObject *
wk_user_file_new_root (const WkUserFormat *format)
{
  JsonObject *root = json_object_new ();

  json_object_set_string_member (root, "format", format->name);
  json_object_set_int_member (root, "version", format->version);
  return root;
}

/* ---- Members ---- */

static JsonNode *
get_member (JsonObject *object, const char *name, GType type)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, name) : NULL;

  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

JsonObject *
wk_member_object (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, JSON_TYPE_OBJECT);

  return node != NULL ? json_node_get_object (node) : NULL;
}

JsonArray *
wk_member_array (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, JSON_TYPE_ARRAY);

  return node != NULL ? json_node_get_array (node) : NULL;
}

const char *
wk_member_string (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, G_TYPE_STRING);
  const char *text = node != NULL ? json_node_get_string (node) : NULL;

  return text != NULL && g_utf8_validate (text, -1, NULL) ? text : NULL;
}

gint64
wk_member_int (JsonObject *object, const char *name, gint64 fallback)
{
  JsonNode *node = get_member (object, name, G_TYPE_INT64);

  return node != NULL ? json_node_get_int (node) : fallback;
}

gboolean
wk_member_boolean (JsonObject *object, const char *name, gboolean fallback)
{
  JsonNode *node = get_member (object, name, G_TYPE_BOOLEAN);

  return node != NULL ? json_node_get_boolean (node) : fallback;
}

const char *
wk_member_text (JsonObject *object, const char *name)
{
  const char *text = wk_member_string (object, name);

  return text != NULL ? text : "";
}

WkTime
wk_member_time (JsonObject *object, const char *name)
{
  const WkTime time = wk_member_int (object, name, 0);

  return CLAMP (time, 0, WK_TIME_MAX);
}

JsonObject *
wk_element_object (JsonArray *array, guint index)
{
  JsonNode *node = json_array_get_element (array, index);

  return JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;
}

gboolean
wk_member_check_list (JsonObject *object, const char *name, GError **error)
{
  if (!json_object_has_member (object, name) || wk_member_array (object, name) != NULL)
    return TRUE;
  g_set_error (error, WK_ERROR, WK_ERROR_DAMAGED, _("Its “%s” is not a list"), name);
  return FALSE;
}

/* ---- Reading ---- */

static gboolean
check_size (const GString *text, GError **error)
{
  if (text->len <= WK_USER_FILE_MAX_SIZE)
    return TRUE;
  g_set_error_literal (error, WK_ERROR, WK_ERROR_LIMIT, _("It is larger than 16 MiB"));
  return FALSE;
}

static GString *
read_text (const char *path, GError **error)
{
  g_autoptr (WkSource) source = NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  char block[8192];
  GStatBuf status;
  gssize got;

  if (g_stat (path, &status) != 0)
    {
      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
      return NULL;
    }
  if (!S_ISREG (status.st_mode))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE,
                           _("It is not a regular file"));
      return NULL;
    }

  source = status.st_size > 0 ? wk_source_open (path, NULL, NULL, error) : NULL;
  if (source == NULL)
    return status.st_size > 0 ? NULL : g_steal_pointer (&text);
  while ((got = wk_source_read (source, block, sizeof block, error)) > 0)
    if (!check_size (g_string_append_len (text, block, got), error))
      return NULL;
  return got == 0 ? g_steal_pointer (&text) : NULL;
}

gboolean
wk_user_file_sniff (const char *path, const WkUserFormat *format)
{
  g_autoptr (WkSource) source =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? wk_source_open (path, NULL, NULL, NULL) : NULL;
  gsize length = 0;
  const guint8 *bytes = source != NULL ? wk_source_head (source, &length) : NULL;
  g_autofree char *head = g_strndup ((const char *) bytes, length);
  g_autofree char *pattern = g_strdup_printf ("\"format\"\\s*:\\s*\"%s\"", format->name);

  return head != NULL && g_regex_match_simple (pattern, head, G_REGEX_RAW, 0);
}

/* Returns the UTF-16 unit that the escape at @text spells, or 0. */
static guint
escaped_unit (const char *text)
{
  guint unit = 0;

  if (text[0] != '\\' || text[1] != 'u')
    return 0;
  for (const char *digit = text + 2; digit < text + ESCAPE_LENGTH; digit++)
    if (g_ascii_isxdigit (*digit))
      unit = unit << 4 | (guint) g_ascii_xdigit_value (*digit);
    else
      return 0;
  return unit;
}

/* Returns how long the escape at @text is, or 0 if it is broken or half of a character. */
static gsize
measure_escape (const char *text)
{
  const guint unit = escaped_unit (text);

  if (text[1] != 'u')
    return text[1] != '\0' ? 2 : 0;
  if ((unit & SURROGATE_MASK) == HIGH_SURROGATE)
    return (escaped_unit (text + ESCAPE_LENGTH) & SURROGATE_MASK) == LOW_SURROGATE
               ? 2 * ESCAPE_LENGTH
               : 0;
  return unit != 0 && (unit & SURROGATE_MASK) != LOW_SURROGATE ? ESCAPE_LENGTH : 0;
}

static const char *
skip_space (const char *text)
{
  return text + strspn (text, " \t\r\n");
}

/* json-glib aborts on half a surrogate pair and overflows the stack on deep nesting, which its
 * comments and single quotes could hide. Of two values at the top it keeps only one. Returns the
 * first such place, or NULL. */
static const char *
find_trap (const char *text)
{
  const char *first = skip_space (text);
  gboolean quoted = FALSE;
  int depth = 0;
  gsize step;

  for (const char *at = text; *at != '\0'; at += step)
    {
      step = quoted && *at == '\\' ? measure_escape (at) : 1;
      if (*first == '{' && depth == 0 && at > first && !g_ascii_isspace (*at))
        return at;
      if (!quoted)
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
      if (step == 0 || depth > MAX_DEPTH || (!quoted && strchr ("/#'", *at) != NULL))
        return at;
      quoted ^= *at == '"';
    }
  return NULL;
}

static guint
line_of (const char *text, const char *place)
{
  guint line = 1;

  for (const char *at = text; at < place; at++)
    line += *at == '\n';
  return line;
}

static JsonObject *
parse (GString *text, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autoptr (GError) cause = NULL;
  const char *trap;
  JsonNode *root;

  if (g_str_has_prefix (text->str, BYTE_ORDER_MARK))
    g_string_erase (text, 0, strlen (BYTE_ORDER_MARK));

  if (!g_utf8_validate_len (text->str, text->len, NULL))
    g_set_error_literal (error, WK_ERROR, WK_ERROR_DAMAGED,
                         _("It is not text in UTF-8 or UTF-16"));
  else if ((trap = find_trap (text->str)) != NULL)
    g_set_error (error, WK_ERROR, WK_ERROR_DAMAGED,
                 _("Its JSON is broken in line %u, at “%c”"), line_of (text->str, trap), *trap);
  else if (*skip_space (text->str) == '{' &&
           !json_parser_load_from_data (parser, text->str, (gssize) text->len, &cause))
    g_set_error (error, WK_ERROR, WK_ERROR_DAMAGED,
                 _("Its JSON is broken at %s"),
                    cause->message + (g_str_has_prefix (cause->message, "<data>:") ? 7 : 0));
  else if ((root = json_parser_get_root (parser)) == NULL || !JSON_NODE_HOLDS_OBJECT (root))
    g_set_error_literal (error, WK_ERROR, WK_ERROR_DAMAGED, _("It holds no JSON object"));
  else
    return json_node_dup_object (root);
  return NULL;
}

static gboolean
check (JsonObject *root, const WkUserFormat *format, GError **error)
{
  const gint64 version = wk_member_int (root, "version", 0);

  if (g_strcmp0 (wk_member_string (root, "format"), format->name) != 0)
    g_set_error (error, WK_ERROR, WK_ERROR_DAMAGED, _("Its “format” is not “%s”"), format->name);
  else if (version < 1)
    g_set_error_literal (error, WK_ERROR, WK_ERROR_DAMAGED,
                         _("Its “version” is not a whole number from 1 up"));
  else if (version > format->version)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                         _("It was written by a newer version of Wakeline"));
  else
    return format->check == NULL || format->check (root, error);
  return FALSE;
}

JsonObject *
wk_user_file_read (const char *path, const WkUserFormat *format, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);
  g_autoptr (GString) text = read_text (path, error);
  g_autoptr (JsonObject) root = text != NULL ? parse (text, error) : NULL;

  if (root != NULL && check (root, format, error))
    return g_steal_pointer (&root);
  g_prefix_error (error, "%s: ", shown);
  return NULL;
}

/* ---- Writing ---- */

static gboolean
set_write_error (GError **error, int code, const char *path)
{
  g_autofree char *shown = g_filename_display_name (path);

  return wk_error_set_errno (error, code, _("Cannot write %s"), shown);
}

static GString *
to_text (JsonNode *node, gboolean indented)
{
  g_autofree char *json = json_to_string (node, indented);
  GString *text = g_string_new (NULL);

  wk_append_json_document (text, json);
  return text;
}

gsize
wk_user_file_measure (JsonNode *node)
{
  g_autoptr (GString) text = to_text (node, FALSE);

  return text->len;
}

static gboolean
check_readable (GString *text, const WkUserFormat *format, GError **error)
{
  g_autoptr (JsonObject) root = check_size (text, error) ? parse (text, error) : NULL;

  return root != NULL && check (root, format, error);
}

gboolean
wk_user_file_write (const char *path, const WkUserFormat *format, JsonObject *root, GError **error)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), root);
  g_autoptr (GString) text = to_text (node, TRUE);

  if (text->len > WK_USER_FILE_MAX_SIZE)
    {
      g_string_free (text, TRUE);
      text = to_text (node, FALSE);
    }
  if (!check_readable (text, format, error))
    {
      g_autofree char *shown = g_filename_display_name (path);
      g_autofree char *failure = g_strdup_printf (_("Cannot write %s"), shown);

      g_prefix_error (error, "%s: ", failure);
      return FALSE;
    }
  return g_file_set_contents_full (path, text->str, -1,
                                   G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                   0666, error);
}

/* The lock is a file of its own, as the others are replaced. Closing the result unlocks. */
static int
lock_folder_of (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *lock = g_build_filename (folder, ".lock", NULL);
  int fd = -1;

  if (g_mkdir_with_parents (folder, 0700) == 0)
    fd = open (lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  while (fd >= 0 && flock (fd, LOCK_EX) != 0)
    if (errno != EINTR)
      {
        set_write_error (error, errno, path);
        close (fd);
        return -1;
      }
  if (fd < 0)
    set_write_error (error, errno, path);
  return fd;
}

static gboolean
keep_aside (const char *path, const GError *damage, char **notice, GError **error)
{
  g_autofree char *aside = NULL;
  g_autofree char *shown = NULL;

  for (guint i = 1; aside == NULL || g_file_test (aside, G_FILE_TEST_EXISTS); i++)
    {
      g_free (aside);
      aside = g_strdup_printf ("%s.damaged-%u", path, i);
    }
  if (g_rename (path, aside) != 0)
    return set_write_error (error, errno, aside);

  shown = g_filename_display_basename (aside);
  *notice = g_strdup_printf (_("%s. The damaged file was kept as %s."), damage->message, shown);
  return TRUE;
}

JsonObject *
wk_user_file_update (const char *path,
                     const WkUserFormat *format,
                     WkUserEdit edit,
                     gpointer user_data,
                     char **notice,
                     GError **error)
{
  const int lock = lock_folder_of (path, error);
  g_autoptr (JsonObject) root = NULL;
  g_autoptr (GError) cause = NULL;

  if (lock < 0)
    return NULL;

  root = wk_user_file_read (path, format, &cause);
  if (cause != NULL && g_error_matches (cause, WK_ERROR, WK_ERROR_DAMAGED))
    root = keep_aside (path, cause, notice, error) ? wk_user_file_new_root (format) : NULL;
  else if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    root = wk_user_file_new_root (format);
  else if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));

  if (root != NULL && edit (root, user_data) && !wk_user_file_write (path, format, root, error))
    g_clear_pointer (&root, json_object_unref);
  close (lock);
  return g_steal_pointer (&root);
}
