// Package sshtest gives a test a real OpenSSH server on loopback, and an ssh that knows only it.
package sshtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Destinations that the ssh in [Server.Bin] knows.
const (
	// Good gets in as the test's own user.
	Good = "good"
	// Keyless reaches the server with no key, and is refused.
	Keyless = "keyless"
)

// Server is one test's sshd.
type Server struct {
	// Bin holds an ssh that reads none of the user's configuration or keys.
	Bin string

	connections atomic.Int64
}

// Connections returns how often ssh has connected.
func (s *Server) Connections() int { return int(s.connections.Load()) }

// Start starts a server whose logins have env, which should set HOME. Extra lines go
// into its configuration. Without OpenSSH it skips the test.
func Start(t testing.TB, env []string, extra ...string) *Server {
	t.Helper()
	ssh := program(t, "ssh")
	keygen := program(t, "ssh-keygen")
	sshd := program(t, "sshd")
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	for _, key := range []string{"host_key", "user_key"} {
		must(t, exec.Command(keygen, "-q", "-t", "ed25519", "-N", "", "-f", in(key)).Run())
	}
	if os.Geteuid() == 0 {
		// As root, sshd needs the empty folder that its service would have made.
		_ = os.MkdirAll("/run/sshd", 0o755)
	}
	me, err := user.Current()
	must(t, err)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)

	write := func(name, format string, args ...any) {
		must(t, os.WriteFile(in(name), fmt.Appendf(nil, format, args...), 0o700))
	}
	write("sshd_config", serverConfig, dir, `"`+strings.Join(env, `" "`)+`"`, strings.Join(extra, "\n"))
	write("ssh_config", clientConfig, dir, me.Username, listener.Addr().(*net.TCPAddr).Port)
	write("ssh", "#!/bin/sh\nexec '%s' -F '%s' \"$@\"\n", ssh, in("ssh_config"))

	s := &Server{Bin: dir}
	var running sync.WaitGroup
	running.Go(func() { s.serve(t, listener, &running, sshd, "-i", "-f", in("sshd_config"), "-E", in("log")) })
	t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
		if t.Failed() {
			log, _ := os.ReadFile(in("log"))
			t.Logf("sshd's log:\n%s", log)
		}
	})
	return s
}

// serve hands each connection to an sshd of its own, as inetd does, so no port has to be guessed.
func (s *Server) serve(t testing.TB, listener *net.TCPListener, running *sync.WaitGroup, sshd string, args ...string) {
	for {
		conn, err := listener.AcceptTCP()
		if err != nil {
			return
		}
		s.connections.Add(1)
		cmd := exec.CommandContext(t.Context(), sshd, args...)
		err = startOn(conn, cmd)
		if err == nil {
			running.Go(func() { _ = cmd.Wait() })
		} else if t.Context().Err() == nil {
			t.Errorf("start sshd: %v", err)
		}
	}
}

// startOn starts a program with a connection as its input and output, and closes our own end.
func startOn(conn *net.TCPConn, cmd *exec.Cmd) error {
	defer conn.Close()
	socket, err := conn.File()
	if err != nil {
		return err
	}
	defer socket.Close()
	cmd.Stdin = socket
	cmd.Stdout = socket
	return cmd.Start()
}

const serverConfig = `HostKey "%[1]s/host_key"
AuthorizedKeysFile "%[1]s/user_key.pub"
StrictModes no
PermitUserRC no
KexAlgorithms curve25519-sha256
SetEnv %[2]s
%[3]s
`

const clientConfig = `Host ` + Good + `
  IdentityFile "%[1]s/user_key"
Host *
  HostName 127.0.0.1
  User %[2]s
  Port %[3]d
  IdentityFile "%[1]s/no_key"
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile "%[1]s/known_hosts"
  GlobalKnownHostsFile /dev/null
`

func program(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if os.Getenv("SHEPHERD_TEST_NO_SKIP") != "" {
		t.Fatalf("SHEPHERD_TEST_NO_SKIP is set, and OpenSSH's %s is missing", name)
	}
	t.Skipf("needs OpenSSH's %s", name)
	return ""
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
