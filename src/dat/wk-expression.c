#include "wk-expression.h"

/* A __data_loc field holds an offset in its low half and a length in its high half. */
#define LOCATION_BITS 16
#define LOCATION_MASK 0xffff

typedef enum
{
  CONSTANT,
  FIELD,
  CAST,
  OPERATION,
  CHOICE, /* a ? b : c, of numbers or of texts */
  LITERAL,
  CHARACTERS, /* an array in the record */
  LOCATED,    /* __get_str () */
  SYMBOLIC,   /* __print_symbolic () */
  FLAGS,      /* __print_flags () */
} Kind;

typedef struct
{
  guint64 value;
  const char *name;
} Name;

struct WkExpression
{
  Kind kind;
  guint64 value;    /* a constant; an operator's characters */
  const char *text; /* a literal; what stands between flags */
  guint offset;
  guint size; /* of a field or a cast, in bytes; characters of size 0 fill the record */
  gboolean is_signed;
  gboolean is_swapped;
  gboolean is_relative;
  GArray *names;
  WkExpression *operands[3];
};

#define OPERATOR(first, second) ((first) | (second) << 8)

static const char *const operators[] = {
  "!",  "~",  "|",  "&",  "^", "+", "-",  "*",  "<<", ">>",
  "||", "&&", "==", "!=", "<", ">", "<=", ">=", NULL,
};

/* Casts to other types, which are as wide as a register, change nothing. */
static const struct
{
  const char *type;
  guint size;
  gboolean is_signed;
} casts[] = {
  { "u8", 1 },        { "unsigned char", 1 },  { "s8", 1, TRUE },  { "char", 1, TRUE },
  { "u16", 2 },       { "unsigned short", 2 }, { "s16", 2, TRUE }, { "short", 2, TRUE },
  { "u32", 4 },       { "unsigned int", 4 },   { "unsigned", 4 },  { "s32", 4, TRUE },
  { "int", 4, TRUE },
};

static WkExpression *
expression_new (WkExpression expression)
{
  return g_memdup2 (&expression, sizeof expression);
}

void
wk_expression_free (WkExpression *expression)
{
  if (expression == NULL)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (expression->operands); i++)
    wk_expression_free (expression->operands[i]);
  g_clear_pointer (&expression->names, g_array_unref);
  g_free (expression);
}

/* Takes over @expression, which should have @count operands. Returns NULL if one is missing, and a
 * constant for a number that is made of constants. */
static WkExpression *
finish (WkExpression expression, guint count, gboolean is_number)
{
  static const struct tep_record no_record;
  WkExpression *result = expression_new (expression);
  gboolean is_constant = is_number;
  guint64 value;

  for (guint i = 0; i < count; i++)
    {
      if (result->operands[i] == NULL)
        {
          wk_expression_free (result);
          return NULL;
        }
      is_constant = is_constant && result->operands[i]->kind == CONSTANT;
    }
  if (!is_constant)
    return result;

  value = wk_expression_number (result, &no_record);
  wk_expression_free (result);
  return expression_new ((WkExpression){ CONSTANT, value });
}

/* Names of enumerators, which some kernels leave in their formats, are not numbers. */
static gboolean
parse_constant (const char *text, guint64 *value)
{
  if (text == NULL || !g_ascii_isdigit (text[0]))
    return FALSE;
  *value = g_ascii_strtoull (text, NULL, 0);
  return TRUE;
}

static WkExpression
describe_field (Kind kind, const struct tep_format_field *field)
{
  struct tep_handle *tep = field->event->tep;

  return (WkExpression){
    .kind = kind,
    .offset = field->offset,
    .size = field->size,
    .is_signed = (field->flags & TEP_FIELD_IS_SIGNED) != 0,
    .is_swapped = tep_is_file_bigendian (tep) != (G_BYTE_ORDER == G_BIG_ENDIAN),
    .is_relative = (field->flags & TEP_FIELD_IS_RELATIVE) != 0,
  };
}

/* @index is that of an array's element, or NULL for a plain field. */
static WkExpression *
new_field (struct tep_event *event,
           const struct tep_print_arg *arg,
           const struct tep_print_arg *index)
{
  const struct tep_format_field *field =
      arg->type == TEP_PRINT_FIELD ? tep_find_any_field (event, arg->field.name) : NULL;
  WkExpression expression;
  guint64 element = 0;

  if (field == NULL || (field->flags & TEP_FIELD_IS_DYNAMIC) != 0 ||
      ((field->flags & TEP_FIELD_IS_ARRAY) != 0) != (index != NULL))
    return NULL;

  expression = describe_field (FIELD, field);
  if (index != NULL)
    {
      if (index->type != TEP_PRINT_ATOM || !parse_constant (index->atom.atom, &element))
        return NULL;
      expression.size = field->elementsize;
      expression.offset += element * field->elementsize;
    }
  if (expression.size != 1 && expression.size != 2 && expression.size != 4 && expression.size != 8)
    return NULL;
  return expression_new (expression);
}

