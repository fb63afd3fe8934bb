package proc

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"
)

func TestAZombieIsGone(t *testing.T) {
	is := is.New(t)
	cmd := exec.Command("sleep", "600")
	is.NoErr(cmd.Start())
	defer cmd.Wait() //nolint:errcheck // it is killed
	identity, err := Identify(cmd.Process.Pid)
	running := identity.State()
	is.NoErr(cmd.Process.Kill())
	is.NoErr(err)
	is.Equal(running, Running)
	for deadline := time.Now().Add(time.Minute); identity.State() != Gone; time.Sleep(time.Millisecond) {
		is.True(time.Now().Before(deadline))
	}
}

func TestOurOwnGitsAreNeverSeenAsTheyStartOrEnd(t *testing.T) {
	dir, done := t.TempDir(), make(chan struct{})
	go func() {
		defer close(done)
		for range 100 {
			cmd := exec.Command("git", "version")
			cmd.Dir, cmd.Env = dir, []string{"OURS=1"}
			if err := cmd.Run(); err != nil {
				t.Error(err)
			}
		}
	}()
	for running := true; running; {
		select {
		case <-done:
			running = false
		default:
		}
		if found, err := Scan(func(in string) bool { return in == dir }, "OURS"); err != nil || len(found) > 0 {
			t.Errorf("found %+v, %v", found, err)
		}
	}
}

// FuzzStat checks that no process can choose a name that shifts its fields.
func FuzzStat(f *testing.F) {
	f.Add("a) Z 1 (b")
	f.Fuzz(func(t *testing.T, name string) {
		_, _ = parseStat(name)
		parsed, err := parseStat("7 (" + name + ") S 3 " + strings.Repeat("0 ", 17) + "42 0\n")
		if err != nil || parsed != (stat{name: name, start: "42", parent: 3}) {
			t.Errorf("%+v, %v", parsed, err)
		}
	})
}
