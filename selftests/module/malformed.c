// SPDX-License-Identifier: GPL-2.0-only
/*
 * Malformed netlink messages: each kind of flaw in each attribute of each command, and then
 * messages that chance has damaged. `make stress` sends ten times as many of those.
 */
/* guests: 6.1 intel */
#include <netlink/genl/genl.h>

#include "support/chance.h"
#include "support/protocol.h"
#include "support/test.h"

#define FIRST_COMMAND APPFP_CMD_STATUS
#define EVENT_NEST (APPFP_ATTR_EVENT | NLA_F_NESTED)
#define LARGEST_PAYLOAD 60000

static struct asker asker;
static struct live live;
static unsigned int refusals;

static GByteArray *none(void)
{
	return g_byte_array_new();
}

static GByteArray *valid(int command)
{
	return with_valid(none(), command, live.fd);
}

static char *in_hex(const GByteArray *bytes)
{
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < MIN(bytes->len, 200); i++)
		g_string_append_printf(text, "%s%02x", i % 4 ? "" : " ", bytes->data[i]);
	return text->str;
}

/* A well-formed START would get EALREADY, so any other error than these is the handler's. */
static void must_refuse(int command, GByteArray *attrs)
{
	struct answer answer = ask_bytes(asker, command, g_byte_array_ref(attrs));

	if ((answer.error != EINVAL && answer.error != ERANGE) || !answer.message)
		fail("command %d: error %d, \"%s\", for%s", command, answer.error,
		     answer.message ?: "", in_hex(attrs));
	g_byte_array_unref(attrs);
	refusals++;
}

static GByteArray *with_all(GByteArray *attrs, const GByteArray *more)
{
	return g_byte_array_append(attrs, more->data, more->len);
}

/* Before and after valid attributes, so that a sound copy of the same one cannot hide it. */
static void refuse_flaw(int command, bool in_event, const GByteArray *flaw)
{
	if (in_event) {
		refuse_flaw(command, false,
			    with_nest(none(), EVENT_NEST,
				      with_all(with_valid_event(none()), flaw)));
		refuse_flaw(command, false,
			    with_nest(none(), EVENT_NEST,
				      with_valid_event(with_all(none(), flaw))));
		return;
	}
	must_refuse(command, with_all(valid(command), flaw));
	must_refuse(command, with_valid(with_all(none(), flaw), command, live.fd));
}

static void list_field_flaws(GPtrArray *flaws, const struct field *field)
{
	const char *text = g_strnfill(LARGEST_PAYLOAD, 'x');
	int type = field->type, size = field->size;

	if (size == SIZE_NEST) {
		g_ptr_array_add(flaws, with_nest(none(), type, with_valid_event(none())));
		g_ptr_array_add(flaws,
				with_nest(none(), EVENT_NEST,
					  with_nest(none(), EVENT_NEST, with_valid_event(none()))));
		for (int wrong = 0; wrong <= 8; wrong++)
			g_ptr_array_add(flaws, with_bytes(none(), EVENT_NEST, NULL, wrong));
		return;
	}
	g_ptr_array_add(flaws, with_bytes(none(), type | NLA_F_NESTED, "\1\0\0\0\0\0\0",
					  size < 0 ? 2 : size));
	if (size == SIZE_ANY)
		return;
	g_ptr_array_add(flaws, with_bytes(none(), type, text, LARGEST_PAYLOAD));
	if (size == SIZE_STRING)
		g_ptr_array_add(flaws, with_bytes(none(), type, text + LARGEST_PAYLOAD - 256, 257));
	for (int wrong = 0; wrong <= 9; wrong++)
		if (wrong != size)
			g_ptr_array_add(flaws,
					with_bytes(none(), type,
						   size < 0 ? text : "\1\0\0\0\0\0\0\0", wrong));
	if (field->refused) {
		g_ptr_array_add(flaws, with_number(none(), type, field->refused, size));
		g_ptr_array_add(flaws, with_number(none(), type, G_MAXUINT64, size));
	}
}

static bool has_field(const struct field *fields, int type)
{
	while (fields->type && fields->type != type)
		fields++;
	return fields->type;
}

