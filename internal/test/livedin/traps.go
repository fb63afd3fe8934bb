package main

import (
	"fmt"
	"strings"
)

// file is a regular file in a commit.
type file struct {
	path    string
	content string
}

// trapKind makes a small change that main never got, as a command of git fast-import.
type trapKind struct {
	name   string
	change func(f file) string
}

var trapKinds = []trapKind{
	{name: "a new file", change: func(f file) string { return put("100644", f.path+".unmerged", "more\n") }},
	{name: "a new line", change: func(f file) string { return put("100644", f.path, f.content+"unmerged\n") }},
	{name: "new whitespace", change: func(f file) string { return put("100644", f.path, " "+f.content) }},
	{name: "a new mode", change: func(f file) string { return put("100755", f.path, f.content) }},
	{name: "an emptied file", change: func(f file) string { return put("100644", f.path, "") }},
}

func put(mode, path, content string) string {
	return fmt.Sprintf("M %s inline %s\ndata %d\n%s\n", mode, path, len(content), content)
}

// addTraps adds branches that look merged: each is a merged request's head and one
// more commit, and has an upstream that is gone.
func (s *staged) addTraps() error {
	var commits, track strings.Builder
	var traps []branch
	for nth, b := range s.spentBranches() {
		if nth%trapEvery != 0 || b.behind {
			continue
		}
		target, found := s.lastEdited(b.tip)
		if !found {
			continue
		}
		kind := trapKinds[len(traps)%len(trapKinds)]
		name := fmt.Sprintf("trap-%d", b.request.number)
		fmt.Fprintf(&commits, "commit refs/heads/%s\ncommitter livedin <livedin@example.com> %s\n", name, longAgo)
		fmt.Fprintf(&commits, "data 5\nMore\nfrom %s\n%s", b.tip, kind.change(target))
		fmt.Fprintf(&track, "[branch %q]\n\tremote = origin\n\tmerge = refs/heads/%s\n", name, name)
		traps = append(traps, branch{name: name, request: b.request, trap: kind.name})
	}
	if _, err := s.clone.feed(commits.String(), "fast-import", "--quiet"); err != nil {
		return err
	}
	tips, err := s.clone.branchTips()
	if err != nil {
		return err
	}
	for _, trap := range traps {
		trap.tip = tips[trap.name]
		s.branches = append(s.branches, trap)
	}
	return s.appendConfig(track.String())
}

// lastEdited finds a plain file, with something in it, that a commit wrote.
func (s *staged) lastEdited(commit string) (file, bool) {
	out, _ := s.clone.git("diff-tree", "-r", "--no-commit-id", "--no-renames", "--diff-filter=AM", commit)
	for _, line := range records(out, "\n") {
		// A line reads ":OLDMODE NEWMODE OLDBLOB NEWBLOB STATUS\tPATH", and an odd path is quoted.
		header, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(header)
		if fields[1] != "100644" || strings.HasPrefix(path, `"`) {
			continue
		}
		content, err := s.clone.feed("", "cat-file", "blob", fields[3])
		if err == nil && content != "" {
			return file{path: path, content: content}, true
		}
	}
	return file{}, false
}
