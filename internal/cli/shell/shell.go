// Package shell holds what runs inside the user's shell: the functions that let
// a command change its folder, and completion.
package shell

import (
	"embed"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Names lists the shells that are supported.
var Names = []string{"bash", "zsh", "fish"}

//go:embed scripts
var scripts embed.FS

// Script returns the code that a shell's start-up file evaluates.
func Script(shell string) (string, error) {
	completion, err := Completion(shell)
	if shell == "fish" {
		return script("functions.fish") + "\n" + completion, err
	}
	return script("functions.sh") + "\n" + completion, err
}

// Completion returns the part of Script that completes. It also works as a file in the shell's completions folder.
func Completion(shell string) (string, error) {
	if !slices.Contains(Names, shell) {
		return "", fmt.Errorf("%q is not a supported shell; name one of %s", shell, strings.Join(Names, ", "))
	}
	return script("completion." + shell), nil
}

func script(name string) string {
	text, _ := scripts.ReadFile("scripts/" + name) // they are built in
	return string(text)
}

// StartUpLine returns the line that loads Script, and the file that it belongs in.
func StartUpLine(shell string) (line, file string) {
	switch shell {
	case "fish":
		return "git-shepherd shell-init fish | source", "~/.config/fish/config.fish"
	case "zsh":
		return `eval "$(git-shepherd shell-init zsh)"`, "~/.zshrc"
	}
	return `eval "$(git-shepherd shell-init bash)"`, "~/.bashrc"
}

const moveVar = "GIT_SHEPHERD_MOVE_FILE"

// Caller is the shell function that started this process. The zero Caller is none.
type Caller struct{ file string }

// TakeCaller finds the calling function, and hides it from child processes: an
// agent that runs `start` must not move its user's shell.
func TakeCaller() Caller {
	defer os.Unsetenv(moveVar)
	return Caller{file: os.Getenv(moveVar)}
}

// Present reports that the shell integration is loaded.
func (c Caller) Present() bool { return c.file != "" }

// Move has the shell change to dir once this process ends. The shell reads the
// fields as data, and never as code. A port of 0 is none.
func (c Caller) Move(dir, session string, port int) error {
	file, err := os.OpenFile(c.file, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return fmt.Errorf("cannot tell the shell to change folder (%w); unset $%s", err, moveVar)
	}
	defer file.Close()
	_, err = fmt.Fprintf(file, "%s\x00%s\x00%d\x00", dir, session, port)
	return err
}
