package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// Git rewrites its whole config for each section that it removes, which takes
// minutes for thousands of branches. So the sections are cut and pasted as
// text, under git's own lock, after git has confirmed what the new text means.

// BranchSections returns the text of the branches' sections in the repository's config.
func (r *Repo) BranchSections(branches map[string]bool) ([]byte, error) {
	text, err := os.ReadFile(r.configPath())
	sections, _ := splitSections(text, branches)
	return sections, err
}

// RemoveBranchSections removes the branches' sections from the repository's config.
func (r *Repo) RemoveBranchSections(ctx context.Context, branches map[string]bool) error {
	return r.editConfig(ctx, branches, func(text []byte) []byte {
		_, rest := splitSections(text, branches)
		return rest
	})
}

// RestoreBranchSections copies sections from saved, a BranchSections result, but
// for the keys that a branch has now.
func (r *Repo) RestoreBranchSections(ctx context.Context, saved []byte, branches map[string]bool) error {
	return r.editConfig(ctx, branches, func(text []byte) []byte {
		type setting struct{ branch, key string }
		present := map[setting]bool{}
		eachLine(text, func(branch, key string, _ []byte) { present[setting{branch: branch, key: key}] = true })
		var added, waitingHeader []byte
		eachLine(saved, func(branch, key string, line []byte) {
			isPresent := present[setting{branch: branch, key: key}]
			switch {
			case !branches[branch]:
			case key == headerKey && isPresent:
				waitingHeader = line // it is needed only if a key follows
			case key == headerKey:
				added = append(added, line...)
				waitingHeader = nil
			case !isPresent:
				added = append(added, waitingHeader...)
				added = append(added, line...)
				waitingHeader = nil
			}
		})
		if len(added) == 0 {
			return text
		}
		return slices.Concat(endLine(text), added)
	})
}

func (r *Repo) configPath() string { return files.RealPath(filepath.Join(r.CommonDir, "config")) }

func endLine(text []byte) []byte {
	if len(text) > 0 && text[len(text)-1] != '\n' {
		return append(slices.Clip(text), '\n')
	}
	return text
}

func splitSections(text []byte, branches map[string]bool) (sections, rest []byte) {
	eachLine(text, func(branch, _ string, line []byte) {
		if branch != "" && branches[branch] {
			sections = append(sections, line...)
		} else {
			rest = append(rest, line...)
		}
	})
	return endLine(sections), rest
}

var branchHeader = regexp.MustCompile(`^\[(?i:branch)\s+"((?:[^"\\]|\\.)*)"\]`)

// headerKey stands for a section's header where a key is expected.
const headerKey = "["

// eachLine visits each line with the branch whose section it is in, or "", and
// the key that it sets or continues.
func eachLine(text []byte, visit func(branch, key string, line []byte)) {
	var branch, key string
	continued := false
	for line := range bytes.Lines(text) {
		bare := bytes.TrimSpace(line)
		if !continued {
			name, _, _ := bytes.Cut(bare, []byte{'='})
			key = strings.ToLower(string(bytes.TrimSpace(name)))
		}
		if !continued && bytes.HasPrefix(bare, []byte{'['}) {
			branch = ""
			key = headerKey
			if match := branchHeader.FindSubmatch(bare); match != nil {
				branch = strings.ReplaceAll(string(match[1]), `\"`, `"`)
			}
		}
		body := bytes.TrimRight(line, "\r\n")
		backslashes := len(body) - len(bytes.TrimRight(body, `\`))
		continued = backslashes%2 == 1
		visit(branch, key, line)
	}
}

// editConfig applies an edit that may change only the branches' own settings.
func (r *Repo) editConfig(ctx context.Context, branches map[string]bool, edit func([]byte) []byte) error {
	path := r.configPath()
	for range 100 {
		before, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		after := edit(before)
		if bytes.Equal(before, after) {
			return nil
		}
		if err := r.confirmEdit(ctx, before, after, branches); err != nil {
			return err
		}
		if err := swapFile(path, before, after); !errors.Is(err, os.ErrExist) {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
	return fmt.Errorf("%s.lock stays locked; if no git is running, remove it", path)
}

// confirmEdit has git confirm that an edit changed no setting but the branches' own.
func (r *Repo) confirmEdit(ctx context.Context, before, after []byte, branches map[string]bool) error {
	othersBefore, err := r.otherSettings(ctx, before, branches)
	if err != nil {
		return err
	}
	othersAfter, err := r.otherSettings(ctx, after, branches)
	if err != nil {
		return err
	}
	if !slices.Equal(othersBefore, othersAfter) {
		return errors.New("the repository's config has a layout that cannot be edited safely; " +
			"edit its [branch] sections by hand")
	}
	return nil
}

// otherSettings lists the settings in a config's text that are none of the branches'.
func (r *Repo) otherSettings(ctx context.Context, text []byte, branches map[string]bool) ([]string, error) {
	out, err := r.listConfigText(ctx, text)
	return slices.DeleteFunc(splitNUL(out), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "\n")
		rest, ofBranch := strings.CutPrefix(key, "branch.")
		branch := rest[:max(strings.LastIndexByte(rest, '.'), 0)]
		return ofBranch && branches[branch]
	}), err
}

// swapFile replaces before with after by git's lock protocol. It returns
// os.ErrExist if the file is locked or has changed.
func swapFile(path string, before, after []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	lock := path + ".lock"
	if err := files.Create(lock, after, info.Mode().Perm()); err != nil {
		return err
	}
	now, err := os.ReadFile(path)
	if err == nil && !bytes.Equal(now, before) {
		err = os.ErrExist
	}
	if err == nil {
		err = os.Rename(lock, path)
	}
	if err != nil {
		os.Remove(lock)
	}
	return err
}
