package proc

import (
	"fmt"
	"os"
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

// TestMain lets this binary play another git-shepherd.
func TestMain(m *testing.M) {
	if dir := os.Getenv("RUN_GITS_IN"); dir != "" {
		if err := runGits(dir); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

func runGits(dir string) error {
	for range 100 {
		cmd := exec.Command("git", "version")
		cmd.Dir, cmd.Env = dir, []string{"OURS=1"}
		if err := cmd.Run(); err != nil {
			return err
		}
	}
	return nil
}

func TestOurGitsAreNeverSeenAsTheyStartOrEnd(t *testing.T) {
	for parent, run := range map[string]func(dir string) error{
		"this process": runGits,
		"another of the same program": func(dir string) error {
			cmd := exec.Command(os.Args[0])
			cmd.Env = append(os.Environ(), "RUN_GITS_IN="+dir)
			return cmd.Run()
		},
	} {
		t.Run(parent, func(t *testing.T) {
			dir, done := t.TempDir(), make(chan error, 1)
			go func() { done <- run(dir) }()
			for len(done) == 0 {
				if found, err := Scan(func(in string) bool { return in == dir }, "OURS"); err != nil || len(found) > 0 {
					t.Errorf("found %+v, %v", found, err)
				}
			}
			is.New(t).NoErr(<-done)
		})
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
