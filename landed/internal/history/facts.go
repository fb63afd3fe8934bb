package history

import (
	"sync"
	"sync/atomic"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// ObjectID stands for the ID of a tree or blob, within one Facts. Zero is no object.
type ObjectID int32

// PathID stands for a path, within one Facts.
type PathID int32

// Entry is what a tree has at a path. The zero Entry is nothing.
type Entry struct {
	Blob ObjectID
	Mode uint32
}

// Absent reports that there is nothing at the path.
func (e Entry) Absent() bool { return e.Mode == 0 }

// IsFile reports a regular file, as opposed to nothing, a symlink or a submodule.
func (e Entry) IsFile() bool { return e.Mode == git.ModeFile || e.Mode == git.ModeExecutable }

// Change is what happened at one path.
type Change struct {
	Path     PathID
	From, To Entry
}

// Changed reports that the path ends up different.
func (c Change) Changed() bool { return c.From != c.To }

// Adds reports a change that creates its path.
func (c Change) Adds() bool { return c.From.Absent() && !c.To.Absent() }

// Deletes reports a change that removes its path.
func (c Change) Deletes() bool { return !c.From.Absent() && c.To.Absent() }

// EditsLines reports that a regular file stays one, with other content.
func (c Change) EditsLines() bool {
	return c.From.IsFile() && c.To.IsFile() && c.From.Blob != c.To.Blob
}

// Reversed returns the change that takes c back.
func (c Change) Reversed() Change { return Change{Path: c.Path, From: c.To, To: c.From} }

// Facts is all that has been learnt about a repository's objects.
type Facts struct {
	// naming guards objects and paths while several gits list changes. Afterwards they are only read.
	naming  sync.Mutex
	objects names
	paths   names

	walked walked
	diffs  map[treePair]*Diff
	// sizes holds, by ObjectID, one more than a blob's size, or 0 if it is not known.
	sizes   []atomic.Int64
	answers memo[bool]
	numbers memo[[]int64]

	// loaded is the count of facts that came from Decode.
	loaded int
}

// NewFacts returns facts that know nothing.
func NewFacts() *Facts {
	facts := &Facts{diffs: map[treePair]*Diff{}}
	facts.objects.number("") // takes the ObjectID zero
	return facts
}

// Path returns the path that an ID stands for.
func (f *Facts) Path(id PathID) string { return f.paths.list[id] }

// IsEmpty reports the blob of an empty file. It goes by the ID, in either of git's object formats.
func (f *Facts) IsEmpty(blob ObjectID) bool {
	id := f.objects.list[blob]
	return id == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391" ||
		id == "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"
}

// names numbers distinct strings.
type names struct {
	list    []string
	numbers map[string]int32
}

func (n *names) number(name string) int32 {
	if n.numbers == nil {
		n.numbers = make(map[string]int32, len(n.list))
		for i, known := range n.list {
			n.numbers[known] = int32(i)
		}
	}
	number, known := n.numbers[name]
	if !known {
		number = int32(len(n.list))
		n.list = append(n.list, name)
		n.numbers[name] = number
	}
	return number
}

// numberBytes copies the name only if it is new.
func (n *names) numberBytes(name []byte) int32 {
	if number, known := n.numbers[string(name)]; known {
		return number
	}
	return n.number(string(name))
}

// Question names something that is worked out from the content of a few
// objects. The answer must depend on nothing else.
type Question struct {
	// Kind tells the caller's questions apart.
	Kind    uint8
	Objects [5]ObjectID
}

// Answer returns the remembered answer to a question, or works it out. An error is not remembered.
func (f *Facts) Answer(q Question, workOut func() (bool, error)) (bool, error) {
	return f.answers.get(q, workOut)
}

// Numbers is Answer for a question whose answer is a list of numbers.
func (f *Facts) Numbers(q Question, workOut func() ([]int64, error)) ([]int64, error) {
	return f.numbers.get(q, workOut)
}

// Knows reports that a question has been answered.
func (f *Facts) Knows(q Question) bool { return f.answers.has(q) || f.numbers.has(q) }

// memo remembers answers. It is safe for concurrent use.
type memo[Answer any] struct {
	mu      sync.RWMutex
	answers map[Question]Answer
}

func (m *memo[Answer]) has(q Question) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	_, known := m.answers[q]
	return known
}

func (m *memo[Answer]) get(q Question, workOut func() (Answer, error)) (Answer, error) {
	m.mu.RLock()
	answer, known := m.answers[q]
	m.mu.RUnlock()
	if known {
		return answer, nil
	}
	answer, err := workOut()
	if err != nil {
		return answer, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.answers == nil {
		m.answers = map[Question]Answer{}
	}
	m.answers[q] = answer
	return answer, nil
}
