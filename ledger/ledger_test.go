package ledger

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

func open(t *testing.T) (*is.I, *testrepo.Repo, *Ledger) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	l, err := Open(t.Context(), r.Dir)
	is.NoErr(err)
	return is, r, l
}

func TestConcurrentWritesAllSurvive(t *testing.T) {
	is, _, l := open(t)
	_, err := l.Create(t.Context(), Lease{ID: "zz99"}, false)
	is.NoErr(err)
	const writers = 12
	errs := make([]error, writers)
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			s, createErr := l.Create(t.Context(), Lease{ID: fmt.Sprintf("aa%02d", i)}, false)
			_, releaseErr := l.Release(t.Context(), s, "")
			_, updateErr := l.Update(t.Context(), "zz99", "rename", func(lease *Lease) bool {
				lease.Name += "x"
				return true
			})
			errs[i] = errors.Join(createErr, releaseErr, updateErr)
		})
	}
	group.Wait()
	is.NoErr(errors.Join(errs...))
	sessions, err := l.Sessions(t.Context())
	is.NoErr(err)
	for _, s := range sessions[:writers] {
		is.True(s.Released != nil)
	}
	is.Equal(sessions[writers].Name, strings.Repeat("x", writers))
}

func TestCreateOverwritesNothing(t *testing.T) {
	is, r, l := open(t)
	lease := Lease{ID: "aa11", Branch: "main", Start: r.Commit("second")}
	_, err := l.Create(t.Context(), lease, true)
	is.True(errors.Is(err, ErrTaken))
	is.Equal(r.Git("for-each-ref", "refs/shepherd"), "")
	_, err = l.Create(t.Context(), lease, false)
	is.NoErr(err)
	_, err = l.Create(t.Context(), lease, false)
	is.True(errors.Is(err, ErrTaken))
}

func TestIDs(t *testing.T) {
	is, r, l := open(t)
	next := func() string {
		ids, err := l.IDs(t.Context(), "shepherd/")
		is.NoErr(err)
		return ids.Next("seed")
	}
	first := next()
	r.Git("branch", "shepherd/"+first)
	is.Equal(next(), first) // a local branch takes no ID
	r.Git("update-ref", "refs/remotes/my/remote/shepherd/"+first+"-name", "main")
	is.True(next() != first)

	ids := &IDs{taken: map[string]bool{}}
	seen := map[string]bool{}
	for range 60_000 { // more than there are short ones
		id := ids.Next("")
		is.True(ValidID(id))
		is.True(!seen[id])
		seen[id] = true
	}
}

// These records are what version 1 wrote. Every later version must read them.
const (
	leaseV1 = `{"version":1,"id":"bk79","name":"fix","branch":"shepherd/bk79-fix","base":"refs/remotes/origin/main",
		"start":"","clone":"0123456789ab","host":"box",
		"holder":{"pid":7,"start":"42","host":"box","boot":"b","pid_namespace":"n"},
		"created":"2026-01-02T03:04:05Z","renewed":"2026-01-02T04:04:05Z"}`
	releaseV1 = `{"version":1,"time":"2026-01-03T00:00:00Z"}`
	runV1     = `{"version":1,"run":"20260104-000000-abcd","sequence":3,"time":"2026-01-04T00:00:00Z","action":"reap",
		"items":[{"branch":"x","unproved":true,"undo":"restored"}]}`
)

func TestVersion1WrittenWithPlainGit(t *testing.T) {
	is, r, l := open(t)
	store := func(ref, name, record string) {
		blob := r.GitWith("\ufeff"+record+"\r\n", "hash-object", "-w", "--stdin")
		tree := r.GitWith("100644 blob "+blob+"\t"+name+"\n", "mktree")
		r.Git("update-ref", ref, r.Git("commit-tree", "-m", "record", tree))
	}
	store("refs/shepherd/sessions/bk79", "lease.json", leaseV1)
	store("refs/shepherd/trash/20260104-000000-abcd", "run.json", runV1)
	r.Git("notes", "--ref=shepherd/released", "add", "-m", releaseV1, "refs/shepherd/sessions/bk79")
	r.Write(".git/shepherd/clone", "0123456789ab\r\n")
	r.Write(".git/shepherd/local/bk79/session.json", `{"version":1,"worktree":"/w"}`)

	s, err := l.Session(t.Context(), "bk79")
	is.NoErr(err)
	created := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	is.Equal(s.Lease, Lease{
		ID: "bk79", Name: "fix", Branch: "shepherd/bk79-fix", Base: "refs/remotes/origin/main",
		Clone: "0123456789ab", Host: "box",
		Holder:  &Holder{PID: 7, Start: "42", Host: "box", Boot: "b", Namespace: "n"},
		Created: created, Renewed: created.Add(time.Hour),
	})
	is.True(!s.Foreign)
	is.Equal(s.Released.Time.Day(), 3)
	local, err := l.Local("bk79")
	is.NoErr(err)
	is.Equal(local.Worktree, "/w")
	runs, err := l.Runs(t.Context(), "")
	is.NoErr(err)
	is.Equal(runs[0].Items, []Item{{Branch: "x", Unproved: true, Undo: Restored}})
}

// FuzzRecords checks that whatever passes as a record is safe to put in a path or a git command.
func FuzzRecords(f *testing.F) {
	notesListing := "100644 blob " + strings.Repeat("a", 40) + "\tab/cd\x00"
	for _, seed := range []string{leaseV1, releaseV1, runV1, `{"version":2}`, notesListing} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		blob := git.Object{ID: "id", Type: "blob", Data: data}
		s := Session{Ref: sessionRefs + "bk79"}
		s.fill(blob, "")
		words := []string{s.ID, s.Branch, s.Start, s.Opened, s.Clone}
		var run Run
		if format.Decode(data, &run) == nil && run.validate(run.ID) == nil {
			for _, item := range run.Items {
				words = append(append(words, run.ID, item.Branch, item.Session, item.Tip, item.Lease), item.Commits...)
			}
		}
		found, _ := parseNotes(string(data))
		for _, note := range found {
			words = append(words, note.name, note.id)
		}
		for _, word := range words {
			if strings.HasPrefix(word, "-") || strings.Contains(word, "..") || strings.ContainsAny(word, " \n\x00") {
				t.Errorf("%q got through", word)
			}
		}
	})
}
