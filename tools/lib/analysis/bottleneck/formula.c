// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/bottleneck/formula.h"

#include <math.h>
#include <string.h>

/* These two bound the recursion, whatever a file holds. perf's formulas are far below both. */
#define MOST_DEPTH 64
#define MOST_OPERATORS 400

/* An operator is its own character. */
enum operation {
	NUMBER = 256,
	NAME,
	IF, /* its operands are in the order of the text: the value, the condition, the other */
	MIN_OF,
	MAX_OF,
	RATIO,
	HAS_EVENT,
};

struct formula {
	int operation;
	double number;
	const char *name;
	struct formula *operands[3];
};

struct parser {
	const char *at;
	guint depth;
	guint operators;
	const char *fault; /* where the first error is, or NULL */
};

static const struct function {
	const char *name;
	enum operation operation;
	guint operands;
} functions[] = {
	{ "min", MIN_OF, 2 },
	{ "max", MAX_OF, 2 },
	{ "d_ratio", RATIO, 2 },
	{ "has_event", HAS_EVENT, 1 },
};

/* From the operators that bind least to those that bind most. */
static const char *const precedence[] = { "|", "^", "&", "<>", "+-", "*/%" };

static struct formula *node_new(int operation, struct formula *left, struct formula *right)
{
	struct formula node = { .operation = operation, .operands = { left, right } };

	return g_memdup2(&node, sizeof(node));
}

void formula_free(struct formula *formula)
{
	for (guint i = 0; formula && i < G_N_ELEMENTS(formula->operands); i++)
		formula_free(formula->operands[i]);
	g_free(formula);
}

static gboolean is_in_name(char c)
{
	return g_ascii_isalnum(c) || (c && strchr("_.:@?#\\", c));
}

/* The next character that is not a space. After an error, the text seems to have ended. */
static char peek(struct parser *parser)
{
	while (g_ascii_isspace(*parser->at))
		parser->at++;
	return *parser->at;
}

static struct formula *fail(struct parser *parser)
{
	parser->fault = parser->fault ?: parser->at;
	parser->at = "";
	return NULL;
}

static gboolean accept(struct parser *parser, const char *token)
{
	if (!peek(parser) || !g_str_has_prefix(parser->at, token) ||
	    (is_in_name(*token) && is_in_name(parser->at[strlen(token)])))
		return FALSE;
	parser->at += strlen(token);
	return TRUE;
}

static void expect(struct parser *parser, const char *token)
{
	if (!accept(parser, token))
		fail(parser);
}

static struct formula *parse_name(struct parser *parser)
{
	g_autoptr(GString) name = g_string_new(NULL);
	struct formula *node = node_new(NAME, NULL, NULL);

	for (; is_in_name(*parser->at); parser->at++) {
		parser->at += parser->at[0] == '\\' && parser->at[1];
		g_string_append_c(name, *parser->at == '@' ? '/' : *parser->at);
	}
	node->name = g_intern_string(name->str);
	return node;
}

static struct formula *parse_choice(struct parser *parser);

static struct formula *parse_call(struct parser *parser, const struct function *function)
{
	struct formula *node = node_new(function->operation, NULL, NULL);

	for (guint i = 0; i < function->operands; i++) {
		expect(parser, i ? "," : "(");
		node->operands[i] = parse_choice(parser);
	}
	expect(parser, ")");
	return node;
}

static struct formula *parse_operand(struct parser *parser)
{
	struct formula *node;
	double number;
	char *end;

	if (accept(parser, "(")) {
		node = parse_choice(parser);
		expect(parser, ")");
		return node;
	}
	for (guint i = 0; i < G_N_ELEMENTS(functions); i++)
		if (accept(parser, functions[i].name))
			return parse_call(parser, &functions[i]);
	if (!is_in_name(peek(parser)))
		return fail(parser);
	number = g_ascii_strtod(parser->at, &end);
	if (is_in_name(*end) || !isfinite(number))
		return parse_name(parser);
	parser->at = end;
	node = node_new(NUMBER, NULL, NULL);
	node->number = number;
	return node;
}

