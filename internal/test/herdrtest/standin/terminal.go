//go:build unix

package standin

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// A pane of a server that no window is attached to has this size.
const (
	columns = 94
	rows    = 39
)

var terminalsMade atomic.Int64

func newTerminalID() string {
	return fmt.Sprintf("term_%x%x", time.Now().UnixMicro(), terminalsMade.Add(1))
}

// terminal is a shell on a pseudo-terminal, and the screen that it draws.
type terminal struct {
	terminalID string
	master     *os.File
	shell      int
	input      chan string

	mu       sync.Mutex
	screen   *vt.Emulator
	title    string
	pending  string // the start of a title that has not ended yet
	pasting  bool   // the program has bracketed paste on
	revision int
}

func openTerminal(dir string, env []string, exited func()) (*terminal, error) {
	shell := exec.Command("/bin/sh", "-i")
	env = append(env, "PS1=$ ", "ENV=")
	shell.Dir = dir
	shell.Env = env
	master, err := pty.StartWithSize(shell, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return nil, err
	}
	t := &terminal{
		terminalID: newTerminalID(),
		master:     master,
		shell:      shell.Process.Pid,
		input:      make(chan string, 256),
		screen:     vt.NewEmulator(columns, rows),
	}
	t.screen.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { t.pasting = t.pasting || mode == ansi.ModeBracketedPaste },
		DisableMode: func(mode ansi.Mode) { t.pasting = t.pasting && mode != ansi.ModeBracketedPaste },
	})
	go io.Copy(t, master)        //nolint:errcheck // ends with the terminal
	go io.Copy(master, t.screen) //nolint:errcheck // the emulator's answers to queries
	go func() {
		for text := range t.input {
			_, _ = master.WriteString(text)
		}
	}()
	go func() {
		_ = shell.Wait()
		exited()
	}()
	return t, nil
}

// Write draws the program's output.
func (t *terminal) Write(output []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.revision++
	_, err := t.screen.WriteString(t.takeTitles(string(output)))
	return len(output), err
}

// takeTitles returns output without the sequences that set the title. The
// emulator would end one at the byte 0x9c, which is part of Claude's "✳".
func (t *terminal) takeTitles(output string) (rest string) {
	output = t.pending + output
	t.pending = ""
	for {
		before, after, found := strings.Cut(output, "\x1b]0;")
		rest += before
		if !found {
			return rest
		}
		end := strings.IndexAny(after, "\a\x1b")
		if end < 0 {
			t.pending = output[len(before):]
			return rest
		}
		t.title = after[:end]
		output = strings.TrimPrefix(after[end:], "\a")
	}
}

func (t *terminal) state() (title string, revision int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.title, t.revision
}

// handOff is what a live handoff does to a terminal: its processes stay, and its ID and title go.
func (t *terminal) handOff() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.terminalID = newTerminalID()
	t.title = ""
	t.revision++
}

func (t *terminal) send(text string) { t.input <- text }

// pasted wraps text in paste markers if the program wants them. It escapes nothing.
func (t *terminal) pasted(text string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pasting {
		return ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	return text
}

// foreground returns the process group that has the terminal.
func (t *terminal) foreground() (group int) {
	if conn, err := t.master.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { group, _ = unix.IoctlGetInt(int(fd), unix.TIOCGPGRP) })
	}
	return group
}

func argvOf(pid int) []string {
	argv, _ := (&process.Process{Pid: int32(pid)}).CmdlineSlice()
	return argv
}

// end signals every process of the terminal's session, ever more firmly.
func (t *terminal) end() {
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM, syscall.SIGKILL} {
		for _, pid := range t.members() {
			_ = syscall.Kill(pid, signal)
		}
		for i := 0; i < 25 && len(t.members()) > 0; i++ {
			time.Sleep(10 * time.Millisecond)
		}
	}
	t.master.Close()
}

func (t *terminal) members() []int {
	var members []int
	pids, _ := process.Pids()
	for _, pid := range pids {
		// A zombie has no arguments.
		if sid, err := unix.Getsid(int(pid)); err == nil && sid == t.shell && len(argvOf(int(pid))) > 0 {
			members = append(members, int(pid))
		}
	}
	return members
}

// read returns the screen, after as much history as makes up the lines wanted.
func (t *terminal) read(lines int, styled bool) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Render(t.screen, lines, styled)
}
