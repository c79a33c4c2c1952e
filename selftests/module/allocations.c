// SPDX-License-Identifier: GPL-2.0-only
/* Each of the module's allocations fails in turn. The command is refused, or the trace is right. */
/* guests: intel */
#include "support/chance.h"
#include "support/relay.h"
#include "support/test.h"
#include "support/witness.h"

#define SCARCITY "/sys/module/scarcity/parameters/"
#define FAILSLAB "/sys/kernel/debug/failslab/"
/* About as much as a start takes from the slabs. */
#define START_BYTES 100000

/* What a recording finds when memory is plentiful. */
static __u32 machine_flags;

/* Returns whether the request was carried out. */
static bool try_to_ask(struct nl_msg *msg)
{
	struct answer answer = ask(msg);

	if (answer.error && (answer.error != ENOMEM || !strstr(answer.message ?: "", "memory")))
		fail("refused with the wrong cause: %s (%s)", answer.message,
		     g_strerror(answer.error));
	return !answer.error;
}

static struct live open_until_it_works(void)
{
	int fd = open(APPFP_DEVICE, O_RDONLY | O_CLOEXEC);

	CHECK(fd >= 0 || errno == ENOMEM);
	return fd < 0 ? live_open(0) : (struct live){ fd, g_byte_array_new() };
}

/* A lack of memory must never pass for a lack of hardware. */
static void check_machine(const struct raw *raw)
{
	const struct appfp_machine *machine = raw_next(raw, APPFP_RECORD_MACHINE, NULL);
	bool pmu = machine_flags & APPFP_MACHINE_PMU;
	bool alone = !raw_count(raw, APPFP_RECORD_COUNTERS);

	CHECK(machine->flags == machine_flags);
	for_each_record(appfp_event_info, event, raw, APPFP_RECORD_EVENT)
		CHECK(!pmu || !event->error);
	for_each_record(appfp_cpu_info, cpu, raw, APPFP_RECORD_CPU)
		CHECK(!pmu || (cpu->core_type && (cpu->room || !alone)) ||
		      raw_lost(raw, APPFP_LOSS_CPUS));
}

static void finish_recording(struct live *live, struct witness *witness)
{
	struct raw raw;

	witness_work_on_each_cpu(witness);
	raw = live_stop(live);
	check_machine(&raw);
	CHECK(witness_check(witness, &raw) || raw_count(&raw, APPFP_RECORD_LOST));
}

/* A start that has failed can be tried again. That takes time, so it is done only now and then. */
static bool start_recording(struct live *live, enum appfp_scope scope, enum extras extras)
{
	struct nl_msg *msg;

	*live = open_until_it_works();
	msg = witness_request(live, scope, extras);
	if (try_to_ask(msg))
		return true;
	if (!chance(4))
		return !must_ask(msg).error;
	close(live->fd);
	return false;
}

static void record_machine(enum extras extras)
{
	struct witness witness;
	struct live live;

	if (!start_recording(&live, APPFP_SCOPE_MACHINE, extras))
		return;
	witness = witness_born(&live);
	finish_recording(&live, &witness);
}

static void count_machine(void)
{
	record_machine(0);
}

static void sample_and_watch_machine(void)
{
	record_machine(WITH_SAMPLES | WITH_OBJECTS);
}

/* The stop takes the stack of a thread that is waiting. */
static void take_stacks(void)
{
	struct live live = open_until_it_works();
	struct nl_msg *msg = live_request(&live, APPFP_SCOPE_PROCESS, APPFP_DEFAULT_INTERVAL_MS);
	struct nl_msg *follow = request_for(APPFP_CMD_FOLLOW, live.fd);
	pid_t waiter = fork_stopped();

	if (!waiter)
		_exit(0);
	put_event(msg, "replies", APPFP_TYPE_OWN, APPFP_OWN_REPLIES);
	CHECK(!nla_put_u8(msg, APPFP_ATTR_STACKS, APPFP_STACKS_WHOLE));
	CHECK(!nla_put_u32(follow, APPFP_ATTR_PID, waiter));
	if (try_to_ask(msg) && try_to_ask(follow))
		try_to_ask(request_for(APPFP_CMD_STOP, live.fd));
	close(live.fd);
	finish_with(waiter, SIGKILL);
}

