# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034,SC2154
# The steps of the causes benchmark, and those that change a server while the machine is recorded.

# shellcheck source=../causes/steps.sh
. "$here/steps.sh"

SECONDS_BEFORE=10
SECONDS_SLOW=6

# A clock that counts instructions jumps while the guest waits for the host's disk. This disk is in
# the guest's memory, and takes 4 ms over one request at a time.
modprobe -d "$unpacked/../$APPFP_GUEST" -a crc32c_generic ext4
modprobe -d "$unpacked/../$APPFP_GUEST" null_blk gb=1 memory_backed=1 irqmode=2 \
	completion_nsec=4000000 hw_queue_depth=1
mkfs.ext4 -q -N 1000 -J size=4 -E lazy_itable_init=0 /dev/nullb0
mkdir -p /disk
mount /dev/nullb0 /disk

begin_recording() {
	cat /dev/appfp >trace.bin &
	recorder=$!
	await test -s trace.bin
}

end_recording() {
	kill "$recorder"
	wait "$recorder" || :
	# Busy programs would keep the emulator at work while the trace is copied to the host.
	jobs -p | xargs kill -KILL || :
}

# plant COMMAND...: records the healthy server, runs the command, and records what follows.
plant() {
	sleep 2
	begin_recording
	sleep $SECONDS_BEFORE
	planting=$EPOCHREALTIME
	"$@"
	planted=$EPOCHREALTIME
	sleep $SECONDS_SLOW
	end_recording
}

# expect_slow PROGRAM KIND [NAME]: the one report that must come. NAME is a regular expression.
expect_slow() {
	echo "$planting $planted $*" >"$result.expected"
}

expect_silence() {
	echo silence >"$result.expected"
}

# hog: another program, with a higher priority, computes on the server's CPU.
hog() {
	taskset -c $LAST_CPU nice -n -5 sha256sum /dev/zero &
}

# reload_nginx DIRECTIVES: new workers take over, with these in their location.
reload_nginx() {
	sed -i "s|location / {.*|location / { $1 } }|" nginx.conf
	kill -HUP "$(<nginx.pid)"
}

# A session that is already open changes the database at once. `sql STATEMENTS` uses it.
open_session() {
	coproc session { psql -Xq; }
	sql 'CREATE TABLE knob AS SELECT 0.0 AS value'
}

sql() {
	printf '%s;\n\\echo done\n' "$1" >&"${session[1]}"
	read -ru "${session[0]}"
}

# clients SERVER COUNT PAUSE: adds to $loads. Each client pauses for PAUSE ms between its requests.
clients() {
	local ask=(python3 -S "$scenes/clients.py")

	case $1 in
	redis) "${ask[@]}" 6379 "$2" "$3e-3" $'INCR counter\r\n' & ;;
	nginx) "${ask[@]}" "${NGINX#*:}" "$2" "$3e-3" $'GET /page HTTP/1.1\r\nHost: a\r\n\r\n' & ;;
	postgres)
		printf '%s\n' '\set id random(0, 9)' 'SELECT balance FROM accounts WHERE id = :id;' \
			'UPDATE accounts SET balance = balance + 1 WHERE id = :client_id;' \
			"\\set pause random(0, 2 * $3)" '\sleep :pause ms' >clients.sql
		pgbench -n -c "$2" -T 3600 -f clients.sql &
		;;
	esac
	loads+=($!)
}

fetch_paced() {
	curl -s --rate 20/s "http://$NGINX/page?[1-100000000]" >/dev/null &
}

stop_clients() {
	kill "${loads[@]}" || :
	wait "${loads[@]}" || :
	loads=()
}

# serve SERVER: starts it as a unit, or restarts it.
serve() {
	local old=${1}_pid

	if [[ ${!old-} ]]; then
		kill -INT "${!old}"
		wait "${!old}" || :
	fi
	case $1 in
	redis) in_cgroup redis.service start_redis ;;
	nginx)
		head -c 2k "$TEXT" >page
		in_cgroup nginx.service start_nginx "root $PWD;"
		;;
	postgres)
		if [[ ${!old-} ]]; then
			in_cgroup postgres.service run_postgres
		else
			in_cgroup postgres.service start_postgres
		fi
		;;
	esac
	printf -v "$old" %d "$pid"
}

# swing 'SERVER...' STAGE...: a stage is `restart`, or SECONDS:CLIENTS:PAUSE for each of the servers.
swing() {
	local server stage seconds count pause

	warm python3 pgbench
	for server in $1; do
		serve "$server"
	done
	begin_recording
	for stage in "${@:2}"; do
		IFS=: read -r seconds count pause <<<"$stage"
		for server in $1; do
			if [[ $stage == restart ]]; then
				serve "$server"
			elif ((count)); then
				clients "$server" "$count" "$pause"
			fi
		done
		[[ $stage == restart ]] || sleep "$seconds"
		[[ ! $count || $count == 0 ]] || stop_clients
	done
	end_recording
	expect_silence
}
