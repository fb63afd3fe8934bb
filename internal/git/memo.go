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
	repo string
	list func() (Refs, error)
}

type frozenRefsKey struct{}

// everydayRefs are the namespaces that most commands read. They leave out the refs that keep the trash's commits.
var everydayRefs = []string{
	Heads, Remotes, Carriers, "refs/notes/shepherd/", "refs/shepherd/notes/",
	"refs/shepherd/sessions/", "refs/shepherd/clones/", "refs/shepherd/trash/", "refs/shepherd/journal",
}

// FreezeRefs returns a context under which Refs answers from one listing of the branches and the
// ledger, made when it is first needed. It is for a caller that writes no ref under that context.
func (r *Repo) FreezeRefs(ctx context.Context) context.Context {
	if _, frozenAlready := r.frozenRefsFor(ctx, everydayRefs); frozenAlready {
		return ctx
	}
	list := sync.OnceValues(func() (Refs, error) { return r.Refs(ctx, everydayRefs...) })
	return context.WithValue(ctx, frozenRefsKey{}, frozenRefs{repo: r.CommonDir, list: list})
}

// frozenRefsFor returns the context's listing, if it has one that covers all the prefixes.
func (r *Repo) frozenRefsFor(ctx context.Context, prefixes []string) (frozenRefs, bool) {
	frozen, _ := ctx.Value(frozenRefsKey{}).(frozenRefs)
	outside := func(prefix string) bool { return !isUnderAny(prefix, everydayRefs) }
	return frozen, frozen.repo == r.CommonDir && len(prefixes) > 0 && !slices.ContainsFunc(prefixes, outside)
}

func (f frozenRefs) under(prefixes []string) (Refs, error) {
	all, err := f.list()
	var wanted Refs
	for _, ref := range all {
		if isUnderAny(ref.Name, prefixes) {
			wanted = append(wanted, ref)
		}
	}
	return wanted, err
}

// isUnderAny matches as `git for-each-ref` does: wholly, or up to a slash.
func isUnderAny(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		rest, starts := strings.CutPrefix(name, prefix)
		return starts && (rest == "" || rest[0] == '/' || strings.HasSuffix(prefix, "/"))
	})
}
