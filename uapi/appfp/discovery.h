/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The records of discovery, of single system calls and of marks. They follow the rules of
 * <appfp/trace.h>. They are facts about members: it is for a reader to put them together.
 *
 * An object's id is never 0 and never reused. A `thread` is the member that acted.
 */
#ifndef _UAPI_APPFP_DISCOVERY_H
#define _UAPI_APPFP_DISCOVERY_H

#include <appfp/mark.h>
#include <appfp/trace.h>

enum appfp_discovery_record_type {
	APPFP_RECORD_DISCOVERY = 48,  /* struct appfp_discovery_info */
	APPFP_RECORD_OBJECT = 49,     /* struct appfp_object_info */
	APPFP_RECORD_DESCRIPTOR = 50, /* struct appfp_descriptor */
	APPFP_RECORD_TRAFFIC = 51,    /* struct appfp_traffic */
	APPFP_RECORD_SOCKET = 52,     /* struct appfp_socket */
	APPFP_RECORD_LOCK = 53,	      /* struct appfp_lock */
	APPFP_RECORD_MEMORY = 54,     /* struct appfp_memory */
	APPFP_RECORD_SIGNAL = 55,     /* struct appfp_signal */
	APPFP_RECORD_JOIN = 56,	      /* struct appfp_join */
	APPFP_RECORD_CALL = 57,	      /* struct appfp_call */
	APPFP_RECORD_SWITCH = 58,     /* struct appfp_switch */
	APPFP_RECORD_DATA = 59,	      /* struct appfp_data */
	APPFP_RECORD_MARK = 60,	      /* struct appfp_mark_info */
	APPFP_RECORD_PAIRING = 61,    /* struct appfp_pairing */
	APPFP_RECORD_UNCOUNTED = 62,  /* struct appfp_uncounted */
};

/* Each implies the event `syscalls`. */
#define APPFP_WATCH_OBJECTS (1U << 0) /* OBJECT to JOIN */
#define APPFP_WATCH_CALLS (1U << 1)   /* CALL and SWITCH */

#define APPFP_HOPS_ALL 255

/* What this kernel gave no hook for. */
#define APPFP_BLIND_DESCRIPTORS (1U << 0) /* new descriptors; their traffic is still seen */
#define APPFP_BLIND_FIFOS (1U << 1)	  /* a peer that is gone before a member's open returns */
#define APPFP_BLIND_MEMORY (1U << 2)	  /* new shared mappings */
#define APPFP_BLIND_UNIX_DATAGRAMS (1U << 3) /* the peers of sockets that are not connected */
#define APPFP_BLIND_UDP (1U << 4)	     /* peers over IPv4 */
#define APPFP_BLIND_UDP6 (1U << 5)
#define APPFP_BLIND_TCP (1U << 6)     /* peers, and handshakes that fail */
#define APPFP_BLIND_CHANGES (1U << 7) /* some kinds of APPFP_RECORD_CHANGE */

/* What this recording follows. A module may be too old for it, or a kernel may lack the hooks. */
#define APPFP_FOLLOWS_CONTAINERS (1U << 0) /* peers behind other namespaces or NAT */
#define APPFP_FOLLOWS_IO_URING (1U << 1)   /* its operations, but for those that are UNCOUNTED */
#define APPFP_FOLLOWS_CHANGES (1U << 2)	   /* <appfp/changes.h> */

/* It follows the EVENT records, in a recording that watches anything or keeps data. */
struct appfp_discovery_info {
	struct appfp_record head;
	__u32 watch;
	__u32 hops;
	__u32 data_bytes;
	__u32 blind;
	__u32 recorder_pid; /* it never joins */
	__u32 follows;
};

enum appfp_object_kind {
	APPFP_OBJECT_OTHER = 0, /* a device, or an eventfd, an epoll descriptor or the like */
	APPFP_OBJECT_FILE = 1,	/* or a directory */
	APPFP_OBJECT_PIPE = 2,
	APPFP_OBJECT_FIFO = 3,
	APPFP_OBJECT_SHM =
		4, /* System V (its inode is its shmid), /dev/shm, a memfd or anonymous */
	APPFP_OBJECT_SOCKET = 5, /* one end */
	APPFP_OBJECT_PTY = 6,	 /* both ends */
};

