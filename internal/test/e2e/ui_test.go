package e2e

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

const escapeKey = "\x1b[27u" // unlike a bare escape, it cannot join the next key

func openDashboard(t *testing.T, r *testrepo.Repo, args ...string) *console {
	t.Helper()
	return openConsole(t, r, 80, 24, testrepo.Binary(t), append([]string{"ui"}, args...)...).shows("reapable ·")
}

// focus moves the cursor to the one row that matches.
func (c *console) focus(filter string) *console {
	c.t.Helper()
	return c.press("/\x15" + filter + "\r").shows("/" + filter + ": 1 ·")
}

func TestTheDashboardShowsFactsAndFollowsChanges(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := livedIn(t)
	calm := startTask(r, "calm")
	stuck := startTask(r, "stuck")
	// A failed set-up is what makes it need a person.
	testrepo.Run(t, r.Command("git", "-c", "shepherd.setup=false", "shepherd", "setup", stuck.id))
	stuck.Commit("work", "w", "committed\n")
	stuck.Write("README", "edited\n", "notes", "a note\n")
	r.Shepherd("release", stuck.id)
	r.OnMain("news", "n", "n\n")
	c := openDashboard(t, r)
	c.shows("1 for you", "AGE > ! "+stuck.id+" stuck held ↑1 ↓1 2 not-landed")
	c.shows("uncommitted changes: README", "done reapable")
	c.until("a size", regexp.MustCompile(`not-landed +\d+ B`).MatchString)
	c.press("\tz").shows("1 commit", "+1 -0 notes", "+edited")
	c.press("]]]").shows("+committed")
	c.press("z\t").shows("no agent")

	calm.Commit("later", "l", "l\n")
	c.shows("calm grace ↑1 ↓1")
	c.focus("calm").press("\r")
	is.Equal(c.exitCode(), 0)
	c.shows(calm.Dir)
}

func TestTheDashboardReapsOnlyAfterShowingThePlan(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := livedIn(t)
	c := openDashboard(t, r, "--history")
	c.press("R").shows("Would reap 2", "Reap?").press("n").shows("2 reapable")
	is.True(r.Tip("done") != "")

	c.focus("older").press("r").shows("Would reap 1", "Reap?").press("y").shows("Undo:")
	is.Equal(r.Tip("older"), "")
	is.True(r.Tip("done") != "")
	c.press(" u").shows("Restored 1")
	is.True(r.Tip("older") != "")
	c.press(" ").focus("main").press("r").shows("protected", "any key goes back")
}

func TestTheDashboardSparesWhatBecameReapableAfterItsPlan(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	first := startTask(r, "try-1")
	second := startTask(r, "try-2")
	r.Shepherd("release", first.id)
	c := openDashboard(t, r).shows("1 reapable")
	c.press("/try\r*r").shows("Left out, as not reapable: 1 item", "Would reap 1", "Reap?")
	r.Shepherd("release", second.id)
	c.press("y").shows("Undo:")
	is.True(!exists(first.Dir))
	is.True(exists(second.Dir))
}

func TestTheDashboardStartsReleasesAndDiscards(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	spared := startTask(r, "spared")
	first := startTask(r, "try-1")
	c := openDashboard(t, r)
	c.press("ntry 2\r").shows("Started session").press(" ").shows("3 in grace")
	c.press("/try\r*").shows("2 selected").press("e").shows("Released session").press(" ").shows("2 reapable")
	c.press("g  ").shows("2 selected").press("D").shows("Discard 2 items?")
	is.True(exists(first.Dir))
	c.press("y").shows("Discarded 2").press(" " + escapeKey).shows("spared").lacks("try-")
	sessions := testrepo.JSON[report.List](r, "list").Sessions
	is.Equal(len(sessions), 1)
	is.Equal(sessions[0].ID, spared.id)
	is.Equal(c.press("q").exitCode(), 0)
}

