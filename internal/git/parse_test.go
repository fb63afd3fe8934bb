package git

import (
	"bufio"
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

var someID, otherID = strings.Repeat("a1", 20), strings.Repeat("b2", 20)

// FuzzOutput gives the same bytes to each parser of git's output. None may
// panic, or pass on something else as an object ID.
func FuzzOutput(f *testing.F) {
	for _, seed := range []string{
		someID + " refs/heads/x \n",
		someID + " refs/heads/x@{1700000000} commit: work\x00",
		someID + " " + otherID + " 1700000000 " + someID + "\n",
		someID + " blob 2\nhi\n",
		"name missing\n",
		"tree " + someID + "\nparent " + otherID + "\ncommitter A <a> 1 +0000\n\nmessage",
		"worktree /a\x00HEAD " + someID + "\x00branch refs/heads/x\x00locked why\x00\x00",
		"1 .M N... 100644 100644 100644 " + someID + " " + otherID + " a b\x00? c\x00! d/\x00",
		"u UU N... 100644 100644 100644 100644 " + someID + " " + someID + " " + otherID + " a\x00",
		"S 100644 " + someID + " 0\tpath\x00",
		"remote.origin.url\nhere\x00shepherd.history\x00",
		"!\t:refs/heads/x\t[rejected] (stale info)\n",
		"DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + strings.Repeat("\x00", 84),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, out []byte) {
		var ids []string
		refs, _ := parseRefs(string(out))
		for _, ref := range refs {
			ids = append(ids, ref.ID, refs.Get(ref.Name).ID)
		}
		logs := map[string][]ReflogEntry{}
		_ = parseReflogs(out, logs)
		for _, log := range logs {
			ids = append(ids, log[0].ID)
		}
		if commit, err := parseCommitLine(string(out)); err == nil {
			ids = append(append(ids, commit.ID, commit.Tree), commit.Parents...)
		}
		if commit, ok := ParseCommit(Object{Type: "commit", Data: out}); ok {
			ids = append(append(ids, commit.Tree), commit.Parents...)
		}
		object, err := readObject(bufio.NewReader(bytes.NewReader(out)), "name", len(out) < 52)
		if err == nil && !object.Missing() {
			ids = append(ids, object.ID)
		}
		worktrees, _ := parseWorktrees(out)
		for _, w := range worktrees {
			if w.Head != "" {
				ids = append(ids, w.Head)
			}
		}
		status, _ := parseStatus(out)
		ids = append(ids, status.Staged...)
		if slices.ContainsFunc(ids, func(id string) bool { return !IsID(id) }) {
			t.Errorf("not all of %q are IDs", ids)
		}
		_, _ = parseIndexEntries(out)
		parseConfig(out).Get("shepherd.history")
		parsePush(string(out))
		summarizeIndex(out, 20, time.Time{})
	})
}

// FuzzDiffTree checks that only output which reaches its end marker passes for complete.
func FuzzDiffTree(f *testing.F) {
	f.Add([]byte(someID + " " + otherID + "\n:100644 100644 " + someID + " " + otherID + " M\x00path\x00" + diffEnd))
	f.Add([]byte(someID + " " + otherID + "\n:100644"))
	f.Fuzz(func(t *testing.T, out []byte) {
		parser := diffParser{
			pairs:  []TreePair{{From: someID, To: otherID}},
			failed: map[int]error{},
			visit:  func(int, RawChange) {},
		}
		err := parser.parse(bufio.NewReader(bytes.NewReader(out)))
		ended := bytes.Contains(out, []byte(diffEnd))
		answered := parser.failed[0] != nil || bytes.HasPrefix(out, []byte(someID+" "+otherID+"\n"))
		if err == nil && (!ended || !answered) {
			t.Error("incomplete output was accepted")
		}
	})
}

// FuzzConfigSections checks that cutting sections out of a config loses no line.
func FuzzConfigSections(f *testing.F) {
	f.Add([]byte("\ufeff[core]\r\n\ta = b\\\r\n[branch \"x\"]\r\n[branch \"x\"]\n\tremote = origin\n[user]\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		text = endLine(text)
		sections, rest := splitSections(text, map[string]bool{"x": true})
		sorted := func(text []byte) []string { return slices.Sorted(strings.Lines(string(text))) }
		if !slices.Equal(sorted(slices.Concat(sections, rest)), sorted(text)) {
			t.Error("a line was lost or changed")
		}
	})
}

func FuzzBranchName(f *testing.F) {
	for _, name := range []string{"a/b", "a..b", "a.lock/b", "a@{1}", "ü", ".a", "a/", "a b", "a\\b"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if strings.ContainsRune(name, 0) || name == "HEAD" || strings.HasPrefix(name, "-") {
			return // git allows these as refs, but not as branches
		}
		r := &testrepo.Repo{T: t, Dir: "/"}
		if gits := r.TryGit("check-ref-format", Heads+name).Code == 0; gits != ValidBranchName(name) {
			t.Errorf("git says %t of %q", gits, name)
		}
	})
}
