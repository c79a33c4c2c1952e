// SPDX-License-Identifier: GPL-2.0-only
/* Knows the proxies of published ports by their names, and which of their sides may adopt. */

#include "base/channel.h"
#include "discover/forwarders.h"

static const char *const names[] = { "docker-proxy", "rootlesskit", "rootlessport" };

static struct appfp_key key_of(const struct appfp_member *member, enum appfp_wait_reason side)
{
	return (struct appfp_key){ member->process, side, APPFP_KEY_FORWARDER };
}

/* A client leads on to the server, and not to the port's other clients. */
void appfp_forwarders_note(struct appfp_discovery *discovery, struct file *file)
{
	const struct appfp_member *member = appfp_members_current(discovery->members);
	struct appfp_key key;

	if (!member || member->hops != discovery->hops ||
	    match_string(names, ARRAY_SIZE(names), current->comm) < 0)
		return;
	key = key_of(member, appfp_channel_of(file) == APPFP_WAIT_ACCEPTED ? APPFP_WAIT_CONNECTED :
									     APPFP_WAIT_ACCEPTED);
	appfp_objects_alias(discovery, &key, &(struct appfp_object){}, 0);
}

bool appfp_forwarders_may_adopt(struct appfp_discovery *discovery,
				const struct appfp_member *member, struct file *file)
{
	struct appfp_key key = key_of(member, appfp_channel_of(file));
	struct appfp_object none;

	return appfp_objects_find(discovery, &key, &none);
}
