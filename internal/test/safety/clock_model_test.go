package safety

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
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
	word    string // that marks the file
	ignored bool
	// mayGoAfter is when its time in the trash is over. It is zero unless the work may expire at all.
	mayGoAfter time.Time
}

// clockModel plays two clones and a forge over months. It calls the product in process, to move its clock.
// What has landed it knows from having merged it, not from the product.
type clockModel struct {
	t        *rapid.T
	ctx      context.Context
	now      time.Time
	clones   []*testrepo.Repo
	forge    *testrepo.Repo
	works    []*work
	landed   map[string]bool
	squashes []string
	seen     map[string]int

	// clone and manager are those that act in this step.
	clone   *testrepo.Repo
	manager *session.Manager
}

// lifeOfASession is played in shuffled rounds.
var lifeOfASession = strings.Fields(`
	start commit edit push squash fetch release reap
	start commit push release reap delete fetch wait reap
	start commit rebase revert sync fetch wait reap discard wait undo`)

// harmless actions remove nothing from a clone, and are not the product's.
var harmless = []string{"commit", "edit", "push", "delete", "squash", "rebase", "revert", "wait"}

func TestRandomSequencesExpireOnlyWhatMayGo(t *testing.T) {
	testrepo.Slow(t)
	t.Parallel()
	ctx := t.Context()
	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		first := testrepo.New(t)
		m := &clockModel{
			t:      t,
			ctx:    ctx,
			now:    time.Now(),
			clones: []*testrepo.Repo{first, first.Clone()},
			forge:  first.Clone(),
			landed: map[string]bool{},
			seen:   seen,
		}
		for range 2 {
			for _, action := range rapid.Permutation(lifeOfASession).Draw(t, "actions") {
				m.step(action)
				if !slices.Contains(harmless, action) {
					m.checkNothingIsLost()
				}
			}
		}
		for _, clone := range m.clones {
			m.clone = clone
			m.checkNothingIsLost()
		}
	})
	t.Log(seen)
	if len(seen) < 3 {
		t.Errorf("the sequences must reap, discard and restore something")
	}
}

func (m *clockModel) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *clockModel) dated(r *testrepo.Repo) *testrepo.Repo {
	return r.With(fmt.Sprintf("GIT_COMMITTER_DATE=@%d +0000", m.now.Unix()))
}

func (m *clockModel) state() string {
	return stateOf(m.clone, m.clone.Dir+".worktrees", "refs/heads", "refs/shepherd/sessions")
}

func (m *clockModel) step(action string) {
	m.t.Log(action)
	m.clone = m.clones[rapid.SampledFrom([]int{0, 0, 0, 1}).Draw(m.t, "clone")]
	m.now = m.now.Add(time.Second)
	manager, err := session.Open(m.ctx, m.clone.Dir)
	m.must(err)
	manager.Ledger.Now = func() time.Time { return m.now }
	m.manager = manager

	entries, err := manager.Sweeper.Entries(m.ctx)
	m.must(err)
	sessions := slices.DeleteFunc(entries, func(e sweep.Entry) bool { return e.Worktree == "" })
	if len(sessions) == 0 && action != "undo" && action != "wait" {
		action = "start"
	}

	switch action {
	case "start":
		started, err := manager.Start(m.ctx, session.StartRequest{})
		m.must(err)
		m.inSession(rapid.SampledFrom([]string{"commit", "commit", "edit"}).Draw(m.t, "first"), started.Entry)
	case "fetch":
		m.must(manager.Fetch(m.ctx, ""))
	case "sync":
		_, _, err := manager.Sync(m.ctx, "")
		m.must(err)
	case "wait":
		m.now = m.now.Add(rapid.SampledFrom([]time.Duration{25 * time.Hour, keep + time.Hour}).Draw(m.t, "time"))
	case "revert":
		m.revert()
	case "reap":
		m.reap()
	case "undo":
		m.undo()
	default:
		m.inSession(action, rapid.SampledFrom(sessions).Draw(m.t, "session"))
	}
}

func (m *clockModel) inSession(action string, e sweep.Entry) {
	tree := m.dated(m.clone.At(e.Worktree))
	serial := len(m.works)
	made := &work{clone: m.clone, session: e.Session.ID}
	switch action {
	case "commit":
		name := rapid.SampledFrom([]string{fmt.Sprint("file", serial), "shared"}).Draw(m.t, "file")
		tree.Write(name, fmt.Sprintln("committed", serial))
		made.commit = tree.Sh(`git add ` + name + `; git commit -qm work; git rev-parse HEAD`)
		m.works = append(m.works, made)
	case "edit":
		name := rapid.SampledFrom([]string{"ignored/", "ignored/", "note"}).Draw(m.t, "file")
		made.word = fmt.Sprint("precious-", serial)
		made.ignored = name == "ignored/"
		tree.Write(fmt.Sprint(name, serial), made.word+"\n", "node_modules/rebuildable", "")
		m.works = append(m.works, made)
	case "push":
		tree.Git("push", "-q", "-u", "origin", "HEAD")
	case "delete":
		m.clone.Origin.Git("update-ref", "-d", "refs/heads/"+e.Branch)
	case "squash":
		m.merge(tree, e.Branch, `git merge -q --squash origin/$branch && git commit -qm squash`)
	case "rebase":
		m.merge(tree, e.Branch, `git cherry-pick -x main..origin/$branch`)
	case "release":
		_, err := m.manager.Release(m.ctx, e, false)
		m.must(err)
	case "discard":
		before := m.state()
		outcome, err := m.manager.Sweeper.Discard(m.ctx, e.Name())
		m.must(err)
		m.removed(outcome, before, true)
	}
}

