// Package images checks and copies the images that go with an agent's task.
package images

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
	maxCount = 10
	maxSize  = 10 << 20
	// stagedFor is how long a staged copy outlasts its last change.
	stagedFor = 24 * time.Hour
)

var extensions = map[string]string{
	"image/png":  ".png",
	"image/jpeg": ".jpg",
	"image/gif":  ".gif",
	"image/webp": ".webp",
}

// Image is a file that has been checked.
type Image struct {
	// Name is of our choosing, so that it cannot pass for anything else in a message.
	Name string
	data []byte
}

// Read reads files, and judges each by its content.
func Read(paths []string) ([]Image, error) {
	if len(paths) > maxCount {
		return nil, fmt.Errorf("there are %d images, and the limit is %d; leave some out", len(paths), maxCount)
	}
	var images []Image
	for i, path := range paths {
		data, err := readFile(path)
		if err != nil {
			return nil, err
		}
		extension, known := extensions[http.DetectContentType(data)]
		if !known {
			return nil, fmt.Errorf("%s is no image; give a PNG, JPEG, GIF or WebP file", path)
		}
		images = append(images, Image{Name: fmt.Sprintf("image-%d%s", i+1, extension), data: data})
	}
	return images, nil
}

func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the image cannot be read (%w); check its path", err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("the image %s is not a file; give a PNG, JPEG, GIF or WebP file", path)
	case info.Size() > maxSize:
		return nil, fmt.Errorf("the image %s is over the limit of %d MiB; make it smaller", path, maxSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the image cannot be read: %w", err)
	}
	return data, nil
}

// Write writes images into a folder, and returns their paths.
func Write(dir string, images []Image) ([]string, error) {
	var paths []string
	for _, image := range images {
		path := filepath.Join(dir, image.Name)
		if err := files.Write(path, image.data, 0o600); err != nil {
			return nil, fmt.Errorf("copy an image: %w", err)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// Copy is Read and then Write.
func Copy(dir string, paths []string) ([]string, error) {
	images, err := Read(paths)
	if err != nil {
		return nil, err
	}
	return Write(dir, images)
}

func stagingDir() string { return filepath.Join(files.UserDir("XDG_CACHE_HOME", ".cache"), "staged") }

// Stage copies a session's images to a new folder, for editing before a relaunch.
func Stage(sessionID string, paths []string, now time.Time) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	if err := ExpireStaged(now); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(stagingDir(), 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(stagingDir(), sessionID+"-")
	if err != nil {
		return nil, err
	}
	return Copy(dir, paths)
}

// ExpireStaged removes old staged copies. It goes by each file's own time, so that an edit keeps a file longer.
func ExpireStaged(now time.Time) error {
	var errs []error
	for _, dir := range files.PathsIn(stagingDir()) {
		for _, path := range files.PathsIn(dir) {
			if info, err := os.Lstat(path); err == nil && now.Sub(info.ModTime()) > stagedFor {
				errs = append(errs, os.RemoveAll(path))
				// The folder stays while it holds a newer file.
				_ = os.Remove(dir)
			}
		}
	}
	return errors.Join(errs...)
}
