package fleet

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

const (
	maxImages    = 10
	maxImageSize = 10 << 20
	// uploadsFolder holds copies, in the worktree, that git ignores and the sweep may delete.
	uploadsFolder = ".shepherd-uploads"
	stagedFor     = 24 * time.Hour
)

var imageTypes = map[string]string{"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp"}

type image struct {
	name string
	data []byte
}

// readImages judges each file by its content. The names are ours, so none can pass for anything else in a message.
func readImages(paths []string) ([]image, error) {
	if len(paths) > maxImages {
		return nil, fmt.Errorf("there are %d images, and the limit is %d; leave some out", len(paths), maxImages)
	}
	var images []image
	for i, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, fmt.Errorf("the image cannot be read (%w); check its path", err)
		case !info.Mode().IsRegular():
			return nil, fmt.Errorf("the image %s is not a file; give a PNG, JPEG, GIF or WebP file", path)
		case info.Size() > maxImageSize:
			return nil, fmt.Errorf("the image %s is over the limit of %d MiB; make it smaller", path, maxImageSize>>20)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("the image cannot be read: %w", err)
		}
		extension, known := imageTypes[http.DetectContentType(data)]
		if !known {
			return nil, fmt.Errorf("%s is no image; give a PNG, JPEG, GIF or WebP file", path)
		}
		images = append(images, image{fmt.Sprintf("image-%d%s", i+1, extension), data})
	}
	return images, nil
}

func writeImages(dir string, images []image) ([]string, error) {
	var paths []string
	for _, image := range images {
		path := filepath.Join(dir, image.name)
		if err := files.Write(path, image.data, 0o600); err != nil {
			return nil, fmt.Errorf("copy an image: %w", err)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// keepImages saves the originals with the record, where they outlast a `git clean`.
func (s *Seat) keepImages(images []image) error {
	s.Agent.Images = nil
	for _, image := range images {
		s.Agent.Images = append(s.Agent.Images, image.name)
	}
	_, err := writeImages(filepath.Join(s.localDir(), "images"), images)
	return err
}

// keptImages returns the paths of the saved originals that are still there.
func (s *Seat) keptImages() []string {
	var paths []string
	for _, name := range s.Agent.Images {
		if path := filepath.Join(s.localDir(), "images", filepath.Base(name)); files.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (s *Seat) copyImages(dir string) ([]string, error) {
	images, err := readImages(s.keptImages())
	if err != nil {
		return nil, err
	}
	return writeImages(dir, images)
}

func (s *Seat) uploadsDir() string { return filepath.Join(s.Worktree, uploadsFolder, s.ID()) }

// placeImages copies the images to where the agent may read them.
func (s *Seat) placeImages() ([]string, error) {
	// A repository could commit this name as a link to anywhere.
	if info, err := os.Lstat(filepath.Dir(s.uploadsDir())); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s in the checkout is not a folder; remove it from the repository", uploadsFolder)
	}
	return s.copyImages(s.uploadsDir())
}

// StageImages copies a session's images out, for editing before a relaunch.
func (s *Seat) StageImages() ([]string, error) {
	if err := s.needAgent(); err != nil || len(s.keptImages()) == 0 {
		return nil, err
	}
	if err := errors.Join(s.fleet.expireStaged(), os.MkdirAll(stagingDir(), 0o700)); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(stagingDir(), s.ID()+"-")
	if err != nil {
		return nil, err
	}
	return s.copyImages(dir)
}

func stagingDir() string { return filepath.Join(cacheDir(), "staged") }

// expireStaged goes by each file's own time, so that an edit keeps it longer.
func (f *Fleet) expireStaged() error {
	var errs []error
	for _, dir := range pathsIn(stagingDir()) {
		for _, path := range pathsIn(dir) {
			if info, err := os.Lstat(path); err == nil && f.Ledger.Now().Sub(info.ModTime()) > stagedFor {
				errs = append(errs, os.RemoveAll(path))
				_ = os.Remove(dir) // it stays while it holds a newer file
			}
		}
	}
	return errors.Join(errs...)
}