static GPtrArray *list_flaws(const struct field *fields)
{
	static const __u16 false_lengths[] = { 0, 1, 2, 3, 1000, 0x8000, 0xffff };
	GPtrArray *flaws = g_ptr_array_new();

	for (const struct field *field = fields; field->type; field++)
		list_field_flaws(flaws, field);
	for (int type = 0; type <= __APPFP_ATTR_COUNT; type++)
		if (!has_field(fields, type))
			g_ptr_array_add(flaws, with_number(none(), type, 1, 4));
	g_ptr_array_add(flaws, with_number(none(), (__u16)NLA_TYPE_MASK, 1, 4));
	for (size_t i = 0; i < ARRAY_SIZE(false_lengths); i++) {
		struct nlattr liar = { false_lengths[i], fields->type };

		g_ptr_array_add(flaws, g_byte_array_append(none(), (void *)&liar, sizeof(liar)));
	}
	return flaws;
}

static void refuse_flaws(int command, bool in_event)
{
	GPtrArray *flaws = list_flaws(in_event ? event_fields : command_fields[command]);

	for (guint i = 0; i < flaws->len; i++)
		refuse_flaw(command, in_event, flaws->pdata[i]);
}

/* A cut between attributes, or in their padding, leaves a well-formed message. */
static void refuse_cuts(int command)
{
	GByteArray *whole = valid(command);
	struct nlattr *attr;
	int left;

	nla_for_each_attr(attr, (struct nlattr *)whole->data, (int)whole->len, left)
		for (int kept = 1; kept < attr->nla_len; kept++)
			must_refuse(command, g_byte_array_append(none(), whole->data,
								 whole->len - left + kept));
}

static void begin(bool running)
{
	asker = asker.socket ? asker : asker_connect();
	live = live_open(O_NONBLOCK);
	CHECK(!running || !ask_bytes(asker, APPFP_CMD_START, valid(APPFP_CMD_START)).error);
}

MODULE_TEST(every_flaw_is_refused_with_a_message_and_changes_nothing)
{
	char *defaults = must_run("appfp config");
	struct raw raw;

	undo("appfp config --reset >/dev/null");
	begin(true);
	for (int command = FIRST_COMMAND; command < __APPFP_CMD_COUNT; command++) {
		refuse_flaws(command, false);
		if (has_field(command_fields[command], APPFP_ATTR_EVENT))
			refuse_flaws(command, true);
		refuse_cuts(command);
	}
	for (size_t count = 0; count < 4; count++)
		must_refuse(APPFP_CMD_WEIGH, with_bytes(valid(APPFP_CMD_WEIGH), APPFP_ATTR_WEIGHTS,
							count == 2 ? "\1\0" : "\1\1\1", count));
	TH_LOG("%u messages were refused", refusals);
	EXPECT_STREQ(defaults, must_run("appfp config"));

	/* It was the flaws that were refused, and not the rest. */
	for (int command = FIRST_COMMAND; command < __APPFP_CMD_COUNT; command++)
		if (command != APPFP_CMD_STOP)
			EXPECT_EQ(command == APPFP_CMD_START ? EALREADY : 0,
				  ask_bytes(asker, command, valid(command)).error);
	raw = live_stop(&live);
	EXPECT_EQ(1, raw_count(&raw, APPFP_RECORD_MARK));
	EXPECT_EQ(1, raw_count(&raw, APPFP_RECORD_WEIGHTS));
}

/* Generic netlink refuses these itself, with no message. */
MODULE_TEST(wrong_headers_are_refused)
{
	asker = asker_connect();
	for (int command = 0; command <= UINT8_MAX; command++) {
		struct nl_msg *msg = request(command);

		if (command && command < __APPFP_CMD_COUNT && command != APPFP_CMD_GET_CONFIG)
			nlmsg_hdr(msg)->nlmsg_flags = NLM_F_DUMP;
		EXPECT_EQ(EOPNOTSUPP, ask_on(asker, msg).error);
	}
	for (size_t size = 0; size <= GENL_HDRLEN; size++) {
		struct nl_msg *msg = request(APPFP_CMD_STATUS);

		genlmsg_hdr(nlmsg_hdr(msg))->reserved = 1;
		nlmsg_hdr(msg)->nlmsg_len = NLMSG_HDRLEN + size;
		EXPECT_EQ(EINVAL, ask_on(asker, msg).error);
	}
}

