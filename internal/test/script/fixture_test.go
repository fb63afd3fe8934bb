package script

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

var plainProject = testrepo.Template{Make: func(t testrepo.T) *testrepo.Repo {
	r := testrepo.New(t)
	r.OnMain("numbers", "a", numbers(1, 30), "b", numbers(31, 60))
	return r
}}

var projectWithControl = testrepo.Template{Make: func(t testrepo.T) *testrepo.Repo {
	r := plainProject.Copy(t)
	r.Branch("control", "control", "c\n")
	r.Squash("control")
	return r
}}

func numbers(first, last int) string {
	var text strings.Builder
	for n := first; n <= last; n++ {
		text.WriteString(strconv.Itoa(n) + "\n")
	}
	return text.String()
}

func (s *script) project(args []string) {
	template := &plainProject
	if slices.Contains(args, "-control") {
		template = &projectWithControl
	}
	repo := filepath.Join(s.Getenv("WORK"), "repo")
	forge := filepath.Join(s.Getenv("WORK"), "forge.git")
	template.CopyTo(s, repo, forge)
	s.Setenv("repo", repo)
	s.Setenv("forge", forge)
	s.Check(s.Chdir(repo))
}

func (s *script) clone(args []string) {
	s.need(args, 1, "clone NAME [FLAG...]")
	dir := filepath.Join(s.Getenv("WORK"), args[0])
	s.git(slices.Concat([]string{"clone", "-q"}, args[1:], []string{"file://" + s.Getenv("forge"), dir})...)
	s.Setenv(args[0], dir)
}

// text ends each line with a newline.
func text(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func (s *script) writeFile(name, content string) {
	path := s.MkAbs(name)
	s.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	s.Check(os.WriteFile(path, []byte(content), 0o644))
}

func (s *script) write(args []string) {
	s.need(args, 1, "write FILE [LINE...]")
	s.writeFile(args[0], text(args[1:]))
}

func (s *script) append(args []string) {
	s.need(args, 2, "append FILE LINE...")
	s.writeFile(args[0], s.ReadFile(args[0])+text(args[1:]))
}

func (s *script) executable(args []string) {
	s.need(args, 2, "executable FILE SHELL...")
	testrepo.WriteScript(s, s.MkAbs(args[0]), text(args[1:]))
}

// commitArgs reads "[-m MESSAGE] [FILE LINE]...".
func (s *script) commitArgs(args []string) (message string, files []string) {
	if rest, found := cutFlag(args, "-m"); found {
		s.need(rest, 1, "-m MESSAGE")
		message = rest[0]
		args = rest[1:]
	} else {
		// Two commits of the same change in the same second would otherwise be one commit.
		s.commits++
		message = "commit " + strconv.Itoa(s.commits)
	}
	if len(args)%2 != 0 {
		s.Fatalf("want pairs of FILE and LINE, got %q", args)
	}
	return message, args
}

func (s *script) commit(args []string) {
	message, files := s.commitArgs(args)
	for pair := range slices.Chunk(files, 2) {
		s.write(pair)
	}
	s.git("add", "-A")
	s.git("commit", "-q", "-m", message)
}

func (s *script) commitLine(args []string) {
	s.need(args, 3, "commit-line FILE NUMBER TEXT")
	number, err := strconv.Atoi(args[1])
	s.Check(err)
	lines := strings.Split(s.ReadFile(args[0]), "\n")
	if number < 1 || number >= len(lines) {
		s.Fatalf("%s has no line %d", args[0], number)
	}
	lines[number-1] = args[2]
	s.writeFile(args[0], strings.Join(lines, "\n"))
	s.commit(nil)
}

func (s *script) push(flags []string) {
	s.git(slices.Concat([]string{"push", "-q", "-u"}, flags, []string{"origin", "HEAD"})...)
}

func (s *script) topic(args []string) {
	s.need(args, 1, "topic BRANCH [FILE LINE]...")
	s.git("switch", "-q", "-c", args[0])
	if len(args) > 1 {
		s.commit(args[1:])
	} else {
		s.commitLine([]string{"a", "2", "one"})
		s.commitLine([]string{"b", "2", "two"})
	}
	s.push(nil)
}

func (s *script) squash(args []string) {
	args, keep := cutFlag(args, "-keep")
	s.need(args, 1, "squash [-keep] BRANCH")
	ref := "refs/heads/" + args[0]
	s.git("switch", "-q", "main")
	s.git("merge", "-q", "--squash", ref)
	s.git("commit", "-q", "-m", "squash "+args[0])
	if keep {
		s.git("push", "-q", "origin", "main")
	} else {
		s.git("push", "-q", "origin", "main", ":"+ref)
	}
}

func (s *script) collectGarbage([]string) {
	s.git("reflog", "expire", "--expire=now", "--all")
	s.git("gc", "-q", "--prune=now")
}

func (s *script) loseObject(args []string) {
	s.need(args, 1, "lose-object REVISION")
	id := s.git("rev-parse", "--verify", args[0])
	s.Check(os.Remove(s.MkAbs(s.git("rev-parse", "--git-path", "objects/"+id[:2]+"/"+id[2:]))))
}

func (s *script) lock(args []string) {
	s.need(args, 1, "lock FILE")
	path := s.MkAbs(args[0])
	s.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	lock := flock.New(path)
	s.Check(lock.Lock())
	s.Defer(func() { _ = lock.Close() })
	s.locks[path] = lock
}

func (s *script) unlock(args []string) {
	s.need(args, 1, "unlock FILE")
	lock, found := s.locks[s.MkAbs(args[0])]
	if !found {
		s.Fatalf("this script has not locked %s", args[0])
	}
	s.Check(lock.Close())
}
