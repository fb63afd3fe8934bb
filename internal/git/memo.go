package git

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"
)

// memo holds answers that the parts of one command would otherwise each start a git for.
type memo struct{ answers sync.Map }

type memoKey struct{}

// memoLife is how long an answer is used. It bounds how late a long command, such as
// watch, sees a change that the answer's evidence does not show, as in the user's global config.
const memoLife = 2 * time.Second

// WithMemo returns a context under which a repository is located once, and its config read
// once for as long as its own config file is unchanged. It is for a process that does not
// change its own environment.
func WithMemo(ctx context.Context) context.Context { return context.WithValue(ctx, memoKey{}, &memo{}) }

// answer is one remembered value.
type answer[T any] struct {
	mu       sync.Mutex
	value    T
	evidence string
	expires  time.Time
}

// memoized returns what read last returned for the question, if that is recent and the evidence is the same.
func memoized[T any](ctx context.Context, question, evidence string, read func() (T, error)) (T, error) {
	m, found := ctx.Value(memoKey{}).(*memo)
	if !found {
		return read()
	}
	stored, _ := m.answers.LoadOrStore(question, &answer[T]{})
	a := stored.(*answer[T])
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.evidence == evidence && time.Now().Before(a.expires) {
		return a.value, nil
	}
	value, err := read()
	if err == nil {
		a.value = value
		a.evidence = evidence
		a.expires = time.Now().Add(memoLife)
	}
	return value, err
}

// frozenRefs is one listing that stands in for several.
type frozenRefs struct {
	repo       string
	namespaces []string
	refs       Refs
}

type frozenRefsKey struct{}

// FreezeRefs lists the namespaces once, and returns a context under which Refs answers
// from that listing. It is for a caller that writes no ref.
func (r *Repo) FreezeRefs(ctx context.Context, namespaces ...string) (context.Context, error) {
	refs, err := r.Refs(ctx, namespaces...)
	if err != nil {
		return nil, err
	}
	frozen := frozenRefs{repo: r.CommonDir, namespaces: namespaces, refs: refs}
	return context.WithValue(ctx, frozenRefsKey{}, frozen), nil
}

// fromFrozenRefs answers Refs, if the context has a listing that covers all the prefixes.
func (r *Repo) fromFrozenRefs(ctx context.Context, prefixes []string) (Refs, bool) {
	frozen, _ := ctx.Value(frozenRefsKey{}).(frozenRefs)
	outside := func(prefix string) bool { return !isUnderAny(prefix, frozen.namespaces) }
	if frozen.repo != r.CommonDir || len(prefixes) == 0 || slices.ContainsFunc(prefixes, outside) {
		return nil, false
	}
	unwanted := func(ref Ref) bool { return !isUnderAny(ref.Name, prefixes) }
	return slices.DeleteFunc(slices.Clone(frozen.refs), unwanted), true
}

// isUnderAny matches as `git for-each-ref` does: wholly, or up to a slash.
func isUnderAny(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		return name == prefix || strings.HasPrefix(name, strings.TrimSuffix(prefix, "/")+"/")
	})
}
