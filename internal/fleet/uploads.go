package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/images"
)

// uploadsFolder holds copies, in the worktree, that git ignores and the sweep may delete.
const uploadsFolder = ".shepherd-uploads"

// UploadsDir is where the agent finds the files that come with its task.
func (s *Session) UploadsDir() string { return filepath.Join(s.Worktree, uploadsFolder, s.ID()) }

// ImagesDir holds the originals of the task's images, where they outlast a `git clean`.
func (s *Session) ImagesDir() string { return filepath.Join(s.LocalDir(), "images") }

// Images returns the paths of the originals that are still there.
func (s *Session) Images() []string {
	var paths []string
	for _, name := range s.Agent.Images {
		if path := filepath.Join(s.ImagesDir(), filepath.Base(name)); files.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// UploadImages copies the images to where the agent may read them, and returns the copies' paths.
func (s *Session) UploadImages() ([]string, error) {
	// A repository could commit this name as a link to anywhere.
	if info, err := os.Lstat(filepath.Dir(s.UploadsDir())); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s in the checkout is not a folder; remove it from the repository", uploadsFolder)
	}
	return images.Copy(s.UploadsDir(), s.Images())
}

// RemoveUploads removes the session's copies from its checkout.
func (s *Session) RemoveUploads() error {
	shared := filepath.Dir(s.UploadsDir())
	if info, err := os.Lstat(shared); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // The session has no uploads.
	}
	err := os.RemoveAll(s.UploadsDir())
	// The shared folder stays while another session uses it.
	_ = os.Remove(shared)
	return err
}

// LeaveMainCheckout takes a session's files out of the main checkout, which no sweep touches.
func (s *Session) LeaveMainCheckout() error {
	if !s.InMainCheckout() {
		return nil
	}
	err := s.RemoveUploads()
	if plan := s.Fleet.PlanFile(s.Entry); files.Exists(plan) {
		err = errors.Join(err, os.Rename(plan, filepath.Join(s.LocalDir(), "plan.md")))
	}
	return err
}

// Tidy removes the temp folders of sessions that have ended, and staged images past their time.
func (f *Fleet) Tidy(ctx context.Context) error {
	return errors.Join(images.ExpireStaged(f.Ledger.Now()), f.Scratch().RemoveEnded(ctx, f.Ledger))
}
