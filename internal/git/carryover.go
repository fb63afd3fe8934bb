package git

import "context"

// WithCarryOver returns a context under which one reader of history can leave what it has learnt for
// the next, as when a verdict is followed by a search for the nearest commit. It starts with nothing.
func WithCarryOver(ctx context.Context) context.Context {
	return context.WithValue(ctx, carryOverKey{}, make(chan carriedOver, 1))
}

type carryOverKey struct{}

type carriedOver struct {
	repo   string
	learnt any
}

// CarryOver leaves something for the next TakeOver. Without WithCarryOver it does nothing.
func (r *Repo) CarryOver(ctx context.Context, learnt any) {
	slot, _ := ctx.Value(carryOverKey{}).(chan carriedOver)
	select {
	case slot <- carriedOver{repo: r.CommonDir, learnt: learnt}:
	default:
	}
}

// TakeOver returns what was left about the repository. No other caller gets it until it is left again.
func TakeOver[T any](ctx context.Context, r *Repo) (learnt T, found bool) {
	slot, _ := ctx.Value(carryOverKey{}).(chan carriedOver)
	select {
	case left := <-slot:
		if left.repo == r.CommonDir {
			learnt, found = left.learnt.(T)
		}
	default:
	}
	return learnt, found
}
