package app

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/launch"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/internal/merge/train"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// StartTrainRequest queues pull requests, and says who merges them.
type StartTrainRequest struct {
	Caller
	// Members are sessions, or numbers of pull requests, in order. None means every session that is ready.
	Members []string
	// NoAgent leaves the merging to the user.
	NoAgent bool
	// Agent is the kind of agent that merges. Empty means claude.
	Agent     string
	Model     string
	AgentArgs []string
}

// StartTrain makes a train, and starts the agent that merges it.
func StartTrain(ctx context.Context, request StartTrainRequest) (*report.Trains, error) {
	describesAgent := request.Agent != "" || request.Model != "" || len(request.AgentArgs) > 0
	if request.NoAgent && describesAgent {
		return nil, invalidf("%s starts no agent; leave out %s, %s and what follows --",
			display.Option("no-agent"), display.Option("agent"), display.Option("model"))
	}
	agents, err := request.openFleet(ctx, PlanOptions{})
	if err != nil {
		return nil, err
	}
	var driver train.Driver
	if !request.NoAgent {
		driver = request.driver(agents)
	}
	request.progress("asking the remote")
	started, err := train.In(agents.Manager).Start(ctx, request.Members, driver)
	if err != nil {
		return nil, err
	}
	if len(request.Members) == 0 {
		request.hintLeftOut(ctx, agents.Manager)
	}
	return trainsOf([]ledger.Train{started}, agents.Ledger.Now()), nil
}

// hintLeftOut names the sessions that are ready, and that a train of all ready sessions has left out.
func (r StartTrainRequest) hintLeftOut(ctx context.Context, manager *session.Manager) {
	sessions, _ := manager.Ledger.Sessions(ctx) // The train has started, so a failure here only loses a hint.
	for _, s := range sessions {
		if obstacle := pull.Obstacle(s.Flags.Pull); obstacle != "" && s.Flags.Ready && !s.Foreign {
			r.hint("%s (#%d) is left out: %s.", cmp.Or(s.Name, s.ID), s.Flags.Pull.Number, obstacle)
		}
	}
}

func (r StartTrainRequest) driver(agents *fleet.Fleet) train.Driver {
	return func(ctx context.Context, name, prompt string) (string, error) {
		task := record.Task{Kind: cmp.Or(r.Agent, "claude"), Model: r.Model, Prompt: prompt, Args: r.AgentArgs}
		r.progress("starting " + task.Kind)
		start := launch.Request{StartRequest: session.StartRequest{Name: name}, Task: task}
		started, err := launch.Start(ctx, agents, start)
		if errors.Is(err, launch.ErrKept) {
			return "", err
		}
		if err != nil {
			return "", display.Errorf("%w; or merge them yourself, with %s", err, display.Option("no-agent"))
		}
		return started.ID(), nil
	}
}

// TrainRequest names a train.
type TrainRequest struct {
	Caller
	// Train is an ID such as "t1". Empty means whichever is current.
	Train string
}

// TrainStatus asks the remote, and returns the queue and each member's outcome.
func TrainStatus(ctx context.Context, request TrainRequest) (*report.Trains, error) {
	manager, err := request.open(ctx)
	if err != nil {
		return nil, err
	}
	return request.refreshedTrains(ctx, manager, request.Train)
}

// EndTrain ends a train, and clears its marks. Its session, if it has one, stays.
func EndTrain(ctx context.Context, request TrainRequest) (*report.Trains, error) {
	manager, err := request.open(ctx)
	if err != nil {
		return nil, err
	}
	ended, err := train.In(manager).End(ctx, request.Train)
	if err != nil {
		return nil, err
	}
	return request.refreshedTrains(ctx, manager, ended.ID)
}

func (c Caller) refreshedTrains(ctx context.Context, manager *session.Manager, id string) (*report.Trains, error) {
	c.refreshPullRequests(ctx, manager)
	trains, err := train.In(manager).Status(ctx, id)
	if err != nil {
		return nil, err
	}
	return trainsOf(trains, manager.Ledger.Now()), nil
}

// FinishTrain fast-forwards the main checkout to the work that ended trains have merged.
func FinishTrain(ctx context.Context, caller Caller) (*report.Finish, error) {
	manager, err := caller.open(ctx)
	if err != nil {
		return nil, err
	}
	caller.refreshPullRequests(ctx, manager)
	forward, err := train.In(manager).Finish(ctx)
	if err != nil {
		return nil, err
	}
	return &report.Finish{
		Schema: report.Schema("train-finish"),
		Result: string(forward.Result),
		Text:   forward.Text,
		Branch: forward.Branch,
		From:   forward.From,
		To:     forward.To,
		Done:   forward.Done(),
	}, nil
}

func trainsOf(trains []ledger.Train, now time.Time) *report.Trains {
	return &report.Trains{
		Schema: report.Schema("train"),
		Queued: orEmpty(train.Queued(trains)),
		Trains: convert(trains, func(t ledger.Train) report.Train { return trainOf(t, now) }),
	}
}

func trainOf(t ledger.Train, now time.Time) report.Train {
	state := train.StateOf(t, now)
	shown := report.Train{ID: t.ID, State: string(state), Session: t.Session, Ended: timestamp(t.Ended)}
	if state == train.Offered {
		shown.Offer = train.OfferText
	}
	shown.Members = convert(t.Members, func(member ledger.TrainMember) report.Member {
		return report.Member{
			Session: member.Session,
			Name:    member.Name,
			Request: requestOf(member.Pull),
			Outcome: train.OutcomeOf(member),
			Merging: train.Marked(t, member),
		}
	})
	return shown
}
