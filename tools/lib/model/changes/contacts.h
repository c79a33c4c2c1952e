/* SPDX-License-Identifier: GPL-2.0-only */
/* The programs that a recording executed, and the addresses that it listened on or called. */
#ifndef APPFP_MODEL_CHANGES_CONTACTS_H
#define APPFP_MODEL_CHANGES_CONTACTS_H

#include "model/changes/replay.h"

struct contacts;

/* The replay outlasts it, and has had each record before. */
struct contacts *contacts_new(const struct replay *replay);
void contacts_free(struct contacts *contacts);

/* Takes a SOCKET, a REFUSAL, a TRAFFIC, or the CHANGE of an exec that succeeded, in their order. */
void contacts_record(struct contacts *contacts, const struct appfp_record *record,
		     const struct replay_root *root, const struct change_author *author);

/* Appends a struct change for each that differs from those before: the execs, and then the rest. */
void contacts_list(const struct contacts *contacts, GArray *changes);

#endif