#define APPFP_OBJECT_RECORDERS (1U << 0) /* the recorder has it open, so it adopts nobody */
#define APPFP_OBJECT_NAMELESS (1U << 1)	 /* no directory holds it, whatever its name looks like */
#define APPFP_OBJECT_NAME_LOST (1U << 2) /* one does, but no longer under this name */
#define APPFP_OBJECT_ELSEWHERE (1U << 3) /* the name starts at the ROOT before this record */

/*
 * It comes with an object's first use, again when it is opened by another name, and again with
 * its first use after a loss. Other CPUs' records of the object can be a little earlier.
 */
struct appfp_object_info {
	struct appfp_record head;
	__u64 id;
	__u64 inode;
	__u32 major; /* of its file system */
	__u32 minor;
	__u32 mode; /* as st_mode */
	__u16 kind;
	__u16 flags;
	char name[]; /* as /proc/PID/fd shows it to the process; empty if it is too long */
};

enum appfp_descriptor_op {
	APPFP_FD_OTHER = 0, /* installed by some other call */
	APPFP_FD_OPEN = 1,
	APPFP_FD_PIPE = 2, /* a record for each end */
	APPFP_FD_SOCKET = 3,
	APPFP_FD_SOCKETPAIR = 4, /* a record for each end */
	APPFP_FD_ACCEPT = 5,	 /* `other` is the listener's descriptor */
	APPFP_FD_DUP = 6,	 /* of `other`; it closes whatever `fd` was */
	APPFP_FD_RECEIVE = 7,	 /* over the socket `other` */
	APPFP_FD_INHERIT = 8,	 /* a root had it when its recording began */
	APPFP_FD_CLOSE = 9,
	APPFP_FD_CLOSE_RANGE = 10, /* `fd` to `other`, both unsigned; it has no object */
};

/* The descriptors that an exec or an exit closes have no record. */
struct appfp_descriptor {
	struct appfp_record head;
	__u64 thread;
	__u64 object;
	__s32 fd;    /* -1 for a direct descriptor of io_uring's */
	__s32 other; /* or -1 */
	__u32 op;
	__u32 flags; /* APPFP_OPEN_* */
};

#define APPFP_OPEN_READ (1U << 0)
#define APPFP_OPEN_WRITE (1U << 1)
#define APPFP_OPEN_APPEND (1U << 2)
#define APPFP_OPEN_CREATED (1U << 3) /* the open that made this description made the file */

/* What has been added since the last such record. It may follow the process's exit. */
struct appfp_traffic {
	struct appfp_record head;
	__u64 process;
	__u64 object;
	__u64 read_bytes;
	__u64 written_bytes;
	__u32 reads;
	__u32 writes;
};

/* A process has used io_uring in a way whose traffic cannot be counted. It is said only once. */
struct appfp_uncounted {
	struct appfp_record head;
	__u64 process;
};

enum appfp_socket_op {
	APPFP_SOCKET_SEEN = 0, /* its state at its first use: new, accepted, paired or older */
	APPFP_SOCKET_BIND = 1,
	APPFP_SOCKET_LISTEN = 2,
	APPFP_SOCKET_CONNECT = 3,      /* it may still be in progress */
	APPFP_SOCKET_SEND_TO = 4,      /* the first datagram to this peer */
	APPFP_SOCKET_RECEIVE_FROM = 5, /* the first UDP datagram from this peer */
};

#define APPFP_SOCKET_HAS_PEER (1U << 0)
#define APPFP_SOCKET_LOCAL_PEER (1U << 1) /* in this network namespace, or a Unix socket */
#define APPFP_SOCKET_LISTENING (1U << 2)

#define APPFP_UNIX_NAME_LEN 112

struct appfp_address {
	__u8 ip[16]; /* IPv4 as ::ffff:a.b.c.d; all zero for any */
	__u16 port;  /* in the trace's byte order; 0 for none */
	__u16 reserved[3];
};

/*
 * The two ends of a Unix connection name each other by cookie, and an end that is yet to be
 * accepted has its cookie already. Those of TCP or UDP have PAIRING records, or else mirror each
 * other's addresses in one namespace. A Unix socket's record goes on with two names of
 * APPFP_UNIX_NAME_LEN bytes, its own and its peer's: empty for none, and with '@' for each NUL of an
 * abstract one.
 */
