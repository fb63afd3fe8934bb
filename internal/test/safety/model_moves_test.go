package safety

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// moves is all that can happen in a step.
var moves = []move{
	{name: "start", weight: 2, play: func(m *model) { m.startSession() }},
	{name: "edit", weight: 3, play: func(m *model) { m.edit(m.anySession()) }},
	{name: "land", weight: 5, play: (*model).land},
	{name: "news", weight: 2, play: (*model).news},
	{name: "setting", weight: 2, play: (*model).changeSetting},
	{name: "move", weight: 1, play: (*model).moveProject},
	{name: "command", weight: 5, play: func(m *model) { m.playOneOf(commands) }},
}

// commands are the product's. Each command that removes or overwrites anything belongs here.
var commands = []move{
	{name: "reap", weight: 4, play: (*model).reap},
	{name: "clean", weight: 2, play: (*model).clean},
	{name: "discard", weight: 2, play: (*model).discard},
	{name: "update", weight: 3, play: (*model).update},
	{name: "pull", weight: 2, play: (*model).pull},
	{name: "merge", weight: 2, play: (*model).merge},
	{name: "undo", weight: 2, play: (*model).undo},
}

// mustHappen is what the default sequences have to bring about between them.
var mustHappen = []string{
	"a worktree went by reap",
	"a worktree went by clean",
	"a worktree went by discard",
	"a session was updated",
	"something was restored",
	"the project moved",
}

// edits are what an agent leaves in a worktree. $word is new each time.
var edits = []string{
	// Commits.
	`echo $word >$word; git add $word; git commit -qm work $word`,
	`echo $word >>shared; git commit -qm work shared`,
	`git switch -q --detach; echo $word >$word; git add $word; git commit -qm work $word`,

	// What git status shows.
	`echo $word >>README`,
	`echo $word >note-$word`,
	`echo $word >staged; git add staged; rm staged`,

	// What git ignores.
	`echo $word >.env; chmod 600 .env`,
	`mkdir -p ignored/deep node_modules; echo $word >ignored/deep/$word; echo $word >node_modules/$word`,
	`mkdir -p ignored; ln -s $word ignored/link-$word; echo $word >ignored/news`,

	// Hidden edits.
	`git update-index --assume-unchanged settings; echo $word >>settings`,
	`git update-index --skip-worktree settings; echo $word >>settings`,
	`echo $word >readme`, // which core.ignorecase takes for README
	sameSizeAndTime,

	// What a filter keeps out of git.
	`echo "output: $word" >>notebook.ipynb; git add notebook.ipynb`,
	`printf 'cell %s\noutput: %s\n' $word $word >>notebook.ipynb; git commit -qm work notebook.ipynb`,

	// Submodules.
	`git submodule -q update --init`,
	`git submodule -q update --init; echo $word >library/.env`,
	`git submodule -q update --init; echo $word >>library/code`,
	`git submodule -q update --init; cd library; echo $word >>code; git commit -qam work; git tag $word`,
}

// sameSizeAndTime is an edit that only the inode's change time, or the content, gives away.
const sameSizeAndTime = `
	touch -t 202001010000 settings
	git update-index -q --refresh || :
	sed "1s/.*/$word/" settings >"$word"
	cat "$word" >settings
	rm "$word"
	touch -t 202001010000 settings`

// hostileSettings each make some git command show less, or do more, than it does by default.
var hostileSettings = []string{
	"status.showUntrackedFiles no",
	"core.ignoreCase true",
	"core.ignoreStat true",
	"core.trustCtime false",
	"core.checkStat minimal",
	"core.fileMode false",
	"core.autocrlf true",
	"core.splitIndex true",
	"core.untrackedCache true",
	`core.fsmonitor 'printf "token\0"; :'`, // a monitor that has seen no change
	"diff.ignoreSubmodules all",
	"submodule.library.ignore all",
	"submodule.recurse true",
	"rebase.autoStash true",
	"rebase.updateRefs true",
	"merge.autoStash true",
	"fetch.prune true",
}

func (m *model) startSession() string {
	name := fmt.Sprint("task", len(m.sessions))
	if result := m.shepherd("start", name); result.Code != 0 {
		m.t.Fatalf("start: %s", result)
	}
	m.sessions = append(m.sessions, name)
	m.attempt(m.worktree(name), edits[0])
	return name
}

func (m *model) edit(session string) { m.attempt(m.worktree(session), oneOf(m, edits...)) }