func (m *clockModel) merge(tree *testrepo.Repo, branch, command string) {
	tree.Git("push", "-q", "-u", "origin", "HEAD")
	forge := m.dated(m.forge).With("branch=" + branch)
	commits := strings.Fields(forge.Sh(`git fetch -qp; git rev-list main..origin/$branch`))
	if testrepo.Run(m.t, forge.Command("sh", "-c", command)).Code != 0 {
		forge.Sh(`git cherry-pick --quit; git reset -q --hard origin/main`)
		return
	}
	m.squashes = append(m.squashes, forge.Sh(`git push -q origin main :$branch; git rev-parse HEAD`))
	for _, commit := range commits {
		m.landed[commit] = true
	}
}

func (m *clockModel) revert() {
	if len(m.squashes) == 0 {
		return
	}
	squash := rapid.SampledFrom(m.squashes).Draw(m.t, "squash")
	m.dated(m.forge).Sh(`git revert --no-edit ` + squash + ` || git reset -q --hard; git push -q origin main`)
}

func (m *clockModel) reap() {
	m.manager.Sweeper.Policy.History = rapid.Bool().Draw(m.t, "history")
	m.manager.Sweeper.Policy.IncludeUnpushed = rapid.Bool().Draw(m.t, "unpushed")
	before := m.state()
	dry, err := m.manager.Reap(m.ctx, true)
	m.must(err)
	outcome, err := m.manager.Reap(m.ctx, false)
	m.must(err)
	same := func(a, b sweep.Entry) bool { return a.Name() == b.Name() && a.Tip == b.Tip }
	if !slices.EqualFunc(dry.Reaped, outcome.Reaped, same) {
		m.t.Fatalf("the dry run named %v, but the run took %v", dry.Reaped, outcome.Reaped)
	}
	m.removed(outcome, before, false)
}

// removed starts the clock on what may expire, and sometimes undoes the run at once.
func (m *clockModel) removed(outcome sweep.Outcome, before string, discarded bool) {
	if len(outcome.Failed)+len(outcome.Warnings) > 0 {
		m.t.Fatalf("%+v %v", outcome.Failed, outcome.Warnings)
	}
	for _, e := range outcome.Reaped {
		m.seen[fmt.Sprint("discarded ", discarded)]++
		for _, w := range m.worksOf(e.Name()) {
			if discarded || w.ignored {
				w.mayGoAfter = m.now.Add(keep)
			}
		}
	}
	if outcome.Run == "" || rapid.IntRange(0, 2).Draw(m.t, "undo") != 2 {
		return
	}
	m.undo()
	if after := m.state(); after != before {
		m.t.Fatalf("before:\n%s\nafter undo:\n%s", before, after)
	}
}

func (m *clockModel) worksOf(session string) []*work {
	return slices.DeleteFunc(slices.Clone(m.works), func(w *work) bool {
		return w.clone != m.clone || w.session != session
	})
}

func (m *clockModel) undo() {
	result, err := m.manager.Sweeper.Undo(m.ctx, "", "")
	if !errors.Is(err, sweep.ErrNothingToUndo) {
		m.must(err)
	}
	for _, item := range result.Items {
		m.must(item.Err)
		m.seen["restored"]++
		for _, w := range m.worksOf(item.Session) {
			w.mayGoAfter = time.Time{}
		}
	}
}

func (m *clockModel) checkNothingIsLost() {
	// A remote-tracking branch may be stale, so it does not count as keeping a commit.
	here := m.clone.Sh(`git fsck --strict --no-dangling; git rev-list --exclude='refs/remotes/*' --all`)
	words := preciousWords(m.clone, filepath.Dir(m.clone.Dir))
	for _, w := range m.works {
		expired := !w.mayGoAfter.IsZero() && m.now.After(w.mayGoAfter)
		switch {
		case w.clone != m.clone || expired:
		case w.word != "" && !slices.Contains(words, w.word):
			m.t.Fatalf("the file %s of %s is gone", w.word, w.session)
		case w.commit != "" && !m.landed[w.commit] && !strings.Contains(here, w.commit):
			m.t.Fatalf("the commit %s of %s is unreachable", w.commit, w.session)
		}
	}
}
