// SPDX-License-Identifier: GPL-2.0-only
/* Turns the sharing of an object into a join. */

#include "discover/adopt.h"

void appfp_adopt(struct appfp_discovery *discovery, struct task_struct *task,
		 const struct appfp_object *object, enum appfp_joined reason, bool barren)
{
	struct appfp_member like = {
		.joined = reason,
		.hops = min(object->hops + 1, APPFP_HOPS_ALL - 1),
		.barren = barren,
	};

	appfp_join(discovery->tasks, task, like, object->id);
}

bool appfp_adopt_by(struct appfp_discovery *discovery, const struct appfp_key *key, u8 use,
		    enum appfp_joined reason)
{
	struct appfp_object object;

	if (!use || !appfp_objects_find(discovery, key, &object) ||
	    !appfp_object_adopts(&object, use))
		return false;
	appfp_adopt(discovery, current, &object, reason, false);
	return true;
}
