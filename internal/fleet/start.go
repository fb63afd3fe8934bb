package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// MaxPrompt is the most characters in a task's prompt.
const MaxPrompt = 8000

// Roles are those that only the owner may stop.
var Roles = []string{"orchestrator", "operator"}

// StartRequest describes a new session and its agent.
type StartRequest struct {
	session.StartRequest
	Task
	// Here uses the main checkout, and makes no branch or worktree.
	Here bool
	// Flags are those that the session starts with.
	Flags ledger.Flags
	// Derived marks a Name that nobody chose.
	Derived bool

	// stack is what a relaunched session was built on, if that parent has gone.
	stack session.Stack
}

// check refuses all that it can before anything is made.
func (r *StartRequest) check(repo *git.Repo) (*agent.Profile, error) {
	profile, err := loadProfile(r.Kind)
	if err != nil {
		return nil, err
	}
	r.Prompt, r.Issue = strings.TrimSpace(herdr.PlainText(r.Prompt)), strings.TrimSpace(herdr.PlainText(r.Issue))
	const restOfMessage = 10_000 // the images' paths and the plan's instructions
	switch length := utf8.RuneCountInString(r.Prompt); {
	case length == 0:
		return nil, errors.New("the prompt is empty; give the task with --prompt or --prompt-file")
	case length > MaxPrompt:
		return nil, fmt.Errorf("the prompt has %d characters, and the limit is %d; put the details in a file, and name that file", length, MaxPrompt)
	case len(r.Prompt)+len(r.Issue) > agent.MaxMessage-restOfMessage:
		return nil, fmt.Errorf("the prompt and --issue are over %d bytes together; name the issue instead of quoting it", agent.MaxMessage-restOfMessage)
	case r.Role != "" && !slices.Contains(Roles, r.Role):
		return nil, fmt.Errorf("--role is %q; use %s", r.Role, strings.Join(Roles, " or "))
	case strings.HasPrefix(r.Model, "-") || strings.ContainsFunc(r.Model+strings.Join(r.Args, ""), unicode.IsControl):
		return nil, errors.New("the model starts with a dash, or an argument for the agent has a line break or a tab; herdr cannot pass that")
	case r.Here && (r.From != "" || r.Branch != ""):
		return nil, errors.New("--here uses the main checkout as it is; leave out --from, --branch and --pr")
	case r.Here && repo.Root == repo.CommonDir:
		return nil, errors.New("this repository has no main checkout; leave out --here")
	}
	if r.Name == "" {
		r.Name, r.Derived = cmp.Or(r.Branch, nameFrom(r.Prompt)), true
	}
	return profile, nil
}

// Start makes a session, starts an agent in a pane of its own, and gives it its
// task. A failure undoes all of that, unless the agent may have the task: then the error is an ErrKept.
func (f *Fleet) Start(ctx context.Context, request StartRequest) (*Seat, error) {
	profile, err := request.check(f.Repo)
	if err != nil {
		return nil, err
	}
	images, err := readImages(request.Images)
	if err != nil {
		return nil, err
	}
	server, err := f.runningServer(ctx)
	if err != nil {
		return nil, err
	}
	request.PID = os.Getpid() // until the agent holds the lease
	entry, abandon, err := f.makeSession(ctx, request)
	if err != nil {
		return nil, err
	}
	s := &Seat{Entry: entry, Agent: &Record{Task: request.Task}, fleet: f}
	if request.From != "" || request.Branch != "" {
		s.Agent.From, s.Agent.Branch = entry.Tip, request.Branch
	}
	if profile.Conversation == agent.Pinned {
		s.Agent.Conversation = uuid.NewString()
	}
	err = s.Lock(ctx, "agent", func() error {
		if err := s.prepare(ctx, request, images); err != nil {
			return err
		}
		return s.begin(ctx, server, profile)
	})
	switch {
	case err == nil:
		return s, nil
	case !s.prompted:
		return nil, errors.Join(err, s.takeBack(context.WithoutCancel(ctx), abandon))
	case ctx.Err() != nil:
		err = errors.New("interrupted") // running it again would start a second agent
	}
	return nil, fmt.Errorf("%w; session %s %w: see `git shepherd attach %[2]s`, or `git shepherd archive %[2]s --discard`", err, s.ID(), ErrKept)
}

// ErrKept is in the error of a start that failed too late to be undone.
var ErrKept = errors.New("is kept, since its agent may have the prompt")

// takeBack undoes a start whose agent has no task.
func (s *Seat) takeBack(ctx context.Context, abandon func(context.Context) error) error {
	s.dropPane(ctx)
	if err := errors.Join(s.removeUploads(), s.removeFiles(), abandon(ctx)); err != nil {
		return err // a sweep takes the temp folder
	}
	return removeTemp(s.fleet.tempDir(s.ID()))
}

