// SPDX-License-Identifier: GPL-2.0-only
/* Tells the kinds of descriptor apart, and a server's end of a connection from a client's. */

#include <linux/file.h>
#include <linux/fs.h>
#include <linux/sched/task.h>
#include <linux/tcp.h>
#include <net/af_unix.h>
#include <net/busy_poll.h>
#include <net/inet_sock.h>
#include <net/ipv6.h>
#include <net/tcp_states.h>
#include "base/channel.h"
#include "base/compat.h"

const struct file_operations *appfp_socket_operations __ro_after_init;

/* The kernel does not export them, so this makes a socket of no family to look at. */
int __init appfp_channel_init(void)
{
	struct socket *socket;
	struct file *file;
	int err = sock_create_lite(AF_UNSPEC, SOCK_DGRAM, 0, &socket);

	if (err)
		return err;
	file = sock_alloc_file(socket, 0, KBUILD_MODNAME);
	if (IS_ERR(file))
		return PTR_ERR(file);
	appfp_socket_operations = file->f_op;
	fput(file);
	return 0;
}

static const struct unix_address *unix_name(struct sock *sk)
{
	/* Pairs with the binding, and the name stays for as long as the socket. */
	return sk ? smp_load_acquire(&unix_sk(sk)->addr) : NULL;
}

/* An accepted socket shares its listener's name. Neither end of a pair has one. */
static enum appfp_wait_reason of_unix(struct sock *sk)
{
	const struct unix_address *name = unix_name(sk);

	/* Only a datagram socket can let go of its peer while it is open. */
	if (sk->sk_type == SOCK_DGRAM)
		return name && !READ_ONCE(unix_sk(sk)->peer) ? APPFP_WAIT_ACCEPTED :
							       APPFP_WAIT_PIPE;
	if (name && refcount_read(&name->refcnt) > 1)
		return APPFP_WAIT_ACCEPTED;
	if (unix_name(READ_ONCE(unix_sk(sk)->peer)))
		return APPFP_WAIT_CONNECTED;
	return name ? APPFP_WAIT_ACCEPTED : APPFP_WAIT_PIPE;
}

static enum appfp_wait_reason of_inet(const struct sock *sk)
{
	bool server;

	/* An accepted socket is a copy of its listener, with that one's limit on the backlog. */
	if (sk->sk_type == SOCK_STREAM)
		server = READ_ONCE(sk->sk_max_ack_backlog) || sk->sk_state == TCP_LISTEN;
	else
		server = (sk->sk_userlocks & SOCK_BINDPORT_LOCK) && sk->sk_state != TCP_ESTABLISHED;
	return server ? APPFP_WAIT_ACCEPTED : APPFP_WAIT_CONNECTED;
}

static bool is_inet(const struct sock *sk)
{
	return sk->sk_family == AF_INET || sk->sk_family == AF_INET6;
}

/* As sock_from_file(), with no call. */
static __always_inline struct sock *sock_of(struct file *file)
{
	struct socket *socket = file->f_op == appfp_socket_operations ? file->private_data : NULL;

	return socket ? socket->sk : NULL;
}

enum appfp_wait_reason appfp_channel_of(struct file *file)
{
	struct sock *sk = sock_of(file);
	umode_t mode;

	if (sk && is_inet(sk))
		return of_inet(sk);
	if (sk && sk->sk_family == AF_UNIX)
		return of_unix(sk);
	mode = file_inode(file)->i_mode;
	if (S_ISFIFO(mode))
		return APPFP_WAIT_PIPE;
	return S_ISREG(mode) || S_ISBLK(mode) ? APPFP_WAIT_FILE : APPFP_WAIT_DEVICE;
}

