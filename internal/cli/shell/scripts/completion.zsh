#compdef git-shepherd
#description sessions for coding agents, and cleanup that never loses work

# Zsh's completion of git calls this for `git shepherd`.
_git-shepherd() {
	local -a lines described
	local line
	lines=(${(f)"$(command git-shepherd complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
	if [[ $lines[1] == :files ]]; then
		_files
		return
	fi
	for line in $lines; do
		described+=("${${line%%$'\t'*}//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}")
	done
	_describe 'git shepherd' described
}

if [[ $funcstack[1] == _git-shepherd ]]; then
	_git-shepherd "$@"
elif (($+functions[compdef])); then
	compdef _git-shepherd git-shepherd
fi
