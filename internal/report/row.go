package report

import "time"

// Row is how a session or a branch is shown to a person. It is no part of any JSON document.
type Row struct {
	// Key names this item and no other, as an argument of a command.
	Key string
	// Name is a session's ID, or a branch's name.
	Name string
	// Label is the shortest text by which a person knows the item.
	Label     string
	IsSession bool
	// Active is the last sign of work.
	Active time.Time
	// Reason says in one line why the item has its state.
	Reason string
	// Kind is one word for that reason, by which rows are counted.
	Kind string
	// Untouchable marks what is protected, or belongs to another clone.
	Untouchable bool
	// OnlyStoodIn marks what is kept only because the caller stands in its worktree.
	OnlyStoodIn bool
}