static void follow_and_weigh(void)
{
	struct nl_msg *follow, *weigh;
	struct witness witness;
	struct live live;
	size_t events;

	if (!start_recording(&live, APPFP_SCOPE_PROCESS, WITH_SAMPLES))
		return;
	events = raw_count(live_more(&live), APPFP_RECORD_EVENT);
	witness = witness_unfollowed(&live);
	follow = request_for(APPFP_CMD_FOLLOW, live.fd);
	weigh = request_for(APPFP_CMD_WEIGH, live.fd);
	CHECK(!nla_put_u32(follow, APPFP_ATTR_PID, witness.pid));
	CHECK(!nla_put(weigh, APPFP_ATTR_WEIGHTS, events, g_strnfill(events, 1)));
	try_to_ask(weigh);
	if (try_to_ask(follow)) {
		finish_recording(&live, &witness);
	} else {
		close(live.fd);
		witness_end(&witness);
	}
}

static bool is_set_up_or_lost(const struct raw *raw, __u32 cpu)
{
	for_each_record(appfp_cpu_info, info, raw, APPFP_RECORD_CPU)
		if (info->head.cpu == cpu)
			return true;
	return raw_lost(raw, APPFP_LOSS_CPUS);
}

/* The CPU may be left out, but then the trace says so. */
static void bring_cpu_online(void)
{
	int cpu = usable_cpu(usable_cpus() - 1);
	char *knob = g_strdup_printf("/sys/devices/system/cpu/cpu%d/online", cpu);
	struct witness witness;
	struct live live;
	bool started;

	set_knob(knob, "0");
	started = start_recording(&live, APPFP_SCOPE_MACHINE, 0);
	write_text(knob, "1");
	if (!started)
		return;
	WAIT_UNTIL(is_set_up_or_lost(live_more(&live), cpu));
	witness = witness_born(&live);
	finish_recording(&live, &witness);
}

static void ask_for_status(void)
{
	struct answer status = ask(request(APPFP_CMD_STATUS));

	CHECK(status.error == ENOMEM ||
	      nla_get_u32(status.attrs[APPFP_ATTR_MACHINE_FLAGS]) == machine_flags);
}

static void use_the_defaults(void)
{
	struct live live = open_until_it_works();

	if (try_to_ask(request(APPFP_CMD_SET_CONFIG)))
		CHECK(live_read(&live, 4096) > 0 || errno == ENOMEM);
	close(live.fd);
}

/* A worker opens the sampled events of an outsider that is adopted. */
static void run_the_programs(void)
{
	pid_t outsider = start("sleep 1000");
	struct outcome outcome = run("appfp config && appfp record -o trace -e page-faults %s %d'",
				     "--discover --sample cpu-clock -- sh -c 'kill -CONT",
				     outsider);

	if (outcome.status && !strstr(outcome.err, "memory"))
		fail("status %d with the wrong cause: %s", outcome.status, outcome.err);
	finish_with(outsider, SIGKILL);
}

/* Returns false if the scene has no path left on which the nth call has yet to fail. */
static bool fail_once(void (*scene)(void), int nth, GHashTable *sites)
{
	char *site;

	write_text(SCARCITY "arm", g_strdup_printf("%d", nth));
	scene();
	write_text(SCARCITY "arm", "0");
	site = g_strchomp(read_text(SCARCITY "site"));
	if (*site && g_hash_table_add(sites, site))
		ksft_print_msg("failed %s\n", site);
	fflush(stdout);
	return *site;
}

static void sweep(void (*scene)(void), int nth, GHashTable *sites)
{
	while (fail_once(scene, nth, sites))
		;
}

static char *prepared(const char *name)
{
	return helper_file("scarcity", name);
}

static void find_machine(void)
{
	machine_flags =
		nla_get_u32(must_ask(request(APPFP_CMD_STATUS)).attrs[APPFP_ATTR_MACHINE_FLAGS]);
}

/* The list of allocators has a line for each call of one in the module's code. */
static unsigned int count_calls_never_failed(GHashTable *sites)
{
	char *allocators = read_text(prepared("allocators"));
	unsigned int left = count_lines(allocators);

	for (GList *site = g_hash_table_get_keys(sites); site; site = site->next)
		left -= g_strv_contains((const char **)g_strsplit(allocators, "\n", -1),
					g_strsplit(site->data, " ", 2)[0]);
	return left;
}

