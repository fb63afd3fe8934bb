package safety

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
	"github.com/gitshepherd/git-shepherd/sweep"
)

const keep = 30 * 24 * time.Hour

// work is a commit or an uncommitted file that somebody made.
type work struct {
	clone   *testrepo.Repo
	session string
	commit  string
	file    string // the word in it
	ignored bool
	// mayGoAfter is when its time in the trash is over. It is zero unless the work may expire at all.
	mayGoAfter time.Time
}

// model plays two clones and a forge. What has landed it knows from having merged it, not from the product.
type model struct {
	t        *rapid.T
	now      time.Time
	clones   []*testrepo.Repo
	forge    *testrepo.Repo
	works    []*work
	landed   map[string]bool
	squashes []string
	seen     map[string]int

	clone *testrepo.Repo // the one that acts in this step
	*session.Manager
}

func (m *model) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *model) dated(r *testrepo.Repo) *testrepo.Repo {
	return r.With(fmt.Sprintf("GIT_COMMITTER_DATE=@%d +0000", m.now.Unix()))
}

// actions is played in shuffled rounds. Its own order is the life of a session.
var actions = strings.Fields(`start commit edit push squash fetch release reap start commit push release reap delete fetch wait reap
	start commit rebase revert sync fetch wait reap discard wait undo`)

func (m *model) step(action string) {
	m.clone = m.clones[rapid.SampledFrom([]int{0, 0, 0, 1}).Draw(m.t, "clone")]
	var err error
	m.Manager, err = session.Open(context.Background(), m.clone.Dir)
	m.must(err)
	m.now = m.now.Add(time.Second)
	m.Ledger.Now = func() time.Time { return m.now }
	entries, err := m.Sweeper.Entries(context.Background())
	m.must(err)
	sessions := slices.DeleteFunc(entries, func(e sweep.Entry) bool { return e.Worktree == "" })
	if m.t.Log(action); len(sessions) == 0 && action != "undo" && action != "wait" {
		action = "start"
	}
	if !m.inRepository(action) {
		m.inSession(action, rapid.SampledFrom(sessions).Draw(m.t, "session"))
	}
}

func (m *model) inRepository(action string) bool {
	ctx := context.Background()
	switch action {
	case "start":
		started, err := m.Start(ctx, session.StartRequest{})
		m.must(err)
		m.inSession(rapid.SampledFrom([]string{"commit", "commit", "edit"}).Draw(m.t, "first"), started.Entry)
	case "fetch":
		m.must(m.Fetch(ctx, ""))
	case "sync":
		_, _, err := m.Sync(ctx, "")
		m.must(err)
	case "wait":
		m.now = m.now.Add(rapid.SampledFrom([]time.Duration{25 * time.Hour, keep + time.Hour}).Draw(m.t, "time"))
	case "revert":
		if len(m.squashes) > 0 {
			m.dated(m.forge).Sh(`git revert --no-edit ` + rapid.SampledFrom(m.squashes).Draw(m.t, "squash") + ` || git reset -q --hard; git push -q origin main`)
		}
	case "reap":
		m.reap()
	case "undo":
		m.undo()
	default:
		return false
	}
	return true
}

func (m *model) inSession(action string, e sweep.Entry) {
	tree, n := m.dated(m.clone.At(e.Worktree)), len(m.works)
	made := &work{clone: m.clone, session: e.Session.ID}
	switch action {
	case "commit":
		name := rapid.SampledFrom([]string{fmt.Sprint("file", n), "shared"}).Draw(m.t, "file")
		tree.Write(name, fmt.Sprintln("committed", n))
		made.commit = tree.Sh(`git add ` + name + `; git commit -qm work; git rev-parse HEAD`)
		m.works = append(m.works, made)
	case "edit":
		name := rapid.SampledFrom([]string{"ignored/", "ignored/", "note"}).Draw(m.t, "file")
		made.file, made.ignored = fmt.Sprint("precious-", n), name == "ignored/"
		tree.Write(fmt.Sprint(name, n), made.file+"\n", "node_modules/rebuildable", "")
		m.works = append(m.works, made)
	case "push":
		tree.Git("push", "-q", "-u", "origin", "HEAD")
	case "delete":
		m.clone.Origin.Git("update-ref", "-d", "refs/heads/"+e.Branch)
	case "squash", "rebase":
		tree.Git("push", "-q", "-u", "origin", "HEAD")
		m.merge(action, e.Branch)
	case "release":
		_, err := m.Release(context.Background(), e, false)
		m.must(err)
	case "discard":
		before := stateOf(m.clone)
		outcome, err := m.Sweeper.Discard(context.Background(), e.Name())
		m.must(err)
		m.removed(outcome, before, true)
	}
}

