package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
)

func TestArguments(t *testing.T) {
	for _, c := range []struct {
		kind   string
		launch agent.Launch
		want   string
	}{
		{
			kind:   "claude",
			launch: agent.Launch{Conversation: "ID", Model: "opus"},
			want:   "--session-id ID --permission-mode manual --model opus",
		},
		{
			kind:   "claude",
			launch: agent.Launch{Conversation: "ID", Resume: true, Extra: []string{"--permission-mode=auto"}},
			want:   "--resume ID --permission-mode=auto",
		},
		{
			kind:   "claude",
			launch: agent.Launch{Conversation: "ID", Extra: []string{"--add-dir", "{model}"}},
			want:   "--session-id ID --permission-mode manual --add-dir {model}",
		},
		{
			kind:   "codex",
			launch: agent.Launch{},
			want:   "--no-daemon -a on-request",
		},
		{
			kind:   "codex",
			launch: agent.Launch{Conversation: "ID", Resume: true, Extra: []string{"-a", "never"}},
			want:   "resume --no-daemon ID -a never",
		},
		{
			kind:   "gemini",
			launch: agent.Launch{Conversation: "ID", Model: "pro", Prompt: "go"},
			want:   "--session-id ID -m pro -i go",
		},
		{
			kind:   "cursor",
			launch: agent.Launch{Prompt: "say {model}"},
			want:   "say {model}",
		},
		{
			kind:   "opencode",
			launch: agent.Launch{Conversation: "ID", Resume: true},
			want:   "--session ID",
		},
	} {
		is.New(t).Equal(strings.Join(load(t, c.kind).Args(c.launch), " "), c.want)
	}
}

func TestOwnProfileReplacesFields(t *testing.T) {
	is := is.New(t)
	dir := t.TempDir()
	is.NoErr(
		os.WriteFile(
			filepath.Join(dir, "claude.json"),
			[]byte("\uFEFF\r\n{\"clear\": [],\r\n\"exit\": \"/quit\"}\r\n"),
			0o644,
		),
	)
	profile, err := agent.Load("claude", dir)
	is.NoErr(err)
	is.Equal(profile.Exit, "/quit")
	is.Equal(len(profile.Clear), 0)
	is.True(profile.ReadsBox())
}

func TestBadProfilesAreNamed(t *testing.T) {
	for _, c := range []struct{ kind, file, want string }{
		{"clod", "", "choose one of claude, codex, cursor, gemini, opencode"},
		{"../claude", "", "unknown agent"},
		{"claude", `{"exti": "/quit"}`, `claude.json: json: unknown field "exti"`},
		{"claude", `{"screen": {"dialog": [{"in": "last", "match": "("}]}}`, "missing closing )"},
		{"claude", `{"screen": {"dialog": [{"in": "middle", "match": "x"}]}}`, `an "in" of`},
		{"amp", `{"exit": "/quit"}`, `needs "screen.box" or "prompt"`},
	} {
		dir := t.TempDir()
		if c.file != "" {
			is.New(t).NoErr(os.WriteFile(filepath.Join(dir, c.kind+".json"), []byte(c.file), 0o644))
		}
		if _, err := agent.Load(c.kind, dir); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %q", c.kind, c.file, err, c.want)
		}
	}
}

func TestMessagesAreNeverCommands(t *testing.T) {
	is := is.New(t)
	for text, want := range map[string]string{
		"fix it\r\nplease\n":    "fix it\nplease ",
		"/clear":                "Message: /clear ",
		" \n!rm -rf x":          "Message: !rm -rf x ",
		"\x1b[200~\x03/exit":    "Message: /exit ",
		"\u200b/exit":           "Message: \u200b/exit ",
		"Exit":                  "Message: Exit ",
		"exit codes are wrong":  "exit codes are wrong ",
		`ends in \`:             `ends in \ `,
		"a\x1b[201~\r/exit @me": "a\n/exit @me ",
	} {
		got, err := agent.Message(text)
		is.NoErr(err)
		is.Equal(got, want)
	}
	for _, text := range []string{"", " \x1b[201~\n", strings.Repeat("x", agent.MaxMessage+1)} {
		_, err := agent.Message(text)
		is.True(err != nil)
	}
}

func TestCodexConversationsAreMatchedByFolder(t *testing.T) {
	is := is.New(t)
	home := t.TempDir()
	ours := t.TempDir()
	t.Setenv("CODEX_HOME", home)
	day := filepath.Join(home, "sessions/2026/01/02")
	is.NoErr(os.MkdirAll(day, 0o755))
	meta := func(id, dir, source string) string {
		return `{"type":"session_meta","payload":{"id":"` + id + `","cwd":"` + filepath.ToSlash(
			dir,
		) + `","source":` + source + "}}\n"
	}
	for name, content := range map[string]string{
		"1": meta("stale", ours, `"cli"`),
		"2": meta("ours", ours, `"cli"`) + `{"torn`,
		"3": meta("elsewhere", home, `"cli"`),
		"4": meta("helper", ours, `{"subagent":"review"}`),
		"5": `{"type":"sess`,
	} {
		is.NoErr(os.WriteFile(filepath.Join(day, "rollout-"+name+".jsonl"), []byte(content), 0o644))
	}
	is.NoErr(os.Chtimes(filepath.Join(day, "rollout-1.jsonl"), time.Time{}, time.Now().Add(-48*time.Hour)))
	is.Equal(agent.CodexConversations(ours, time.Now().Add(-time.Hour)), []string{"ours"})
}
