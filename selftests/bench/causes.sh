#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Plants causes of slowness in unmodified Debian programs, and prints what appfp's default recording
# names first. It fails on a miss. SCENES='a b' chooses scenes, KEEP=DIR keeps their traces, and
# KERNEL chooses a stock x86 guest.
. "$(dirname "$0")/../scripts/lib.sh"

here=$top/selftests/bench/causes
DISK_IOPS=60

make_programs() {
	with_apt amd64 unpack "${packages[@]}"
	/usr/lib/jvm/java-17-openjdk-amd64/bin/javac -d . "$here/programs/Service.java"
}

list_scenes() {
	local name

	for name in ${SCENES:-'*'}; do
		compgen -G "$here/*/$name.scene" | sort || die "there is no scene '$name' in $here"
	done
}

set -f
scenes=$(list_scenes)
set +f
need compiler libraries download guest x86 ext4 causes
mapfile -t packages < <(need -l causes-unpacked)
digest=$(cat "$here/programs/Service.java" - <<<"${packages[*]}" | cksum)
programs=$(entry "causes-${digest% *}" make_programs)
postgres=$("$top/selftests/scripts/postgres")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mapfile -t scenes <<<"${scenes//"$here/"/}"
TESTS=none "$top/selftests/vm/guest" -k "${KERNEL:-6.12}" -t 3600 -d "$work" -D ext4 -s $DISK_IOPS \
	/appfp/source/selftests/bench/causes/job "$programs" "$postgres" "${scenes[@]}"
if [[ ${KEEP-} ]]; then
	mkdir -p "$KEEP"
	cp -r "$work"/* "$KEEP"
fi
PATH=$top/.build/bin:$PATH "$here/judge.py" "$work"
