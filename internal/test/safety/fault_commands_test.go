package safety

import (
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// faultable is a command, and how a user gets over its having gone wrong.
type faultable struct {
	args []string
	// prepare adds what the command needs to the site. It may be nil.
	prepare func(*site)
	// again finishes the command's job, and checks that it is done. Half of the time, a user does not bother.
	again func(s *site, when string)
	// finally is what the user does in any case, with its checks.
	finally func(s *site, when string)
}

// faultables has each command that writes. A new one needs only a row here to meet every kind of fault.
var faultables = map[string]faultable{
	"reap": {
		args:    []string{"reap"},
		again:   removeAgain(3, "reap"),
		finally: (*site).undoAll,
	},
	"discard": {
		args:    []string{"discard", "attempt"},
		again:   removeAgain(6, "discard", "attempt"),
		finally: (*site).undoAll,
	},
	"undo": {
		args:    []string{"undo"},
		prepare: func(s *site) { s.Shepherd("discard", "spent", "plain", "attempt") },
		finally: (*site).undoAll,
	},
	"merge": {
		args:    []string{"merge", "finished"},
		prepare: (*site).addFinishedSession,
		finally: (*site).mergeAgain,
	},
	"update": {
		args:    []string{"update", "behind"},
		prepare: (*site).fallBehind,
		again:   (*site).updateAgain,
		finally: (*site).undoAll,
	},
	"start": {args: []string{"start", "new"}, finally: (*site).startAgain},
	"sync":  {args: []string{"sync"}, finally: (*site).syncAgain},
}

// recover does what a user would after the command went wrong.
func (command faultable) recover(s *site, when string, again bool) {
	s.t.Helper()
	s.checkNothingIsLost(when)
	if again && command.again != nil {
		command.again(s, when)
	}
	command.finally(s, when)
	s.checkNothingIsLost(when)
}

// removeAgain checks how many branches, worktrees and upstreams are left between them.
func removeAgain(want int, args ...string) func(*site, string) {
	return func(s *site, when string) {
		s.Try(args...) // a name that has gone already is an error
		left := s.With("trees=" + s.trees).Sh(`
			git branch
			ls -A "$trees"
			git config --name-only --get-regexp '^branch.*remote$' || :`)
		if strings.Count(left, "\n")+1 != want {
			s.t.Fatalf("%s: running it again left:\n%s", when, left)
		}
	}
}

// fallBehind adds a session that update must move by adding, changing and deleting files.
func (s *site) fallBehind() {
	behind := s.start("behind")
	s.commits = append(s.commits, behind.Commit("work", "d", "d", ".env", "precious-4"))
	s.precious = append(s.precious, "precious-4")
	s.Git("rm", "-q", "b")
	s.OnMain("news", "a", "changed", "folder/new", "new")
	// An update and its undo each add to the lease's history.
	s.refs = []string{"refs/heads"}
	s.rememberState()
}

func (s *site) updateAgain(when string) {
	result := s.Try("update", "behind")
	behind := s.At(s.Shepherd("path", "behind"))
	got := behind.Sh(`git status --porcelain; git log --format=%s -2; cat a`)
	if result.Code != 0 || got != "work\nnews\nchanged" {
		s.t.Fatalf("%s: running it again gave %s\nand left:\n%s", when, result, got)
	}
}

func (s *site) startAgain(when string) {
	s.Shepherd("doctor", "--fix")
	s.Shepherd("start", "new")
	for _, made := range testrepo.JSON[report.List](s.Repo, "list").Sessions {
		if !strings.HasPrefix(made.Name, "new") {
			continue
		}
		if s.At(made.Worktree).Sh(`git status --porcelain; cat README`) != "hello" {
			s.t.Fatalf("%s: %+v is not whole", when, made)
		}
	}
}

func (s *site) syncAgain(when string) {
	s.Shepherd("sync")
	got := s.Origin.Sh(`git for-each-ref refs/shepherd; git notes --ref=shepherd/released list`)
	if strings.Count(got, "\n") != 2 {
		s.t.Fatalf("%s: want two leases and a mark on the remote, got:\n%s", when, got)
	}
}
