// SPDX-License-Identifier: GPL-2.0-only
/*
 * Details are taken as a call returns, when the kernel has just brought them into memory. Only an
 * exec, and a call that closes a descriptor, need a record on entry too.
 */

#include <linux/fdtable.h>
#include <linux/magic.h>
#include <linux/socket.h>
#include <appfp/call_table.h>
#include <appfp/calls.h>
#include "base/callmap.h"
#include "base/channel.h"
#include "base/compat.h"
#include "base/cost.h"
#include "base/user.h"
#include "discover/call_records.h"
#include "discover/roots.h"

#define MAX_STRINGS 64

/* A record that is being put together. No call has more than four details as long as a path. */
struct draft {
	struct appfp_discovery *discovery;
	struct appfp_whole_call *record;
	struct appfp_call_detail *next;
	bool compat;
};

/* By key: one more than the index of its row, or 0. */
static u8 places[2 * APPFP_CALL_COMPAT] __ro_after_init;

static_assert(ARRAY_SIZE(appfp_call_rows) <= U8_MAX);

void __init appfp_call_records_init(void)
{
	bool x86 = IS_ENABLED(CONFIG_X86_64);

	for (size_t i = 0; i < ARRAY_SIZE(appfp_call_rows); i++) {
		s16 native = appfp_call_rows[i].numbers[x86 ? APPFP_ABI_X86_64 : APPFP_ABI_ARM64];
		s16 compat = appfp_call_rows[i].numbers[x86 ? APPFP_ABI_I386 : APPFP_ABI_ARM];

		if (native >= 0)
			places[native] = i + 1;
		if (compat >= 0)
			places[APPFP_CALL_COMPAT | compat] = i + 1;
	}
}

static const struct appfp_call_row *row_of(u16 key)
{
	static const struct appfp_call_row unknown;

	return places[key] ? &appfp_call_rows[places[key] - 1] : &unknown;
}

/* The bytes are in place. */
static void add(struct draft *draft, u8 place, enum appfp_detail_type type, size_t length)
{
	struct appfp_call_detail *detail = draft->next;

	memset(detail->bytes + length, 0, sizeof(u32));
	detail->place = place;
	detail->type = type;
	detail->length = length;
	draft->next = (void *)detail + APPFP_DETAIL_SIZE(length);
}

/* d_path() may take a lock that sleeps on PREEMPT_RT. */
static void add_path(struct draft *draft, u8 place, const struct path *path)
{
	size_t length = IS_ENABLED(CONFIG_PREEMPT_RT) ?
				0 :
				appfp_paths_name(draft->discovery, path, draft->next->bytes);

	if (length)
		add(draft, place, APPFP_DETAIL_NAME, length);
}

/* d_path() would format the number of a pipe or a socket, which takes far longer than to copy it. */
static void add_file(struct draft *draft, u8 place, const struct file *file)
{
	unsigned long magic = file_inode(file)->i_sb->s_magic;
	u64 number = file_inode(file)->i_ino;

	if (magic != PIPEFS_MAGIC && magic != SOCKFS_MAGIC)
		return add_path(draft, place, &file->f_path);
	memcpy(draft->next->bytes, &number, sizeof(number));
	add(draft, place, magic == PIPEFS_MAGIC ? APPFP_DETAIL_PIPE : APPFP_DETAIL_SOCKET,
	    sizeof(number));
}

/* Only another thread could close the file meanwhile. fdget() would pass over O_PATH's. */
static void add_descriptor(struct draft *draft, u8 place, int fd)
{
	bool is_shared = appfp_channel_table_is_shared();
	struct file *file = is_shared ? fget_raw(fd) : files_lookup_fd_raw(current->files, fd);

	if (!file)
		return;
	add_file(draft, place, file);
	if (is_shared)
		fput(file);
}

static void add_directory(struct draft *draft, u8 place, int fd)
{
	struct path pwd;

	if (fd != AT_FDCWD)
		return add_descriptor(draft, place, fd);
	rcu_read_lock();
	pwd = appfp_root_peek(&current->fs->pwd);
	add_path(draft, place, &pwd);
	rcu_read_unlock();
}

