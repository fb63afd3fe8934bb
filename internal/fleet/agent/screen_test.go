package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

type reading struct {
	class agent.Class
	typed string
}

const threeLines = "first line\n  second line\n  third line"

var captures = map[string]reading{
	"claude-api-key":                  {agent.Dialog, ""},
	"claude-exit-question":            {agent.ExitQuestion, ""},
	"claude-exit-unsent":              {agent.Unsent, "/exit"},
	"claude-idle":                     {agent.Idle, ""},
	"claude-idle-after-reply":         {agent.Idle, ""},
	"claude-idle-background":          {agent.Idle, ""},
	"claude-interrupted":              {agent.Idle, ""},
	"claude-interrupted-early":        {agent.Unsent, "slow job please"},
	"claude-permission":               {agent.Dialog, ""},
	"claude-permission-unsent":        {agent.Dialog, "a message\n  in two lines"},
	"claude-plan":                     {agent.Dialog, ""},
	"claude-question":                 {agent.Dialog, ""},
	"claude-rewind":                   {agent.Dialog, ""},
	"claude-trust":                    {agent.Dialog, ""},
	"claude-unsent":                   {agent.Unsent, "fix the failing test"},
	"claude-unsent-multiline":         {agent.Unsent, threeLines},
	"claude-unsent-pasted":            {agent.Unsent, "[Pasted text #2 +39 lines]"},
	"claude-working":                  {agent.Working, ""},
	"claude-working-queued":           {agent.Working, ""},
	"claude-working-streaming":        {agent.Working, ""},
	"claude-working-streaming-unsent": {agent.Unsent, "half"},
	"claude-working-unsent":           {agent.Working, "next thing"},
	"codex-exit-unsent":               {agent.Unsent, "/exit"},
	"codex-idle":                      {agent.Idle, ""},
	"codex-idle-after-reply":          {agent.Idle, ""},
	"codex-interrupted":               {agent.Idle, ""},
	"codex-locked":                    {agent.Dialog, ""},
	"codex-permission":                {agent.Dialog, ""},
	"codex-plan":                      {agent.Dialog, ""},
	"codex-question":                  {agent.Dialog, ""},
	"codex-rewind":                    {agent.Dialog, ""},
	"codex-trust":                     {agent.Dialog, ""},
	"codex-unsent":                    {agent.Unsent, "fix the failing test"},
	"codex-unsent-multiline":          {agent.Unsent, threeLines},
	"codex-unsent-pasted":             {agent.Unsent, "[Pasted Content 1910 chars]"},
	"codex-usage-limit":               {agent.UsageLimit, ""},
	"codex-working":                   {agent.Working, ""},
}

func load(t *testing.T, kind string) *agent.Profile {
	t.Helper()
	profile, err := agent.Load(kind, t.TempDir())
	is.New(t).NoErr(err)
	return profile
}

func TestEveryCapturedScreen(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testrepo.Shared(t, "reference/screens"), "*.ansi"))
	is.New(t).Equal(len(files), len(captures))
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".ansi")
		t.Run(name, func(t *testing.T) {
			is := is.New(t)
			kind, _, _ := strings.Cut(name, "-")
			styled, err := os.ReadFile(file)
			is.NoErr(err)
			want := captures[name]
			free := want.typed == "" && want.class != agent.Dialog && want.class != agent.ExitQuestion
			// herdr rebuilds the styles from cells, and ends rows in CR LF.
			for _, form := range []string{string(styled), herdrtest.Redraw(string(styled), 100, 30)} {
				screen := load(t, kind).Read(form, "")
				is.Equal(reading{screen.Class, screen.Typed}, want)
				is.Equal(screen.TakesText(), free)
			}
		})
	}
}

