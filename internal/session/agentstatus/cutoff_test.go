package agentstatus

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

func TestOnlyAConversationCutOffByARebootIsInterrupted(t *testing.T) {
	transcript := filepath.Join(t.TempDir(), "talk.jsonl")
	is.New(t).NoErr(os.WriteFile(transcript, nil, 0o600))
	tests := []struct {
		name, kind, entryPoint, reason, transcript string
		want                                       bool
	}{
		{name: "a signal", kind: Claude, entryPoint: "cli", reason: "other", transcript: transcript, want: true},
		{name: "/exit", kind: Claude, entryPoint: "cli", reason: "prompt_input_exit", transcript: transcript},
		{name: "claude -p", kind: Claude, entryPoint: "sdk-cli", reason: "other", transcript: transcript},
		{name: "Codex under Claude Code", kind: Codex, entryPoint: "cli", reason: "other", transcript: transcript},
		{name: "nothing said yet", kind: Claude, entryPoint: "cli", reason: "other", transcript: transcript + "x"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			is := is.New(t)
			t.Setenv("CLAUDE_CODE_ENTRYPOINT", test.entryPoint)
			store := Store{dir: t.TempDir()}
			process, err := proc.Identify(os.Getpid())
			is.NoErr(err)
			process.Boot = "an earlier boot"

			end := Event{Name: "SessionEnd", Reason: test.reason, Transcript: test.transcript}
			_, _, err = store.Hear(end, Agent{Kind: test.kind, Conversation: "talk", Process: &process})
			is.NoErr(err)

			agent, _ := store.Agents().In("")
			is.Equal(agent.Status == Interrupted, test.want)
		})
	}
}

func TestAnAgentWhoseTerminalWasClosedIsHiddenAndThenForgotten(t *testing.T) {
	is := is.New(t)
	store := Store{dir: t.TempDir()}
	process, err := proc.Identify(os.Getpid())
	is.NoErr(err)
	agent := Agent{Conversation: "talk", Status: Interrupted, CutOff: true, Process: &process}

	// A time to come stays recent however long the test takes.
	agent.Since = time.Now().Add(time.Hour)
	is.NoErr(store.write(agent))
	is.Equal(len(store.Agents()), 0)
	is.True(files.Exists(store.path("talk")))

	agent.Since = time.Now().Add(-time.Hour)
	is.NoErr(store.write(agent))
	is.Equal(len(store.Agents()), 0)
	is.True(!files.Exists(store.path("talk")))
}
