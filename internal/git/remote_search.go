package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// Carrying returns those of the remote's commits that have one of the tips in their history,
// outside the bases' history.
//
// It has to download the commits to tell. So it fetches them without their files, into a
// repository that it then deletes, and this repository gains nothing.
func (rm *Remote) Carrying(ctx context.Context, commits, tips, bases []string) ([]string, error) {
	missing, err := rm.repo.missingObjects(ctx, commits)
	if err != nil {
		return nil, err
	}
	holder := rm.repo
	if len(missing) > 0 {
		holder, err = rm.repo.newScratch(ctx)
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(holder.CommonDir)
		// The remote's address and credentials are in this repository's config.
		fetch := rm.fetchCommand([]string{"--no-prune", "--filter=tree:0", "--stdin"}, nil).
			at(holder.CommonDir).
			Config("include.path="+filepath.Join(rm.repo.CommonDir, "config"), "core.hooksPath="+os.DevNull)
		if err := fetch.StdinLines(missing).Run(ctx); err != nil {
			return nil, rm.explain("fetch from", err)
		}
	}
	history, err := holder.Beyond(ctx, commits, bases)
	if err != nil {
		return nil, err
	}
	return Descendants(history, commits, tips), nil
}

// newScratch makes a bare repository that borrows this one's objects. The caller deletes its CommonDir.
func (r *Repo) newScratch(ctx context.Context) (*Repo, error) {
	// Inside the git folder, the user's conditional includes apply to it as they do here.
	parent := r.StateDir("cache")
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return nil, err
	}
	removeAbandonedScratches(parent)
	dir, err := os.MkdirTemp(parent, scratchPrefix)
	if err != nil {
		return nil, err
	}
	format := "sha1"
	if r.SHA256 {
		format = "sha256"
	}
	err = r.Git("init", "--quiet", "--bare", "--template=", "--object-format="+format).at(dir).Run(ctx)
	if err == nil {
		// A relative path starts at the scratch's own objects folder.
		err = files.Write(filepath.Join(dir, "objects", "info", "alternates"), []byte("../../../../objects\n"), 0o644)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return &Repo{CommonDir: dir, GitDir: dir, Root: r.Root, SHA256: r.SHA256}, nil
}

const scratchPrefix = "scratch-"

// removeAbandonedScratches deletes what a killed process left. No search runs for a day.
func removeAbandonedScratches(parent string) {
	entries, _ := os.ReadDir(parent) // They are only a cache.
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(entry.Name(), scratchPrefix) && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
}
