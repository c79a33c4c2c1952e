# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034,SC2154
# The steps of which scenes are made. The program under study has CPU 1, and the rest has CPU 0.

CGROUPS=/sys/fs/cgroup
LAST_CPU=$(($(nproc) - 1))
# A few megabytes of text, in memory.
TEXT=/tmp/text
SECONDS_RECORDED=2
UPSTREAM=127.0.0.1:8000
NGINX=127.0.0.1:8080
export PGHOST=127.0.0.1 PGUSER=tester PGDATABASE=postgres

# expect PROGRAM KIND [NAME]: the cause that must come first. NAME is a regular expression.
expect() {
	echo "first $*" >"$result.expected"
}

# expect_only PROGRAM KIND...: no kind but these may have a large share.
expect_only() {
	echo "only $*" >"$result.expected"
}

# await COMMAND...: repeats the command until it succeeds, for five minutes at most.
await() {
	local deadline=$((SECONDS + 300))

	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.2
	done
}

# warm PROGRAM...: a program's first start reads it from the host, which is no part of a scene.
warm() {
	local program

	for program; do
		"$program" --version </dev/null || :
	done
}

# start COMMAND...: starts the program under study, and sets $pid.
start() {
	taskset -c $LAST_CPU "$@" &
	pid=$!
}

# in_cgroup NAME COMMAND...: what COMMAND starts stays in that cgroup, below the scene's.
in_cgroup() {
	mkdir -p "$CGROUPS/scene/$1"
	echo $BASHPID >"$CGROUPS/scene/$1/cgroup.procs"
	"${@:2}"
	echo $BASHPID >"$CGROUPS/scene/shell/cgroup.procs"
}

# set_cgroup NAME FILE VALUE
set_cgroup() {
	mkdir -p "$CGROUPS/scene/$1"
	echo "$3" >"$CGROUPS/scene/$1/$2"
}

# evict FILE...: drops the files from the page cache.
evict() {
	sync -f "$1"
	python3 -Sc 'import os, sys
for path in sys.argv[1:]:
    os.posix_fadvise(os.open(path, os.O_RDONLY), 0, 0, os.POSIX_FADV_DONTNEED)' "$@"
}

# A busy host draws out the command's start, so the recording is made longer by ten such starts.
record_command() {
	local command=("$(type -P taskset)" -c "${CPUS:-1}" "$(type -P "$1")") began seconds

	warm "$1"
	began=${EPOCHREALTIME/./}
	"${command[@]}" --version </dev/null || :
	seconds=$((SECONDS_RECORDED + 10 * (${EPOCHREALTIME/./} - began) / 1000000))
	appfp record --duration $seconds -- "${command[@]}" "${@:2}" >/dev/null
}

record_process() {
	appfp record --duration $SECONDS_RECORDED -p "$pid"
}

record_machine() {
	cat /dev/appfp >trace.bin &
	await test -s trace.bin
	sleep $SECONDS_RECORDED
	kill $!
	wait $! || :
}

# start_python ARGUMENT...: runs the script on standard input, which prints a line once it is at work.
start_python() {
	cat >script.py
	start python3 -u script.py "$@" >ready
	await test -s ready
}

# start_java MODE: see programs/Service.java.
start_java() {
	start /usr/lib/jvm/java-17-openjdk-amd64/bin/java -Xmx64m -XX:TieredStopAtLevel=1 \
		-cp "$unpacked" Service "$1" >ready
	await test -s ready
}

# start_upstream SECONDS: a web server on CPU 0 that takes this long over each answer.
start_upstream() {
	python3 "$here/programs/upstream.py" "${UPSTREAM#*:}" "$1" &
	await curl -sf "http://$UPSTREAM/"
}

# fetch_forever ADDRESS/PATH
fetch_forever() {
	curl -s "http://$1?[1-100000000]" >/dev/null &
}

# start_redis OPTION...
start_redis() {
	start redis-server --bind 127.0.0.1 --dir /disk --save '' "$@"
	await redis-cli set key value
}

# load_redis CLIENTS COMMAND...: returns once the clients are at work.
load_redis() {
	redis-benchmark -c "$1" -n 100000000 -q "${@:2}" >load &
	await grep -q rps load
}

# start_nginx DIRECTIVES: those of its one location.
start_nginx() {
	mkdir -p /var/lib/nginx
	cat >nginx.conf <<-CONFIG
		daemon off;
		pid $PWD/nginx.pid;
		events {}
		http {
			access_log off;
			server { listen $NGINX; location / { $1 } }
		}
	CONFIG
	start nginx -e stderr -c "$PWD/nginx.conf"
	await curl -s -o /dev/null "http://$NGINX/"
}

# Only the write-ahead log is on the disk, since the rest would be slow to copy there.
start_postgres() {
	tar -C /tmp -xf "$postgres_archive" usr
	tar -xf "$postgres_archive" data
	mv data/pg_wal /disk
	ln -s /disk/pg_wal data
	chown -R nobody data /disk/pg_wal
	run_postgres
	psql -Xqc 'CREATE TABLE accounts AS SELECT generate_series(0, 9) id, 0 balance'
}

run_postgres() {
	start setpriv --reuid nobody postgres -D data -h $PGHOST -k '' -B 8MB --jit=off --timezone=GMT
	await psql -Xqc SELECT
}

# load_postgres CLIENTS: repeats the pgbench script on standard input.
load_postgres() {
	cat >script.sql
	pgbench -n -c "$1" -T 3600 -P 1 -f script.sql 2>load &
	await grep -q 'progress.* [1-9][0-9.]* tps' load
}
