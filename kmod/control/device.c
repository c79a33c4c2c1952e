// SPDX-License-Identifier: GPL-2.0-only
/* /dev/appfp: a recording is an open file. */

#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/netlink.h>
#include <linux/poll.h>
#include <linux/security.h>
#include <linux/slab.h>
#include "account/marks.h"
#include "control/device.h"
#include "control/recording.h"
#include "task/scan.h"

/* Held throughout a teardown, so that an open which follows a close waits and does not fail. */
static DEFINE_MUTEX(open_lock);
static struct appfp_recording *recording;
/* Who opened the device or last read it. It is only shown, so a torn name does no harm. */
static pid_t holder_pid;
static char holder_comm[TASK_COMM_LEN];

int appfp_device_check_lockdown(void)
{
	return security_locked_down(LOCKDOWN_PERF) || security_locked_down(LOCKDOWN_KPROBES) ?
		       -EPERM :
		       0;
}

static void become_holder(void)
{
	WRITE_ONCE(holder_pid, current->tgid);
	strscpy(holder_comm, current->comm, sizeof(holder_comm));
}

static int device_open(struct inode *inode, struct file *file)
{
	int err = capable(CAP_SYS_ADMIN) ? appfp_device_check_lockdown() : -EPERM;

	if (err)
		return err;
	if (mutex_lock_killable(&open_lock))
		return -EINTR;
	if (recording) {
		err = -EBUSY;
	} else {
		recording = appfp_recording_create();
		file->private_data = recording;
		become_holder();
		err = recording ? stream_open(inode, file) : -ENOMEM;
	}
	mutex_unlock(&open_lock);
	return err;
}

static int device_release(struct inode *inode, struct file *file)
{
	mutex_lock(&open_lock);
	appfp_recording_destroy(recording);
	recording = NULL;
	mutex_unlock(&open_lock);
	return 0;
}

/* A read can only give an errno, so the reason for a refusal goes to the kernel's log. */
static int start_with_defaults(struct appfp_recording *rec)
{
	struct appfp_config *config = appfp_config_get_defaults();
	struct netlink_ext_ack ack = {};
	int err;

	if (!config)
		return -ENOMEM;
	config->add_samples = true;
	err = appfp_recording_start(rec, config, APPFP_SCOPE_MACHINE, &ack);
	if (err && ack._msg)
		pr_notice_ratelimited("%s\n", ack._msg);
	kvfree(config);
	return err;
}

static ssize_t read_ready(struct appfp_recording *rec, char __user *buffer, size_t size)
{
	ssize_t result = 0;

	if (mutex_lock_interruptible(&rec->lock))
		return -ERESTARTSYS;
	become_holder();
	if (rec->state == APPFP_IDLE)
		result = start_with_defaults(rec);
	else if (rec->state == APPFP_RUNNING && appfp_members_current(&rec->members))
		appfp_scan_hide(&rec->tasks, current);
	if (!result) {
		appfp_relief_note_read(&rec->stream.relief);
		result = appfp_reader_read(&rec->reader, buffer, size);
	}
	mutex_unlock(&rec->lock);
	return result;
}

static ssize_t device_read(struct file *file, char __user *buffer, size_t size, loff_t *unused)
{
	struct appfp_recording *rec = file->private_data;

	for (;;) {
		ssize_t result = read_ready(rec, buffer, size);

		if (result != -EAGAIN || (file->f_flags & O_NONBLOCK))
			return result;
		if (wait_event_interruptible(rec->stream.readers,
					     appfp_stream_is_readable(&rec->stream)))
			return -ERESTARTSYS;
	}
}

/* Polling starts nothing, but a first read would not block. */
static __poll_t device_poll(struct file *file, poll_table *wait)
{
	struct appfp_recording *rec = file->private_data;

	poll_wait(file, &rec->stream.readers, wait);
	if (READ_ONCE(rec->state) == APPFP_IDLE || appfp_stream_is_readable(&rec->stream))
		return EPOLLIN | EPOLLRDNORM;
	return 0;
}

static const struct file_operations operations = {
	.owner = THIS_MODULE,
	.open = device_open,
	.release = device_release,
	.read = device_read,
	.poll = device_poll,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = KBUILD_MODNAME,
	.fops = &operations,
	.mode = 0600,
};

struct appfp_recording *appfp_device_recording(const struct file *file)
{
	return file->f_op == &operations ? file->private_data : NULL;
}

static void get_settings(const struct appfp_recording *rec, struct appfp_holder *holder)
{
	holder->started = true;
	holder->scope = rec->tasks.scope;
	holder->interval_ms = rec->plan->config->interval_ms;
	for (u32 i = 0; i < rec->plan->config->count; i++)
		holder->nr_events += !appfp_plan_event(rec->plan, i)->error;
}

void appfp_device_get_holder(struct appfp_holder *holder)
{
	*holder = (struct appfp_holder){};
	mutex_lock(&open_lock);
	if (recording) {
		holder->pid = READ_ONCE(holder_pid);
		strscpy(holder->comm, holder_comm, sizeof(holder->comm));
		/* Pairs with the start. The recording's own lock may be held for long. */
		if (smp_load_acquire(&recording->state) != APPFP_IDLE)
			get_settings(recording, holder);
	}
	mutex_unlock(&open_lock);
}

int appfp_device_mark(u32 kind, const char *text)
{
	int err;

	if (mutex_lock_killable(&open_lock))
		return -EINTR;
	err = recording ? mutex_lock_killable(&recording->lock) : -ENOENT;
	if (!err) {
		if (recording->state == APPFP_RUNNING)
			appfp_marks_put(&recording->account, kind, text);
		else
			err = -ENOENT;
		mutex_unlock(&recording->lock);
	}
	mutex_unlock(&open_lock);
	return err;
}

int __init appfp_device_init(void)
{
	return misc_register(&device);
}

void appfp_device_exit(void)
{
	misc_deregister(&device);
}
