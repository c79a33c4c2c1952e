// SPDX-License-Identifier: GPL-2.0-only
/* /dev/appfp: a recording is an open file. */

#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/netlink.h>
#include <linux/poll.h>
#include <linux/security.h>
#include <linux/slab.h>
#include "control/device.h"
#include "control/recording.h"
#include "control/roster.h"

/* A recording stays in the list until it has let go of every hook. Nothing is taken under the lock. */
static LIST_HEAD(opened);
static unsigned int nr_opened;
static DEFINE_MUTEX(opened_lock);

int appfp_device_check_lockdown(void)
{
	return security_locked_down(LOCKDOWN_PERF) || security_locked_down(LOCKDOWN_KPROBES) ?
		       -EPERM :
		       0;
}

static void become_holder(struct appfp_recording *rec)
{
	WRITE_ONCE(rec->status.pid, current->tgid);
	strscpy(rec->status.comm, current->comm, sizeof(rec->status.comm));
}

static bool admit(struct appfp_recording *rec)
{
	bool has_room;

	mutex_lock(&opened_lock);
	has_room = nr_opened < APPFP_MAX_RECORDINGS;
	if (has_room) {
		list_add_tail(&rec->opened, &opened);
		nr_opened++;
	}
	mutex_unlock(&opened_lock);
	return has_room;
}

static int device_open(struct inode *inode, struct file *file)
{
	int err = capable(CAP_SYS_ADMIN) ? appfp_device_check_lockdown() : -EPERM;
	struct appfp_recording *rec;

	if (err)
		return err;
	rec = appfp_recording_create();
	if (!rec)
		return -ENOMEM;
	become_holder(rec);
	if (!admit(rec)) {
		appfp_recording_free(rec);
		return -EBUSY;
	}
	file->private_data = rec;
	return stream_open(inode, file);
}

static int device_release(struct inode *inode, struct file *file)
{
	struct appfp_recording *rec = file->private_data;

	appfp_recording_end(rec);
	mutex_lock(&opened_lock);
	list_del(&rec->opened);
	nr_opened--;
	mutex_unlock(&opened_lock);
	appfp_recording_free(rec);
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
	WRITE_ONCE(rec->plain, true);
	err = appfp_recording_start(rec, config, APPFP_SCOPE_MACHINE, &ack);
	WRITE_ONCE(rec->plain, !err);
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
	become_holder(rec);
	if (rec->state == APPFP_IDLE)
		result = start_with_defaults(rec);
	if (!result) {
		appfp_roster_hide_reader(rec);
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

unsigned int appfp_device_list(struct appfp_status *statuses)
{
	const struct appfp_recording *rec;
	unsigned int count = 0;

	mutex_lock(&opened_lock);
	list_for_each_entry(rec, &opened, opened)
		appfp_recording_get_status(rec, &statuses[count++]);
	mutex_unlock(&opened_lock);
	return count;
}

int __init appfp_device_init(void)
{
	return misc_register(&device);
}

void appfp_device_exit(void)
{
	misc_deregister(&device);
}
