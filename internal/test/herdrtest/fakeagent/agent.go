// Package fakeagent acts as a coding agent in a terminal, for tests. It has the
// input box, keys and traps of the real one, and no model: a word in square
// brackets in a message says what to do with it.
//
//	[work]        work until interrupted
//	[stream]      the same, with only the footer to show it, so that herdr takes it for idle
//	[stall]       the same, and an interrupt puts the message back in the box
//	[stubborn]    work, and ignore interrupts
//	[ask]         ask for permission
//	[rewind]      open a dialog that herdr takes for idle
//	[garble]      show a screen that nobody knows
//	[limit]       hit the usage limit
//	[background]  leave a task running, and so ask before exiting
//	[linger]      accept the exit command, and stay
//	[deaf]        ignore Enter from now on
//
// A message that asks for a `command` "in the background" runs it. A file named
// "untrusted" in the home folder makes the agent start at its trust question.
package fakeagent

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/term"
)

// Event is something that happened to an agent. Events are kept in EventFile.
type Event struct {
	// Session is the agent's $GIT_SHEPHERD_SESSION.
	Session string
	// Type is start, message, command, interrupt, clear, answer or exit. A
	// command is a slash or shell command; an answer is a key in a dialog.
	Type string
	Text string
	// Args and Env are set at the start.
	Args, Env []string
}

// EventFile is the name of the log, in the home folder.
const EventFile = "agent-events.jsonl"

type agent struct {
	kind       string
	transcript *transcript
	history    []string
	box        string
	dialog     string
	// turn is the message being worked on.
	turn   string
	queued []string
	// traits are the words of all messages so far.
	traits string
	exited bool
}

// Main runs an agent of a kind, and returns its exit status.
func Main(kind string, args []string) int {
	transcript, err := openTranscript(kind, args)
	if err != nil {
		fmt.Println(err)
		return 1
	}
	saved, err := term.MakeRaw(0)
	if err != nil {
		fmt.Println(err)
		return 1
	}
	defer term.Restore(0, saved) //nolint:errcheck // the terminal may be gone
	fmt.Print("\x1b[?2004h")
	defer fmt.Print("\x1b[?2004l\x1b]0;\a\r\n")

	a := &agent{kind: kind, transcript: transcript, history: transcript.earlier}
	record(Event{Type: "start", Args: args, Env: os.Environ()})
	if _, err := os.Stat(filepath.Join(os.Getenv("HOME"), "untrusted")); err == nil {
		a.dialog = trustDialog
	}
	if _, boxed := looks[kind]; !boxed && len(args) > 0 && !transcript.resumed {
		a.begin(args[len(args)-1])
	}
	a.readKeys()
	return 0
}

func record(event Event) {
	event.Session = os.Getenv("GIT_SHEPHERD_SESSION")
	appendJSON(filepath.Join(os.Getenv("HOME"), EventFile), event)
}

func appendJSON(path string, value any) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_ = json.NewEncoder(file).Encode(value)
		file.Close()
	}
}

func (a *agent) readKeys() {
	const pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
	var input string
	buffer := make([]byte, 4096)
	for !a.exited {
		fmt.Print(a.draw())
		n, err := os.Stdin.Read(buffer)
		if err != nil {
			return
		}
		for input += string(buffer[:n]); input != "" && !a.exited; {
			pasted, isPaste := strings.CutPrefix(input, pasteStart)
			if !isPaste {
				a.key(input[0])
				input = input[1:]
				continue
			}
			text, rest, whole := strings.Cut(pasted, pasteEnd)
			if !whole {
				break
			}
			a.box += text
			input = rest
		}
	}
}

func (a *agent) key(key byte) {
	const escape, controlC = 0x1b, 0x03
	switch {
	case a.dialog != "":
		record(Event{Type: "answer", Text: string(key)})
		a.exited = a.dialog == exitDialog && key == '\r'
		a.dialog = ""
	case key == controlC && a.box != "":
		record(Event{Type: "clear", Text: a.box})
		a.box = ""
	case (key == escape || key == controlC) && a.turn != "":
		a.interrupt()
	case key == controlC:
		a.exit()
	case key == escape:
		record(Event{Type: "interrupt", Text: "while idle"})
	case key == '\r' && strings.HasSuffix(a.box, `\`):
		a.box += "\n"
	case key == '\r' && !a.has("deaf"):
		a.submit()
	case key != '\r':
		a.box += string([]byte{key})
	}
}

func (a *agent) has(trait string) bool { return strings.Contains(a.traits, "["+trait+"]") }

func (a *agent) interrupt() {
	record(Event{Type: "interrupt"})
	if strings.Contains(a.turn, "[stubborn]") {
		return
	}
	if strings.Contains(a.turn, "[stall]") {
		a.box = a.turn
	}
	a.turn = ""
	a.history = append(a.history, "∷ Interrupted")
	if len(a.queued) > 0 { // an interrupt sends what was queued
		next := strings.Join(a.queued, "\n")
		a.queued = nil
		a.begin(next)
	}
}

func (a *agent) submit() {
	typed := a.box
	a.box = ""
	switch text := strings.TrimSpace(typed); {
	case text == "":
	case text == "/exit" && a.has("background"):
		a.dialog = exitDialog
	case text == "/exit" || text == "exit":
		a.exit()
	case text[0] == '/' || typed[0] == '!':
		record(Event{Type: "command", Text: typed})
	case a.turn != "":
		a.queued = append(a.queued, text)
	default:
		a.begin(text)
	}
}

func (a *agent) exit() {
	record(Event{Type: "exit"})
	a.exited = !a.has("linger")
}

func (a *agent) begin(text string) {
	said := func(word string) bool { return strings.Contains(text, "["+word+"]") }
	a.transcript.add(text, said("limit"))
	record(Event{Type: "message", Text: text})
	a.traits += text
	firstLine, _, _ := strings.Cut(text, "\n")
	a.history = append(a.history, "> "+firstLine)
	switch {
	case said("work") || said("stream") || said("stall") || said("stubborn"):
		a.turn = text
	case said("ask"):
		a.dialog = permissionDialog
	case said("rewind"):
		a.dialog = rewindDialog
	case said("garble"):
		a.dialog = "Something new"
	case said("limit"):
		a.history = append(a.history, looks[a.kind].limit)
	default:
		if parts := strings.Split(text, "`"); len(parts) > 2 && strings.Contains(text, "in the background") {
			_ = exec.Command("/bin/sh", "-c", "exec "+parts[1]).Start()
		}
		a.history = append(a.history, "● Done.")
	}
}
