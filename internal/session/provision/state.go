package provision

import (
	"errors"
	"fmt"
	"hash/fnv"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

const stateFile = "provision.json"

var stateFormat = files.Format{Version: 1}

// state is what is kept in a session's private folder.
type state struct {
	Port         int    `json:"port,omitempty"`
	SetupFailure string `json:"setup_failure,omitempty"`
	// TeardownFailure counts only while shepherd.teardown is still FailedTeardown.
	TeardownFailure string `json:"teardown_failure,omitempty"`
	FailedTeardown  string `json:"failed_teardown,omitempty"`
	// SlowTeardown is a shepherd.teardown that outlasted a hook, and that hooks therefore leave alone.
	SlowTeardown string `json:"slow_teardown,omitempty"`
	// TornDownAt is the tip at which teardown succeeded, if nothing has run in the session since.
	TornDownAt string `json:"torn_down_at,omitempty"`
}

func (p *Provisioner) path(id, name string) string { return filepath.Join(p.ledger.LocalDir(id), name) }

func (p *Provisioner) read(id string) (state, error) {
	var s state
	if _, err := stateFormat.Read(p.path(id, stateFile), &s); err != nil {
		return state{}, fmt.Errorf("%w; upgrade git-shepherd, or remove that file", err)
	}
	return s, nil
}

// change edits a session's state. One lock covers all sessions, so that no two pick the same port.
func (p *Provisioner) change(id string, edit func(*state) error) (state, error) {
	lock := flock.New(p.repo.StateDir("provision.lock"), flock.SetPermissions(0o666))
	if err := errors.Join(os.MkdirAll(p.ledger.LocalDir(id), 0o700), lock.Lock()); err != nil {
		return state{}, fmt.Errorf("cannot write to %s (%w); make it writable", p.repo.StateDir(), err)
	}
	defer lock.Close()
	before, err := p.read(id)
	after := before
	if err == nil {
		err = edit(&after)
	}
	if err != nil || after == before {
		return before, err
	}
	return after, stateFormat.Write(p.path(id, stateFile), after)
}

// These lie below the ports that systems hand to outgoing connections.
const (
	firstPort = 20000
	portCount = 10000
)

// freePort starts looking at a hash, so that other repositories' sessions are unlikely to get the same one.
func (p *Provisioner) freePort(id string) (int, error) {
	taken := map[int]bool{}
	others, _ := os.ReadDir(filepath.Dir(p.ledger.LocalDir(id)))
	for _, other := range others {
		taken[p.Port(other.Name())] = true
	}
	hash := fnv.New32a()
	fmt.Fprint(hash, p.repo.CommonDir, "\x00", id)
	offset := int(hash.Sum32() % portCount)
	for i := range portCount {
		port := firstPort + (offset+i)%portCount
		if !taken[port] && !inUse(port) {
			return port, nil
		}
	}
	return 0, fmt.Errorf("every port from %d to %d is taken; reap some sessions", firstPort, firstPort+portCount-1)
}

func inUse(port int) bool {
	for _, host := range []string{"127.0.0.1", "::1"} {
		listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
		if errors.Is(err, syscall.EADDRINUSE) {
			return true
		}
		if err == nil {
			listener.Close()
		}
	}
	return false
}
