# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the scripts share: messages, locks, and a cache of Debian packages that are only unpacked.
set -euo pipefail
shopt -s inherit_errexit
export PATH=$PATH:/usr/sbin:/sbin

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
cache=$(realpath -m "${APPFP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/appfp}")

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# Prints the comment at the top of the running script.
usage() {
	sed -n '3,/^[^#]/s/^# \?//p' "$0" >&2
	exit 2
}

# report_failure STATUS: prints the line by which tally.awk counts a failure outside any program.
report_failure() {
	printf '\n# failure: the build or the run ended with status %d\n' "$1"
}

need() {
	"$top/selftests/scripts/packages" "$@"
}

# A make that inherits no variables or job server from a make that runs this script.
submake() {
	env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL make -s -j"${JOBS:-$(nproc)}" "$@"
}

# build MAKE-ARGUMENT...: builds in this checkout, in turn with the other scripts.
build() {
	locked "$top/.build/lock" submake -C "$top" "$@" >&2
}

# build_helper NAME GUEST: builds the module stress/NAME.c for GUEST, and stays in its directory.
build_helper() {
	local kdir

	kdir=$("$top/selftests/vm/kernel" "$2")
	need compiler
	mkdir -p "$top/.build/$1/$2"
	cd "$top/.build/$1/$2"
	ln -sf "$top/selftests/stress/$1.c" .
	echo "obj-m := $1.o" >Kbuild
	submake -C "$kdir" M="$PWD" CONFIG_DEBUG_INFO_BTF_MODULES= modules
}

# locked FILE COMMAND...: runs COMMAND in a subshell that holds the lock FILE.
locked() (
	mkdir -p "$(dirname "$1")"
	exec {lock}>"$1"
	if ! flock -w 5 "$lock"; then
		say "waiting for the holder of $1"
		flock "$lock"
	fi
	"${@:2}"
)

# entry NAME COMMAND...: prints the cache's directory NAME, which COMMAND has filled from inside.
entry() {
	[[ -e $cache/$1/.complete ]] || locked "$cache/locks/${1//\//-}" fill "$@" >&2
	echo "$cache/$1"
}

fill() {
	[[ ! -e $cache/$1/.complete ]] || return 0
	say "preparing $cache/$1"
	rm -rf "${cache:?}/$1"
	mkdir "$cache/$1"
	cd "$cache/$1"
	"${@:2}"
	touch "$cache/$1/.complete"
}

# with_apt ARCH COMMAND...: runs COMMAND while apt has a private, fresh state with nothing installed.
# If $DEBIAN_RELEASE is set, the packages are that release's, from the mirrors of this machine's own.
with_apt() {
	locked "$cache/locks/apt-$1" enter_apt "$@"
}

enter_apt() {
	local state=$cache/apt-$1

	rm -rf "$state/archives"
	mkdir -p "$state"/{lists,archives}/partial
	: >"$state/status"
	cat >"$state/config" <<-CONFIG
		#clear APT::Update;
		#clear APT::Architectures;
		APT::Architecture "$1";
		APT::Architectures { "$1"; };
		APT::Install-Recommends "false";
		APT::Sandbox::User "root";
		Acquire::Languages "none";
		Acquire::Retries "3";
		Dir::Cache "$state";
		Dir::Cache::pkgcache "pkgcache.bin";
		Dir::State "$state";
		Dir::State::status "$state/status";
	CONFIG
	apt_state=$state
	[[ ! ${DEBIAN_RELEASE-} ]] || use_release "$DEBIAN_RELEASE"
	private apt-get update || say "some of apt's sources failed; going on with the others"
	"${@:2}"
}

# shellcheck disable=SC2016 # apt fills in the format.
use_release() {
	private apt-get indextargets --no-release-info --format 'deb $(REPO_URI) $(RELEASE) main' |
		sed -nE "s/ bookworm(-security)? / $1\1 /p" | sort -u >"$apt_state/$1.list"
	cat >>"$apt_state/config" <<-CONFIG
		Dir::Etc::sourcelist "$apt_state/$1.list";
		Dir::Etc::sourceparts "/dev/null";
	CONFIG
}

private() {
	"$1" -c "$apt_state/config" -qq "${@:2}"
}

# unpack PACKAGE...: unpacks the packages here. It needs with_apt, as do the next two.
unpack() {
	(cd "$apt_state/archives" && private apt-get download "$@")
	unpack_archives
}

unpack_with_dependencies() {
	private apt-get --download-only install "$@"
	unpack_archives
}

# dependency PACKAGE PATTERN: prints those of PACKAGE's dependencies that match.
dependency() {
	private apt-cache depends --important "$1" | grep -oP "Depends: \K$2" ||
		die "apt's sources offer no $1 with $2: Debian 12 and its security updates are needed"
}

unpack_archives() {
	local deb

	for deb in "$apt_state"/archives/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink
		rm "$deb"
	done
}

# unpack_linux [MEMBER...]: unpacks Linux's source, or some of it, here.
unpack_linux() {
	local name=linux-source-6.12 package

	need download
	package=$(entry $name with_apt amd64 unpack $name)
	tar -xf "$package/usr/src/$name.tar.xz" --strip-components=1 "${@/#/$name/}"
}
