package safety

import (
	"slices"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// site is a clone with work of every kind, on which a command is made to go wrong again and again.
type site struct {
	project
	t *testing.T
	// commits must always be reachable, and precious words must always be in some file.
	commits, precious []string
	// refs are those that undo must put back exactly, and state is how they and the worktrees began.
	refs  []string
	state string
	// reset takes the site back to just before the command.
	reset func()
}

// newSite has a spent session, a spent branch, and a session with uncommitted work.
func newSite(t *testing.T, m machine, dir string, command faultable) *site {
	s := &site{
		project:  m.newProject(t, dir),
		t:        t,
		precious: []string{"precious-1", "precious-2", "precious-3"},
		refs:     []string{"refs/heads", "refs/shepherd/sessions"},
	}
	s.OnMain("first", "README", "hello\n", ".gitignore", ".env\nnode_modules/\n")

	spent := s.start("spent")
	s.commits = append(s.commits, spent.Commit("work", "a", "a", ".env", "precious-1", "node_modules/x", ""))
	s.commits = append(s.commits, s.Branch("plain", "b", "b"))
	spent.Git("push", "-qu", "origin", "HEAD")
	s.Squash(spent.Git("branch", "--show-current"))
	s.Squash("plain")
	s.Shepherd("release", "spent")

	attempt := s.start("attempt")
	s.commits = append(s.commits, attempt.Commit("work", "c", "c"))
	attempt.Write("README", "precious-2", "note", "precious-3")

	s.rememberState()
	if command.prepare != nil {
		command.prepare(s)
	}
	s.reset = s.backUp()
	return s
}

func (s *site) start(name string) *testrepo.Repo {
	return s.At(testrepo.JSON[report.Session](s.Repo, "start", name).Worktree)
}

func (s *site) rememberState() { s.state = stateOf(s.Repo, s.trees, s.refs...) }

func (s *site) checkNothingIsLost(when string) {
	s.t.Helper()
	reachable := s.Sh(`git fsck --no-dangling; git rev-list --all`)
	for _, commit := range s.commits {
		if !strings.Contains(reachable, commit) {
			s.t.Fatalf("%s: %s is unreachable", when, commit)
		}
	}
	if words := preciousWords(s.Repo, s.roots...); !slices.Equal(words, s.precious) {
		s.t.Fatalf("%s: only %v are left", when, words)
	}
}

// undoAll checks that undo leads back to how the site began.
func (s *site) undoAll(when string) {
	s.t.Helper()
	for range 4 {
		result := s.Try("undo")
		if strings.Contains(result.Stderr, "nothing to undo") {
			break
		}
		if result.Code != 0 {
			s.t.Fatalf("%s: undo: %s", when, result)
		}
	}
	if now := stateOf(s.Repo, s.trees, s.refs...); now != s.state {
		s.t.Fatalf("%s: at first:\n%s\nafter undo:\n%s", when, s.state, now)
	}
}
