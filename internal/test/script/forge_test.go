package script

import (
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// forge changes the bare repository alone, as its web page would. No clone knows until it fetches.
func (s *script) forge(args []string) {
	s.need(args, 2, "forge squash|merge|commit|request|delete ARG...")
	s.inDir(s.Getenv("forge"), func() {
		verb, args := args[0], args[1:]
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
		branch, args = rest[0], rest[1:]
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
