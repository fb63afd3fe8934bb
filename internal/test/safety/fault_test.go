package safety

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

var everyFault = flag.Bool("crash.all", false, "try every fault at every git call on every machine, and not a sample")

// faults are what the shim does in place of one git call.
var faults = []struct{ name, script string }{
	{name: "killed before", script: `kill -KILL $PPID; exit 1`},
	{name: "killed after", script: `"$git" "$@"; kill -KILL $PPID; exit 1`},
	{name: "failing", script: `echo 'fatal: No space left on device' >&2; exit 128`},
	{name: "failing after its work", script: `"$git" "$@"; exit 128`},
	{name: "interrupted", script: `kill -INT $PPID`},
}

// withFault returns the site with a git that counts its calls, and has a fault at one.
func (s *site) withFault(call int, fault string) (r *testrepo.Repo, calls func() int) {
	dir := s.At(testrepo.TempDir(s.t))
	dir.Write("log", "")
	// Calls overlap, so each takes its number from where its own line stands in the log.
	const shim = `
		echo $$ >>"$log"
		if [ "$(sed -n %dp "$log")" = $$ ]; then %s; fi`
	r = s.With("log=" + dir.Path("log")).WithGitShim(fmt.Sprintf(shim, call, fault))
	return r, func() int { return strings.Count(dir.Read("log"), "\n") }
}

// inSample says which faults the quick run tries: one at each of the last calls, where the writes are.
// Neighbouring calls go to different machines.
func inSample(m machine, fault, call, calls int) bool {
	machineOfCall := []machine{plainMachine, awkwardMachine}[call%2]
	return m == machineOfCall && fault == call%len(faults) && call > calls-16
}

func TestFaultAtEveryGitCall(t *testing.T) {
	testrepo.Slow(t)
	t.Parallel()
	for name, command := range faultables {
		for _, m := range machines {
			if *everyFault || m == plainMachine || m == awkwardMachine {
				t.Run(name+" "+m.name, func(t *testing.T) {
					t.Parallel()
					tryFaults(t, m, command)
				})
			}
		}
	}
}

func tryFaults(t *testing.T, m machine, command faultable) {
	s := newSite(t, m, testrepo.TempDir(t), command)
	counting, countCalls := s.withFault(9999, ":")
	counting.Shepherd(command.args...)
	calls := countCalls()

	tried := 0
	for call := 1; call <= calls; call++ {
		for f, fault := range faults {
			if !*everyFault && !inSample(m, f, call, calls) {
				continue
			}
			s.reset()
			when := fmt.Sprintf("%s at call %d", fault.name, call)
			faulty, _ := s.withFault(call, fault.script)
			if result := faulty.Try(command.args...); strings.Contains(result.Stderr, "panic") {
				t.Fatalf("%s: %s", when, result)
			}
			command.recover(s, when, (call+f/2)%2 == 0)
			tried++
		}
	}
	t.Logf("%d faults over %d git calls", tried, calls)
}

func TestFullDisk(t *testing.T) {
	testrepo.Slow(t)
	t.Parallel()
	for name, command := range faultables {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			disk := mountSmallDisk(t)
			s := newSite(t, plainMachine, disk.Dir, command)
			step := 3
			if *everyFault {
				step = 1
			}
			for pages := 0; ; pages += step {
				s.reset()
				disk.Sh(fmt.Sprintf(`cat /dev/zero >filler 2>/dev/null || truncate -s -%d filler`, pages*4096))
				result := s.Try(command.args...)
				disk.Sh(`rm filler`)
				command.recover(s, fmt.Sprintf("with %d pages free", pages), pages%2 == 0)
				if result.Code != 0 {
					continue
				}
				if pages == 0 {
					t.Error("the disk was never too full")
				}
				return
			}
		})
	}
}

func mountSmallDisk(t *testing.T) *testrepo.Repo {
	disk := &testrepo.Repo{T: t, Dir: testrepo.TempDir(t)}
	result := testrepo.Run(t, disk.Command("mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk.Dir))
	if result.Code != 0 {
		testrepo.Missing(t, "this test needs the right to mount a small tmpfs: %s", result)
	}
	t.Cleanup(func() { disk.At("/").Sh("umount " + disk.Dir) })
	return disk
}

func TestUnwritableFolder(t *testing.T) {
	testrepo.Slow(t)
	t.Parallel()
	places := []string{
		"../repo.worktrees",
		"../repo.worktrees/*",
		".git",
		".git/worktrees",
		".git/refs/heads .git/refs/heads/*",
		".git/shepherd .git/shepherd/*",
		".git/objects .git/objects/*",
		"../../forge.git/refs",
	}
	for name, command := range faultables {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, machine{ordinaryUser: true}, testrepo.TempDir(t), command)
			failures := 0
			for _, folders := range places {
				s.reset()
				s.Sh(`for f in ` + folders + `; do [ ! -d "$f" ] || chmod u-w "$f"; done`)
				if s.Try(command.args...).Code != 0 {
					failures++
				}
				s.Sh(`find ../.. -type d -exec chmod u+w {} +`)
				command.recover(s, folders, true)
			}
			if failures == 0 {
				t.Error("no folder stopped the command")
			}
		})
	}
}