MODULE_TEST(last_of_repeated_attributes_holds)
{
	GByteArray *attrs;
	struct raw raw;

	begin(false);
	attrs = with_number(none(), APPFP_ATTR_FD, STDOUT_FILENO, 4);
	with_valid(attrs, APPFP_CMD_START, live.fd);
	for (int ms = APPFP_MAX_INTERVAL_MS; ms >= 7; ms--)
		with_number(attrs, APPFP_ATTR_INTERVAL_MS, ms, 4);
	ASSERT_EQ(0, ask_bytes(asker, APPFP_CMD_START, attrs).error);
	raw = live_stop(&live);
	for_each_record(appfp_recording_info, recording, &raw, APPFP_RECORD_RECORDING)
		EXPECT_EQ(7000000, recording->interval_ns);
	EXPECT_EQ(2, raw_count(&raw, APPFP_RECORD_EVENT));
}

/* A well-formed attribute, whose value may make no sense beside the others. */
static GByteArray *with_any(GByteArray *attrs, const struct field *fields)
{
	__u64 value = chance(4) ? (__u64)chance(4) : ~0ULL >> chance(64);
	const struct field *field = fields;

	while (field->type)
		field++;
	if (field == fields)
		return attrs;
	field = fields + chance(field - fields);
	if (field->size != SIZE_NEST)
		return with_number(attrs, field->type, value, field->size < 0 ? 2 : field->size);
	return with_nest(attrs, EVENT_NEST,
			 with_any(with_any(with_valid_event(none()), event_fields), event_fields));
}

static GByteArray *damaged(int command)
{
	GByteArray *attrs = valid(command);

	for (int count = chance(4); count; count--)
		with_any(attrs, command_fields[command]);
	for (int count = chance(3); count && attrs->len; count--)
		attrs->data[chance(attrs->len)] ^= 1 << chance(8);
	return chance(8) ? attrs : g_byte_array_set_size(attrs, chance(attrs->len + 1));
}

static bool is_taken(int command, GByteArray *attrs)
{
	struct answer answer = ask_bytes(asker, command, g_byte_array_ref(attrs));

	if (answer.error && !answer.message)
		fail("command %d: error %d with no message, for%s", command, answer.error,
		     in_hex(attrs));
	g_byte_array_unref(attrs);
	return !answer.error;
}

static void must_end_whole(void)
{
	struct raw raw = live_stop(&live);

	CHECK(g_file_set_contents("trace", raw.bytes, raw.size, NULL));
	CHECK(raw.whole == raw.size && raw_count(&raw, APPFP_RECORD_END) == 1);
}

static int messages(void)
{
	return is_stress_run() ? 10000 : 1000;
}

MODULE_TEST(damaged_messages_leave_a_recording_whole)
{
	int taken = 0;

	undo("appfp config --reset >/dev/null");
	begin(true);
	for (int i = 0; i < messages(); i++) {
		int command = FIRST_COMMAND + chance(__APPFP_CMD_COUNT - FIRST_COMMAND);
		GByteArray *attrs = damaged(command);

		if (command == APPFP_CMD_STOP)
			with_number(attrs, APPFP_ATTR_FD, nl_socket_get_fd(asker.socket), 4);
		taken += is_taken(command, attrs);
	}
	TH_LOG("%d of %d were taken", taken, messages());
	EXPECT_BETWEEN(taken, messages() / 10, messages() * 3 / 4);
	must_end_whole();
	EXPECT_STREQ("", run("appfp-read trace --json").err);
}

/* A machine that is sampled at a period of 1 would stand still, so the scope is a process. */
MODULE_TEST(damaged_starts_can_be_tried_again)
{
	for (int started = 0; started <= messages() / 500; started++) {
		begin(false);
		while (!is_taken(APPFP_CMD_START,
				 with_number(damaged(APPFP_CMD_START), APPFP_ATTR_SCOPE,
					     APPFP_SCOPE_PROCESS, 4)))
			refusals++;
		must_end_whole();
	}
	EXPECT_LT(0, refusals);
}

TEST_HARNESS_MAIN