func TestScreensThatMislead(t *testing.T) {
	rule := strings.Repeat("─", 40) + "\n"
	box := func(above, inside string) string {
		return above + "\n" + rule + "❯\u00a0" + inside + "\n" + rule + "  manual mode\n"
	}
	for name, c := range map[string]struct {
		styled, title string
		want          reading
	}{
		"a 2 in a colour is not faint":   {box("", "\x1b[38;2;2;2;2mone \x1b[38;5;2mtwo \x1b[4:2mthree"), "", reading{agent.Unsent, "one two three"}},
		"faint after a colour is":        {box("", "\x1b[38;5;2;2mtry this"), "", reading{agent.Idle, ""}},
		"one letter under the cursor":    {box("", "\x1b[7my\x1b[0m"), "", reading{agent.Unsent, "y"}},
		"text under a blank first line":  {box("", "\n  later"), "", reading{agent.Unsent, "later"}},
		"only the title says working":    {box("", "half"), "◐ Fix it", reading{agent.Working, "half"}},
		"an answer quotes the hints":     {box("● Press esc to interrupt or esc to cancel", ""), "✳ Fix it", reading{agent.Idle, ""}},
		"an answer discusses limits":     {box("● You've hit your limit, it says", ""), "", reading{agent.Idle, ""}},
		"a limit is the newest entry":    {box("❯ go\n∷ You've hit your limit · resets 3pm\n✻ Baked for 0s", ""), "", reading{agent.UsageLimit, ""}},
		"a shell under an old box":       {box("", "") + "$ ", "", reading{agent.Unrecognised, ""}},
		"a past message between rules":   {rule + "❯ hello\n" + rule + "  Pick one", "", reading{agent.Unrecognised, ""}},
		"the box of the shell mode":      {rule + "!\u00a0\n" + rule, "", reading{agent.Unrecognised, ""}},
		"two rules with nothing between": {rule + rule, "", reading{agent.Unrecognised, ""}},
		"nothing but a cut-off sequence": {"\x1b[38;", "", reading{agent.Unrecognised, ""}},
	} {
		screen := load(t, "claude").Read(c.styled, c.title)
		if got := (reading{screen.Class, screen.Typed}); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAgentsWithoutAKnownBoxNeverTakeText(t *testing.T) {
	for _, c := range []struct {
		kind, text string
		want       agent.Class
	}{
		{"gemini", "> ", agent.Unrecognised},
		{"gemini", "Thinking (esc to cancel, 2s)", agent.Working},
		{"cursor", "Run ls? (y)", agent.Dialog},
		{"opencode", "esc again to interrupt", agent.Working},
	} {
		screen := load(t, c.kind).Read(c.text, "")
		if screen.Class != c.want || screen.TakesText() {
			t.Errorf("%s showing %q: got %+v", c.kind, c.text, screen)
		}
	}
}

func TestCodexWithAShadedBox(t *testing.T) {
	shade := func(text string) string { return "\x1b[48;2;30;30;30m" + text + "   \x1b[0m\r\n" }
	const dot, hint, footer = "\x1b[38;2;90;90;90m⠁\x1b[39m", "\x1b[2mAsk Codex\x1b[22m", "  model · folder\r\n"
	for name, c := range map[string]struct {
		styled string
		want   reading
	}{
		"sparkles":         {shade(dot) + shade("›"+dot+hint+dot) + shade(dot) + footer, reading{agent.Idle, ""}},
		"typed braille":    {shade("") + shade("› ⠁") + shade("") + footer, reading{agent.Unsent, "⠁"}},
		"a blank row":      {shade("› ") + "\r\n" + shade("  later") + footer, reading{agent.Unsent, "later"}},
		"a limit":          {"■ You’ve hit your usage limit.\r\n" + shade(dot) + shade("› "+hint) + footer, reading{agent.UsageLimit, ""}},
		"rewinding":        {shade("› "+hint) + "  Browsing transcript\r\n", reading{agent.Dialog, ""}},
		"a menu":           {shade("› 1. Yes") + shade("  2. No") + shade("  enter select"), reading{agent.Dialog, ""}},
		"a shell under it": {shade("› "+hint) + footer + "$ ", reading{agent.Unrecognised, ""}},
	} {
		screen := load(t, "codex").Read(c.styled, "")
		if got := (reading{screen.Class, screen.Typed}); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
