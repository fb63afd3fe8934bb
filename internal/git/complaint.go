package git

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Git has exit codes for almost nothing, so the kind of a failure can be told
// only from its words. This file is the one place that reads them. Every git
// runs with LC_ALL=C, so they are in English.

// The kinds of failure that errors.Is finds in the error of any git command.
var (
	// ErrNotRepository is the failure of a git that stands in no repository.
	ErrNotRepository = errors.New("not in a git repository; change to one, or make one with `git init`")
	// ErrRefExists is the failure to create a ref that is there already.
	ErrRefExists = errors.New("the ref exists")
	// ErrLocked is the failure to take a lock file that another git has, or has left behind.
	ErrLocked = errors.New("another git holds the lock")
	// ErrLostRace is the failure to write a ref that someone else was writing. Reading again and retrying may succeed.
	ErrLostRace = errors.New("another git was writing the ref")
	// ErrFetchRace is the failure of a fetch whose refs another fetch was writing.
	ErrFetchRace = errors.New("another fetch was writing the ref")
	// ErrFolderPruned is the failure to write in a folder that git had just made,
	// and that `git gc` removed while it was still empty. The same command may be run again.
	ErrFolderPruned = errors.New("git gc removed a folder that was about to be used")
	// ErrDenied is the failure to log in to a remote, or of a login that lacks the right.
	ErrDenied = errors.New("the remote denied access")

	// errWorktreeHalfMade is the failure to read a worktree's git folder that another git is still writing.
	errWorktreeHalfMade = errors.New("a worktree is being made")
	// errFilterFailed is the complaint of a checkout whose smudge filter failed.
	errFilterFailed = errors.New("a filter failed")
	// errNoSection is the failure to remove a section that the config does not have.
	errNoSection = errors.New("no such section")
	// errNoRemoteRef is the failure to fetch a ref that the remote does not have.
	errNoRemoteRef = errors.New("the remote has no such ref")
	// errNotFetched is the failure to read an object that a partial clone lacks.
	errNotFetched = errors.New("the object has not been fetched")
)

// phrases lists what git says for each kind of failure. Any one of them is enough.
var phrases = map[error][]string{
	ErrNotRepository: {"not a git repository"},
	ErrRefExists:     {"already exists"},
	ErrLocked:        {"File exists"},
	ErrLostRace: {
		"but expected", "already exists", "File exists",
		"unable to resolve reference", "cannot lock references", "No such file",
	},
	ErrFetchRace: {"cannot lock ref", "incorrect old value"},
	ErrFolderPruned: {
		"unable to create temporary file: No such file",
		"' for writing: No such file",
		"could not create directory of '",
	},
	ErrDenied: {
		"Authentication failed", "returned error: 401", "returned error: 403", "could not read Username",
		"could not read Password", "Permission denied (", "Could not read from remote repository",
	},
	errWorktreeHalfMade: {"worktrees/"},
	errFilterFailed:     {"external filter"},
	errNoSection:        {"no such section"},
	errNoRemoteRef:      {"couldn't find remote ref"},
	errNotFetched:       {"promisor remote"},
}

// Error is a git command that failed.
type Error struct {
	Command  string
	ExitCode int // -1 if it did not exit by itself
	Stderr   string
	cause    error
}

// Is reports whether git's complaint is of the given kind.
func (e *Error) Is(target error) bool {
	for kind, said := range phrases {
		if kind == target {
			return slices.ContainsFunc(said, func(phrase string) bool { return strings.Contains(e.Stderr, phrase) })
		}
	}
	return false
}

// Error gives git's own complaint on one line.
func (e *Error) Error() string {
	const mostLines = 3
	var said []string
	for line := range strings.Lines(e.Stderr) {
		line = strings.TrimSpace(line)
		adviceFollows := line == "" && len(said) > 0
		if adviceFollows || len(said) == mostLines {
			break
		}
		if line != "" && !strings.HasPrefix(line, "hint:") {
			said = append(said, strings.TrimPrefix(strings.TrimPrefix(line, "fatal: "), "error: "))
		}
	}
	if len(said) == 0 {
		said = []string{e.cause.Error()}
	}
	return fmt.Sprintf("git %s: %s", e.Command, strings.Join(said, "; "))
}

func (e *Error) Unwrap() error { return e.cause }

// Stderr returns what the git behind err complained of, to pass on to the user.
// To tell one failure from another, use errors.Is.
func Stderr(err error) string {
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed.Stderr
	}
	return ""
}

// SaidNo reports that git answered a question with "no": exit code 1, and no complaint.
func SaidNo(err error) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && failed.ExitCode == 1 && failed.Stderr == ""
}

// failedSilently reports that git exited with any error code, and no complaint.
func failedSilently(err error) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && failed.ExitCode > 0 && failed.Stderr == ""
}

// blames reports that git's complaint names the ref.
func blames(err error, ref string) bool { return strings.Contains(Stderr(err), "'"+ref+"'") }
