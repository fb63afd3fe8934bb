package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
)

// version is a release of git, without its patch level.
type version struct{ major, minor int }

var (
	// oldestSupported is the first git that has everything this package uses.
	oldestSupported      = version{major: 2, minor: 39}
	firstWithConfigHooks = version{major: 2, minor: 54}
)

func (v version) String() string { return fmt.Sprintf("%d.%d", v.major, v.minor) }

func (v version) before(other version) bool {
	return v.major < other.major || (v.major == other.major && v.minor < other.minor)
}

// supportedVersions remembers the version of each git program that has been accepted.
var supportedVersions sync.Map

// runningVersion returns the version of the git on PATH, and refuses one that is too old.
func runningVersion(ctx context.Context) (version, error) {
	if known, ok := supportedVersions.Load(program()); ok {
		return known.(version), nil
	}
	text, err := Version(ctx)
	if err != nil {
		return version{}, err
	}
	var running version
	if _, err := fmt.Sscanf(text, "%d.%d", &running.major, &running.minor); err != nil {
		return version{}, fmt.Errorf("cannot read git's version %q; install git %s or later", text, oldestSupported)
	}
	if running.before(oldestSupported) {
		return version{}, fmt.Errorf("git %s is too old; install git %s or later", text, oldestSupported)
	}
	supportedVersions.Store(program(), running)
	return running, nil
}

// Version returns the version of the git on PATH, such as "2.39.5".
func Version(ctx context.Context) (string, error) {
	out, err := (&Cmd{env: cleanEnv(), args: []string{"version"}}).Line(ctx)
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("git is not on PATH; install git %s or later", oldestSupported)
	}
	return strings.TrimPrefix(out, "git version "), err
}
