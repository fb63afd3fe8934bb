// Package schema derives a JSON Schema for each document that a command prints, from the Go
// type that it is encoded from. The manual's schema.json and its list of fields come from here,
// and the test harnesses check every document that they see against it.
package schema

import (
	"reflect"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// document is one kind of output, and the commands that print it.
type document struct {
	name     string
	commands string
	goType   reflect.Type
}

func of[T any](name, commands string) document {
	return document{name: name, commands: commands, goType: reflect.TypeFor[T]()}
}

// session has every field that a command adds to the document of one session.
type session struct {
	report.Entered
	Original *report.Archive `json:"original,omitempty"`
	OpenWith []string        `json:"open_with,omitempty"`
}

// documents is in the order of the manual. A new one is a row here; then run this package's test with -update.
var documents = []document{
	of[report.Reap]("reap", "clean, reap, discard"),
	of[report.Undo]("undo", "undo"),
	of[report.Trash]("trash", "trash"),
	of[report.List]("list", "list"),
	of[report.Everywhere]("everywhere", "list --everywhere"),
	of[report.Why]("why", "why"),
	of[report.Landed]("landed", "landed"),

	of[session]("session", "start, resume, rename, relaunch, attach"),
	of[report.Path]("path", "path"),
	of[report.Diff]("diff", "diff"),
	of[report.Conflicts]("conflicts", "conflicts"),
	of[report.Merge]("merge", "merge"),
	of[report.Update]("update", "update"),
	of[report.Changes]("release", "release"),
	of[report.Changes]("adopt", "adopt"),
	of[report.Changes]("ready", "ready"),
	of[report.Changes]("setup", "setup"),
	of[report.Changes]("teardown", "teardown"),

	of[report.Screen]("read", "read"),
	of[report.AgentResults]("reply", "reply"),
	of[report.AgentResults]("broadcast", "broadcast"),
	of[report.AgentResults]("halt", "halt"),
	of[report.AgentResults]("retry", "retry"),
	of[report.AgentResults]("resume", "resume --all"),
	of[report.Staged]("staged", "relaunch --stage"),
	of[report.Preview]("preview", "preview"),
	of[report.Leftovers]("leftovers", "leftovers"),
	of[report.Archive]("archive", "archive"),
	of[report.Steps]("down", "down"),
	of[report.Steps]("up", "up"),

	of[report.Plan]("plan", "plan"),
	of[report.Trains]("train", "train start, train status, train end"),
	of[report.Finish]("train-finish", "train finish"),
	of[report.Events]("events", "events"),
	of[report.Event]("event", "events --follow, watch"),

	of[recalled.SubjectDigest]("recall", "recall"),
	of[recalled.ConversationOutline]("recall-outline", "recall outline"),
	of[recalled.ConversationPassage]("recall-read", "recall read"),
	of[recalled.ConversationMatches]("recall-matches", "recall search"),
	of[recalled.ConversationHits]("recall-hits", "recall search"),

	of[report.Init]("init", "init"),
	of[report.Hooks]("hooks", "hooks"),
	of[report.Doctor]("doctor", "doctor"),
	of[report.Sync]("sync", "sync"),
	of[report.Hosts]("hosts", "host list, host add, host remove"),
	of[report.HostCheck]("host-check", "host check"),
	of[report.Version]("version", "version"),
}
