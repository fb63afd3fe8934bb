package steer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/launch"
)

// Steered is the word for an agent that still ran, and was told to carry on.
const Steered = "steered"

const carryOn = "The usage limit has lifted. Carry on where you left off."

// Retry tells each agent that a usage limit halted to carry on, and first resumes
// one that has exited. The results are of those sessions alone.
func Retry(ctx context.Context, sessions []*fleet.Session, text string) ([]fleet.Result, error) {
	text = cmp.Or(text, carryOn)
	if _, err := agent.Message(text); err != nil {
		return nil, err
	}
	if err := fleet.FlagLimits(ctx, sessions); err != nil {
		return nil, err
	}
	limited := slices.DeleteFunc(slices.Clone(sessions), func(s *fleet.Session) bool { return !s.Flags().Limited })
	return fleet.Each(limited, func(s *fleet.Session) fleet.Result {
		word, err := retry(ctx, s, text)
		return fleet.NewResult(s, word, err)
	}), nil
}

func retry(ctx context.Context, s *fleet.Session, text string) (word string, err error) {
	limit := s.LimitInTranscript(ctx)
	word = Steered
	err = Reply(ctx, s, text)
	if fleet.AgentGone(err) {
		if resumed := launch.Resume(ctx, s, false); resumed.Err != nil {
			return "", resumed.Err
		}
		word = launch.Resumed
		err = Reply(ctx, s, text)
	}
	if err != nil {
		return "", err
	}
	return word, errors.Join(s.MarkLimitHandled(ctx, limit), s.ClearLimit(ctx))
}
