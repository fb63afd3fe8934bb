package landed

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Confirm returns a POSIX shell command that succeeds if the proof holds, or ""
// if there is no proof. It needs only git 2.39, and works in any folder of the
// repository. A proof that builds on From is followed by the proof of From.
func (r Result) Confirm() string {
	confirm := r.Proof.definition().confirm
	if confirm == nil {
		return ""
	}
	if r.FromResult == nil {
		return confirm(r)
	}
	return confirm(r) + " && " + r.FromResult.Confirm()
}

func confirmAncestor(r Result) string {
	return fmt.Sprintf("git merge-base --is-ancestor %s %s", abbreviate(r.Tip), abbreviate(r.Witness))
}

func confirmPaths(r Result) string {
	return sameAtPaths(r, abbreviate(r.Tip))
}

func confirmReplay(r Result) string {
	return fmt.Sprintf(`test "%s" = "$(git rev-parse %s:)"`, mergedTree(r, abbreviate(r.Onto)), abbreviate(r.Witness))
}

func confirmWithin(r Result) string {
	return mergeInto(r, abbreviate(r.Onto)) + " && " + sameAtPaths(r, `"$merged"`)
}

// confirmPieces merges with From as the merge-base. Git 2.39 has no --merge-base,
// so the command makes a throwaway child of From that has the tree of Onto.
func confirmPieces(r Result) string {
	child := fmt.Sprintf("onto=$(git -c user.name=- -c user.email=- commit-tree -m onto -p %s %s:)",
		abbreviate(r.From), abbreviate(r.Onto))
	compare := sameAtListedPaths(r, `"$merged"`, abbreviate(r.From)+".."+abbreviate(r.Tip))
	return child + " && " + mergeInto(r, `"$onto"`) + " && " + compare
}

func confirmCarried(r Result) string {
	return fmt.Sprintf("git merge-base --is-ancestor %s %s", abbreviate(r.Tip), abbreviate(r.From))
}

func mergeInto(r Result, onto string) string { return "merged=" + mergedTree(r, onto) }

// mergedTree merges in the git folder, where no .gitattributes has a say.
func mergedTree(r Result, onto string) string {
	return fmt.Sprintf(`$(git -C "$(git rev-parse --git-dir)" merge-tree --write-tree %s %s)`, onto, abbreviate(r.Tip))
}

// maxSpelledPaths is the most paths that a command spells out. Git lists a longer set itself.
const maxSpelledPaths = 8

// sameAtPaths compares the witness with a commit or tree, at the branch's paths.
func sameAtPaths(r Result, other string) string {
	witness := abbreviate(r.Witness)
	if len(r.Paths) > maxSpelledPaths || slices.ContainsFunc(r.Paths, unprintable) || hasFileAndFolder(r.Paths) {
		return sameAtListedPaths(r, other, witness+"..."+abbreviate(r.Tip))
	}
	words := []string{"git diff --quiet", witness, other, "--"}
	for _, path := range r.Paths {
		words = append(words, pathspec(path))
	}
	return strings.Join(words, " ")
}

// sameAtListedPaths is sameAtPaths for the paths that differ across a range of commits.
// It checks that no path is in both lists.
func sameAtListedPaths(r Result, other, commits string) string {
	const list = "git diff --name-only --no-renames --no-relative"
	const disjoint = `test -z "$(printf '%s\n' "$own" "$differing" | LC_ALL=C sort | LC_ALL=C uniq -d)"`
	return fmt.Sprintf("own=$(%s %s) && differing=$(%s %s %s) && %s",
		list, commits, list, abbreviate(r.Witness), other, disjoint)
}

// hasFileAndFolder reports that one of the paths lies under another. Git would take that one for all of the folder.
func hasFileAndFolder(paths []string) bool {
	return slices.ContainsFunc(paths, func(folder string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, folder+"/") })
	})
}

func unprintable(path string) bool {
	return !utf8.ValidString(path) || strings.ContainsFunc(path, func(r rune) bool { return !unicode.IsPrint(r) })
}

// pathspec is a shell word that names exactly this path, from any folder.
func pathspec(path string) string {
	// Git gives a leading colon a meaning.
	if git.IsPlainWord(path) && path[0] != ':' {
		return ":/" + path
	}
	return git.QuoteWord(":(top,literal)" + path)
}

func abbreviate(id string) string { return id[:min(len(id), 12)] }