static bool add_bytes(struct draft *draft, u8 place, unsigned long address, size_t size)
{
	size_t length = min_t(size_t, size, PATH_MAX);

	if (!address || !size || appfp_user_copy(draft->next->bytes, address, length) < length)
		return false;
	add(draft, place, length < size ? APPFP_DETAIL_PARTIAL : APPFP_DETAIL_BYTES, length);
	return true;
}

static void add_string(struct draft *draft, u8 place, unsigned long address)
{
	ssize_t length = appfp_user_string(draft->next->bytes, address, PATH_MAX);

	if (length >= 0)
		add(draft, place, APPFP_DETAIL_BYTES, length + 1);
	else if (length == -E2BIG)
		add(draft, place, APPFP_DETAIL_PARTIAL, PATH_MAX - 1);
}

static void add_strings(struct draft *draft, u8 place, unsigned long array)
{
	unsigned long address;
	size_t done = 0;

	for (int i = 0; i < MAX_STRINGS && done < PATH_MAX; i++) {
		ssize_t length;

		if (!appfp_user_word(&address, array, i, draft->compat))
			return;
		if (!address)
			return add(draft, place, APPFP_DETAIL_BYTES, done);
		length = appfp_user_string(draft->next->bytes + done, address, PATH_MAX - done);
		if (length == -EFAULT)
			return;
		if (length == -E2BIG)
			return add(draft, place, APPFP_DETAIL_PARTIAL, PATH_MAX - 1);
		done += length + 1;
	}
	add(draft, place, APPFP_DETAIL_PARTIAL, done);
}

static void add_pair(struct draft *draft, u8 place, unsigned long address)
{
	const s32 *fds = (void *)draft->next->bytes;

	if (!add_bytes(draft, place, address, appfp_argument_size(A_PAIR)))
		return;
	add_descriptor(draft, APPFP_PLACE_PAIR, fds[0]);
	add_descriptor(draft, APPFP_PLACE_PAIR + 1, fds[1]);
}

static void add_argument(struct draft *draft, u8 place, enum appfp_argument kind)
{
	const struct appfp_call *call = &draft->record->call;
	unsigned long value = call->arguments[place];

	if (kind == A_FD)
		add_descriptor(draft, place, value);
	else if (kind == A_DIRECTORY)
		add_directory(draft, place, value);
	else if (kind == A_STRING)
		add_string(draft, place, value);
	else if (kind == A_STRINGS)
		add_strings(draft, place, value);
	else if (kind == A_SOCKET_ADDRESS)
		add_bytes(draft, place, value,
			  min_t(u32, call->arguments[place + 1], sizeof(struct sockaddr_storage)));
	else if (kind == A_NEW_STRING)
		add_bytes(draft, place, value, call->result);
	else if (kind == A_PAIR)
		add_pair(draft, place, value);
	else if (!draft->compat && (kind != A_WAIT_STATUS || call->result))
		add_bytes(draft, place, value, appfp_argument_size(kind));
}

static __always_inline void add_arguments(struct draft *draft, const struct appfp_call_row *row)
{
	u8 end = draft->record->call.result < 0 ? A_NEW_STRING : A_INT;

	for (size_t i = 0; i < ARRAY_SIZE(row->arguments) && row->arguments[i]; i++)
		if (row->arguments[i] < end)
			add_argument(draft, i, row->arguments[i]);
}

/*
 * After a fork, a string in the program's file is often not mapped yet when an exec begins. The new
 * stack has a copy of each: the arguments, the environment and then the path.
 */
static noinline void add_executed(struct draft *draft, const struct appfp_call_row *row)
{
	const struct mm_struct *mm = current->mm;

	for (size_t i = 0; i < ARRAY_SIZE(row->arguments); i++)
		if (row->arguments[i] == A_STRING)
			add_string(draft, i, mm->env_end);
		else if (row->arguments[i] == A_STRINGS)
			add_bytes(draft, i, mm->arg_start, mm->arg_end - mm->arg_start);
}