static WkExpression *
new_cast (struct tep_event *event, const struct tep_print_arg_typecast *cast)
{
  WkExpression *item = wk_expression_new_number (event, cast->item);

  for (gsize i = 0; i < G_N_ELEMENTS (casts); i++)
    if (g_strcmp0 (cast->type, casts[i].type) == 0)
      return finish ((WkExpression){ CAST, .size = casts[i].size, .is_signed = casts[i].is_signed,
                                     .operands = { item } },
                     1, TRUE);
  return item;
}

static WkExpression *
new_choice (struct tep_event *event, const struct tep_print_arg_op *op, gboolean is_number)
{
  WkExpression *(*compile) (struct tep_event *, const struct tep_print_arg *) =
      is_number ? wk_expression_new_number : wk_expression_new_text;

  if (!g_str_equal (op->op, "?") || op->right->type != TEP_PRINT_OP)
    return NULL;
  return finish ((WkExpression){ CHOICE, .operands = { wk_expression_new_number (event, op->left),
                                                       compile (event, op->right->op.left),
                                                       compile (event, op->right->op.right) } },
                 3, is_number);
}

static WkExpression *
new_operation (struct tep_event *event, const struct tep_print_arg_op *op)
{
  if (g_str_equal (op->op, "["))
    return new_field (event, op->left, op->right);
  if (!g_strv_contains (operators, op->op))
    return new_choice (event, op, TRUE);
  return finish ((WkExpression){ OPERATION, OPERATOR (op->op[0], op->op[1]),
                                 .operands = { wk_expression_new_number (event, op->left),
                                               wk_expression_new_number (event, op->right) } },
                 2, TRUE);
}

WkExpression *
wk_expression_new_number (struct tep_event *event, const struct tep_print_arg *arg)
{
  guint64 value = 0;

  switch (arg->type)
    {
    case TEP_PRINT_NULL: /* the left side of a unary operator */
      return expression_new ((WkExpression){ CONSTANT });
    case TEP_PRINT_ATOM:
      return parse_constant (arg->atom.atom, &value)
                 ? expression_new ((WkExpression){ CONSTANT, value })
                 : NULL;
    case TEP_PRINT_FIELD:
      return new_field (event, arg, NULL);
    case TEP_PRINT_TYPE:
      return new_cast (event, &arg->typecast);
    case TEP_PRINT_OP:
      return new_operation (event, &arg->op);
    default:
      return NULL;
    }
}

static WkExpression *
new_names (WkExpression expression, const struct tep_print_flag_sym *symbol)
{
  WkExpression *number = expression.operands[0];

  /* The tables hold the field's bits, whatever its sign. */
  if (number != NULL && number->kind == FIELD)
    number->is_signed = FALSE;

  expression.names = g_array_new (FALSE, FALSE, sizeof (Name));
  for (; symbol != NULL; symbol = symbol->next)
    {
      Name name = { .name = symbol->str };

      if (name.name != NULL && parse_constant (symbol->value, &name.value))
        g_array_append_val (expression.names, name);
      else
        g_clear_pointer (&expression.operands[0], wk_expression_free);
    }
  return finish (expression, 1, FALSE);
}

static WkExpression *
new_string (struct tep_event *event, Kind kind, const char *name)
{
  const struct tep_format_field *field = tep_find_any_field (event, name);

  /* Old kernels declare the array that ends a marker as one character of size 0. */
  if (field == NULL || ((field->flags & TEP_FIELD_IS_ARRAY) == 0 && field->size != 0) ||
      ((field->flags & TEP_FIELD_IS_DYNAMIC) != 0) != (kind == LOCATED))
    return NULL;
  return expression_new (describe_field (kind, field));
}

WkExpression *
wk_expression_new_text (struct tep_event *event, const struct tep_print_arg *arg)
{
  switch (arg->type)
    {
    case TEP_PRINT_ATOM:
      return expression_new ((WkExpression){ LITERAL, .text = arg->atom.atom });
    case TEP_PRINT_FIELD:
      return new_string (event, CHARACTERS, arg->field.name);
    case TEP_PRINT_STRING:
      return new_string (event, LOCATED, arg->string.string);
    case TEP_PRINT_SYMBOL:
      return new_names ((WkExpression){ SYMBOLIC, .operands = { wk_expression_new_number (
                                                      event, arg->symbol.field) } },
                        arg->symbol.symbols);
    case TEP_PRINT_FLAGS:
      return new_names (
          (WkExpression){ FLAGS, .text = arg->flags.delim != NULL ? arg->flags.delim : "",
                          .operands = { wk_expression_new_number (event, arg->flags.field) } },
          arg->flags.flags);
    case TEP_PRINT_OP:
      return new_choice (event, &arg->op, FALSE);
    default:
      return NULL;
    }
}

