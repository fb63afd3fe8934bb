package landed

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// WithMemory returns a context under which each call builds on what the calls before it have
// read from git, which changes only their speed. It is for several questions in a row, such as
// [Judge] and then [Nearest]. A verdict that permits a deletion needs a context that is new.
func WithMemory(ctx context.Context) context.Context {
	return context.WithValue(ctx, memoryKey{}, make(memory, 1))
}

type memoryKey struct{}

// memory holds facts while no call uses them. A call that finds it empty starts from nothing.
type memory chan remembered

type remembered struct {
	repo  string
	facts *history.Facts
}

// borrowFacts returns facts for one call's own use, and what hands them on when that call is done.
func borrowFacts(ctx context.Context, repo *git.Repo) (facts *history.Facts, handOn func()) {
	held, _ := ctx.Value(memoryKey{}).(memory)
	facts = history.NewFacts()
	select {
	case earlier := <-held:
		if earlier.repo == repo.CommonDir {
			facts = earlier.facts
		}
	default:
	}
	return facts, func() {
		select {
		case held <- remembered{repo: repo.CommonDir, facts: facts}:
		default:
		}
	}
}
