# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Completion for appfp and appfp-read. Commands and options come from --help, and what an option
# takes from the name that its value has there.

# Unlike compgen -W, this expands nothing in the words, which it reads from standard input.
_appfp_offer() {
	local word

	while IFS= read -r word; do
		[[ $word != "$cur"* ]] || COMPREPLY+=("$word")
	done
}

# _appfp_events PROGRAM: completes the last name of a list.
_appfp_events() {
	local name=${cur##*,} line
	local before=${cur%"$name"}

	_appfp_offer < <("$1" events "$name*" 2>/dev/null | tail -n +2 |
		while read -r line; do echo "$before${line%% *}"; done)
	__ltrim_colon_completions "$cur"
}

_appfp_cgroups() {
	local root

	root=$(findmnt -n -f -t cgroup2 -o TARGET) || return
	_appfp_offer < <(cd "$root" && compgen -d -- "$cur")
}

# _appfp_in_cgroups REGEX: offers what matches in the paths of the cgroups.
_appfp_in_cgroups() {
	local root

	root=$(findmnt -n -f -t cgroup2 -o TARGET) || return
	_appfp_offer < <(find "$root" -type d 2>/dev/null | grep -oP "$1")
}

# _appfp_value PROGRAM HELP OPTION: completes the option's value, or fails if it takes none.
_appfp_value() {
	local pattern=$'\n'"  (-., )?$3(, --[a-z-]+)?=([^ ]+)"

	[[ $3 =~ ^--?[A-Za-z][a-z-]*$ && $2 =~ $pattern ]] || return
	case $3=${BASH_REMATCH[3]} in
	*=FILE | *=BEFORE) _filedir ;;
	*=DIR) _filedir -d ;;
	*=EVENT*) _appfp_events "${1%-read}" ;;
	*=CGROUP) _appfp_cgroups ;;
	*=PID) _pids ;;
	*=*\|*) _appfp_offer <<<"${BASH_REMATCH[3]#*|}" ;;
	--unit=*) _appfp_in_cgroups '[^/]+\.(service|scope|slice)$' ;;
	--container=*) _appfp_in_cgroups '[0-9a-f]{12}(?=[0-9a-f]{52}(\.scope)?$)' ;;
	--user=*) _appfp_offer < <(compgen -u) ;;
	--env=*) _appfp_offer < <(compgen -e) ;;
	--by=*) _appfp_offer < <(printf '%s\n' program process thread cgroup) ;;
	esac
	return 0
}

# _appfp_option PROGRAM [COMMAND]: completes an option or its value, or fails if neither is due.
_appfp_option() {
	local help

	help=$("$@" --help 2>/dev/null) || return 0
	_appfp_value "$1" "$help" "$prev" && return
	[[ $cur == -* ]] || return
	_appfp_offer < <(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")
}

_appfp() {
	# shellcheck disable=SC2034 # _init_completion sets split.
	local cur prev words cword split i

	_init_completion -s -n : || return
	if ((cword == 1)); then
		_appfp_offer < <("$1" --help 2>/dev/null | sed -nE 's/^  ([a-z]+) .*/\1/p' &&
			printf '%s\n' --help --version)
		return
	fi
	for ((i = 2; i < COMP_CWORD; i++)); do
		if [[ ${words[1]} == record && ${COMP_WORDS[i]} == -- ]]; then
			_command_offset $((i + 1))
			return
		fi
	done
	_appfp_option "$1" "${words[1]}" || [[ ${words[1]} != events ]] || _appfp_events "$1"
}

_appfp_read() {
	# shellcheck disable=SC2034 # _init_completion sets split.
	local cur prev words cword split

	_init_completion -s -n : || return
	_appfp_option "$1" || _filedir
}

complete -F _appfp appfp
complete -F _appfp_read appfp-read
