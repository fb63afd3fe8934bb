// Package tmuxpanes implements pane.Server with tmux 3.2 or later.
//
// Each pane is a window in one session of tmux. tmux starts its server when the
// first window opens and ends it after the last, so nothing here stops a server
// or a session.
package tmuxpanes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

// minVersion is the first tmux with variables for a new session, and with synchronize-panes for one pane.
const minVersion = "3.2"

// Server is one tmux server, and the session in it that new panes go to.
type Server struct {
	address pane.Address
	timeout time.Duration
	// env is what a server that has to be started hands to every pane. Nil means this process's.
	env []string
}

var _ pane.Server = (*Server)(nil)

// New returns the server at an address. The timeout limits each call of tmux.
func New(address pane.Address, timeout time.Duration) *Server {
	address.Program = pane.Tmux
	return &Server{address: address, timeout: timeout}
}

// WithEnv returns the same server. If that has to be started, it hands env to every pane.
func (s *Server) WithEnv(env []string) *Server {
	return &Server{address: s.address, timeout: s.timeout, env: env}
}

// sessionName leaves out all that tmux would change in a name, or read as a target or a format.
var sessionName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_-]*$`)

// Find returns the server that the caller is in, or else tmux's default one. It need not be running.
// If it has to be started, it hands env to every pane.
func Find(ctx context.Context, session string, timeout time.Duration, env []string) (*Server, error) {
	if !sessionName.MatchString(session) {
		return nil, fmt.Errorf("%q cannot name a session of tmux; use letters, digits, - and _", session)
	}
	if err := checkVersion(ctx, timeout); err != nil {
		return nil, err
	}
	socket := CallersSocket()
	if socket == "" {
		var err error
		socket, err = defaultSocket()
		if err != nil {
			return nil, err
		}
	}
	return New(pane.Address{Name: session, Socket: socket}, timeout).WithEnv(env), nil
}

// CallersSocket returns the socket of the tmux that this process runs in, or "".
func CallersSocket() string {
	return afterSocket.ReplaceAllString(os.Getenv("TMUX"), "")
}

// afterSocket is the server's pid and the session in $TMUX. The socket's path may have commas of its own.
var afterSocket = regexp.MustCompile(`,\d+,-?\d+$`)

// defaultSocket returns the socket that a plain `tmux` uses, and makes its folder as tmux would.
func defaultSocket() (string, error) {
	root, err := filepath.EvalSymlinks(cmp.Or(os.Getenv("TMUX_TMPDIR"), "/tmp"))
	if err != nil {
		return "", fmt.Errorf("find tmux's socket: %w; check $TMUX_TMPDIR", err)
	}
	dir := filepath.Join(root, "tmux-"+strconv.Itoa(os.Getuid()))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("make the folder of tmux's socket: %w", err)
	}
	// Whoever can write there could put a server of their own in place of the user's.
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || info.Mode().Perm()&0o077 != 0 {
		return "", fmt.Errorf("%s must be a folder that only you can use; remove it, or set $TMUX_TMPDIR", dir)
	}
	return filepath.Join(dir, "default"), nil
}

var versionNumber = regexp.MustCompile(`(\d+)\.(\d+)`)

func checkVersion(ctx context.Context, timeout time.Duration) error {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	out, err := exec.CommandContext(limited, "tmux", "-V").Output()
	if errors.Is(err, exec.ErrNotFound) {
		return errNotInstalled
	}
	if err != nil {
		return fmt.Errorf("run tmux: %w", err)
	}
	// A build from tmux's main branch may have no number.
	have := numbersOf(string(out))
	if have != nil && slices.Compare(have, numbersOf(minVersion)) < 0 {
		return fmt.Errorf("%s is too old; update it to %s or later", strings.TrimSpace(string(out)), minVersion)
	}
	return nil
}

func numbersOf(version string) []int {
	match := versionNumber.FindStringSubmatch(version)
	if match == nil {
		return nil
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return []int{major, minor}
}

// Address implements pane.Server.
func (s *Server) Address() pane.Address { return s.address }