static struct formula *parse_signed(struct parser *parser)
{
	gboolean negative = FALSE;

	while (accept(parser, "-"))
		negative = !negative;
	return negative ? node_new('-', node_new(NUMBER, NULL, NULL), parse_operand(parser)) :
			  parse_operand(parser);
}

static struct formula *parse_level(struct parser *parser, guint level)
{
	struct formula *node;

	if (level == G_N_ELEMENTS(precedence))
		return parse_signed(parser);
	node = parse_level(parser, level + 1);
	while (peek(parser) && strchr(precedence[level], *parser->at)) {
		char sign = *parser->at++;

		if (++parser->operators > MOST_OPERATORS)
			fail(parser);
		node = node_new(sign, node, parse_level(parser, level + 1));
	}
	return node;
}

static struct formula *parse_choice(struct parser *parser)
{
	struct formula *node;

	if (++parser->depth > MOST_DEPTH)
		return fail(parser);
	node = parse_level(parser, 0);
	if (accept(parser, "if")) {
		node = node_new(IF, node, parse_level(parser, 0));
		expect(parser, "else");
		node->operands[2] = parse_choice(parser);
	}
	parser->depth--;
	return node;
}

struct formula *formula_parse(const char *text, GError **error)
{
	struct parser parser = { .at = text };
	struct formula *formula = parse_choice(&parser);

	if (peek(&parser))
		fail(&parser);
	if (!parser.fault)
		return formula;
	if (*parser.fault) {
		g_autofree char *rest = g_utf8_make_valid(parser.fault,
							  MIN(strlen(parser.fault), 24));

		g_set_error(error, G_MARKUP_ERROR, G_MARKUP_ERROR_PARSE,
			    "the formula cannot be read at '%s'", rest);
	} else {
		g_set_error(error, G_MARKUP_ERROR, G_MARKUP_ERROR_PARSE,
			    "the formula ends too early");
	}
	formula_free(formula);
	return NULL;
}

static double apply(int operation, double a, double b)
{
	switch (operation) {
	case '+':
		return a + b;
	case '-':
		return a - b;
	case '*':
		return a * b;
	case '/':
		return b ? a / b : NAN;
	case '%':
		return fmod(trunc(a), trunc(b));
	case '<':
		return a < b;
	case '>':
		return a > b;
	case '&':
		return a && b;
	case '|':
		return a || b;
	case '^':
		return !a != !b;
	case MIN_OF:
		return fmin(a, b);
	case MAX_OF:
		return fmax(a, b);
	default:
		return b ? a / b : 0;
	}
}

double formula_value(const struct formula *formula, formula_lookup_fn *lookup, void *data)
{
	struct formula *const *operands = formula->operands;
	double a, b;

	if (formula->operation == NUMBER)
		return formula->number;
	if (formula->operation == NAME)
		return lookup(formula->name, data);
	if (formula->operation == IF) {
		b = formula_value(operands[1], lookup, data);
		return isnan(b) ? NAN : formula_value(operands[b ? 0 : 2], lookup, data);
	}
	a = formula_value(operands[0], lookup, data);
	if (formula->operation == HAS_EVENT)
		return !isnan(a);
	b = isnan(a) ? NAN : formula_value(operands[1], lookup, data);
	return isnan(b) ? NAN : apply(formula->operation, a, b);
}

/* A condition is constant if it has a value without looking up any name. */
static double note_name(const char *name, void *data)
{
	*(gboolean *)data = TRUE;
	return NAN;
}

void formula_foreach_name(const struct formula *formula, formula_name_fn *visit, void *data)
{
	struct formula *const *operands = formula->operands;

	if (formula->operation == NAME)
		visit(formula->name, data);
	if (formula->operation == IF) {
		gboolean varies = FALSE;
		double condition = formula_value(operands[1], note_name, &varies);

		if (!varies) {
			formula_foreach_name(operands[condition ? 0 : 2], visit, data);
			return;
		}
	}
	for (guint i = 0; i < G_N_ELEMENTS(formula->operands) && operands[i]; i++)
		formula_foreach_name(operands[i], visit, data);
}