static guint64
read_field (const WkExpression *field, const struct tep_record *record)
{
  const guint8 *bytes;
  guint16 half;
  guint32 word;
  guint64 wide;

  if ((guint64) field->offset + field->size > (guint64) record->size)
    return 0;

  bytes = (const guint8 *) record->data + field->offset;
  switch (field->size)
    {
    case sizeof *bytes:
      return *bytes;
    case sizeof half:
      memcpy (&half, bytes, sizeof half);
      return field->is_swapped ? GUINT16_SWAP_LE_BE (half) : half;
    case sizeof word:
      memcpy (&word, bytes, sizeof word);
      return field->is_swapped ? GUINT32_SWAP_LE_BE (word) : word;
    case sizeof wide:
      memcpy (&wide, bytes, sizeof wide);
      return field->is_swapped ? GUINT64_SWAP_LE_BE (wide) : wide;
    default:
      return 0;
    }
}

static guint64
operate (guint64 symbol, guint64 left, guint64 right)
{
  switch (symbol)
    {
    /* clang-format off */
    case '!': return !right;
    case '~': return ~right;
    case '|': return left | right;
    case '&': return left & right;
    case '^': return left ^ right;
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    case '<': return (gint64) left < (gint64) right;
    case '>': return (gint64) left > (gint64) right;
    case OPERATOR ('<', '='): return (gint64) left <= (gint64) right;
    case OPERATOR ('>', '='): return (gint64) left >= (gint64) right;
    case OPERATOR ('=', '='): return left == right;
    case OPERATOR ('!', '='): return left != right;
    case OPERATOR ('<', '<'): return left << right % 64;
    case OPERATOR ('>', '>'): return left >> right % 64;
    case OPERATOR ('|', '|'): return left || right;
    case OPERATOR ('&', '&'): return left && right;
    /* clang-format on */
    default:
      g_assert_not_reached ();
    }
}

static const WkExpression *
choose (const WkExpression *choice, const struct tep_record *record)
{
  return choice->operands[wk_expression_number (choice->operands[0], record) != 0 ? 1 : 2];
}

guint64
wk_expression_number (const WkExpression *expression, const struct tep_record *record)
{
  WkExpression *const *operands = expression->operands;

  switch (expression->kind)
    {
    case FIELD:
      return wk_narrow (read_field (expression, record), expression->size, expression->is_signed);
    case CAST:
      return wk_narrow (wk_expression_number (operands[0], record), expression->size,
                        expression->is_signed);
    case OPERATION:
      return operate (expression->value, wk_expression_number (operands[0], record),
                      wk_expression_number (operands[1], record));
    case CHOICE:
      return wk_expression_number (choose (expression, record), record);
    default:
      return expression->value;
    }
}

static void
print_characters (const struct tep_record *record, guint64 offset, guint64 limit, WkPrintout *line)
{
  if (offset < (guint64) record->size)
    wk_printout_add_text (line, (const char *) record->data + offset,
                          MIN (limit, record->size - offset));
}

static void
print_located (const WkExpression *field, const struct tep_record *record, WkPrintout *line)
{
  guint64 location = read_field (field, record);
  guint64 base = field->is_relative ? (guint64) field->offset + field->size : 0;

  print_characters (record, base + (location & LOCATION_MASK), location >> LOCATION_BITS, line);
}

/* Prints the name of a value, or of each of its flags, and then in hex what has no name. */
static void
print_names (const WkExpression *expression, const struct tep_record *record, WkPrintout *line)
{
  guint64 value = wk_expression_number (expression->operands[0], record);
  gboolean is_flags = expression->kind == FLAGS;
  const char *separator = "";

  for (guint i = 0; i < expression->names->len; i++)
    {
      const Name *name = &g_array_index (expression->names, Name, i);

      if (is_flags ? name->value == 0 || (value & name->value) != name->value
                   : value != name->value)
        continue;
      wk_printout_add_text (line, separator, G_MAXSIZE);
      wk_printout_add_text (line, name->name, G_MAXSIZE);
      value &= ~name->value;
      if (value == 0)
        return;
      separator = expression->text;
    }

  if (value != 0 || !is_flags)
    {
      wk_printout_add_text (line, separator, G_MAXSIZE);
      wk_printout_add_hex (line, value);
    }
}

void
wk_expression_print (const WkExpression *expression,
                     const struct tep_record *record,
                     WkPrintout *line)
{
  switch (expression->kind)
    {
    case LITERAL:
      wk_printout_add_text (line, expression->text, G_MAXSIZE);
      break;
    case CHARACTERS:
      print_characters (record, expression->offset,
                        expression->size != 0 ? expression->size : G_MAXUINT64, line);
      break;
    case LOCATED:
      print_located (expression, record, line);
      break;
    case CHOICE:
      wk_expression_print (choose (expression, record), record, line);
      break;
    default:
      print_names (expression, record, line);
    }
}
