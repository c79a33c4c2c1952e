/* SPDX-License-Identifier: GPL-2.0-only */
/* The spellings and names that perf, libpfm and the vendors have for one event. */
#ifndef APPFP_INPUT_SYNONYMS_H
#define APPFP_INPUT_SYNONYMS_H

/*
 * An event's name in one spelling, with no PMU or modes: "skl::A:B:u" is "a.b", and
 * "cpu_core/A,cmask=0x1/u" is "a.cmask1". Free the result with g_free().
 */
char *synonyms_key(const char *name);

/* The usual name for the event with that key, in static words, or else the key itself. */
const char *synonyms_usual(const char *key);

/* For a usual name, perf's generic event that counts about the same on any CPU, or NULL. */
const char *synonyms_portable(const char *usual);

#endif
