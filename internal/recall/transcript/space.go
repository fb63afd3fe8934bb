package transcript

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// Space is the conversations started in one directory.
type Space struct {
	// Dir is the directory, or Folder where no transcript names one.
	Dir string `json:"cwd"`
	// Folder is the space's name in the store. It is accepted wherever a directory is.
	Folder        string `json:"folder"`
	Conversations int    `json:"sessionCount"`
	// LastActivity is in epoch milliseconds, and nil for an empty space.
	LastActivity *int64 `json:"lastActivity"`
}

// Spaces lists every space, the last active first.
func (s *Store) Spaces(ctx context.Context) ([]Space, Skipped, error) {
	folders, err := s.folders()
	if err != nil {
		return nil, Skipped{}, err
	}
	var skipped Skipped
	spaces := make([]Space, 0, len(folders))
	for _, folder := range folders {
		all, passed := s.list(folder)
		skipped.add(passed)
		space := Space{Dir: cmp.Or(dirOf(ctx, all), folder), Folder: folder, Conversations: len(all)}
		if len(all) > 0 {
			space.LastActivity = new(all[0].Modified.UnixMilli())
		}
		spaces = append(spaces, space)
	}
	slices.SortStableFunc(spaces, func(a, b Space) int { return cmp.Compare(b.activity(), a.activity()) })
	return spaces, skipped, ctx.Err()
}

func (s Space) activity() int64 {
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
	slug, unresolved := Slug(dir), slugOf(dir)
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
