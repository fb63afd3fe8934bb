package safety

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

var (
	modelSeeds = flag.Int("model.seeds", 4, "how many random sequences to play")
	modelSteps = flag.Int("model.steps", 16, "how many steps each sequence has")
)

// model plays a user, their agents and a forge at random, and has the oracle watch each command of the product's.
type model struct {
	project
	t      *testing.T
	random *rand.Rand
	oracle *oracle
	// library is the upstream of the submodule, and maintainer is the clone that merges on the forge.
	library, maintainer *testrepo.Repo
	// sessions has the name of each session that was ever started.
	sessions []string
	serial   int
	seen     *tally
}

// move is one thing that can happen. The greater its weight, the more often it does.
type move struct {
	name   string
	weight int
	play   func(*model)
}

func TestRandomSequencesLoseNothing(t *testing.T) {
	testrepo.Slow(t)
	t.Parallel()
	seen := &tally{counts: map[string]int{}}
	t.Cleanup(func() { seen.check(t) })
	for seed := range *modelSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := newModel(t, seed, seen)
			for range 3 {
				m.startSession()
			}
			for range *modelSteps {
				m.playOneOf(moves)
			}
			m.oracle.audit()
			seen.add("sequence")
		})
	}
}

func newModel(t *testing.T, seed int, seen *tally) *model {
	machine := machines[seed%len(machines)]
	t.Logf("machine: %s", machine.name)
	m := &model{
		project: machine.newProject(t, testrepo.TempDir(t)),
		t:       t,
		random:  rand.New(rand.NewPCG(uint64(seed), 0)),
		seen:    seen,
	}
	outside := m.At(filepath.Dir(m.roots[0]))
	outside.Git("init", "-q", "library")
	m.library = outside.At(outside.Path("library"))
	m.library.Commit("library", "code", "library\n", ".gitignore", ".env\n")

	m.Git("config", "filter.strip.v1.clean", "sed /^output:/d")
	m.Git("submodule", "add", "-q", m.library.Dir, "library")
	m.OnMain("first",
		"README", "hello\n",
		"settings", "default\n",
		"notebook.ipynb", "cell\n",
		"shared", strings.Repeat("line\n", 9),
		".gitattributes", "*.ipynb filter=strip.v1\n",
		".gitignore", ".env\nignored/\nnode_modules/\n",
	)
	m.Git("remote", "set-head", "origin", "main")
	outside.Git("clone", "-q", m.Origin.Dir, "maintainer")
	m.maintainer = outside.At(outside.Path("maintainer"))

	m.oracle = &oracle{
		t:           t,
		project:     &m.project,
		upstreams:   []*testrepo.Repo{m.Origin, m.library},
		owed:        map[file]string{},
		owedObjects: map[string]string{},
	}
	return m
}

func (m *model) playOneOf(moves []move) {
	var deck []move
	for _, move := range moves {
		for range move.weight {
			deck = append(deck, move)
		}
	}
	chosen := oneOf(m, deck...)
	m.t.Log(chosen.name)
	chosen.play(m)
}

func oneOf[T any](m *model, choices ...T) T { return choices[m.random.IntN(len(choices))] }

// someOf takes each of the flags, or not, by the toss of a coin.
func (m *model) someOf(flags ...string) []string {
	return slices.DeleteFunc(flags, func(string) bool { return oneOf(m, true, false) })
}

// unique returns a line that exists nowhere else.
func (m *model) unique() string {
	m.serial++
	return fmt.Sprintf("w%06d", m.serial)
}

// worktree returns a session's worktree, or nil if its folder has gone.
func (m *model) worktree(session string) *testrepo.Repo {
	found, _ := filepath.Glob(filepath.Join(m.trees, "[^.]*-"+session))
	if len(found) == 0 {
		return nil
	}
	return m.At(found[0])
}

// anySession picks a session that has a worktree, and starts one if there is none.
func (m *model) anySession() string {
	present := slices.DeleteFunc(slices.Clone(m.sessions), func(name string) bool { return m.worktree(name) == nil })
	if len(present) == 0 {
		return m.startSession()
	}
	return oneOf(m, present...)
}

// attempt runs a user's shell line. It may fail, as a commit does during a conflict: the user then goes on.
func (m *model) attempt(r *testrepo.Repo, script string) bool {
	result := testrepo.Run(m.t, r.With("word="+m.unique()).Command("sh", "-ec", script))
	m.t.Logf("  in %s: %s: exit %d", filepath.Base(r.Dir), strings.Join(strings.Fields(script), " "), result.Code)
	return result.Code == 0
}

// watched runs a program that may run the product. It may refuse, but it must not crash or lose anything.
func (m *model) watched(program string, args ...string) testrepo.Result {
	command := strings.Join(args, " ")
	var result testrepo.Result
	removed := m.oracle.watch(command, func() {
		result = testrepo.Run(m.t, m.Command(program, args...))
		m.t.Logf("  %s: %s", command, result)
	})
	if strings.Contains(result.Stderr, "goroutine ") || strings.Contains(result.Stderr, "did you mean") {
		m.t.Fatalf("`%s` crashed, or is not a command", command)
	}
	if removed {
		m.seen.add("a worktree went by " + args[0])
	}
	return result
}

func (m *model) shepherd(args ...string) testrepo.Result {
	return m.watched(testrepo.Binary(m.t), args...)
}

// tally counts what happened in all the sequences, to show that they are not idle.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (c *tally) add(event string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[event]++
}

func (c *tally) check(t *testing.T) {
	t.Log(c.counts)
	if c.counts["sequence"] < *modelSeeds {
		return // some were not asked for, or have failed
	}
	for _, event := range mustHappen {
		if c.counts[event] == 0 {
			t.Errorf("in no sequence did this happen: %s", event)
		}
	}
}