struct appfp_socket {
	struct appfp_record head;
	__u64 thread;
	__u64 object;
	__u64 cookie;	   /* as SO_COOKIE */
	__u64 peer_cookie; /* or 0 */
	__u64 netns;	   /* as SO_NETNS_COOKIE */
	__u16 op;
	__u16 flags;
	__u16 family;	/* AF_* */
	__u16 protocol; /* IPPROTO_* */
	__u32 type;	/* 1 stream, 2 datagram, 3 raw, 5 seqpacket */
	__u32 reserved;
	struct appfp_address local;
	struct appfp_address remote;
	char names[][APPFP_UNIX_NAME_LEN];
};

/*
 * One end of a TCP connection, or of UDP datagrams that have changed their namespace or addresses
 * on the way. If the other end is on this machine, its `id` differs only in the lowest bit. Either
 * may be an outsider's, and the record may be repeated. A trace for another user has no namespace
 * or address of an outsider's.
 */
struct appfp_pairing {
	struct appfp_record head;
	__u64 id;
	__u64 cookie; /* these four as in this end's SOCKET records */
	__u64 netns;
	struct appfp_address local;
	struct appfp_address remote;
};

enum appfp_lock_kind {
	APPFP_LOCK_FLOCK = 0,
	APPFP_LOCK_POSIX = 1,
	APPFP_LOCK_OFD = 2,
};

enum appfp_lock_mode {
	APPFP_LOCK_SHARED = 0,
	APPFP_LOCK_EXCLUSIVE = 1,
	APPFP_LOCK_UNLOCK = 2,
	APPFP_LOCK_UNKNOWN = 3, /* the request could not be read */
};

struct appfp_lock {
	struct appfp_record head;
	__u64 thread;
	__u64 object;
	__u16 kind;
	__u16 mode;
	__u16 waits; /* 1 if the call would block, and not fail */
	__u16 error; /* its errno, or 0 */
};

enum appfp_memory_op {
	APPFP_MEMORY_GET = 0,	 /* shmget: `key`, `shmid`, `size` and its `flags`; no object */
	APPFP_MEMORY_ATTACH = 1, /* shmat or mmap: `object`, `address`, `size`; APPFP_OPEN_* */
	APPFP_MEMORY_DETACH = 2, /* shmdt: `address`; no object */
};

struct appfp_memory {
	struct appfp_record head;
	__u64 thread;
	__u64 object;
	__u64 address;
	__u64 size;
	__u32 op;
	__u32 flags;
	__u32 key;
	__u32 shmid;
};

/* One that a process sent to another. An end that is not a member has no thread, only a pid. */
struct appfp_signal {
	struct appfp_record head;
	__u64 thread;
	__u64 target;
	__u32 pid;
	__u32 target_pid;
	__u32 signal;
	__u32 reserved;
};

/*
 * An outsider has become a member. Its IMAGE and a THREAD for each of its threads come first. If
 * that IMAGE has only a thread's name, a second one with the program's name soon replaces it.
 */
struct appfp_join {
	struct appfp_record head;
	__u64 process;
	__u64 object; /* that it shares with a member: for a socket, the member's end; or 0 */
	__u32 reason; /* enum appfp_joined */
	__u32 hops;   /* 1 for a neighbour of the root's own tree */
};

/* exit and sigreturn, and an exec as it starts: it is written on entry. */
#define APPFP_CALL_NO_RESULT (1U << 0)
/* The return of an exec. */
#define APPFP_CALL_NO_ARGUMENTS (1U << 1)

/* It is written when the call returns. */
struct appfp_call {
	struct appfp_record head;
	__u64 thread;
	__u64 arguments[6];
	__s64 result;
	__u32 number; /* as a slice's key for it, so with APPFP_CALL_COMPAT */
	__u32 flags;
};

/* A context switch with a member on either side. The other side may be 0. */
struct appfp_switch {
	struct appfp_record head;
	__u64 thread;
	__u64 next;
	__u32 preempted; /* 1 if `thread` could have run on */
	__u32 reserved;
};

#define APPFP_DATA_WRITTEN (1U << 0) /* else read */
#define APPFP_DATA_FAULT (1U << 1)   /* some of what was wanted was not in memory */

/* The first bytes of a read or a write by a root or its descendant, before its CALL. */
struct appfp_data {
	struct appfp_record head;
	__u64 thread;
	__u64 object; /* 0 unless objects are watched */
	__u64 size;   /* all that the call moved */
	__s32 fd;
	__u16 flags;
	__u16 length;
	__u8 bytes[];
};

struct appfp_mark_info {
	struct appfp_record head;
	__u64 thread; /* 0 for one that came through netlink */
	__u32 kind;   /* enum appfp_mark_kind */
	__u32 reserved;
	char text[];
};

#endif
