package hooks

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Push is one branch that git is about to change on a remote.
type Push struct {
	Local  string // the local ref or revision
	Branch string // the branch on the remote, or "" for a push for review
	// New is empty for a deletion, and Old for a new branch.
	New, Old string
}

// ParsePushes reads what git gives a pre-push hook, and leaves out what is neither a branch nor for review.
func ParsePushes(input io.Reader) ([]Push, error) {
	var pushes []Push
	lines := bufio.NewScanner(input)
	for lines.Scan() {
		fields := strings.FieldsFunc(string(files.TrimBOM(lines.Bytes())), func(c rune) bool { return c == ' ' })
		if len(fields) == 0 {
			continue
		}
		if len(fields) < 4 {
			return nil, fmt.Errorf("unexpected line from git: %q", lines.Text())
		}
		// The local side is a revision as typed, which may contain spaces.
		local := fields[:len(fields)-3]
		rest := fields[len(local):]
		branch, isBranch := strings.CutPrefix(rest[1], git.Heads)
		if !isBranch {
			branch = ""
		}
		if isBranch || isForReview(rest[1]) {
			pushes = append(pushes, Push{
				Local:  strings.Join(local, " "),
				Branch: branch,
				New:    idOrNone(rest[0]),
				Old:    idOrNone(rest[2]),
			})
		}
	}
	return pushes, lines.Err()
}

// isForReview reports a ref that opens or updates a request without a branch, as on Gerrit and Gitea.
func isForReview(ref string) bool {
	namespaces := []string{"refs/for/", "refs/for-review/", "refs/drafts/", "refs/pull/", "refs/merge-requests/"}
	return slices.ContainsFunc(namespaces, func(namespace string) bool { return strings.HasPrefix(ref, namespace) })
}

func idOrNone(field string) string {
	if git.IsID(field) {
		return field
	}
	return ""
}

// PreCommitPush returns the push that the pre-commit framework describes in the
// environment. It has used up git's input, and passes on only the first ref.
func PreCommitPush() (remote string, input io.Reader) {
	env := func(name string) string { return os.Getenv("PRE_COMMIT_" + name) }
	if env("TO_REF") == "" || env("REMOTE_BRANCH") == "" {
		return env("REMOTE_NAME"), strings.NewReader("")
	}
	fields := []string{env("LOCAL_BRANCH"), env("TO_REF"), env("REMOTE_BRANCH"), env("FROM_REF")}
	return env("REMOTE_NAME"), strings.NewReader(strings.Join(fields, " "))
}
