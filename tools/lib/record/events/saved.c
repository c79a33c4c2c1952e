// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/saved.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *saved_read(const char *path, GError **error)
{
	g_autofree char *bytes = NULL;
	GString *text;
	gsize size;

	if (!g_file_get_contents(path, &bytes, &size, error))
		return NULL;
	if (strlen(bytes) != size) {
		g_set_error(error, EVENT_ERROR, EVENT_ERROR_INVALID,
			    "%s is not UTF-8 text: save it as that, not as UTF-16", path);
		return NULL;
	}
	text = g_string_new(bytes);
	g_string_replace(text, BYTE_ORDER_MARK, "", 0);
	g_string_replace(text, "\r\n", "\n", 0);
	g_string_replace(text, "\u00a0", " ", 0);
	return g_strdelimit(g_string_free(text, FALSE), "\r", '\n');
}

char **saved_split(const char *line)
{
	g_autofree char *list = g_strndup(line, strcspn(line, "#"));
	bool in_terms = false;

	for (char *at = list; *at; at++) {
		in_terms ^= *at == '/';
		if (!in_terms && strchr("; \t\"'\\", *at))
			*at = ',';
	}
	return event_split(list);
}
