//go:build unix

package standin

import (
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// server holds one session. Every command runs under mu.
type server struct {
	mu         sync.Mutex
	socket     string
	session    string
	workspaces []*workspace
	focused    *workspace
	created    int // workspaces so far
	stopping   bool
}

func serve(socket, session string) Call {
	if running(socket) {
		return Call{Code: 1, Stderr: "Error: a server is already running\n"}
	}
	_ = os.MkdirAll(filepath.Dir(socket), 0o700)
	_ = os.Remove(socket)
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return Call{Code: 1, Stderr: "Error: " + err.Error() + "\n"}
	}
	s := &server{socket: socket, session: session}
	s.restore()
	go s.watch(listener)
	var answering sync.WaitGroup
	for {
		conn, err := listener.Accept()
		if err != nil {
			answering.Wait()
			os.Exit(0) // and log nothing: the test's folder may be gone
		}
		answering.Go(func() { s.answer(conn, listener) })
	}
}

func (s *server) answer(conn net.Conn, listener net.Listener) {
	defer conn.Close()
	var args []string
	if json.NewDecoder(conn).Decode(&args) != nil {
		return
	}
	var call Call
	s.mu.Lock()
	switch {
	case slices.Equal(args, []string{"standin", "stop"}):
		s.stop(listener)
	case !slices.Equal(args, []string{"standin", "ping"}):
		call = s.run(args)
	}
	s.mu.Unlock()
	_ = json.NewEncoder(conn).Encode(call)
}

// watch classifies the panes now and then, so a status lags the screen.
func (s *server) watch(listener net.Listener) {
	owner, _ := strconv.Atoi(os.Getenv(OwnerVar))
	for range time.Tick(delay(300 * time.Millisecond)) {
		s.mu.Lock()
		if owner != 0 && syscall.Kill(owner, 0) != nil {
			s.stop(listener)
		}
		for _, p := range s.panes() {
			s.detect(p)
		}
		s.mu.Unlock()
	}
}

func delay(d time.Duration) time.Duration {
	if os.Getenv(QuickVar) != "" {
		return d / 10
	}
	return d
}

// await polls until done is true or the time is up, letting other commands run.
func (s *server) await(limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); !done(); {
		if s.stopping || time.Now().After(deadline) {
			return false
		}
		s.mu.Unlock()
		time.Sleep(delay(100 * time.Millisecond))
		s.mu.Lock()
	}
	return true
}

func (s *server) stop(listener net.Listener) {
	if s.stopping {
		return
	}
	s.stopping = true
	s.save()
	s.close(s.panes()...)
	listener.Close()
}
