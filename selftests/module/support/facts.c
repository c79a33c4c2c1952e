// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "facts.h"
#include "shell.h"

int facts_pin(int fd, int number)
{
	CHECK(dup3(fd, number, 0) == number && !close(fd));
	return number;
}

const struct appfp_object_info *facts_object(const struct raw *raw, int number)
{
	__u64 id = facts_descriptor(raw, APPFP_FD_DUP, number)->object;

	for_each_record(appfp_object_info, object, raw, APPFP_RECORD_OBJECT)
		if (object->id == id)
			return object;
	fail("the object of descriptor %d is never defined", number);
}

const struct appfp_descriptor *facts_descriptor(const struct raw *raw, enum appfp_descriptor_op op,
						int fd)
{
	const struct appfp_descriptor *last = NULL;

	for_each_record(appfp_descriptor, record, raw, APPFP_RECORD_DESCRIPTOR)
		if (record->op == op && record->fd == fd &&
		    (!last || record->head.time >= last->head.time))
			last = record;
	if (!last)
		fail("descriptor %d has no record of operation %d", fd, op);
	return last;
}

struct appfp_traffic facts_traffic(const struct raw *raw, __u64 object)
{
	struct appfp_traffic sum = {};

	for_each_record(appfp_traffic, traffic, raw, APPFP_RECORD_TRAFFIC) {
		if (traffic->object != object)
			continue;
		sum.read_bytes += traffic->read_bytes;
		sum.written_bytes += traffic->written_bytes;
		sum.reads += traffic->reads;
		sum.writes += traffic->writes;
	}
	return sum;
}

const struct appfp_data *facts_data(const struct raw *raw, __u64 object, bool written)
{
	for_each_record(appfp_data, data, raw, APPFP_RECORD_DATA)
		if (data->object == object && !!(data->flags & APPFP_DATA_WRITTEN) == written)
			return data;
	return NULL;
}
