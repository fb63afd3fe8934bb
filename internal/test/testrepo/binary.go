package testrepo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// DisabledRule is the variable that names the safety rule to leave out, in a build made by package rules.
const DisabledRule = "SHEPHERD_TEST_DISABLED_RULE"

var buildEnv []string

// BuildEnv is the environment from before Main, which still has the user's Go caches.
func BuildEnv() []string { return slices.Clone(buildEnv) }

// ModuleRoot returns the project's top folder: the nearest one above the test's own that has go.mod.
func ModuleRoot() string {
	dir := startDir
	for {
		_, err := os.Stat(filepath.Join(dir, "go.mod"))
		if err == nil || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}

// startDir is read before any test can change the working directory.
var startDir, _ = os.Getwd()

var build = sync.OnceValues(func() (string, error) {
	binary := filepath.Join(scratch, "bin", "git-shepherd")
	if given := os.Getenv("SHEPHERD_TEST_BINARY"); given != "" {
		return binary, errors.Join(os.MkdirAll(filepath.Dir(binary), 0o755), os.Symlink(given, binary))
	}
	if err := dependOnSource(); err != nil {
		return "", err
	}
	args := []string{"build", "-ldflags=-s -w", "-o", binary}
	if RaceEnabled {
		args = append(args, "-race")
	}
	cmd := exec.Command("go", append(args, ".")...)
	cmd.Dir = ModuleRoot()
	cmd.Env = buildEnv
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return binary, nil
})

// Binary builds git-shepherd once, or takes SHEPHERD_TEST_BINARY, into a folder that is on PATH.
func Binary(t T) string {
	t.Helper()
	binary, err := build()
	if err != nil {
		t.Fatalf("build git-shepherd: %v", err)
	}
	return binary
}

// dependOnSource lists the module's folders. `go test` caches a result until something that the test
// itself opened has changed, and would not notice a change that only the binary's build reads.
func dependOnSource() error {
	root := ModuleRoot()
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != root && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		return err
	})
}