static __always_inline void begin(struct draft *draft, struct appfp_discovery *discovery,
				  const struct appfp_member *member, struct pt_regs *regs, u16 key)
{
	struct appfp_whole_call *record = appfp_discovery_room(discovery);
	struct appfp_call *call = &record->call;

	*draft = (struct draft){ discovery, record, (void *)record->details,
				 key & APPFP_CALL_COMPAT };
	*record = (struct appfp_whole_call){ .call = { .thread = member->thread, .number = key } };
	syscall_get_arguments(current, regs, (unsigned long *)call->arguments);
	if (unlikely(draft->compat))
		for (size_t i = 0; i < ARRAY_SIZE(call->arguments); i++)
			call->arguments[i] = (u32)call->arguments[i];
}

static void put(struct draft *draft, u16 type)
{
	struct appfp_call *call = &draft->record->call;

	*draft->next = (struct appfp_call_detail){};
	call->head = appfp_head(type, (void *)draft->next - (void *)call, 0);
	appfp_stream_put(draft->discovery->stream, &call->head);
}

static noinline void put_entry(struct appfp_discovery *discovery, const struct appfp_member *member,
			       struct pt_regs *regs, u16 key)
{
	const struct appfp_call_row *row = row_of(key);
	u8 closed = row->arguments[1] == A_CLOSED_FD;
	struct draft draft;

	begin(&draft, discovery, member, regs, key);
	draft.record->call.flags = APPFP_CALL_NO_RESULT;
	if (row->arguments[closed] == A_CLOSED_FD) {
		add_descriptor(&draft, closed, draft.record->call.arguments[closed]);
		put(&draft, APPFP_RECORD_CALL_ENTRY);
	} else {
		add_arguments(&draft, row);
		put(&draft, APPFP_RECORD_CALL);
	}
}

static bool needs_entry(u16 key)
{
	const u8 *arguments = row_of(key)->arguments;

	return appfp_deeds[key] >= APPFP_DEED_EXEC || arguments[0] == A_CLOSED_FD ||
	       arguments[1] == A_CLOSED_FD;
}

void appfp_call_records_on_enter(void *data, struct pt_regs *regs, long number)
{
	struct appfp_discovery *discovery = data;
	u16 key = appfp_call_key(number);
	struct appfp_member *member;
	u64 began;

	preempt_disable();
	began = appfp_cost_begin();
	member = appfp_discovery_own_entry(discovery);
	if (needs_entry(key) && appfp_member_is_recorded(member) &&
	    appfp_may_detail(discovery->members, member))
		put_entry(discovery, member, regs, key);
	if (member)
		member->call_began = local_clock();
	appfp_cost_end(began);
	preempt_enable();
}

static noinline bool is_dup(struct pt_regs *regs, u16 key)
{
	struct appfp_syscall call;

	appfp_call_decode(&call, regs, key);
	return call.deed == APPFP_DEED_DUP;
}

void appfp_call_records_exit(struct appfp_discovery *discovery, struct pt_regs *regs, u16 key,
			     long result)
{
	struct appfp_member *member = appfp_discovery_member(discovery);
	const struct appfp_call_row *row = row_of(key);
	enum appfp_deed deed = appfp_deeds[key];
	bool is_exec = deed == APPFP_DEED_EXEC;
	struct appfp_call *call;
	struct draft draft;
	u64 began;

	if (!member)
		return;
	/* A call that seccomp denies has no entry, and must not take the time of the one before. */
	began = member->call_began;
	member->call_began = 0;
	/* A new child returns from a call that it never made. */
	if (deed == APPFP_DEED_FORK && !result)
		return;
	begin(&draft, discovery, member, regs, key);
	call = &draft.record->call;
	call->result = result;
	/* The thread may have begun on another CPU, whose clock can be a little ahead. */
	draft.record->ns = began ? max_t(s64, local_clock() - began, 1) : 0;
	if (is_exec && !result)
		add_executed(&draft, row);
	else
		add_arguments(&draft, row);
	if (result >= 0 && (deed == APPFP_DEED_FCNTL ? is_dup(regs, key) : row->result == A_FD))
		add_descriptor(&draft, APPFP_PLACE_RESULT, result);
	if (is_exec) {
		call->flags = APPFP_CALL_NO_ARGUMENTS;
		memset(call->arguments, 0, sizeof(call->arguments));
	}
	put(&draft, APPFP_RECORD_CALL);
}
