package testrepo

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// releasedCommit is the release whose stores every later version must open.
const releasedCommit = "bf46dc0e913043f22d206902cbfd30dc351a3fa5"

// Released returns the released binary, which it builds from the project's history, or takes from
// SHEPHERD_TEST_RELEASED. Its folder is not on PATH.
func Released(t Skipper) string {
	t.Helper()
	if given := os.Getenv("SHEPHERD_TEST_RELEASED"); given != "" {
		return given
	}
	Slow(t)
	binary, err := buildReleased()
	if err != nil {
		Missing(t, "this test needs the project's history, or the released binary in SHEPHERD_TEST_RELEASED: %v", err)
	}
	return binary
}

var buildReleased = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(scratch, "released")
	if err := os.Mkdir(dir, 0o755); err != nil {
		return "", err
	}
	archive := filepath.Join(dir, "source.tar")
	steps := [][]string{
		{"git", "-C", ModuleRoot(), "archive", "-o", archive, releasedCommit},
		{"tar", "-xf", archive},
		// Without -trimpath, a new folder would miss the build cache.
		{"go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", "git-shepherd", "."},
	}
	for _, step := range steps {
		cmd := exec.Command(step[0], step[1:]...)
		cmd.Dir = dir
		cmd.Env = buildEnv
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w: %s", step[0], err, out)
		}
	}
	return filepath.Join(dir, "git-shepherd"), nil
})
