package safety

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

var everyCrash = flag.Bool("crash.all", false, "try every fault at every git call, and not a sample")

// Each fault is what the shim does in place of one git call.
var faults = []struct{ name, script string }{
	{"killed before", `kill -KILL $PPID; exit 1`},
	{"killed after", `"$git" "$@"; kill -KILL $PPID; exit 1`},
	{"failing", `echo 'fatal: No space left on device' >&2; exit 128`},
	{"failing after its work", `"$git" "$@"; exit 128`},
	{"interrupted", `kill -INT $PPID`},
}

// site is a clone with work of every kind, which can be reset to how it began.
type site struct {
	*testrepo.Repo
	t       *testing.T
	commits []string
	state   string
	backup  string
}

func newSite(t *testing.T, root string) *site {
	r := testrepo.Init(t).At(root)
	r.Sh(`git init -q --bare origin; git init -q repo`)
	r = r.At(r.Path("repo"))
	r.Origin = r.At(r.Path("../origin"))
	r.Git("remote", "add", "origin", r.Origin.Dir)
	r.OnMain("first", "README", "hello\n", ".gitignore", ".env\nnode_modules/\n")
	s := &site{Repo: r, t: t, backup: testrepo.TempDir(t)}

	spent := testrepo.JSON[report.Session](r, "start", "spent")
	tree := r.At(spent.Worktree)
	s.commits = append(s.commits, tree.Commit("work", "a", "a", ".env", "precious-1", "node_modules/x", ""), r.Branch("plain", "b", "b"))
	tree.Git("push", "-qu", "origin", "HEAD")
	r.Squash(spent.Branch)
	r.Squash("plain")
	r.Shepherd("release", "spent")

	tree = r.At(testrepo.JSON[report.Session](r, "start", "attempt").Worktree)
	s.commits = append(s.commits, tree.Commit("work", "c", "c"))
	tree.Write("README", "precious-2", "note", "precious-3")
	s.state = stateOf(r)
	return s
}

func (s *site) save() { s.Sh(`cp -a ../. ` + s.backup) }

func (s *site) reset() { s.At(s.Path("..")).Sh(`rm -rf ./* ./.[!.]*; cp -a ` + s.backup + `/. .`) }

func (s *site) checkNothingIsLost(when string) {
	s.t.Helper()
	reachable, files := s.Sh(`git fsck --no-dangling; git rev-list --all`), preciousFiles(s.Repo)
	for _, commit := range s.commits {
		if !strings.Contains(reachable, commit) {
			s.t.Fatalf("%s: %s is unreachable", when, commit)
		}
	}
	if slices.Sort(files); strings.Join(slices.Compact(files), " ") != "precious-1 precious-2 precious-3" {
		s.t.Fatalf("%s: only %v are left", when, files)
	}
}

func (s *site) undoAll(when string) {
	s.t.Helper()
	for range 4 {
		if result := s.Try("undo"); strings.Contains(result.Stderr, "nothing to undo") {
			break
		} else if result.Code != 0 {
			s.t.Fatalf("%s: undo: %s", when, result)
		}
	}
	if now := stateOf(s.Repo); now != s.state {
		s.t.Fatalf("%s: at first:\n%s\nafter undo:\n%s", when, s.state, now)
	}
}

// crashable is a command, with what finishes its job and checks the result.
type crashable struct {
	args    []string
	prepare func(*site)
	finish  func(s *site, when string, again bool)
}

func removing(gone int, args ...string) crashable {
	return crashable{args, func(*site) {}, func(s *site, when string, again bool) {
		if again {
			s.Try(args...) // a name that has gone already is an error
			if left := s.Sh(`git branch; ls -A ../repo.worktrees; git config --name-only --get-regexp '^branch.*remote$' || :`); strings.Count(left, "\n") != gone {
				s.t.Fatalf("%s: running it again left:\n%s", when, left)
			}
		}
		s.undoAll(when)
	}}
}