func TestTheDashboardSendsNoEscapesOrUnwantedColour(t *testing.T) {
	t.Parallel()
	const hostile = "\x1b]0;gotcha\a\x1b[31m"
	is := is.New(t)
	r := testrepo.New(t)
	r.Branch("odd\u202e\u009b", "a", "a\n")
	r.Git("merge", "-q", "--squash", "odd\u202e\u009b")
	r.OnMain(hostile + "subject")
	w := startTask(r, "task")
	w.Write("README", hostile+"content\n", hostile+"name", "")
	c := openDashboard(t, r.With("NO_COLOR=1"))
	c.focus("odd").shows(`odd\u202e\u009b`, `\x1b]0;gotcha\a\x1b[31msubject`)
	c.focus("task").shows(`[31mname`).press("\tz").shows(`[31mcontent`)
	is.True(!regexp.MustCompile("\x1b]0;gotcha|\u202e|\u009b|\x1b\\[[0-9;]*3[0-8][0-9;]*m").MatchString(c.sent()))
}

func TestReapPicksFromThePlan(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := livedIn(t)
	wantRefusal(t, r.Try("reap", "-i"), "needs a terminal")
	wantRefusal(t, r.Try("ui"), "needs a terminal")
	pick := func() *console {
		return openConsole(t, r, 80, 24, "git", "shepherd", "reap", "-i", "--history").shows("0 of 2 ticked")
	}
	is.Equal(pick().press("\r\x01").shows("2 of 2 ticked").press(escapeKey).exitCode(), 1)
	is.True(r.Tip("older") != "")
	c := pick()
	is.True(!strings.Contains(c.text(), "theirs")) // what is kept is not on offer
	is.Equal(c.press("old ").shows("[x] older").press("\r").exitCode(), 0)
	is.Equal(r.Tip("older"), "")
	is.True(r.Tip("done") != "")
}

func TestTheDashboardShowsAndSteersAgents(t *testing.T) {
	h := newHerd(t)
	all := h.startAll([]string{"busy", "[work]"}, []string{"asking", "[ask]"})
	busy := all[0]
	asking := all[1]
	startTask(h.Repo, "plain")
	c := openDashboard(t, h.Repo).shows("> ! "+asking.ID+" asking live blocked", "busy live working")
	c.press("\t\t").shows("Do you want to proceed?")
	c.press("m--yes $(x)\r").shows("not delivered: it is blocked").press(" ")
	c.focus("plain").press("H").shows("It has no agent")
	h.is.Equal(busy.got("interrupt"), nil) // a halt that named nobody would have taken all

	c.focus("busy").press("H").shows("Halted 1.").press(" m").shows("To " + busy.ID + " busy: --yes $(x)")
	c.press("\r").shows("busy: sent", "● Done.")
	h.is.True(strings.HasSuffix(busy.got("message")[1], "--yes $(x)"))
	c.press("a").shows("Focused the pane")
	h.is.True(busy.focused())

	c.press(" " + escapeKey + escapeKey + "N").shows("Agent: claude").press("\rtidy up\r").shows("Started session")
	c.press(" ").shows("tidy live")
	h.herdr.Intercept("echo garbage; exit")
	c.shows("busy live unknown", "status is not known")
}

// BenchmarkDashboard opens the dashboard on thousands of branches, and compares each stage with a `list`.
func BenchmarkDashboard(b *testing.B) {
	r := testrepo.Corpus(b, "large")
	r.Shepherd("list")
	spent := map[string]time.Duration{}
	timed := func(name string, since time.Time) { spent[name] += time.Since(since) }
	for b.Loop() {
		began := time.Now()
		r.Shepherd("list")
		timed("list", began)
		began = time.Now()
		c := openConsole(b, r, 80, 24, testrepo.Binary(b), "ui").shows("NAME")
		timed("frame", began)
		c.shows("pr/")
		timed("names", began)
		c.shows("reapable ·")
		timed("plan", began)
		c.press("q").exitCode()
	}
	b.ReportMetric(spent["list"].Seconds()/float64(b.N), "list-s")
	for _, stage := range []string{"frame", "names", "plan"} {
		b.ReportMetric(float64(spent[stage])/float64(spent["list"]), stage+"/list")
	}
}
