// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/code.h"

#include "analysis/stacks/hottest.h"
#include "util/sort.h"

#define PAGE_BYTES 4096
/* The share of a run's samples that may lie in code which the enrolled run gives no reason for. */
#define STRAY_SHARE 0.5

static int in_order(const void *a, const void *b)
{
	const struct run_page *left = a, *right = b;

	return sort_ascending(left->file, right->file) ?: sort_ascending(left->page, right->page);
}

static int hottest_first(const void *a, const void *b)
{
	const struct run_page *left = a, *right = b;

	return sort_descending(left->samples, right->samples) ?: in_order(a, b);
}

/* The hash goes into files, so it must not change with the version of GLib. */
static guint32 hash_of(GBytes *build_id)
{
	gsize size;
	const guint8 *bytes = g_bytes_get_data(build_id, &size);
	guint32 hash = 0;

	for (gsize i = 0; i < size; i++)
		hash = hash * 257 + bytes[i];
	return hash;
}

static void join_repeats(GArray *pages)
{
	guint kept = 0;

	g_array_sort(pages, in_order);
	for (guint i = 0; i < pages->len; i++) {
		struct run_page *page = &g_array_index(pages, struct run_page, i);
		struct run_page *next = &g_array_index(pages, struct run_page, kept);

		if (kept && !in_order(next - 1, page)) {
			next[-1].samples += page->samples;
		} else {
			*next = *page;
			kept++;
		}
	}
	g_array_set_size(pages, kept);
}

void code_describe(const struct causes *causes, struct run *run)
{
	g_autoptr(GArray) sums = stacks_list(&causes->stacks);

	for (guint i = 0; i < sums->len; i++) {
		const struct stack_sum *sum = &g_array_index(sums, struct stack_sum, i);
		struct run_page page = { .samples = sum->samples };
		struct frame_origin origin;

		if (sum->kind != CAUSE_CODE || !sum->frame)
			continue;
		origin = frame_origin(sum->frame);
		/* Every program runs the C library, so its samples tell none apart. */
		if (!origin.build_id || hottest_is_system_library(origin.path))
			continue;
		page.file = hash_of(origin.build_id);
		page.page = (guint32)(origin.offset / PAGE_BYTES);
		g_array_append_val(run->pages, page);
		run->code_samples += sum->samples;
	}
	join_repeats(run->pages);
	g_array_sort(run->pages, hottest_first);
	g_array_set_size(run->pages, MIN(run->pages->len, RUN_PAGES));
}

/*
 * The share of the samples of a like run that would fall in pages which this one lists. A page that
 * was sampled once stands for one that was missed (Good and Turing).
 */
static double coverage_of(const struct run *run)
{
	double covered = 0;

	for (guint i = 0; i < run->pages->len; i++)
		if (run_page_at(run, i)->samples > 1)
			covered += run_page_at(run, i)->samples;
	return covered / run->code_samples;
}

enum code_likeness code_compare(const struct run *enrolled, const struct run *seen)
{
	double all = 0, in_files = 0, in_pages = 0, strays;

	if (!run_has_code(enrolled) || !run_has_code(seen))
		return CODE_UNKNOWN;
	for (guint i = 0; i < seen->pages->len; i++) {
		const struct run_page *theirs = run_page_at(seen, i);
		gboolean in_file = FALSE, in_page = FALSE;

		for (guint j = 0; j < enrolled->pages->len; j++) {
			in_file |= run_page_at(enrolled, j)->file == theirs->file;
			in_page |= !in_order(run_page_at(enrolled, j), theirs);
		}
		all += theirs->samples;
		in_files += in_file * theirs->samples;
		in_pages += in_page * theirs->samples;
	}
	/* One sample in a cold page says nothing. */
	strays = all * coverage_of(enrolled) - in_pages;
	return all - in_files < STRAY_SHARE * all && strays <= MAX(1, STRAY_SHARE * all) ?
		       CODE_SAME :
		       CODE_OTHER;
}
