//go:build unix

package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	version  = "0.8.2"
	protocol = 20
)

func usage(format string, args ...any) Call {
	return Call{Code: 2, Stderr: fmt.Sprintf(format, args...) + "\n"}
}

func jsonLine(value any) string {
	data, _ := json.Marshal(value)
	return string(data) + "\n"
}

type apiError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func fail(code, format string, args ...any) *apiError {
	return &apiError{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *apiError) call(id string) Call {
	return Call{Code: 1, Stderr: jsonLine(struct {
		Error *apiError `json:"error"`
		ID    string    `json:"id,omitempty"`
	}{e, id})}
}

// Main runs the command line, and returns its exit status.
func Main(args []string) int {
	var call Call
	if program := os.Getenv(RealVar); program != "" {
		call = runReal(program, args)
	} else {
		call = dispatch(args)
	}
	call.Args = withoutSession(args)
	if log, err := os.OpenFile(os.Getenv(LogVar), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		log.WriteString(jsonLine(call)) //nolint:errcheck // a test that needs the log fails without it
		log.Close()
	}
	fmt.Print(call.Stdout)
	fmt.Fprint(os.Stderr, call.Stderr)
	return call.Code
}

// runReal passes a call on to a real herdr. A server takes this process's place, since it never returns.
func runReal(program string, args []string) Call {
	if slices.Equal(withoutSession(args), []string{"server"}) {
		err := syscall.Exec(program, append([]string{"herdr"}, args...), os.Environ())
		return Call{Code: 1, Stderr: "Error: " + err.Error() + "\n"}
	}
	var stdout, stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil {
		return Call{Code: 1, Stderr: "Error: " + err.Error() + "\n"}
	}
	return Call{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

func withoutSession(args []string) []string {
	rest, _, _ := takeGlobals(args)
	return rest
}

// takeGlobals removes herdr's own flags from any position before "--".
func takeGlobals(args []string) (rest []string, session string, err error) {
	for i := 0; i < len(args); i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		switch {
		case args[i] == "--":
			return append(rest, args[i:]...), session, nil
		case flag == "--remote" || flag == "--remote-keybindings":
			return nil, "", fmt.Errorf("%s takes no subcommand", flag)
		case flag != "--session":
			rest = append(rest, args[i])
			continue
		case !joined && i+1 < len(args):
			i++
			value = args[i]
		}
		session = value
		if !validSession(session) {
			return nil, "", fmt.Errorf("invalid session name %q", session)
		}
	}
	return rest, session, nil
}

func validSession(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	return name != "" && len(name) <= 64 && name != "." && name != ".." && strings.Trim(name, allowed) == ""
}

func dispatch(args []string) Call {
	args, name, err := takeGlobals(args)
	if err != nil {
		return usage("%v", err)
	}
	socket, given := os.LookupEnv("HERDR_SOCKET_PATH")
	if name != "" || !given {
		if env, set := os.LookupEnv("HERDR_SESSION"); name == "" && set && !validSession(env) {
			return usage("invalid session name %q", env)
		}
		name = cmp.Or(name, os.Getenv("HERDR_SESSION"), "default")
		socket = newSession(name).Socket
	}
	switch {
	case slices.Equal(args, []string{"--version"}):
		return Call{Stdout: "herdr " + version + "\n"}
	case slices.Equal(args, []string{"server"}):
		return serve(socket, name)
	case slices.Equal(args, []string{"status", "server", "--json"}):
		return serverStatus(socket)
	case len(args) < 2:
		return usage("usage: herdr GROUP COMMAND")
	case args[0] == "session":
		return sessionCommand(args[1:])
	}
	call, err := ask(socket, args)
	if err != nil {
		return fail("server_not_running", "no server at %s", socket).call(requestID(args))
	}
	return call
}

func ask(socket string, args []string) (Call, error) {
	var call Call
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return call, err
	}
	defer conn.Close()
	if err := json.NewEncoder(conn).Encode(args); err != nil {
		return call, err
	}
	err = json.NewDecoder(conn).Decode(&call)
	return call, err
}

func running(socket string) bool {
	_, err := ask(socket, []string{"standin", "ping"})
	return err == nil
}

func serverStatus(socket string) Call {
	status := struct {
		Status     string `json:"status"`
		Running    bool   `json:"running"`
		Version    any    `json:"version"`
		Protocol   any    `json:"protocol"`
		Compatible any    `json:"compatible"`
		Socket     string `json:"socket"`
	}{Status: "not_running", Socket: socket}
	if running(socket) {
		status.Status = "running"
		status.Running = true
		status.Version = version
		status.Protocol = protocol
		status.Compatible = true
	}
	return Call{Stdout: jsonLine(status)}
}

type session struct {
	Name    string `json:"name"`
	Default bool   `json:"default"`
	Running bool   `json:"running"`
	Socket  string `json:"socket_path"`
	Dir     string `json:"session_dir"`
}

func newSession(name string) session {
	dir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(os.Getenv("HOME"), ".config")), "herdr")
	if name != "default" {
		dir = filepath.Join(dir, "sessions", name)
	}
	return session{Name: name, Default: name == "default", Socket: filepath.Join(dir, "herdr.sock"), Dir: dir}
}

func sessionCommand(args []string) Call {
	if slices.Equal(args, []string{"list", "--json"}) {
		return listSessions()
	}
	if len(args) != 3 || args[2] != "--json" || !validSession(args[1]) {
		return usage("usage: herdr session list|stop NAME|delete NAME --json")
	}
	s := newSession(args[1])
	reply := struct {
		Session session `json:"session"`
		Stopped bool    `json:"stopped,omitempty"`
		Deleted bool    `json:"deleted,omitempty"`
	}{s, args[0] == "stop", args[0] == "delete"}
	switch {
	case reply.Stopped:
		if _, err := ask(s.Socket, []string{"standin", "stop"}); err != nil {
			return fail("session_stop_failed", "session %s is not running", s.Name).call("")
		}
		for running(s.Socket) {
			time.Sleep(5 * time.Millisecond)
		}
	case !reply.Deleted:
		return usage("unknown command: %s", args[0])
	case s.Default || running(s.Socket) || os.RemoveAll(s.Dir) != nil:
		return fail("session_delete_failed", "session %s can't be deleted", s.Name).call("")
	}
	return Call{Stdout: jsonLine(reply)}
}

func listSessions() Call {
	sessions := []session{newSession("default")}
	named, _ := os.ReadDir(filepath.Join(sessions[0].Dir, "sessions"))
	for _, entry := range named {
		sessions = append(sessions, newSession(entry.Name()))
	}
	for i := range sessions {
		sessions[i].Running = running(sessions[i].Socket)
	}
	return Call{Stdout: jsonLine(map[string][]session{"sessions": sessions})}
}
