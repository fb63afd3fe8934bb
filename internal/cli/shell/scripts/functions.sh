# Runs a command, and then changes to the folder that git-shepherd has asked for.
function git_shepherd_follow {
	local file folder session port code=0
	file=$(command mktemp "${TMPDIR:-/tmp}/git-shepherd.XXXXXX") || { "$@"; return; }
	GIT_SHEPHERD_MOVE_FILE=$file "$@" || code=$?
	if { IFS= read -r -d '' folder && IFS= read -r -d '' session && IFS= read -r -d '' port; } <"$file"; then
		if builtin cd -- "$folder"; then
			if [ "$port" = 0 ]; then unset GIT_SHEPHERD_PORT; else export GIT_SHEPHERD_PORT="$port"; fi
			if [ -n "${GIT_SHEPHERD_SESSION-}" ]; then export GIT_SHEPHERD_SESSION="$session"; fi
		else
			code=2
		fi
	fi
	command rm -f -- "$file"
	return "$code"
}

# A git function of the user's own keeps working.
if ! typeset -f git_shepherd_git >/dev/null; then
	if typeset -f git >/dev/null; then
		eval "git_shepherd_$(typeset -f git)"
	else
		function git_shepherd_git { command git "$@"; }
	fi
fi

function git {
	case " $* " in
	*" shepherd "*) git_shepherd_follow git_shepherd_git "$@" ;;
	*) git_shepherd_git "$@" ;;
	esac
}

# In bash an exported git function stays exported, and a script that calls it needs these too.
if [ -n "${BASH_VERSION-}" ] && [[ $(declare -Fx)$'\n' == *$' git\n'* ]]; then
	export -f git_shepherd_follow git_shepherd_git
fi

function git-shepherd { git_shepherd_follow command git-shepherd "$@"; }
