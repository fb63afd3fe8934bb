package e2e

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// console is a program on a real pseudo-terminal, and the screen that it draws.
type console struct {
	t      testing.TB
	cmd    *exec.Cmd
	master *os.File
	exited chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
	raw    []byte
}

func openConsole(t testing.TB, r *testrepo.Repo, columns, rows int, program string, args ...string) *console {
	t.Helper()
	testrepo.Binary(t)
	c := &console{t: t, screen: vt.NewEmulator(columns, rows), exited: make(chan struct{})}
	c.cmd = r.With("TERM=xterm-256color", "LC_ALL=C.UTF-8").Command(program, args...)
	var err error
	c.master, err = pty.StartWithSize(c.cmd, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
	if err != nil {
		t.Fatal(err)
	}
	go io.Copy(c.master, c.screen) //nolint:errcheck // the emulator's answers to queries
	go func() {
		_, _ = io.Copy(c, c.master) // it ends in an error when the program does
	}()
	go func() { _ = c.cmd.Wait(); close(c.exited) }()
	t.Cleanup(func() {
		_ = c.cmd.Process.Kill() // it may have ended
		<-c.exited
		c.master.Close()
	})
	return c
}

func (c *console) Write(output []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.raw = append(c.raw, output...)
	return c.screen.Write(output)
}

func (c *console) text() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.screen.String()
}

func (c *console) sent() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(c.raw)
}

func (c *console) press(keys string) *console {
	c.t.Helper()
	if _, err := c.master.WriteString(keys); err != nil {
		c.t.Fatal(err)
	}
	return c
}

func (c *console) until(what string, holds func(screen string) bool) {
	c.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(c.text()); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("gave up waiting for %s:\n%s", what, c.text())
		}
	}
}

// shows waits until the screen has each of the texts, however it spaces them.
func (c *console) shows(texts ...string) *console {
	c.t.Helper()
	for _, text := range texts {
		c.until(text, func(screen string) bool {
			return strings.Contains(strings.Join(strings.Fields(screen), " "), text)
		})
	}
	return c
}

func (c *console) lacks(text string) *console {
	c.t.Helper()
	c.until("no "+text, func(screen string) bool { return !strings.Contains(screen, text) })
	return c
}

func (c *console) exitCode() int {
	c.t.Helper()
	c.until("the program's end", func(string) bool {
		select {
		case <-c.exited:
			return true
		default:
			return false
		}
	})
	return c.cmd.ProcessState.ExitCode()
}