func (f *Fleet) makeSession(ctx context.Context, request StartRequest) (sweep.Entry, func(context.Context) error, error) {
	if request.Here {
		return f.startHere(ctx, request.StartRequest)
	}
	started, err := f.Manager.Start(ctx, request.StartRequest)
	if err != nil {
		return sweep.Entry{}, nil, err
	}
	return started.Entry, started.Abandon, nil
}

func (s *Seat) prepare(ctx context.Context, request StartRequest, images []image) error {
	if request.Derived {
		request.Flags.NamedAfter = s.Branch
	}
	if request.stack.Parent != "" {
		if err := s.fleet.SetStack(s.ID(), request.stack); err != nil {
			return err
		}
	}
	return errors.Join(SetFlags(ctx, s.fleet.Manager, s.Entry, request.Flags), s.keepImages(images))
}

// SetFlags gives a session that has just started its flags, and keeps its plan and uploads out of commits.
func SetFlags(ctx context.Context, m *session.Manager, e sweep.Entry, flags ledger.Flags) error {
	if flags != e.Session.Flags {
		flagged, err := m.Ledger.Update(ctx, e.Session.ID, "flag", func(lease *ledger.Lease) bool {
			lease.Flags = flags
			return true
		})
		if err != nil {
			return err
		}
		*e.Session = flagged
	}
	return m.Repo.Exclude("/.shepherd-*")
}

// begin launches the agent, and gives it its first message.
func (s *Seat) begin(ctx context.Context, server Server, profile *agent.Profile) error {
	paths, err := s.placeImages()
	if err != nil {
		return err
	}
	message, err := agent.Message(profile.Attach(s.taskText(), paths))
	if err != nil {
		return err
	}
	if !profile.ReadsBox() {
		if message, err = s.oneLine(message); err == nil {
			_, err = s.launch(ctx, server, agent.Launch{Prompt: message})
			s.prompted = s.prompted && (err == nil || !s.Agent.Pane.vacant())
		}
		return err
	}
	pane, err := s.launch(ctx, server, agent.Launch{})
	if err != nil {
		return err
	}
	earlier := s.rollouts(profile)
	if err := s.deliver(ctx, pane, message); err != nil {
		return fmt.Errorf("the prompt could not be delivered: %w", err)
	}
	if profile.Conversation == agent.CodexRollout {
		// Finding none is no failure: resume looks again.
		_, _ = poll(ctx, 50*time.Millisecond, s.fleet.agentTimeout/6, func() (bool, error) { return s.findRollout(profile, earlier), nil })
	}
	return s.save()
}

func (s *Seat) taskText() string {
	text := s.Agent.Prompt
	if s.Agent.Issue != "" {
		text += "\n\nThe issue: " + s.Agent.Issue
	}
	if s.Session.Flags.Plan.Phase == ledger.Planning {
		text += "\n\nPlan before you change anything. Write the plan to " + s.PlanFile() +
			", then stop and wait: you will be told when it is approved."
	}
	return text
}

// PlanName is the plan of a session that has a worktree of its own.
const PlanName = ".shepherd-plan.md"

// PlanFile is where the agent of a session with a plan gate writes its plan.
func (s *Seat) PlanFile() string {
	if s.Here() {
		return filepath.Join(s.Worktree, ".shepherd-plan-"+s.ID()+".md")
	}
	return filepath.Join(s.Worktree, PlanName)
}

// oneLine returns a message that herdr can type as an argument: a longer one goes in a file.
func (s *Seat) oneLine(message string) (string, error) {
	const longest = 500 // a terminal may take no more than 1,024 bytes in a line
	if len(message) <= longest && !strings.ContainsFunc(message, unicode.IsControl) {
		return message, nil
	}
	path := filepath.Join(s.uploadsDir(), "task.md")
	return "Your task is in the file " + path + ". Read it, and carry it out.", files.Write(path, []byte(message+"\n"), 0o600)
}

func (s *Seat) rollouts(profile *agent.Profile) []string {
	if profile.Conversation != agent.CodexRollout {
		return nil
	}
	return agent.CodexConversations(s.Worktree, s.Session.Created.Add(-time.Second))
}

// findRollout records the one conversation in the session's folder that is not among earlier.
func (s *Seat) findRollout(profile *agent.Profile, earlier []string) bool {
	found := slices.DeleteFunc(s.rollouts(profile), func(id string) bool { return slices.Contains(earlier, id) })
	if len(found) == 1 {
		s.Agent.Conversation = found[0]
	}
	return len(found) == 1
}

// dropPane closes the pane of a launch that failed, even if herdr no longer answers.
func (s *Seat) dropPane(ctx context.Context) {
	if s.HasPane() && s.closePane(ctx) != nil && s.HasPane() {
		_ = leftover.Signal(s.Agent.Pane.Shell, syscall.SIGHUP) // herdr closes a pane whose shell has ended
	}
}