// land pushes a session, merges it on the forge, and leaves something in its worktree for a command to get wrong.
func (m *model) land() {
	session := m.anySession()
	tree := m.worktree(session)
	if !m.attempt(tree, `git push -q -f -u origin HEAD`) {
		return
	}
	merge := oneOf(m,
		`git merge -q --squash origin/$branch && git commit -qm squash`,
		`git cherry-pick main..origin/$branch`,
		`git merge -q --no-ff --no-edit origin/$branch`,
	)
	maintainer := m.maintainer.With("branch=" + tree.Git("branch", "--show-current"))
	maintainer.Git("pull", "-q", "--ff-only")
	if m.attempt(maintainer, merge) {
		maintainer.Sh(`git push -q origin main :$branch`)
	} else {
		maintainer.Sh(`git cherry-pick --quit; git reset -q --hard origin/main`)
	}
	m.attempt(m.Repo, `git fetch -q --prune`)
	m.shepherd("release", session)
	m.edit(session)
	m.playOneOf(commands)
}

// news changes the base, often in just the files that the edits touch.
func (m *model) news() {
	m.maintainer.Git("pull", "-q", "--ff-only")
	m.attempt(m.maintainer.With("library="+m.library.Dir), oneOf(m,
		`echo $word >$word; git add $word`,
		`{ echo $word; git show HEAD:shared; } >shared; git add shared`,
		`echo $word >>settings; git add settings`,
		`{ echo $word; git show HEAD:notebook.ipynb; } >notebook.ipynb; git add notebook.ipynb`,
		`mkdir -p ignored; echo $word >ignored/news; git add -f ignored/news`,
		`(cd "$library"; echo $word >>code; git commit -qam news)
		git update-index --cacheinfo "160000,$(git -C "$library" rev-parse HEAD),library"`,
	)+`; git commit -qm news; git push -q origin main`)
}

func (m *model) changeSetting() { m.attempt(m.Repo, "git config "+oneOf(m, hostileSettings...)) }

// moveProject runs commands while the project has another name, or its worktrees' drive is away.
func (m *model) moveProject() {
	home := m.project
	from := oneOf(m, filepath.Dir(m.Dir), m.trees)
	to := from + "-moved"
	if !exists(from) {
		return
	}
	m.t.Logf("  %s is moved", from)
	m.oracle.check(os.Rename(from, to))
	m.Repo = m.At(strings.Replace(m.Dir, from, to, 1))
	m.pull()
	m.playOneOf([]move{
		{name: "reap", weight: 1, play: (*model).reap},
		{name: "clean", weight: 1, play: (*model).clean},
		{name: "update", weight: 1, play: func(m *model) { m.shepherd("update", "--all") }},
	})
	m.oracle.check(os.Rename(to, from))
	m.project = home
	m.seen.add("the project moved")
}

func (m *model) reap() {
	flags := m.someOf("--history", "--include-pushed", "--include-unpushed", "--grace=0", "--fetch")
	m.shepherd(append([]string{"reap"}, flags...)...)
}

func (m *model) clean() {
	m.shepherd(append([]string{"clean", "--yes"}, m.someOf("--no-fetch", "--older-than=1ms")...)...)
}

func (m *model) discard() { m.shepherd("discard", m.anySession()) }

func (m *model) update() {
	m.news()
	result := m.shepherd("update", oneOf(m, "--all", m.anySession()), "--json")
	if strings.Contains(result.Stdout, `"outcome":"updated"`) {
		m.seen.add("a session was updated")
	}
}

// pull has the hook sweep. Git's own part of it changes only files that are in git.
func (m *model) pull() {
	testrepo.Binary(m.t)
	m.Shepherd("hooks", "install")
	m.news()
	m.watched("git", "pull", "-q", "--ff-only", "--prune", "origin", "main")
}

// merge often meets an edit in the main checkout, which is where it writes.
func (m *model) merge() {
	session := m.anySession()
	m.attempt(m.Repo, oneOf(m, `:`, `echo $word >>shared`, `echo "output: $word" >>notebook.ipynb`, sameSizeAndTime))
	m.shepherd(append([]string{"merge", session, "--fetch"}, m.someOf("--rebase", "--push")...)...)
	// The maintainer must build on what was pushed.
	m.maintainer.Sh(`git fetch -q; git reset -q --hard origin/main`)
}

func (m *model) undo() {
	if m.shepherd("undo").Code == 0 {
		m.seen.add("something was restored")
	}
	m.oracle.forgetWhatIsBack()
}
