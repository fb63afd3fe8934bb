# Git's completion calls this for `git shepherd`.
_git_shepherd() {
	local typed word start=1 i
	# Bash has split its own list of words at "=" and ":" too.
	read -r -a typed <<<"${COMP_LINE:0:COMP_POINT}"
	[[ ${COMP_LINE:0:COMP_POINT} != *[[:space:]] ]] || typed+=("")
	for ((i = 0; i < ${#typed[@]}; i++)); do
		case ${typed[i]} in shepherd | *git-shepherd) start=$((i + 1)) && break ;; esac
	done
	local current=${typed[${#typed[@]} - 1]} before=
	[[ $current != *[=:]* ]] || before=${current%"${current##*[=:]}"}
	COMPREPLY=()
	while IFS=$'\t' read -r word _; do
		if [[ $word == :files ]]; then
			compopt +o nospace -o default 2>/dev/null
			return 0
		fi
		printf -v word %q "${word#"$before"}"
		COMPREPLY+=("$word")
	done < <(command git-shepherd complete "${typed[@]:start}" 2>/dev/null)
	compopt +o nospace +o default +o bashdefault 2>/dev/null
	return 0
}
complete -F _git_shepherd git-shepherd