var crashables = map[string]crashable{
	"reap":    removing(2, "reap"),
	"discard": removing(5, "discard", "attempt"),
	"undo": {[]string{"undo"}, func(s *site) { s.Shepherd("discard", "spent", "plain", "attempt") },
		func(s *site, when string, _ bool) { s.undoAll(when) }},
	"start": {[]string{"start", "new"}, func(*site) {}, func(s *site, when string, _ bool) {
		s.Shepherd("doctor", "--fix")
		s.Shepherd("start", "new")
		for _, made := range testrepo.JSON[report.List](s.Repo, "list").Sessions {
			if strings.HasPrefix(made.Name, "new") && s.At(made.Worktree).Sh(`git status --porcelain; cat README`) != "hello" {
				s.t.Fatalf("%s: %+v is not whole", when, made)
			}
		}
	}},
	"sync": {[]string{"sync"}, func(*site) {}, func(s *site, when string, _ bool) {
		s.Shepherd("sync")
		if got := s.Origin.Sh(`git for-each-ref refs/shepherd; git notes --ref=shepherd/released list`); strings.Count(got, "\n") != 2 {
			s.t.Fatalf("%s: want two leases and a mark on the remote, got:\n%s", when, got)
		}
	}},
}

// shim returns the site with a git that counts its calls, and has a fault at one.
func (s *site) shim(call int, fault string) (r *testrepo.Repo, calls func() int) {
	dir := s.At(testrepo.TempDir(s.t))
	// Calls overlap, so each takes its number from where its own line stands in the log.
	script := fmt.Sprintf("#!/bin/sh\ngit=%s\necho $$ >>%s\nif [ \"$(sed -n %dp %[2]s)\" = $$ ]; then %[4]s; fi\nexec \"$git\" \"$@\"\n",
		s.Sh("command -v git"), dir.Path("log"), call, fault)
	dir.With("script=" + script).Sh(`printf %s "$script" >git; chmod +x git`)
	return s.With("PATH=" + dir.Dir + ":" + os.Getenv("PATH")), func() int { return strings.Count(dir.Read("log"), "\n") }
}

func TestFaultAtEveryGitCall(t *testing.T) {
	for name, command := range crashables {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, testrepo.TempDir(t))
			command.prepare(s)
			s.save()
			counting, calls := s.shim(9999, ":")
			counting.Shepherd(command.args...)
			tried := 0
			for call := 1; call <= calls(); call++ {
				for f, fault := range faults {
					// The sample takes one fault at each of the last calls, where the writes are.
					if !*everyCrash && (call%len(faults) != f || call <= calls()-16) {
						continue
					}
					s.reset()
					when := fmt.Sprintf("%s at call %d", fault.name, call)
					faulty, _ := s.shim(call, fault.script)
					if result := faulty.Try(command.args...); strings.Contains(result.Stderr, "panic") {
						t.Fatalf("%s: %s", when, result)
					}
					s.checkNothingIsLost(when)
					command.finish(s, when, (call+f/2)%2 == 0)
					s.checkNothingIsLost(when)
					tried++
				}
			}
			t.Logf("%d faults over %d git calls", tried, calls())
		})
	}
}

func TestFullDisk(t *testing.T) {
	for name, command := range crashables {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			disk := testrepo.Init(t).At(testrepo.TempDir(t))
			if result := testrepo.Run(t, disk.Command("mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk.Dir)); result.Code != 0 {
				testrepo.Missing(t, "this test needs the right to mount a small tmpfs: %s", result)
			}
			t.Cleanup(func() { disk.At("/").Sh("umount " + disk.Dir) })
			s := newSite(t, disk.Dir)
			command.prepare(s)
			s.save()
			step, failures := 3, 0
			if *everyCrash {
				step = 1
			}
			for pages := 0; ; pages += step {
				s.reset()
				s.Sh(fmt.Sprintf(`cat /dev/zero >../filler 2>/dev/null || truncate -s -%d ../filler`, pages*4096))
				result := s.Try(command.args...)
				s.Sh(`rm ../filler`)
				when := fmt.Sprintf("with %d pages free", pages)
				s.checkNothingIsLost(when)
				if command.finish(s, when, pages%2 == 0); result.Code == 0 {
					break
				}
				failures++
			}
			if failures == 0 {
				t.Error("the disk was never too full")
			}
		})
	}
}
