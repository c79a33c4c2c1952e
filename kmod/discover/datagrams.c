// SPDX-License-Identifier: GPL-2.0-only
/* Knows a datagram again by its buffer. */

#include <linux/ip.h>
#include <linux/jhash.h>
#include <linux/slab.h>
#include <linux/udp.h>
#include <net/ipv6.h>
#include "discover/datagrams.h"

#define ENTRY_BITS 11
#define HASHED_BYTES 32
/* No link of IPv4's has to split a shorter packet. */
#define ALWAYS_WHOLE 576

/* No hook tells when a buffer is freed. So its address is only compared, along with its contents. */
struct appfp_datagram {
	unsigned long busy;
	unsigned long address;
	u32 digest;
	struct appfp_flow_end sender;
};

int appfp_datagrams_init(struct appfp_datagrams *datagrams)
{
	datagrams->at = kvcalloc(BIT(ENTRY_BITS), sizeof(*datagrams->at), GFP_KERNEL);
	return datagrams->at ? 0 : -ENOMEM;
}

void appfp_datagrams_destroy(struct appfp_datagrams *datagrams)
{
	kvfree(datagrams->at);
	datagrams->at = NULL;
}

/* Of what NAT leaves alone. The IP header's part tells a datagram from another machine's echo of it. */
static u32 digest_of(const struct sk_buff *skb)
{
	__be32 label = ip_hdr(skb)->version == 4 ? htonl(ntohs(ip_hdr(skb)->id)) :
						   ip6_flowlabel(ipv6_hdr(skb));
	int payload = skb_transport_offset(skb) + (int)sizeof(struct udphdr);
	u32 words[HASHED_BYTES / sizeof(u32) + 1] = { skb->len - payload };

	if (skb_copy_bits(skb, payload, &words[1], min_t(u32, words[0], HASHED_BYTES)))
		return 0;
	return jhash2(words, ARRAY_SIZE(words), ntohl(label));
}

/* A hook may have interrupted the entry's holder, so nobody waits for one. */
static struct appfp_datagram *try_entry(struct appfp_datagrams *datagrams, unsigned long address)
{
	struct appfp_datagram *entry = &datagrams->at[hash_long(address, ENTRY_BITS)];

	return test_and_set_bit_lock(0, &entry->busy) ? NULL : entry;
}

static void add_at(struct appfp_datagrams *datagrams, unsigned long address, u32 digest,
		   const struct appfp_flow_end *sender)
{
	struct appfp_datagram *entry = try_entry(datagrams, address);

	if (!entry)
		return;
	entry->address = address;
	entry->digest = digest;
	entry->sender = *sender;
	clear_bit_unlock(0, &entry->busy);
}

static bool find_at(struct appfp_datagrams *datagrams, unsigned long address,
		    const struct sk_buff *skb, struct appfp_flow_end *sender)
{
	struct appfp_datagram *entry = try_entry(datagrams, address);
	bool found;

	if (!entry)
		return false;
	found = entry->address == address && entry->digest == digest_of(skb);
	if (found)
		*sender = entry->sender;
	clear_bit_unlock(0, &entry->busy);
	return found;
}

/* A packet is copied if it is split on the way. Its id then has to stand in for its address. */
static bool may_be_split(const struct sk_buff *skb)
{
	return ip_hdr(skb)->version == 4 && ip_hdr(skb)->id &&
	       ntohs(udp_hdr(skb)->len) > ALWAYS_WHOLE - sizeof(struct iphdr);
}

/* Cloning and reassembly keep the data's address, and making room for a header keeps the buffer's. */
void appfp_datagrams_add(struct appfp_datagrams *datagrams, const struct sk_buff *skb,
			 const struct appfp_flow_end *sender)
{
	u32 digest = digest_of(skb);

	add_at(datagrams, (unsigned long)skb, digest, sender);
	add_at(datagrams, (unsigned long)skb->head, digest, sender);
	if (may_be_split(skb))
		add_at(datagrams, digest, digest, sender);
}

bool appfp_datagrams_find(struct appfp_datagrams *datagrams, const struct sk_buff *skb,
			  struct appfp_flow_end *sender)
{
	return find_at(datagrams, (unsigned long)skb->head, skb, sender) ||
	       find_at(datagrams, (unsigned long)skb, skb, sender) ||
	       (may_be_split(skb) && find_at(datagrams, digest_of(skb), skb, sender));
}
