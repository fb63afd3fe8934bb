package hooks

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

const (
	blockStart = "# >>> git-shepherd >>>\n"
	blockEnd   = "# <<< git-shepherd <<<\n"
	// ownHeader starts a hook's file that we made.
	ownHeader = "#!/bin/sh\n# Made by `git shepherd hooks install`.\n"
	// asideDir takes a hook that cannot be edited. It lies beside the hooks
	// folder, so that the hook keeps its name and a relative symlink its target.
	asideDir = "hooks-before-shepherd"
	// legacySuffix is what `pre-commit install` adds to the name of a hook that it goes on calling.
	legacySuffix = ".legacy"
)

// Every script calls the binary by its own name, since `git shepherd` would exit
// with 1 once it is uninstalled. Only the binary's own exit code 1 refuses a push.

// lines returns the shell lines that run one of our hooks from a longer script.
func lines(name string) string {
	const installed = "command -v git-shepherd >/dev/null 2>&1"
	if name == postMerge {
		return when(installed, "\tgit-shepherd hook post-merge \"$@\" </dev/null || :\n")
	}
	return when(installed, withRefs(`git-shepherd hook pre-push "$@" || [ $? -ne 1 ] || exit 1`))
}

// configCommand returns the value of hook.NAME.command. Git appends the hook's arguments to it.
func configCommand(name string) string {
	return `f() { ! command -v git-shepherd >/dev/null || git-shepherd hook ` + name + ` "$@" || [ $? -ne 1 ]; }; f`
}

// lfsLines stand in for git-lfs's own hook, which git-lfs installs only where there is
// no hook yet. Without them, a push would send pointers and none of the large files.
func lfsLines(name string) string {
	const usesLFS = `command -v git-lfs >/dev/null 2>&1 &&
	{ [ -d "$(git rev-parse --git-common-dir)/lfs" ] || git config lfs.storage >/dev/null; }`
	if name == postMerge {
		return when(usesLFS, "\tgit lfs post-merge \"$@\"\n")
	}
	return when(lacksLFS, refuseWithoutLFS) + when(usesLFS, withRefs(`git lfs pre-push "$@" || exit`))
}

// lfsMark is the setting that git-lfs writes into a clone when it first works there.
const lfsMark = "lfs.repositoryformatversion"

// Git-lfs's own hook refuses a push when the program is missing, as it often is from an editor's PATH.
const (
	lacksLFS = `! command -v git-lfs >/dev/null 2>&1 &&
	git config ` + lfsMark + ` >/dev/null && git config filter.lfs.clean >/dev/null`
	refuseWithoutLFS = `	echo "This clone uses Git LFS, but git-lfs is not on PATH to send its files." >&2
	echo "Add it to PATH. If the clone has no large files, run: git config --unset ` + lfsMark + `" >&2
	exit 2
`
)

// lfsOwnPrePush is a form of git-lfs's hook that git-lfs knows as its own, and replaces with its latest.
const lfsOwnPrePush = "#!/bin/sh\ngit lfs pre-push \"$@\"\n"

func when(condition, body string) string { return "if " + condition + "; then\n" + body + "fi\n" }

// withRefs gives a command the refs of a push. Git writes those once, so they are put back for the rest of the script.
func withRefs(command string) string {
	return `	shepherd_refs=$(cat)
	printf '%s\n' "$shepherd_refs" | ` + command + `
	[ -z "$shepherd_refs" ] || exec <<SHEPHERD_REFS
$shepherd_refs
SHEPHERD_REFS
`
}

// block marks lines as ours. It asks for the script's name, since other hooks may be links to the script.
func block(name, body string) string {
	opening := `case "${0##*/}" in ` + name + "|" + name + legacySuffix + ")\n"
	return blockStart + opening + body + "esac\n" + blockEnd
}

// ownScript returns the whole file for a hook that had none.
func ownScript(name string) []byte {
	return []byte(ownHeader + block(name, lines(name)+lfsLines(name)))
}

// wrapperScript returns the whole file for a hook whose earlier file has been moved aside.
func wrapperScript(name string) []byte {
	return []byte(ownHeader + block(name, lines(name)) + callAside(name))
}

// callAside runs the hook that was there before ours. That may look for files
// beside itself, or be a link to one, so each gets a link in its new folder.
func callAside(name string) string {
	return `hooks=$(cd "$(dirname "$0")" && pwd -P)
aside="$hooks/../` + asideDir + `"
for file in "$hooks"/* "$hooks"/.[!.]*; do
	case "${file##*/}" in ` + strings.Join(names, "|") + `) continue ;; esac
	[ ! -e "$file" ] || [ -L "$aside/${file##*/}" ] || ln -s "../${hooks##*/}/${file##*/}" "$aside" 2>/dev/null || :
done
[ ! -x "$aside/` + name + `" ] || exec "$aside/` + name + `" "$@"
`
}

// withBlock adds our block to a shell script, ahead of anything that might exit or read the input.
func withBlock(script []byte, name string) (edited []byte, isShell bool) {
	const shellShebang = `^#![ \t]*(?:\S*/env[ \t]+|\S*/)(?:sh|bash|dash|ash|ksh|zsh)(?:[ \t][^\r\n]*)?\n`
	shebang := regexp.MustCompile(shellShebang).Find(script)
	if shebang == nil || mayReadItself(script) {
		return nil, false
	}
	return slices.Concat(shebang, []byte(block(name, lines(name))), script[len(shebang):]), true
}

// mayReadItself reports that a script uses its own path for more than its name or its folder. It may
// hand itself to Python or Perl, which would die of our block, or to a shell, which would run the block twice.
func mayReadItself(script []byte) bool {
	const ownPath = `\$\{?(?:0|BASH_SOURCE)`
	harmless := regexp.MustCompile(`(?:basename|dirname|case|\[)(?: --)? "?` + ownPath + `|\$\{0[#%]`)
	return regexp.MustCompile(ownPath).Match(harmless.ReplaceAll(script, nil))
}

// withoutBlock takes our block out of a script.
func withoutBlock(script []byte) (rest []byte, hadBlock bool) {
	before, fromBlock, opened := bytes.Cut(script, []byte(blockStart))
	_, after, closed := bytes.Cut(fromBlock, []byte(blockEnd))
	if !opened || !closed {
		return script, false
	}
	return slices.Concat(before, after), true
}

// withCurrentBlock replaces a block that an earlier release wrote. Any other script stays as it is.
func withCurrentBlock(script []byte, name string) []byte {
	rest, hadBlock := withoutBlock(script)
	if !hadBlock {
		return script
	}
	if string(rest) == ownHeader {
		return ownScript(name)
	}
	start := bytes.Index(script, []byte(blockStart))
	return slices.Concat(rest[:start], []byte(block(name, lines(name))), rest[start:])
}
