// Package launch starts agents in panes: with a new session, or again with their conversation.
package launch

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const (
	// maxPrompt is the most characters in a task's prompt.
	maxPrompt = 8000
	// maxTask leaves room in the first message for the images' paths and the plan's instructions.
	maxTask = agent.MaxMessage - 10_000
)

// roles are those of agents that only the owner may stop.
var roles = []string{"orchestrator", "operator"}

// Request describes a new session and its agent.
type Request struct {
	session.StartRequest
	record.Task
	// Here uses the main checkout, and makes no branch or worktree.
	Here bool
	// Flags are those that the session starts with.
	Flags ledger.Flags
	// DerivedName marks a Name that nobody chose.
	DerivedName bool
	// Stack is what a relaunched session was built on, if that parent has gone.
	Stack session.Stack
}

// Check refuses all that it can before anything is made.
func (r Request) Check(repo *git.Repo) error {
	if _, err := agent.Find(r.Kind); err != nil {
		return err
	}
	if err := r.completed().checkText(); err != nil {
		return err
	}
	here := display.Option("here")
	switch {
	case r.Role != "" && !slices.Contains(roles, r.Role):
		return display.Errorf("%s is %q; use %s", display.Option("role"), r.Role, strings.Join(roles, " or "))
	case strings.HasPrefix(r.Model, "-") || strings.ContainsFunc(r.Model+strings.Join(r.Args, ""), unicode.IsControl):
		return errors.New("the model starts with a dash, or an argument for the agent has a line break or a tab; " +
			"that cannot be typed into a pane")
	case r.Here && (r.From != "" || r.Branch != ""):
		return display.Errorf("%s uses the main checkout as it is; leave out %s, %s and %s",
			here, display.Option("from"), display.Option("branch"), display.Option("pr"))
	case r.Here && repo.Root == repo.CommonDir:
		return display.Errorf("this repository has no main checkout; leave out %s", here)
	}
	return nil
}

func (r Request) checkText() error {
	switch length := utf8.RuneCountInString(r.Prompt); {
	case length == 0:
		return display.Errorf("the prompt is empty; give the task with %s", display.Option("prompt"))
	case length > maxPrompt:
		return display.Errorf(
			"the prompt has %d characters, and the limit is %d; put the details in a file, and name that file",
			length, maxPrompt)
	case len(r.Prompt)+len(r.Issue) > maxTask:
		return display.Errorf("the prompt and %s are over %d bytes together; name the issue instead of quoting it",
			display.Option("issue"), maxTask)
	}
	return nil
}

// completed returns the request with its text as it will be sent, and with a name.
func (r Request) completed() Request {
	r.Prompt = strings.TrimSpace(herdr.PlainText(r.Prompt))
	r.Issue = strings.TrimSpace(herdr.PlainText(r.Issue))
	if r.Name == "" {
		r.Name = cmp.Or(r.Branch, session.NameFromPrompt(r.Prompt))
		r.DerivedName = true
	}
	return r
}
