// Package fleet ties sessions to the agents in their panes: it finds a session's
// pane, tells what its agent is doing, and closes the pane again.
//
// Two rules hold here and in every package below. A pane is ours only on evidence that
// cannot be reused (see reclaim.go), and text goes only into an empty input box that has
// just been read (see package console).
//
// The commands build on this package: launch starts and resumes agents, steer talks to
// them, archive ends their sessions, and shutdown is down and up. Package pane is the
// interface to herdr and tmux, and package agent knows each agent's screen.
package fleet

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/fleet/scratch"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// Fleet acts on the agents of one repository. With only its Manager set, it reads records but not panes.
type Fleet struct {
	*session.Manager
	Settings Settings
	// Transcripts may be nil.
	Transcripts Transcripts
	// Archiving is told of a session that is being archived, before it goes. It returns what to tell the user.
	Archiving func(ctx context.Context, id string) ([]string, error)
}

// Settings are the user's choices for panes.
type Settings struct {
	// Panes names the multiplexer for new panes, or is "auto".
	Panes        string
	HerdrSession string
	TmuxSession  string
	// CallTimeout limits one call of the multiplexer, and AgentTimeout an agent's start or exit.
	CallTimeout  time.Duration
	AgentTimeout time.Duration
	// PreviewIdle is how long a preview may outlast its agent's work. Zero is for ever.
	PreviewIdle time.Duration
}

// Transcripts reads Claude Code's record of a conversation. What cannot be read gives the zero result.
type Transcripts interface {
	// UsageLimit names the usage limit that is a conversation's last word. No other limit has that name.
	UsageLimit(ctx context.Context, conversation, worktree string) string
	// ShellCommands returns the commands that the agent ran.
	ShellCommands(ctx context.Context, conversation, worktree string) []string
}

// New reads the settings. It calls no multiplexer.
func New(ctx context.Context, manager *session.Manager) (*Fleet, error) {
	config, err := manager.Repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	program, programErr := settings.Panes.Read(config)
	callTimeout, callErr := settings.HerdrTimeout.Read(config)
	agentTimeout, agentErr := settings.AgentTimeout.Read(config)
	previewIdle, previewErr := settings.PreviewIdle.Read(config)
	if err := errors.Join(programErr, callErr, agentErr, previewErr); err != nil {
		return nil, err
	}
	return &Fleet{Manager: manager, Settings: Settings{
		Panes:        program,
		HerdrSession: settings.HerdrSession.Value(config),
		TmuxSession:  settings.TmuxSession.Value(config),
		CallTimeout:  callTimeout,
		AgentTimeout: agentTimeout,
		PreviewIdle:  previewIdle,
	}}, nil
}

// Scratch returns the temp folders of the repository's sessions.
func (f *Fleet) Scratch() scratch.Folders { return scratch.Of(f.Repo) }

// Result is what a command did to one session.
type Result struct {
	Session *Session
	// Word says what was done, such as "sent" or "halted". It is empty if Err is set.
	Word string
	// Note is anything else that the user should know.
	Note string
	Err  error
}

// NewResult returns a result that has the word or, if there is one, the error.
func NewResult(s *Session, word string, err error) Result {
	if err != nil {
		return Result{Session: s, Err: err}
	}
	return Result{Session: s, Word: word}
}

// Each calls do for all the items at once, and returns the results in order. Most of each call's time is spent waiting.
func Each[Item, Out any](items []Item, do func(Item) Out) []Out {
	const mostAtOnce = 64
	results := make([]Out, len(items))
	var group errgroup.Group
	group.SetLimit(mostAtOnce)
	for i, item := range items {
		group.Go(func() error {
			results[i] = do(item)
			return nil
		})
	}
	// No function of the group returns an error.
	_ = group.Wait()
	return results
}
