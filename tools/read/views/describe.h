/* SPDX-License-Identifier: GPL-2.0-only */
/* What several views say about the study and its groups. Values go into the current record. */
#ifndef APPFP_READ_DESCRIBE_H
#define APPFP_READ_DESCRIBE_H

#include "read/study/view.h"
#include "util/text.h"

/* The group's name for people, in which a cgroup goes by its service. */
const char *describe_name(const struct series_group *group);

/* Sets the group's name and reference and, where it has them, its ids. */
void describe_group(struct document *doc, const struct series_group *group);

/* Sets where a group's time went. */
void describe_time(struct document *doc, const struct series_group *group);

/* Sets "lost" and "damaged", which count the records of all inputs. */
void describe_losses(struct document *doc, const struct study *study);

/* Sets those, and "notes" to the sentences of notes_new(). It opens most views. */
void describe_study(struct document *doc, const struct study *study);

/* Adds those sentences as paragraphs. It closes most views. */
void describe_notes(struct document *doc, const struct study *study);

/* Sets whether rates are per cycle or per second. `per` is as in an observation. */
void describe_basis(struct document *doc, const struct catalog_event *per);

/* "gzip", "gzip (pid 7)" or "java (pid 7, tid 9, GC Thread#0)". Free it with g_free(). */
char *describe_title(const struct series_group *group);

/* " in 3 processes with 9 threads", or nothing for one thread. Free it with g_free(). */
char *describe_size(const struct series_group *group);

/* The reference's total for people: a count, a percentage or "unknown". */
struct text_number describe_reference_total(const struct catalog *catalog, double total);

/* An event's total for people: a count, a time or "not counted". */
struct text_number describe_total(const struct catalog_event *event, double total);

/* A value of catalog_speed() for people: a count per second or per cycle, or a percentage. */
struct text_number describe_speed(const struct catalog *catalog, const struct catalog_event *per,
				  double speed);

/* Adds a CSV column for each event that opened, with its value in the record's `object`. */
void describe_event_columns(struct document *doc, const struct series *series, const char *object);

#endif
