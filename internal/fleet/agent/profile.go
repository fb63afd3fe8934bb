// Package agent knows the coding agents: how each starts, resumes and exits,
// what its screen says, and how to word text so that it stays a message.
package agent

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

//go:embed profiles/*.json
var builtIn embed.FS

var kindPattern = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// How the ID of an agent's conversation comes to be known. With neither, only
// herdr's integration for that agent can tell it.
const (
	// Pinned means that we choose the ID, and pass it at the start.
	Pinned = "pinned"
	// CodexRollout means that the first message creates a file that holds it.
	CodexRollout = "codex-rollout"
)

// Profile describes one kind of agent. Its arguments may hold {conversation},
// {model} and {prompt}.
type Profile struct {
	// Kind is herdr's name for the agent, and the name of the profile's file.
	Kind string `json:"-"`
	// Command is the agent's executable, if that is not named after its kind. herdr chooses its own.
	Command      string   `json:"command"`
	Conversation string   `json:"conversation"`
	Start        []string `json:"start"`
	Resume       []string `json:"resume"`
	Model        []string `json:"model"`
	// AskPermission is passed unless the user passes one of PermissionFlags.
	AskPermission   []string `json:"askPermission"`
	PermissionFlags []string `json:"permissionFlags"`
	// Prompt passes the first message as an argument. Without it, that message is pasted.
	Prompt []string `json:"prompt"`
	// Image attaches {path} in a message. Empty means the bare path.
	Image string `json:"image"`
	// Interrupt and Clear are herdr's key names.
	Interrupt []string `json:"interrupt"`
	Clear     []string `json:"clear"`
	Exit      string   `json:"exit"`
	// SecondEnter is for an agent that takes an Enter which comes with a paste for a new line.
	SecondEnter bool        `json:"secondEnter"`
	Screen      ScreenRules `json:"screen"`
}

// Find is Load with the user's own folder of profiles.
func Find(kind string) (*Profile, error) {
	return Load(kind, filepath.Join(files.UserDir("XDG_CONFIG_HOME", ".config"), "agents"))
}

// Load returns the profile of a kind of agent. The fields in dir/KIND.json, if
// there is such a file, replace the built-in ones.
func Load(kind, dir string) (*Profile, error) {
	if !kindPattern.MatchString(kind) {
		return nil, unknownKind(kind, dir)
	}
	shipped, _ := builtIn.ReadFile("profiles/" + kind + ".json")
	path := filepath.Join(dir, kind+".json")
	own, err := files.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the agent profile: %w", err)
	}
	if shipped == nil && own == nil {
		return nil, unknownKind(kind, dir)
	}
	profile := &Profile{Kind: kind, Command: kind}
	if err := errors.Join(profile.overlay(shipped), profile.overlay(own), profile.check()); err != nil {
		return nil, fmt.Errorf("agent profile %s: %w; correct or remove the file", path, err)
	}
	return profile, nil
}

func (p *Profile) overlay(data []byte) error {
	data = bytes.TrimSpace(data)
	if len(data) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(p)
}

func (p *Profile) check() error {
	switch {
	case !slices.Contains([]string{"", Pinned, CodexRollout}, p.Conversation):
		return fmt.Errorf(`"conversation" is %q, not %q or %q`, p.Conversation, Pinned, CodexRollout)
	case !p.ReadsBox() && len(p.Prompt) == 0:
		return errors.New(`it needs "screen.box" or "prompt", or the agent can't be given its task`)
	}
	return nil
}

func unknownKind(kind, dir string) error {
	shipped, _ := fs.Glob(builtIn, "profiles/*.json")
	own, _ := fs.Glob(os.DirFS(dir), "*.json")
	var kinds []string
	for _, file := range append(shipped, own...) {
		kinds = append(kinds, strings.TrimSuffix(filepath.Base(file), ".json"))
	}
	slices.Sort(kinds)
	return fmt.Errorf("unknown agent %q; choose one of %s", kind, strings.Join(slices.Compact(kinds), ", "))
}

// ReadsBox reports whether the agent's input box can be read. Nothing is typed
// into one that can't.
func (p *Profile) ReadsBox() bool { return p.Screen.Box != "" }

// PastesTask reports whether the agent gets its first message in its box, and not as an argument.
func (p *Profile) PastesTask() bool { return len(p.Prompt) == 0 }

// Launch is what one run of an agent is given.
type Launch struct {
	Conversation string
	// Resume restores Conversation rather than beginning it.
	Resume bool
	Model  string
	// Prompt is one line, for an agent that takes its first message as an argument.
	Prompt string
	// Extra is the user's own arguments.
	Extra []string
}

// Args returns the agent's command-line arguments.
func (p *Profile) Args(l Launch) []string {
	fill := strings.NewReplacer("{conversation}", l.Conversation, "{model}", l.Model, "{prompt}", l.Prompt)
	var args []string
	add := func(wanted bool, template []string) {
		if !wanted {
			return
		}
		for _, arg := range template {
			args = append(args, fill.Replace(arg))
		}
	}
	add(!l.Resume, p.Start)
	add(l.Resume, p.Resume)
	add(!slices.ContainsFunc(l.Extra, p.setsPermissions), p.AskPermission)
	add(l.Model != "", p.Model)
	add(l.Prompt != "", p.Prompt)
	return append(args, l.Extra...)
}

func (p *Profile) setsPermissions(arg string) bool {
	flag, _, _ := strings.Cut(arg, "=")
	return slices.Contains(p.PermissionFlags, flag)
}
