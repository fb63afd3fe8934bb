package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// everyFlag is the most that a sweep can be asked to take.
var everyFlag = []string{"--history", "--include-pushed", "--include-unpushed", "--grace=0"}

// document runs a command with --json. Exit code 1 is an answer too.
func (s *script) document(command string, args ...string) string {
	result := s.run("shepherd", append([]string{command, "--json"}, args...)...)
	if result.Code != 0 && result.Code != 1 {
		s.Fatalf("%s exited with %d", command, result.Code)
	}
	return result.Stdout
}

// cutWith reads "WORD... [with ARG...]". It drops the word "nothing", and variables that are empty.
func cutWith(args []string) (words, flags []string) {
	words = args
	if i := slices.Index(args, "with"); i >= 0 {
		words = args[:i]
		for _, flag := range args[i+1:] {
			if flag == "every-flag" {
				flags = append(flags, everyFlag...)
			} else {
				flags = append(flags, flag)
			}
		}
	}
	isFiller := func(word string) bool { return word == "nothing" || word == "" }
	return slices.DeleteFunc(slices.Clone(words), isFiller), flags
}

func (s *script) session(args []string) {
	args, spent := cutFlag(args, "-spent")
	s.need(args, 1, "session [-spent] NAME [FLAG...]")
	name := args[0]
	started := s.jq(".id, .branch, .worktree", s.must("shepherd", append([]string{"start", "--json"}, args...)...))
	id := started[0]
	branch := started[1]
	tree := started[2]
	s.Setenv(name+"_id", id)
	s.Setenv(name+"_branch", branch)
	s.Setenv(name+"_tree", tree)
	if !spent {
		return
	}

	s.inDir(tree, func() {
		s.commit([]string{name, "work"})
		s.push(nil)
	})
	s.squash([]string{branch})
	s.must("shepherd", "release", id)
}

// editLease commits an edited copy of a lease, with plain git.
func (s *script) editLease(args []string) {
	s.need(args, 2, "edit-lease ID|REF FILTER")
	ref := args[0]
	if !strings.HasPrefix(ref, "refs/") {
		ref = "refs/shepherd/sessions/" + ref
	}
	record := s.jq(args[1], s.git("show", ref+":lease.json"))
	r := &testrepo.Repo{T: s, Dir: s.MkAbs(".")}
	blob := r.GitWith(text(record), "hash-object", "-w", "--stdin")
	tree := r.GitWith("100644 blob "+blob+"\tlease.json\n", "mktree")
	s.git("update-ref", ref, s.git("commit-tree", "-p", ref, "-m", "edit", tree))
}

// listed makes the row of a session or branch in `list` the last output.
func (s *script) listed(args []string) {
	s.need(args, 1, "listed NAME [with FLAG...]")
	name := args[0]
	_, flags := cutWith(args[1:])
	const find = "(.sessions[] | select(.id == %[1]q or .name == %[1]q)), (.branches[] | select(.branch == %[1]q))"
	rows := s.jq(fmt.Sprintf(find, name), s.document("list", flags...))
	if len(rows) != 1 {
		s.Fatalf("list has %d rows for %q", len(rows), name)
	}
	s.output = &testrepo.Result{Stdout: text(rows)}
}

func (s *script) state(args []string) { s.compareListed(".state", args) }
func (s *script) holds(args []string) { s.compareListed(".holds[].code", args) }

func (s *script) compareListed(field string, args []string) {
	s.need(args, 2, "NAME WORD... [with FLAG...]")
	s.listed(args)
	want, _ := cutWith(args[1:])
	s.Check(compare(strings.Join(s.jq(field, s.output.Stdout), " "), strings.Join(want, " ")))
}

// verdict also runs the command that confirms the proof, so that every proof is checked with plain git.
func (s *script) verdict(args []string) {
	s.need(args, 2, "verdict NAME VERDICT [PROOF] [with FLAG...]")
	want, flags := cutWith(args[1:])
	nameAndFlags := append([]string{args[0]}, flags...)
	judged := s.jq(".branches[0]", s.document("landed", nameAndFlags...))[0]
	got := strings.TrimSpace(strings.Join(s.jq(".verdict, .proof", judged), " "))
	s.Check(compare(got, strings.Join(want, " ")))
	if len(want) > 1 {
		confirm := s.jq(".confirm", s.document("why", nameAndFlags...))[0]
		if confirm == "" {
			s.Fatalf("why gives no command that confirms the proof")
		}
		s.must("sh", confirm)
	}
	s.output = &testrepo.Result{Stdout: judged + "\n"}
}

// reaps checks that the dry run changes nothing, and names exactly what the run then takes.
func (s *script) reaps(args []string) {
	s.need(args, 1, "reaps BRANCH...|nothing [with ARG...]")
	want, flags := cutWith(args)
	const refFormat = "--format=%(objectname) %(refname)"

	refs := s.git("for-each-ref", refFormat)
	planned := s.document("reap", append([]string{"--dry-run"}, flags...)...)
	if !slices.Contains(flags, "--remote") { // which fetches
		s.Check(compare(s.git("for-each-ref", refFormat), refs))
	}

	done := s.document("reap", flags...)
	s.Check(compare(text(s.jq(".reaped[]", done)), text(s.jq(".reaped[]", planned))))
	if trouble := s.jq(".failed[], .warnings[]?", done); len(trouble) > 0 {
		s.Fatalf("the sweep had trouble: %s", trouble)
	}
	got := s.jq(".reaped[].branch", done)
	s.Check(compare(text(slices.Sorted(slices.Values(got))), text(slices.Sorted(slices.Values(want)))))
}
