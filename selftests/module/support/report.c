// SPDX-License-Identifier: GPL-2.0-only
#include "report.h"
#include "shell.h"

json_t *read_json(const char *format, ...)
{
	char *text = must_run("appfp-read %s --json", FORMATTED(format));
	json_error_t error;
	json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, &error);

	if (!json)
		fail("line %d of the JSON: %s\n%s", error.line, error.text, text);
	return json;
}

static json_t *get(const json_t *object, const char *key, bool usable)
{
	if (!usable)
		fail("no usable \"%s\" in %s", key, json_dumps(object, 0));
	return json_object_get(object, key);
}

double get_number(const json_t *object, const char *key)
{
	return json_number_value(get(object, key, json_is_number(json_object_get(object, key))));
}

const char *get_string(const json_t *object, const char *key)
{
	return json_string_value(get(object, key, json_is_string(json_object_get(object, key))));
}

json_t *get_array(const json_t *object, const char *key)
{
	return get(object, key, json_is_array(json_object_get(object, key)));
}

int place_of(const json_t *object, const char *key, const char *name)
{
	json_t *array = get_array(object, key);

	for (size_t i = 0; i < json_array_size(array); i++)
		if (!strcmp(get_string(json_array_get(array, i), "name"), name))
			return i;
	return -1;
}

json_t *get_named(const json_t *object, const char *key, const char *name)
{
	int place = place_of(object, key, name);

	if (place < 0)
		fail("%s is not among the %s of %s", name, key, json_dumps(object, 0));
	return json_array_get(get_array(object, key), place);
}

json_t *rank_command(const char *path)
{
	json_t *programs = get_array(read_json("%s --rank", path), "programs");

	if (json_array_size(programs) != 1)
		fail("not one program: %s", json_dumps(programs, 0));
	return json_array_get(programs, 0);
}
