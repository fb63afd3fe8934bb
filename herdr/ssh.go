package herdr

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Codes for hosts.
const (
	// ErrHostUnreachable means that ssh failed. If the connection was lost
	// midway, the command may have taken effect.
	ErrHostUnreachable Code = "host_unreachable"
	ErrUnknownHost     Code = "unknown_host"
	ErrHostName        Code = "invalid_host_name"
	ErrHostEntry       Code = "invalid_host_entry"
	ErrHostsFile       Code = "invalid_hosts_file"
)

const connectTime = 10 * time.Second

// Host is another machine whose own herdr is run over ssh. It is a [Runner].
type Host struct {
	Name string `json:"name"`
	// SSH is the destination as ssh takes it: a name, an address, user@host or an alias.
	SSH string `json:"ssh"`
	// User is for an account name that holds an @.
	User string `json:"user,omitempty"`
	// Herdr is the executable, if it is not on the PATH, in ~/.local/bin or in /opt/homebrew/bin.
	Herdr string `json:"herdr,omitempty"`
	// Socket picks a server other than the default one.
	Socket string `json:"socket,omitempty"`
}

// Client returns a client of the host's herdr.
func (h Host) Client() *Client {
	return &Client{Runner: h, Timeout: connectTime + defaultTimeout}
}

// HostCheck is what a host that works answered.
type HostCheck struct {
	Host
	Version  string    `json:"version"`
	Sessions []Session `json:"sessions"`
}

// Check proves that ssh gets in, and that a recent enough herdr answers there.
func (h Host) Check(ctx context.Context) (HostCheck, error) {
	client := h.Client()
	version, err := client.Version(ctx)
	if err != nil {
		return HostCheck{}, err
	}
	sessions, err := client.Sessions(ctx)
	return HostCheck{Host: h, Version: version, Sessions: sessions}, err
}

// Run implements [Runner] with one ssh, which never prompts and accepts a host's key on first contact.
func (h Host) Run(ctx context.Context, args []string) (Output, error) {
	if err := h.validate(); err != nil {
		return Output{}, errorf(ErrHostEntry, "host %q: %v", h.Name, err)
	}
	mark := rand.Text() // a screen that herdr prints may quote any fixed mark
	var stdout, stderr cappedBuffer
	cmd := exec.CommandContext(ctx, "ssh", h.sshArgs()...)
	cmd.Stdin = strings.NewReader(h.script(args, mark))
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second // a shared connection's master keeps the pipes open
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return Output{}, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return Output{}, errorf(ErrHostUnreachable,
			"host %q needs ssh, which is not on PATH; install an OpenSSH client", h.Name)
	case stdout.full || stderr.full:
		return Output{}, errorf(ErrBadReply, "host %q printed more than %d MiB", h.Name, maxOutput>>20)
	}
	// The login shell may have printed a greeting before the first mark.
	_, rest, began := bytes.Cut(stdout.kept.Bytes(), []byte(mark+"\n"))
	printed, rest, _ := bytes.Cut(rest, []byte(mark+":"))
	status, _, ended := strings.Cut(string(rest), "\n")
	said := withoutKeyNotice(stderr.kept.Bytes())
	if !ended {
		return Output{}, h.unreachable(began, said, err)
	}
	return h.output(printed, said, status, args)
}

// sshArgs holds none of the caller's text. That goes to sh on its standard input,
// so the login shell need not be a POSIX one, and no length limit of ssh's applies.
func (h Host) sshArgs() []string {
	args := []string{
		"-T", "-o", "BatchMode=yes", "-o", "StrictHostKeyChecking=accept-new",
		"-o", fmt.Sprintf("ConnectTimeout=%.0f", connectTime.Seconds()),
		"-o", "ClearAllForwardings=yes", "-o", "RemoteCommand=none",
	}
	if h.User != "" {
		args = append(args, "-l", h.User)
	}
	return append(args, "--", h.SSH, "sh")
}

const statusNoFolder = "no-folder"

// script prints herdr's output between two marks, and then its exit status: some
// ssh servers report 0 for every command. A shell runs no part of a group
// before it has read the whole, so a connection cut midway runs nothing.
func (h Host) script(args []string, mark string) string {
	var s strings.Builder
	fmt.Fprintf(&s, "{\necho %s\n", mark)
	s.WriteString(`export PATH="$HOME/.local/bin:/opt/homebrew/bin:$PATH"` + "\n")
	if h.Socket != "" {
		fmt.Fprintf(&s, "export HERDR_SOCKET_PATH=%s\n", quotePath(h.Socket))
	}
	if dir := shellDir(args); dir != "" {
		fmt.Fprintf(&s, "test -d %s || { echo %s:%s; exit; }\n", quote(dir), mark, statusNoFolder)
	}
	s.WriteString(quotePath(cmp.Or(h.Herdr, "herdr")))
	for _, arg := range args {
		s.WriteString(" " + quote(arg))
	}
	fmt.Fprintf(&s, "\necho %s:$?\n} </dev/null\n", mark)
	return s.String()
}

// shellDir returns the folder in which args start a shell. herdr
// would silently use the home folder for one that is not there.
func shellDir(args []string) string {
	i := slices.Index(args, "--cwd")
	// In a command for an agent, the word is a prompt or the agent's own flag.
	if i < 0 || i+1 == len(args) || slices.Contains(args[:i], "agent") {
		return ""
	}
	return args[i+1]
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func quotePath(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return `"$HOME"/` + quote(rest)
	}
	return quote(path)
}

func (h Host) output(stdout, stderr []byte, status string, args []string) (Output, error) {
	const notFound = 127
	code, err := strconv.Atoi(status)
	switch {
	case status == statusNoFolder:
		return Output{}, errorf(ErrInvalid, "%q is not a folder on host %q", shellDir(args), h.Name)
	case err != nil:
		return Output{}, errorf(ErrBadReply, "host %q gave %q for an exit status", h.Name, excerpt([]byte(status)))
	case code == notFound:
		return Output{}, errorf(ErrNotInstalled,
			"%s was not found on host %q; install it there, or add the host again with all its fields and herdr's path",
			cmp.Or(h.Herdr, "herdr"), h.Name)
	}
	return Output{Stdout: stdout, Stderr: stderr, ExitCode: code}, nil
}

func (h Host) unreachable(began bool, stderr []byte, sshErr error) error {
	why := PlainText(excerpt(stderr))
	if why == "" {
		why = fmt.Sprint(cmp.Or(sshErr, errors.New("it ran no shell")))
	}
	if began {
		return errorf(ErrHostUnreachable, "lost host %q (%s) midway, so the command may have taken effect: %s",
			h.Name, h.SSH, why)
	}
	return errorf(ErrHostUnreachable, "host %q (%s): %s; check that ssh gets in there without asking anything",
		h.Name, h.SSH, why)
}

func withoutKeyNotice(stderr []byte) []byte {
	var kept []byte
	for line := range bytes.Lines(stderr) {
		if !bytes.HasPrefix(line, []byte("Warning: Permanently added ")) {
			kept = append(kept, line...)
		}
	}
	return kept
}
