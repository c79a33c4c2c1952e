// SPDX-License-Identifier: GPL-2.0-only
#include "record/stacks/batch.h"

#include <sys/socket.h>

struct server {
	struct batch *batch;
	int socket;
	GArray mappings;     /* of the current job */
	GHashTable *files;   /* each one's struct cfi, or NULL if it has none */
	GHashTable *missing; /* the files that the parent did not reach during this batch */
};

struct message {
	struct msghdr header;
	struct iovec part;
	char byte;
	union {
		struct cmsghdr alignment;
		char bytes[CMSG_SPACE(sizeof(int))];
	} control;
};

static struct msghdr *prepare(struct message *message, bool with_fd)
{
	memset(message, 0, sizeof(*message));
	message->part = (struct iovec){ &message->byte, sizeof(message->byte) };
	message->header = (struct msghdr){ .msg_iov = &message->part,
					   .msg_iovlen = 1,
					   .msg_control = &message->control,
					   .msg_controllen = with_fd ? sizeof(message->control) :
								       0 };
	return &message->header;
}

bool batch_send(int socket, int fd)
{
	struct message message;
	struct cmsghdr *rights = CMSG_FIRSTHDR(prepare(&message, fd >= 0));

	if (rights) {
		rights->cmsg_len = CMSG_LEN(sizeof(fd));
		rights->cmsg_level = SOL_SOCKET;
		rights->cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(rights), &fd, sizeof(fd));
	}
	return sendmsg(socket, &message.header, MSG_NOSIGNAL | MSG_DONTWAIT) > 0;
}

static bool receive(int socket, int *fd)
{
	struct message message;
	struct cmsghdr *rights;

	*fd = -1;
	if (recvmsg(socket, prepare(&message, true), 0) <= 0)
		return false;
	rights = CMSG_FIRSTHDR(&message.header);
	if (rights)
		memcpy(fd, CMSG_DATA(rights), sizeof(*fd));
	return true;
}

static void answer(const struct server *server, guint32 word)
{
	send(server->socket, &word, sizeof(word), MSG_NOSIGNAL);
}

static struct cfi *cfi_of(const struct spaces_mapping *mapping, void *data)
{
	struct server *server = data;
	void *cfi = NULL;
	int fd;

	if (!mapping->file)
		return NULL;
	server->batch->reading = mapping - (const struct spaces_mapping *)server->mappings.data;
	if (g_hash_table_lookup_extended(server->files, mapping->file, NULL, &cfi) ||
	    g_hash_table_contains(server->missing, mapping->file))
		return cfi;
	answer(server, server->batch->reading);
	if (!receive(server->socket, &fd) || fd < 0) {
		g_hash_table_add(server->missing, mapping->file);
		return NULL;
	}
	cfi = cfi_open(fd);
	g_hash_table_insert(server->files, mapping->file, cfi);
	return cfi;
}

/* What it allocates lasts until the child exits. */
void batch_serve(struct batch *batch, int socket)
{
	struct server server = { batch, socket, .files = g_hash_table_new(NULL, NULL),
				 .missing = g_hash_table_new(NULL, NULL) };
	int fd;

	while (receive(socket, &fd)) {
		for (; batch->current < batch->count; batch->current++) {
			const struct batch_job *job = &batch->jobs[batch->current];

			server.mappings = (GArray){ (char *)batch->bytes + job->mappings,
						    job->nr_mappings };
			walk_stack((const void *)(batch->bytes + job->capture), &server.mappings,
				   cfi_of, &server, &batch->walks[batch->current]);
		}
		g_hash_table_remove_all(server.missing);
		answer(&server, BATCH_DONE);
	}
}
