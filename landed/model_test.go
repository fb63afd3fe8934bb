package landed

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// The model knows a project's content as values in slots, so it can merge with
// no diff, and it shares no code with the check. Git sees each file as lines,
// with enough fixed lines between two slots that edits to them never touch.

const (
	modelFiles = 4
	modelSlots = 8
	// nameSlot holds the file's path, which is "" once it is deleted.
	nameSlot = -1
)

type slot struct{ file, index int }

type content map[slot]string

func (c content) path(file int) string { return c[slot{file: file, index: nameSlot}] }

func (c content) with(s slot, value string) content {
	changed := maps.Clone(c)
	changed[s] = value
	return changed
}

// differences lists, in a fixed order, the slots at which two contents differ.
func (c content) differences(other content) []slot {
	var slots []slot
	for file := range modelFiles {
		for index := nameSlot; index < modelSlots; index++ {
			if s := (slot{file: file, index: index}); c[s] != other[s] {
				slots = append(slots, s)
			}
		}
	}
	return slots
}

// merged makes the change from base to theirs in c. It reports false for a
// conflict, and if both sides touch a file that one of them moves or deletes.
func (c content) merged(base, theirs content) (content, bool) {
	result := maps.Clone(c)
	for _, their := range base.differences(theirs) {
		for _, our := range base.differences(c) {
			moved := our.file == their.file && (our.index == nameSlot || their.index == nameSlot)
			if moved || (our == their && c[our] != theirs[our]) {
				return nil, false
			}
		}
		result[their] = theirs[their]
	}
	return result, true
}

func (c content) text(file int) string {
	var text strings.Builder
	for index := range modelSlots {
		fmt.Fprintf(&text, "file %d, before slot %d\n\n", file, index)
		if value := c[slot{file: file, index: index}]; value != "" {
			fmt.Fprintln(&text, value)
		}
		fmt.Fprintf(&text, "file %d, after slot %d\n", file, index)
	}
	return text.String()
}

type modelCommit struct {
	mark    int
	id      string // set by the import
	parents []*modelCommit
	content content
}

func (c *modelCommit) history() map[*modelCommit]bool {
	seen := map[*modelCommit]bool{c: true}
	for pending := []*modelCommit{c}; len(pending) > 0; pending = pending[1:] {
		for _, parent := range pending[0].parents {
			if !seen[parent] {
				seen[parent] = true
				pending = append(pending, parent)
			}
		}
	}
	return seen
}

// importCommits writes the commits into a repository, a minute apart, and sets their IDs.
func importCommits(r *testrepo.Repo, commits []*modelCommit) {
	var stream strings.Builder
	for _, c := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/c%d\nmark :%[1]d\n", c.mark)
		fmt.Fprintf(&stream, "committer T <t@example.invalid> %d +0000\ndata 0\n", 1_700_000_000+60*c.mark)
		for i, parent := range c.parents {
			fmt.Fprintf(&stream, "%s :%d\n", []string{"from", "merge"}[i], parent.mark)
		}
		stream.WriteString("deleteall\n")
		for file := range modelFiles {
			if path := c.content.path(file); path != "" {
				text := c.content.text(file)
				fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", path, len(text), text)
			}
		}
		fmt.Fprintf(&stream, "\nget-mark :%d\n", c.mark)
	}
	ids := strings.Fields(r.GitWith(stream.String(), "fast-import", "--quiet"))
	for i, c := range commits {
		c.id = ids[i]
	}
}

func idsOf(commits []*modelCommit) []string {
	var ids []string
	for _, c := range commits {
		ids = append(ids, c.id)
	}
	return slices.Clip(ids)
}
