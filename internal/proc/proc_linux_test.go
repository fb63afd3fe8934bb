package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/files"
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

func TestAGroupOfZombiesDoesNotRun(t *testing.T) {
	is := is.New(t)
	cmd := exec.Command("sleep", "600")
	Detach(cmd)
	is.NoErr(cmd.Start())
	defer cmd.Wait() //nolint:errcheck // it is killed
	ranBefore := GroupRuns(cmd.Process.Pid)
	is.NoErr(cmd.Process.Kill())
	is.True(ranBefore)
	for deadline := time.Now().Add(time.Minute); GroupRuns(cmd.Process.Pid); time.Sleep(time.Millisecond) {
		is.True(time.Now().Before(deadline))
	}
}

// A link stands in for a file system that ignores case and Unicode form: two spellings lead to one folder.
func TestAProcessIsFoundUnderAnotherSpelling(t *testing.T) {
	is := is.New(t)
	root := files.RealPath(t.TempDir())
	onDisk := filepath.Join(root, "Cafe\u0301")
	asTyped := filepath.Join(root, "caf\u00e9")
	namesake := filepath.Join(root, "CAF\u00c9")
	is.NoErr(os.MkdirAll(filepath.Join(onDisk, "src"), 0o777))
	is.NoErr(os.Symlink(onDisk, asTyped))
	is.NoErr(os.Mkdir(namesake, 0o777))
	cmd := exec.Command("sleep", "600")
	cmd.Dir = filepath.Join(onDisk, "src")
	is.NoErr(cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})

	found, err := ScanIn([]string{namesake, asTyped}, "OURS")

	is.NoErr(err)
	is.Equal(found, []Process{{PID: cmd.Process.Pid, Name: "sleep", Dir: filepath.Join(asTyped, "src")}})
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

// runGits starts gits as the product does: their mark comes after all of the user's variables.
// Every other one runs an alias, for which git starts a second git.
func runGits(dir string) error {
	for i := range 200 {
		cmd := exec.Command("git", "-c", "alias.again=version", []string{"version", "again"}[i%2])
		cmd.Dir = dir
		cmd.Env = []string{"LONG=" + strings.Repeat("x", 30_000), "OURS=1"}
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
			dir := t.TempDir()
			done := make(chan error, 1)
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