static void name_address(const struct sock *sk, struct appfp_party *party)
{
	struct in6_addr address;

	ipv6_addr_set_v4mapped(sk->sk_daddr, &address);
#if IS_ENABLED(CONFIG_IPV6)
	if (sk->sk_family == AF_INET6)
		address = sk->sk_v6_daddr;
#endif
	party->pid = ntohs(sk->sk_dport);
	memcpy(party->address, &address, sizeof(party->address));
}

bool appfp_channel_is_far(struct file *file, bool address, struct appfp_party *party)
{
	const struct sock *sk = sock_of(file);
	bool far = false;

#ifdef CONFIG_NET_RX_BUSY_POLL
	far = sk && is_inet(sk) && READ_ONCE(sk->sk_napi_id) >= MIN_NAPI_ID;
#endif
	if (far)
		*party = (struct appfp_party){ .type = APPFP_PARTY_MACHINE };
	if (far && address && sk->sk_dport)
		name_address(sk, party);
	return far;
}

/* Under a backlog of 0, only the device of its handshake shows that a connection was accepted. */
static bool was_accepted(const struct sock *sk)
{
	if (READ_ONCE(sk->sk_max_ack_backlog) || READ_ONCE(inet_sk(sk)->mc_index))
		return true;
#if IS_ENABLED(CONFIG_IPV6)
	if (sk->sk_family == AF_INET6 && !inet6_sk(sk)->rxopt.all)
		return READ_ONCE(inet6_sk(sk)->mcast_oif);
#endif
	return false;
}

/* TCP counts how far each number has moved. Only a client counts its SYN as an acknowledged byte. */
static u64 read_sequences(const struct sock *sk)
{
	const struct tcp_sock *tcp = (const struct tcp_sock *)sk;
	u32 own = READ_ONCE(tcp->snd_una) - READ_ONCE(tcp->bytes_acked) + !was_accepted(sk);
	u32 peers = READ_ONCE(tcp->rcv_nxt) - READ_ONCE(tcp->bytes_received);

	return peers ? (u64)own << 32 | peers : 0;
}

u64 appfp_channel_sequences(const struct sock *sk)
{
	u64 first;

	if (!is_inet(sk) || sk->sk_type != SOCK_STREAM || sk->sk_protocol != IPPROTO_TCP)
		return 0;
	/* The socket is not locked, so a segment may arrive in the middle of a reading. */
	first = read_sequences(sk);
	return first == read_sequences(sk) ? first : read_sequences(sk);
}

/* An IPv6 socket has its IPv4 addresses here too, or else a constant. */
static bool sends_to(const struct sock *from, const struct sock *to)
{
	return from->sk_dport == inet_sk(to)->inet_sport && from->sk_daddr == to->sk_rcv_saddr;
}

bool appfp_channel_faces(struct file *one, struct file *other)
{
	struct sock *near = sock_of(one), *far = sock_of(other);
	u64 sequences;

	if (!near || !far)
		return file_inode(one) == file_inode(other) &&
		       ((one->f_mode ^ other->f_mode) & FMODE_WRITE);
	if (near->sk_family == AF_UNIX)
		return READ_ONCE(unix_sk(near)->peer) == far;
	sequences = appfp_channel_sequences(far);
	if (sequences && near->sk_protocol == far->sk_protocol)
		return appfp_channel_sequences(near) == appfp_sequences_reverse(sequences);
	return is_inet(near) && is_inet(far) && near->sk_type == far->sk_type && near->sk_dport &&
	       net_eq(sock_net(near), sock_net(far)) && sends_to(near, far) && sends_to(far, near);
}

struct found {
	struct file *file;
	unsigned int fd;
};

static int take_first(const void *arg, struct file *file, unsigned int fd)
{
	*(struct found *)arg = (struct found){ get_file(file), fd };
	return 1;
}

struct file *appfp_channel_next(struct task_struct *task, unsigned int *fd)
{
	struct found found = {};

	task_lock(task);
	iterate_fd(task->files, *fd, take_first, &found);
	task_unlock(task);
	*fd = found.fd;
	return found.file;
}
