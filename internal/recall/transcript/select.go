package transcript

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// OnBranch lists the conversations that worked on a git branch, newest first.
// Branch names repeat across repositories, so only work in or below one of dirs counts.
// It needs neither the branch nor the directories to exist any more.
func (s *Store) OnBranch(ctx context.Context, branch string, dirs ...string) ([]Conversation, error) {
	folders, err := s.folders()
	if err != nil || branch == "" {
		return nil, err
	}
	var roots, slugs []string
	for _, dir := range dirs {
		slug := Slug(dir)
		roots = append(roots, filepath.Clean(dir), files.RealPath(dir))
		slugs = append(slugs, slug[:min(len(slug), maxSlug)])
	}
	all, _ := s.list(slices.DeleteFunc(folders, func(folder string) bool {
		return !slices.ContainsFunc(slugs, func(slug string) bool { return strings.HasPrefix(folder, slug) })
	})...)
	mention := literalFilter(branch)
	worked, err := readEach(ctx, all, func(c Conversation) (found bool) {
		_, _ = c.scan(ctx, 0, mention, func(r *record) bool { // an unreadable file is not found
			found = r.branch == branch && r.isMessage() && slices.ContainsFunc(roots, func(root string) bool {
				return r.dir == root || strings.HasPrefix(r.dir, root+string(filepath.Separator))
			})
			return !found
		})
		return found
	})
	var on []Conversation
	for i, c := range all {
		if worked[i] {
			on = append(on, c)
		}
	}
	return on, err
}

// Named lists the conversations started in dir, or in a directory named like it with a suffix, newest first.
func (s *Store) Named(dir string) ([]Conversation, error) {
	folders, err := s.folders()
	slug := Slug(dir)
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !strings.HasPrefix(folder+"-", slug+"-") })
	all, _ := s.list(folders...)
	return all, err
}

// Within lists the conversations started in dir or below it, newest first.
func (s *Store) Within(ctx context.Context, dir string) ([]Conversation, error) {
	own, _, err := s.In(dir)
	if err != nil {
		return nil, err
	}
	near, err := s.Named(dir)
	below := slices.DeleteFunc(near, func(c Conversation) bool {
		if c.folder == Slug(dir) {
			return true // it is in own
		}
		return !strings.HasPrefix(dirOf(ctx, []Conversation{c}), dir+string(filepath.Separator))
	})
	return NewestFirst(append(own, below...)), err
}

// WithPrefix lists the conversations whose ID starts with prefix, newest first.
func (s *Store) WithPrefix(prefix string) ([]Conversation, error) {
	all, _, err := s.inOrAll("")
	seen := map[string]bool{} // a copy in another space is the same conversation
	return slices.DeleteFunc(all, func(c Conversation) bool {
		repeated := seen[c.ID]
		seen[c.ID] = true
		return repeated || !strings.HasPrefix(strings.ToLower(c.ID), strings.ToLower(prefix))
	}), err
}
