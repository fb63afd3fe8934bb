package testrepo

import (
	"flag"
	"fmt"
	"strings"
)

// SeedProperties makes rapid's tests repeatable and quick. Call it before Main:
// the flags -rapid.seed and -rapid.checks still override it.
func SeedProperties(checks int) {
	defaults := map[string]string{
		"rapid.seed":       "1",
		"rapid.checks":     fmt.Sprint(checks),
		"rapid.nofailfile": "true",
		"rapid.shrinktime": "20s",
	}
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

// History writes commits for git fast-import, which makes thousands in a second.
type History struct {
	script strings.Builder
	marks  int
}

// Commit adds a commit to a branch and returns its mark. From is a mark or an ID, or "" to
// go on from the branch's last commit. Files are pairs of path and content.
func (h *History) Commit(branch, from string, files ...string) string {
	h.marks++
	fmt.Fprintf(&h.script, "commit refs/heads/%s\nmark :%d\n", branch, h.marks)
	fmt.Fprintf(&h.script, "committer Test <test@example.invalid> %d +0000\ndata 0\n", 1_600_000_000+h.marks)
	if from != "" {
		fmt.Fprintf(&h.script, "from %s\n", from)
	}
	for i := 0; i < len(files); i += 2 {
		fmt.Fprintf(&h.script, "M 100644 inline %s\ndata %d\n%s\n", files[i], len(files[i+1]), files[i+1])
	}
	return fmt.Sprint(":", h.marks)
}

// Import writes the history into a repository.
func (h *History) Import(r *Repo) {
	r.T.Helper()
	r.GitWith(h.script.String(), "fast-import", "--quiet", "--force")
}
