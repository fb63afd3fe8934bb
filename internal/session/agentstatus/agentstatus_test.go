package agentstatus

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/matryer/is"
)

func TestEventsGiveAStatus(t *testing.T) {
	tests := []struct {
		name         string
		event        Event
		before, want Status
	}{
		{name: "a start", event: Event{Name: "SessionStart", Source: "startup"}, want: Idle},
		{name: "compacting", event: Event{Name: "SessionStart", Source: "compact"}, before: Working, want: Working},
		{name: "a question", event: Event{Name: "Notification", Notification: "elicitation_dialog"}, want: Blocked},
		{name: "idle", event: Event{Name: "Notification", Notification: "idle_prompt"}, before: Working, want: Idle},
		{name: "unseen", event: Event{Name: "Notification", Notification: "idle_prompt"}, before: Done, want: Done},
		{name: "other news", event: Event{Name: "Notification", Notification: "auth"}, before: Working, want: Working},
		{name: "Codex's Escape", event: Event{Name: "Interrupt"}, before: Blocked, want: Idle},
		{name: "an unknown event", event: Event{Name: "Other"}, before: Blocked, want: Blocked},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { is.New(t).Equal(test.event.after(test.before), test.want) })
	}
}

func TestEscapeIsReadFromTheTranscript(t *testing.T) {
	is := is.New(t)
	const escape = `{"message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}` + "\n"
	store := Store{dir: t.TempDir()}
	transcript := filepath.Join(t.TempDir(), "conversation.jsonl")
	is.NoErr(os.WriteFile(transcript, []byte(escape), 0o600))

	_, _, err := store.Hear(Event{Name: "PermissionRequest", Transcript: transcript}, Agent{Conversation: "one"})
	is.NoErr(err)
	is.Equal(store.Agents()[0].Status, Blocked) // that Escape ended an earlier turn

	is.NoErr(os.WriteFile(transcript, []byte(escape+escape), 0o600))
	is.Equal(store.Agents()[0].Status, Idle)
}

func TestTheMostUrgentAgentSpeaksForAWorktree(t *testing.T) {
	is := is.New(t)
	store := Store{dir: t.TempDir()}
	for _, event := range []string{"UserPromptSubmit", "PermissionRequest", "Stop"} {
		_, _, err := store.Hear(Event{Name: event}, Agent{Conversation: event, Worktree: "/tree"})
		is.NoErr(err)
	}
	is.NoErr(os.WriteFile(store.path("damaged"), []byte("{"), 0o600))

	agent, _ := store.Agents().In("/tree")
	is.Equal(agent.Status, Blocked)
	_, found := store.Agents().In("/other")
	is.True(!found)
}

func TestAPaneIsReadFromTheEnvironment(t *testing.T) {
	pane := PaneIn([]string{"TMUX=/tmp/a,b/default,123,0", "TMUX_PANE=%7"})
	is.New(t).Equal(pane, TmuxPane{Socket: "/tmp/a,b/default", ServerPID: "123", ID: "%7"})
}
