# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Plays the scenes of a benchmark in a guest, and judges their traces.

make_programs() {
	with_apt amd64 unpack "${packages[@]}"
	/usr/lib/jvm/java-17-openjdk-amd64/bin/javac -d . "$service"
}

# prepare BENCHMARK: sets $scenes to those that $SCENES names, each as GROUP/NAME.scene.
prepare() {
	local name found names digest

	benchmark=$1 here=$top/selftests/bench/$1
	service=$top/selftests/bench/causes/programs/Service.java
	read -ra names <<<"${SCENES:-*}"
	found=$(for name in "${names[@]}"; do
		compgen -G "$here/*/$name.scene" | sort || die "there is no scene '$name' in $here"
	done)
	mapfile -t scenes <<<"${found//"$here/"/}"
	need compiler libraries download guest x86 ext4 causes
	mapfile -t packages < <(need -l causes-unpacked)
	digest=$(cat "$service" - <<<"${packages[*]}" | cksum)
	programs=$(entry "causes-${digest% *}" make_programs)
	postgres=$("$top/selftests/scripts/postgres")
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
}

# play GUEST-OPTION...
play() {
	TESTS=none "$top/selftests/vm/guest" -k "${KERNEL:-6.12}" -t 7200 -d "$work" "$@" \
		/appfp/source/selftests/bench/causes/job "$programs" "$postgres" "$benchmark" "${scenes[@]}"
}

judge() {
	if [[ ${KEEP-} ]]; then
		mkdir -p "$KEEP"
		cp -r "$work"/* "$KEEP"
	fi
	PATH=$top/.build/bin:$PATH "$here/judge_$benchmark.py" "$work"
}