static void load_scarcity(struct __test_metadata *_metadata)
{
	REQUIRE(!access(prepared("arguments"), R_OK), "needs an x86-64 guest");
	REQUIRE(has_model() || is_stress_run(), "on a stock kernel, only `make stress` runs it");
	find_machine();
	undo("rmmod scarcity");
	must_run("insmod %s $(cat %s)", prepared("scarcity.ko"), prepared("arguments"));
}

MODULE_TEST(each_allocation_fails_in_turn)
{
	GHashTable *sites = g_hash_table_new(g_str_hash, g_str_equal);

	load_scarcity(_metadata);
	sweep(count_machine, 1, sites);
	sweep(sample_and_watch_machine, 1, sites);
	sweep(follow_and_weigh, 1, sites);
	sweep(take_stacks, 1, sites);
	sweep(ask_for_status, 1, sites);
	if (is_stress_run()) {
		sweep(bring_cpu_online, 1, sites);
		sweep(use_the_defaults, 1, sites);
		sweep(run_the_programs, 1, sites);
		/* A later call, such as the second CPU's, finds something to undo. */
		sweep(count_machine, 2 + chance(2), sites);
	}
	EXPECT_LT(0, g_hash_table_size(sites));
	/* The rotation's memory is allocated only where there is a PMU. */
	if (has_pmu())
		EXPECT_EQ(0, count_calls_never_failed(sites));
}

static struct relay relay;
static enum extras extras_of_fourth;

/* A start may have the counters shared out anew. */
static void record_as_fourth(void)
{
	record_machine(extras_of_fourth);
	witness_work_on_each_cpu(&relay.witness);
}

/* A stop may pass them on. */
static void stop_one_of_four(void)
{
	extras_of_fourth = relay_stop_one(&relay);
}

MODULE_TEST(allocations_fail_while_three_other_recordings_go_on)
{
	GHashTable *sites = g_hash_table_new(g_str_hash, g_str_equal);
	int rounds = is_stress_run() ? INT_MAX : 3;
	bool failed = true;

	load_scarcity(_metadata);
	relay = relay_start();
	for (int round = 0; failed && round < rounds; round++) {
		/* It is the starts that succeed which take the time. */
		if (round % 4 == 0 && round)
			relay_refill(&relay);
		if (round % 4 == 0)
			fail_once(stop_one_of_four, 1, sites);
		failed = fail_once(record_as_fourth, 1, sites);
	}
	relay_refill(&relay);
	relay_finish(&relay);
	EXPECT_TRUE(relay.honest);
	EXPECT_LT(0, g_hash_table_size(sites));
}

/* These failures fall deep inside perf, the tracepoints and vmalloc(), at any point of a start. */
MODULE_TEST(kernel_runs_short_on_the_modules_behalf)
{
	unsigned long text;
	int refused = 0;

	REQUIRE(!access(FAILSLAB "require-start", W_OK), "needs failslab and its stack filter");
	find_machine();
	text = strtoul(read_text("/sys/module/appfp/sections/.text"), NULL, 16);
	set_knob(FAILSLAB "require-start", g_strdup_printf("%lu", text));
	text += atol(read_text("/sys/module/appfp/coresize"));
	set_knob(FAILSLAB "require-end", g_strdup_printf("%lu", text));
	set_knob(FAILSLAB "ignore-gfp-wait", "N");
	set_knob(FAILSLAB "verbose", "0");
	for (int i = 0; i < 20; i++) {
		struct live live = live_open(0);
		struct nl_msg *msg = witness_request(&live, APPFP_SCOPE_MACHINE, WITH_SAMPLES);
		struct witness witness;
		bool started;

		write_text(FAILSLAB "times", "1");
		write_text(FAILSLAB "space", g_strdup_printf("%d", chance(START_BYTES)));
		set_knob(FAILSLAB "probability", "100");
		started = try_to_ask(msg);
		write_text(FAILSLAB "probability", "0");
		refused += !started;
		if (!started)
			must_ask(msg);
		witness = witness_born(&live);
		finish_recording(&live, &witness);
	}
	TH_LOG("%d starts were refused", refused);
	EXPECT_LT(0, refused);
}

TEST_HARNESS_MAIN
