package testrepo

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Skipper is a T that can skip.
type Skipper interface {
	T
	Skipf(format string, args ...any)
}

// Missing skips a test that lacks something, unless SHEPHERD_TEST_NO_SKIP is set, as it is in CI.
func Missing(t Skipper, format string, args ...any) {
	t.Helper()
	if os.Getenv("SHEPHERD_TEST_NO_SKIP") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Shared returns a path in the folder of shared material beside the checkout.
func Shared(t Skipper, parts ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{ModuleRoot(), "..", "shared"}, parts...)...)
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("SHEPHERD_TEST_WITHOUT_SHARED") != "" {
			t.Skipf("this test needs %s", path)
		}
		Missing(t, "this test needs %s", path)
	}
	return path
}

// Slow skips a test that takes many seconds, unless SHEPHERD_TEST_SLOW is set, as it is in CI.
func Slow(t Skipper) {
	t.Helper()
	if os.Getenv("SHEPHERD_TEST_SLOW") == "" {
		t.Skipf("this test is slow: set SHEPHERD_TEST_SLOW=1 to run it")
	}
}

// NeedProgram skips the test unless a program is on PATH.
func NeedProgram(t Skipper, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		Missing(t, "this test needs %s", name)
	}
}

// NewerGit returns the folder of a git that has reftable and hooks in its config.
func NewerGit(t Skipper) string {
	t.Helper()
	dir := os.Getenv("SHEPHERD_TEST_NEWER_GIT")
	if dir == "" {
		Missing(t, "this test needs a recent git: name its folder in SHEPHERD_TEST_NEWER_GIT")
	}
	return dir
}

// OtherFileSystem makes a folder that no rename from a TempDir can reach. It goes when the test ends.
func OtherFileSystem(t Skipper) string {
	t.Helper()
	dir, err := os.MkdirTemp("/dev/shm", "shepherd-test-")
	if err != nil {
		Missing(t, "this test needs a second file system: %v", err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}
