// SPDX-License-Identifier: GPL-2.0-only
/*
 * Plans a recording on a made-up machine. An input's first line is the list for -e, and the rest is
 * the output of perf list. Its last byte chooses the machine and the role, and may put the list into
 * a file.
 */
#include "../unit/support/fake_sources.h"
#include "fuzz.h"
#include "record/control/message.h"

static void make_plan(struct sources *sources, const char *list, enum appfp_role role)
{
	plan_autofree struct plan *plan = plan_new();
	g_autoptr(GError) error = NULL;
	bool done = plan_add(plan, sources, list, role, &error) &&
		    plan_settle(plan, sources, pmus_find(sources_pmus(sources), PMUS_CORE), &error);

	g_assert(done == !error);
	if (done)
		nlmsg_free(message_new(0, APPFP_CMD_SET_CONFIG, plan));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const enum appfp_role roles[] = { APPFP_ROLE_COUNTED, APPFP_ROLE_COUNTED,
						 APPFP_ROLE_REFERENCE, APPFP_ROLE_SAMPLED };
	g_autofree char *list = fuzz_text(data, size);
	char *rest = list + strcspn(list, "\n");
	guint choice = fuzz_choice(data, size);
	struct sources *sources = fake_sources(choice / 8 % FAKE_MACHINES);
	/* An @ in the list itself would name any file of this machine. */
	bool in_file = choice & 4 || memchr(list, '@', rest - list);

	/* Each unknown name is compared with all of libpfm4's table, so a short one is best. */
	g_setenv("LIBPFM_FORCE_PMU", "atom", TRUE);
	if (*rest) {
		*rest++ = '\0';
		sources->perf_list = *rest == '[' ? perflist_from_json(rest, "input", NULL) :
						    perflist_from_details(rest);
	}
	if (in_file)
		fuzz_write("events", list, strlen(list));
	make_plan(sources, in_file ? "@events" : list, roles[choice % G_N_ELEMENTS(roles)]);
	g_clear_pointer(&sources->perf_list, g_ptr_array_unref);
	return 0;
}