func (m *model) merge(how, branch string) {
	forge := m.dated(m.forge)
	commits := strings.Fields(forge.Sh(`git fetch -qp; git rev-list main..origin/` + branch))
	command := "git merge -q --squash origin/" + branch + " && git commit -qm squash"
	if how == "rebase" {
		command = "git cherry-pick -x main..origin/" + branch
	}
	if head := forge.Sh(`if { ` + command + `; } >/dev/null; then git push -q origin main :` + branch + `; git rev-parse HEAD
		else git cherry-pick --quit; git reset -q --hard origin/main; fi`); head != "" {
		m.squashes = append(m.squashes, head)
		for _, commit := range commits {
			m.landed[commit] = true
		}
	}
}

func (m *model) reap() {
	policy := &m.Sweeper.Policy
	policy.History, policy.IncludeUnpushed = rapid.Bool().Draw(m.t, "history"), rapid.Bool().Draw(m.t, "unpushed")
	before := stateOf(m.clone)
	dry, err := m.Reap(context.Background(), true)
	m.must(err)
	outcome, err := m.Reap(context.Background(), false)
	m.must(err)
	if !slices.EqualFunc(dry.Reaped, outcome.Reaped, func(a, b sweep.Entry) bool { return a.Name() == b.Name() && a.Tip == b.Tip }) {
		m.t.Fatalf("the dry run named %v, but the run took %v", dry.Reaped, outcome.Reaped)
	}
	m.removed(outcome, before, false)
}

// removed starts the clock on what may expire, and sometimes undoes the run at once.
func (m *model) removed(outcome sweep.Outcome, before string, discarded bool) {
	if len(outcome.Failed)+len(outcome.Warnings) > 0 {
		m.t.Fatalf("%+v %v", outcome.Failed, outcome.Warnings)
	}
	for _, e := range outcome.Reaped {
		m.seen[fmt.Sprint("discarded ", discarded)]++
		for _, w := range m.works {
			if w.clone == m.clone && w.session == e.Name() && (discarded || w.ignored) {
				w.mayGoAfter = m.now.Add(keep)
			}
		}
	}
	if outcome.Run != "" && rapid.IntRange(0, 2).Draw(m.t, "undo") == 2 {
		if m.undo(); stateOf(m.clone) != before {
			m.t.Fatalf("before:\n%s\nafter undo:\n%s", before, stateOf(m.clone))
		}
	}
}

func (m *model) undo() {
	result, err := m.Sweeper.Undo(context.Background(), "", "")
	if !errors.Is(err, sweep.ErrNothingToUndo) {
		m.must(err)
	}
	for _, item := range result.Items {
		m.must(item.Err)
		m.seen["restored"]++
		for _, w := range m.works {
			if w.clone == m.clone && w.session == item.Session {
				w.mayGoAfter = time.Time{}
			}
		}
	}
}

func (m *model) checkNothingIsLost() {
	// A remote-tracking branch may be stale, so it does not count as keeping a commit.
	here := m.clone.Sh(`git fsck --strict --no-dangling; git rev-list --exclude='refs/remotes/*' --all`)
	files := preciousFiles(m.clone)
	for _, w := range m.works {
		expired := !w.mayGoAfter.IsZero() && m.now.After(w.mayGoAfter)
		switch {
		case w.clone != m.clone || expired:
		case w.file != "" && !slices.Contains(files, w.file):
			m.t.Fatalf("the file %s of %s is gone", w.file, w.session)
		case w.commit != "" && !m.landed[w.commit] && !strings.Contains(here, w.commit):
			m.t.Fatalf("the commit %s of %s is unreachable", w.commit, w.session)
		}
	}
}

func TestRandomSequencesLoseNothing(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		first := testrepo.New(t)
		m := &model{t: t, now: time.Now(), clones: []*testrepo.Repo{first, first.Clone()}, forge: first.Clone(), landed: map[string]bool{}, seen: seen}
		for range 2 {
			for _, action := range rapid.Permutation(actions).Draw(t, "actions") {
				m.step(action)
				m.checkNothingIsLost()
			}
		}
	})
	if t.Log(seen); len(seen) < 3 {
		t.Errorf("the sequences must reap, discard and restore something")
	}
}
