package script

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/test/schema"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// run runs a program in the script's folder. "shepherd" is the product, and "sh" takes a script.
func (s *script) run(name string, args ...string) testrepo.Result {
	ranRelease := name == s.Getenv("released")
	switch name {
	case "shepherd":
		name = testrepo.Binary(s)
		if s.shimDir != "" {
			defer s.Setenv("PATH", s.Getenv("PATH"))
			s.prependToPath(s.shimDir)
		}
	case "sh":
		args = append([]string{"-ec"}, args...)
	}

	if len(s.lineEnv) > 0 {
		args = slices.Concat(s.lineEnv, []string{name}, args)
		name = "env"
	}

	err := s.Exec(name, args...)
	result := testrepo.Result{Stdout: s.ReadFile("stdout"), Stderr: s.ReadFile("stderr")}
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		result.Code = exit.ExitCode()
	} else {
		s.Check(err)
	}
	// The released program lacks the fields that came after it.
	if !ranRelease {
		s.Check(schema.Check(result.Stdout))
	}
	return result
}

// must runs a program that has to succeed, and returns its output without the last newline.
func (s *script) must(name string, args ...string) string {
	result := s.run(name, args...)
	if result.Code != 0 {
		s.Fatalf("%s %q exited with %d", name, args, result.Code)
	}
	return strings.TrimSuffix(result.Stdout, "\n")
}

func (s *script) git(args ...string) string { return s.must("git", args...) }

func (s *script) prependToPath(dir string) {
	s.Setenv("PATH", dir+string(os.PathListSeparator)+s.Getenv("PATH"))
}

// program is the check that a program succeeds.
func program(name string) check {
	return func(s *script, args []string) error {
		if code := s.run(name, args...).Code; code != 0 {
			return fmt.Errorf("%s exited with %d", name, code)
		}
		return nil
	}
}

// outputOf carries out a line, and returns what it printed.
func (s *script) outputOf(line []string) string {
	s.do(false, line)
	if s.output != nil {
		return s.output.Stdout
	}
	return s.ReadFile("stdout")
}

func (s *script) exits(args []string) {
	s.need(args, 2, "exits CODE PROGRAM [ARG...]")
	if code := s.run(args[1], args[2:]...).Code; strconv.Itoa(code) != args[0] {
		s.Fatalf("it exited with %d, want %s", code, args[0])
	}
}

func (s *script) refuses(args []string) {
	s.need(args, 2, "refuses TEXT PROGRAM [ARG...]")
	result := s.run(args[1], args[2:]...)
	switch {
	case result.Code != 2:
		s.Fatalf("it exited with %d, want 2", result.Code)
	case result.Stdout != "":
		s.Fatalf("a refusal should print no result")
	case strings.Count(result.Stderr, "\n") != 1:
		s.Fatalf("a refusal should be one line")
	case !strings.Contains(result.Stderr, args[0]):
		s.Fatalf("the refusal does not mention %q", args[0])
	}
}

func (s *script) in(args []string) {
	s.need(args, 2, "in DIR [!] COMMAND [ARG...]")
	line, negated := cutFlag(args[1:], "!")
	s.inDir(args[0], func() { s.do(negated, line) })
}

func (s *script) inDir(dir string, do func()) {
	home := s.MkAbs(".")
	s.Check(s.Chdir(dir))
	do()
	s.Check(s.Chdir(home))
}

func (s *script) with(args []string) {
	s.need(args, 2, "with NAME=VALUE [!] COMMAND [ARG...]")
	line, negated := cutFlag(args[1:], "!")
	outer := s.lineEnv
	s.lineEnv = append(slices.Clone(outer), args[0])
	s.do(negated, line)
	s.lineEnv = outer
}

func (s *script) set(args []string) {
	s.need(args, 2, "set NAME COMMAND [ARG...]")
	if args[1] == "json" {
		s.need(args, 3, "set NAME json FILTER")
		s.Setenv(args[0], s.query(args[2]))
		return
	}
	s.Setenv(args[0], strings.TrimSuffix(s.outputOf(args[1:]), "\n"))
}

func (s *script) shim(args []string) {
	args, once := cutFlag(args, "-once")
	s.need(args, 1, "shim [-once] PATTERN SHELL... | shim off")
	s.shimDir = ""
	if args[0] == "off" {
		return
	}
	realGit := s.must("sh", "command -v git")
	s.shimDir = testrepo.TempDir(s)
	shell := strings.Join(args[1:], "\n")
	if once {
		// The standard input is meant for git.
		shell = `if mkdir "$0.ran" 2>/dev/null; then` + "\n" + shell + "\nfi </dev/null"
	}
	s.executable([]string{
		filepath.Join(s.shimDir, "git"),
		"git=" + realGit,
		`case "$*" in *` + args[0] + "*)",
		shell,
		"esac",
		`exec "$git" "$@"`,
	})
}

func (s *script) sleeper(args []string) {
	s.need(args, 1, "sleeper NAME")
	cmd := exec.Command("sleep", "600")
	cmd.Dir = s.MkAbs(".")
	s.Check(cmd.Start())
	end := func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	s.Defer(end)
	pid := strconv.Itoa(cmd.Process.Pid)
	s.sleepers[pid] = end
	s.Setenv(args[0], pid)
}

func (s *script) end(args []string) {
	s.need(args, 1, "end PID")
	end, found := s.sleepers[args[0]]
	if !found {
		s.Fatalf("%s is no sleeper of this script", args[0])
	}
	end()
}

func (s *script) require(needs []string) {
	for _, need := range needs {
		switch need {
		case "newer-git":
			s.prependToPath(testrepo.NewerGit(s))
		case "released":
			s.Setenv("released", testrepo.Released(s))
		case "other-file-system":
			s.Setenv("elsewhere", testrepo.OtherFileSystem(s))
		default:
			testrepo.NeedProgram(s, need)
		}
	}
}
