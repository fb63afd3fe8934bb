package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

// row is what git-shepherd says of one branch, in the document of clean.
type row struct {
	Branch  string `json:"branch"`
	Verdict string `json:"verdict"`
	Witness string `json:"witness"`
	Onto    string `json:"onto"`
	From    string `json:"from"`
	Holds   []struct {
		Code string `json:"code"`
	} `json:"holds"`
}

func (r row) String() string {
	reasons := []string{r.Verdict}
	for _, hold := range r.Holds {
		reasons = append(reasons, hold.Code)
	}
	return strings.Join(reasons, ", ")
}

type cleanDocument struct {
	Reaped []row `json:"reaped"`
	Kept   []row `json:"kept"`
}

// share counts how many of some branches were freed.
type share struct{ freed, total int }

func (s *share) add(freed bool) {
	s.total++
	if freed {
		s.freed++
	}
}

func (s share) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%)", s.freed, s.total, 100*float64(s.freed)/float64(max(s.total, 1)))
}

// result is the score of one run of clean.
type result struct {
	took time.Duration
	// spent is every merged branch. The three after it are parts of it.
	spent, unedited, behind, worktrees share
	traps                              share
	// unlabelled were freed though the history does not call them merged, and git agrees that main got their work.
	unlabelled                 []string
	missed, wrong, notRestored []string
}

func measureClean(s *staged, program string) (*result, error) {
	started := time.Now()
	out, err := runProgram(s.clone, program, "clean", "--yes", "--json")
	if err != nil {
		return nil, err
	}
	r := &result{took: time.Since(started)}
	var document cleanDocument
	if err := json.Unmarshal(out, &document); err != nil {
		return nil, fmt.Errorf("read what clean printed: %w", err)
	}
	said := map[string]row{}
	for _, row := range slices.Concat(document.Reaped, document.Kept) {
		said[row.Branch] = row
	}
	// The score rests on what is left in the clone, not on what the program says that it did.
	left, err := s.clone.branchTips()
	if err != nil {
		return nil, err
	}
	for _, b := range s.branches {
		r.score(s, b, said[b.name], left[b.name] == "")
	}
	if len(document.Reaped) > 0 {
		r.notRestored, err = tryUndo(s, program)
	}
	return r, err
}

// measurePeer scores another tool. That names no witness, so only the merged branches and the traps are judged.
func measurePeer(s *staged, command string) (*result, error) {
	started := time.Now()
	if _, err := runProgram(s.clone, "sh", "-c", command); err != nil {
		return nil, err
	}
	r := &result{took: time.Since(started)}
	left, err := s.clone.branchTips()
	for _, b := range s.branches {
		if b.spent() || b.trap != "" {
			r.score(s, b, row{Verdict: "kept"}, left[b.name] == "")
		}
	}
	return r, err
}

func (r *result) score(s *staged, b branch, said row, freed bool) {
	switch {
	case b.spent():
		r.scoreSpent(b, said, freed)
	case b.trap != "":
		r.traps.add(freed)
		if freed || (b.worktree != "" && !exists(b.worktree)) {
			r.wrong = append(r.wrong, fmt.Sprintf("%s: it had %s", b.name, b.trap))
		}
	case freed && gitAgrees(s, b, said):
		r.unlabelled = append(r.unlabelled, b.name)
	case freed:
		r.wrong = append(r.wrong, fmt.Sprintf("%s: git does not find its work at %q", b.name, said.Witness))
	}
}

func (r *result) scoreSpent(b branch, said row, freed bool) {
	r.spent.add(freed)
	if b.request.style != edited {
		r.unedited.add(freed)
	}
	label := string(b.request.style)
	if b.behind {
		r.behind.add(freed)
		label += ", one commit behind"
	}
	if b.worktree != "" {
		r.worktrees.add(!exists(b.worktree))
	}
	if !freed {
		r.missed = append(r.missed, fmt.Sprintf("%s (%s): %s", b.name, label, said))
	}
}

// gitAgrees checks with plain git that main got a branch's work, though not through the branch's own request.
func gitAgrees(s *staged, b branch, said row) bool {
	if !s.forge.succeeds("merge-base", "--is-ancestor", said.Witness, "main") {
		return false
	}
	tip := b.tip
	if said.From != "" && s.forge.succeeds("merge-base", "--is-ancestor", b.tip, said.From) {
		tip = said.From // A later request was built on the branch, and carried it in.
	}
	if s.forge.succeeds("merge-base", "--is-ancestor", tip, said.Witness) {
		return true
	}
	paths, err := s.forge.changedPaths(said.Witness + "..." + tip)
	if err == nil && sameFiles(s.forge, said.Witness, tip, paths) {
		return true
	}
	onto := said.Onto
	if onto == "" {
		onto = said.Witness + "^"
	}
	return mergeGives(s.forge, onto, tip, said.Witness)
}

// tryUndo returns the branches that one undo did not bring back whole.
func tryUndo(s *staged, program string) ([]string, error) {
	if _, err := runProgram(s.clone, program, "undo"); err != nil {
		return nil, err
	}
	tips, err := s.clone.branchTips()
	var missing []string
	for _, b := range s.branches {
		if tips[b.name] != b.tip || (b.worktree != "" && !exists(b.worktree)) {
			missing = append(missing, b.name)
		}
	}
	return missing, err
}

func runProgram(clone repo, program string, args ...string) ([]byte, error) {
	cmd := clone.command(program, args...)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", cmd, err, bytes.TrimSpace(complaint.Bytes()))
	}
	return out, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (r *result) print(out io.Writer) {
	fmt.Fprintf(out, "Merged branches freed:      %s, in %.1f s\n", r.spent, r.took.Seconds())
	fmt.Fprintf(out, "  not edited as merged:     %s\n", r.unedited)
	fmt.Fprintf(out, "  one commit behind:        %s\n", r.behind)
	fmt.Fprintf(out, "  with a worktree:          %s\n", r.worktrees)
	fmt.Fprintf(out, "Traps removed:              %d of %d\n", r.traps.freed, r.traps.total)
	fmt.Fprintf(out, "Landed some other way:      %d freed, and confirmed by git\n", len(r.unlabelled))
	printList(out, "Missed", r.missed)
	printList(out, "Wrong", r.wrong)
	printList(out, "Not restored by undo", r.notRestored)
}

func printList(out io.Writer, title string, items []string) {
	fmt.Fprintf(out, "%-27s %d\n", title+":", len(items))
	for _, item := range items {
		fmt.Fprintf(out, "  %s\n", item)
	}
}
