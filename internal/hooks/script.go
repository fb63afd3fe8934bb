// Package hooks installs the pre-push and post-merge hooks, and does their work.
package hooks

import (
	"bytes"
	"regexp"
	"strings"
)

// Names lists the hooks that are installed.
var Names = []string{"pre-push", "post-merge"}

const (
	blockStart = "# >>> git-shepherd >>>\n"
	blockEnd   = "# <<< git-shepherd <<<\n"
	// asideDir takes a hook that cannot be edited. It lies beside the hooks
	// folder, so that the hook keeps its name and a relative symlink its target.
	asideDir = "hooks-before-shepherd"
)

// lines returns the shell lines that run one of our hooks. They call the binary
// by its own name, since `git shepherd` would exit 1 once it is uninstalled.
func lines(hook string) string {
	if hook == "post-merge" {
		return `if command -v git-shepherd >/dev/null 2>&1; then
	git-shepherd hook post-merge "$@" </dev/null || :
fi
`
	}
	// Git writes the refs once, so they are read here and put back for the rest of the script.
	return `if command -v git-shepherd >/dev/null 2>&1; then
	shepherd_refs=$(cat)
	printf '%s\n' "$shepherd_refs" | git-shepherd hook pre-push "$@" || [ $? -ne 1 ] || exit 1
	[ -z "$shepherd_refs" ] || exec <<SHEPHERD_REFS
$shepherd_refs
SHEPHERD_REFS
fi
`
}

// block asks for the script's name, since other hooks may be links to it.
func block(hook string) string {
	return blockStart + strings.Replace(lines(hook), "if ", `if [ "${0##*/}" = `+hook+` ] && `, 1) + blockEnd
}

const ownHeader = "#!/bin/sh\n# Made by `git shepherd hooks install`.\n"

// callAside runs the hook that was there before ours. That may look for files
// beside itself, or be a link to one, so each gets a link in its new folder.
func callAside(hook string) string {
	return `hooks=$(cd "$(dirname "$0")" && pwd -P)
aside="$hooks/../` + asideDir + `"
for file in "$hooks"/* "$hooks"/.[!.]*; do
	case "${file##*/}" in ` + strings.Join(Names, "|") + `) continue ;; esac
	[ ! -e "$file" ] || [ -L "$aside/${file##*/}" ] || ln -s "../${hooks##*/}/${file##*/}" "$aside" 2>/dev/null || :
done
[ ! -x "$aside/` + hook + `" ] || exec "$aside/` + hook + `" "$@"
`
}

var shellShebang = regexp.MustCompile(`^#![ \t]*(?:\S*/env[ \t]+|\S*/)(?:sh|bash|dash|ash|ksh|zsh)(?:[ \t][^\r\n]*)?\n`)

// withBlock adds our block to a shell script, ahead of anything that might exit or read the input.
func withBlock(script []byte, hook string) ([]byte, bool) {
	shebang := shellShebang.Find(script)
	if shebang == nil {
		return nil, false
	}
	return bytes.Join([][]byte{shebang, []byte(block(hook)), script[len(shebang):]}, nil), true
}

func withoutBlock(script []byte) ([]byte, bool) {
	before, rest, found := bytes.Cut(script, []byte(blockStart))
	_, after, closed := bytes.Cut(rest, []byte(blockEnd))
	if !found || !closed {
		return script, false
	}
	return bytes.Join([][]byte{before, after}, nil), true
}
