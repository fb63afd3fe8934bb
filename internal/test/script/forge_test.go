package script

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// forge changes the bare repository alone, as its web page would. No clone knows until it fetches.
func (s *script) forge(args []string) {
	s.need(args, 2, "forge squash|merge|commit|request|delete ARG...")
	verb := args[0]
	args = args[1:]
	s.inDir(s.Getenv("forge"), func() {
		switch verb {
		case "squash", "merge":
			s.mergeOnForge(verb, args)
		case "commit":
			s.commitOnForge(args)
		case "request":
			s.need(args, 2, "forge request NUMBER BRANCH")
			s.git("update-ref", "refs/pull/"+args[0]+"/head", "refs/heads/"+args[1])
		case "delete":
			s.git("branch", "-q", "-D", args[0])
		default:
			s.Fatalf("the forge cannot %s", verb)
		}
	})
}

func (s *script) mergeOnForge(verb string, args []string) {
	args, keep := cutFlag(args, "-keep")
	s.need(args, 1, "forge "+verb+" [-keep] BRANCH [BASE]")
	branch := "refs/heads/" + args[0]
	if strings.HasPrefix(args[0], "refs/") {
		// The head of a request outlives its merge.
		branch = args[0]
		keep = true
	}
	base := "refs/heads/main"
	if len(args) > 1 {
		base = "refs/heads/" + args[1]
	}

	tree := s.git("merge-tree", "--write-tree", base, branch)
	commitTree := []string{"commit-tree", tree, "-m", verb + " " + args[0], "-p", base}
	if verb == "merge" {
		commitTree = append(commitTree, "-p", branch)
	}
	s.git("update-ref", base, s.git(commitTree...))
	if !keep {
		s.git("update-ref", "-d", branch)
	}
}

func (s *script) commitOnForge(args []string) {
	branch := "main"
	if rest, found := cutFlag(args, "-on"); found {
		s.need(rest, 1, "-on BRANCH")
		branch = rest[0]
		args = rest[1:]
	}
	message, lines := s.commitArgs(args)
	var files []string
	for pair := range slices.Chunk(lines, 2) {
		files = append(files, pair[0], pair[1]+"\n")
	}

	editor := &testrepo.Repo{T: s, Dir: testrepo.TempDir(s), Env: []string{"PATH=" + s.Getenv("PATH")}}
	editor.Git("clone", "-q", "--branch", branch, s.Getenv("forge"), ".")
	editor.Commit(message, files...)
	editor.Git("push", "-q")
}

// landedLongAgo makes branches that a remote sweep may take.
func (s *script) landedLongAgo(branches []string) {
	date := "GIT_COMMITTER_DATE=" + longAgo
	for _, branch := range branches {
		s.with([]string{date, "topic", branch, "of-" + url.PathEscape(branch), branch})
		s.with([]string{date, "squash", "-keep", branch})
	}
}

// ciClone makes what a CI job starts from: a shallow clone of one branch, with a detached HEAD.
func (s *script) ciClone(args []string) {
	s.need(args, 1, "ci-clone NAME")
	s.clone([]string{args[0], "--depth=1", "--single-branch"})
	s.inDir(s.Getenv(args[0]), func() {
		s.git("switch", "-q", "--detach")
		s.git("branch", "-q", "-D", "main")
		s.git("remote", "set-head", "origin", "-d")
	})
}

// propose commits a file in a session, pushes it, and opens a pull request or moves its head.
func (s *script) propose(args []string) {
	s.need(args, 2, "propose SESSION NUMBER")
	name := args[0]
	number := args[1]
	s.inDir(s.Getenv(name+"_tree"), func() {
		s.commit([]string{name + number, "change " + strconv.Itoa(s.commits)})
		s.push(nil)
	})
	s.forge([]string{"request", number, s.Getenv(name + "_branch")})
}
