package transcript

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// Spaces lists every space, the last active first.
func (s *Store) Spaces(ctx context.Context) ([]recalled.Space, recalled.Skipped, error) {
	folders, err := s.folders()
	if err != nil {
		return nil, recalled.Skipped{}, err
	}
	var skipped recalled.Skipped
	spaces := make([]recalled.Space, 0, len(folders))
	for _, folder := range folders {
		all, passed := s.list(folder)
		skipped.Add(passed)
		space := recalled.Space{Dir: cmp.Or(dirOf(ctx, all), folder), Folder: folder, Conversations: len(all)}
		if len(all) > 0 {
			space.LastActivity = new(all[0].Modified.UnixMilli())
		}
		spaces = append(spaces, space)
	}
	slices.SortStableFunc(spaces, func(a, b recalled.Space) int {
		return cmp.Compare(activityOf(b), activityOf(a))
	})
	return spaces, skipped, ctx.Err()
}

// activityOf sorts an empty space last.
func activityOf(s recalled.Space) int64 {
	if s.LastActivity == nil {
		return -1
	}
	return *s.LastActivity
}

// dirOf returns the first directory that one of the conversations names.
func dirOf(ctx context.Context, all []Conversation) (dir string) {
	for _, c := range all {
		_, _ = c.records(ctx, func(r *record) bool { // an unreadable file names none
			dir = strings.Clone(r.dir)
			return dir == ""
		})
		if dir != "" {
			break
		}
	}
	return dir
}

func checkSpace(dir string) error {
	switch {
	case isBlank(dir):
		return errorf(CodeInvalidSpace, "no directory given: name the one that the conversations were started in")
	case len(dir) > maxPathBytes:
		return errorf(CodeInvalidSpace, "the directory is longer than %d bytes", maxPathBytes)
	case !filepath.IsAbs(dir) && slices.Contains(strings.Split(filepath.ToSlash(dir), "/"), ".."):
		return errorf(CodeInvalidSpace, "%q would leave the transcripts folder: give an absolute directory", dir)
	}
	return nil
}

// Some file systems refuse names longer than this, and there a slug ends in another way.
const shortestNameLimit = 143

// foldersOf returns the folders that hold the conversations of dir. The names come
// from the store's own listing, so none is ever made from the caller's text.
func (s *Store) foldersOf(dir string) ([]string, error) {
	if err := checkSpace(dir); err != nil {
		return nil, err
	}
	folders, err := s.folders()
	if err != nil {
		return nil, err
	}
	slug := Slug(dir)
	unresolved := slugOf(dir)
	return slices.DeleteFunc(folders, func(folder string) bool {
		if name := slugOf(folder); folder == slug || folder == dir || name == slug || name == unresolved {
			return false
		}
		if len(slug) <= shortestNameLimit || !strings.HasPrefix(folder, slug[:shortestNameLimit-20]) {
			return true
		}
		all, _ := s.list(folder)
		return Slug(dirOf(context.Background(), all)) != slug
	}), nil
}
