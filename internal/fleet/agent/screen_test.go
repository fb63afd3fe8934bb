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
	"claude-api-key":                  {class: agent.Dialog},
	"claude-exit-question":            {class: agent.ExitQuestion},
	"claude-exit-unsent":              {class: agent.Unsent, typed: "/exit"},
	"claude-idle":                     {class: agent.Idle},
	"claude-idle-after-reply":         {class: agent.Idle},
	"claude-idle-background":          {class: agent.Idle},
	"claude-interrupted":              {class: agent.Idle},
	"claude-interrupted-early":        {class: agent.Unsent, typed: "slow job please"},
	"claude-permission":               {class: agent.Dialog},
	"claude-permission-unsent":        {class: agent.Dialog, typed: "a message\n  in two lines"},
	"claude-plan":                     {class: agent.Dialog},
	"claude-question":                 {class: agent.Dialog},
	"claude-rewind":                   {class: agent.Dialog},
	"claude-trust":                    {class: agent.Dialog},
	"claude-unsent":                   {class: agent.Unsent, typed: "fix the failing test"},
	"claude-unsent-multiline":         {class: agent.Unsent, typed: threeLines},
	"claude-unsent-pasted":            {class: agent.Unsent, typed: "[Pasted text #2 +39 lines]"},
	"claude-working":                  {class: agent.Working},
	"claude-working-queued":           {class: agent.Working},
	"claude-working-streaming":        {class: agent.Working},
	"claude-working-streaming-unsent": {class: agent.Unsent, typed: "half"},
	"claude-working-unsent":           {class: agent.Working, typed: "next thing"},
	"codex-exit-unsent":               {class: agent.Unsent, typed: "/exit"},
	"codex-idle":                      {class: agent.Idle},
	"codex-idle-after-reply":          {class: agent.Idle},
	"codex-interrupted":               {class: agent.Idle},
	"codex-locked":                    {class: agent.Dialog},
	"codex-permission":                {class: agent.Dialog},
	"codex-plan":                      {class: agent.Dialog},
	"codex-question":                  {class: agent.Dialog},
	"codex-rewind":                    {class: agent.Dialog},
	"codex-trust":                     {class: agent.Dialog},
	"codex-unsent":                    {class: agent.Unsent, typed: "fix the failing test"},
	"codex-unsent-multiline":          {class: agent.Unsent, typed: threeLines},
	"codex-unsent-pasted":             {class: agent.Unsent, typed: "[Pasted Content 1910 chars]"},
	"codex-usage-limit":               {class: agent.UsageLimit},
	"codex-working":                   {class: agent.Working},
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
				is.Equal(reading{class: screen.Class, typed: screen.Typed}, want)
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
		"a 2 in a colour is not faint": {
			styled: box("", "\x1b[38;2;2;2;2mone \x1b[38;5;2mtwo \x1b[4:2mthree"),
			want:   reading{class: agent.Unsent, typed: "one two three"},
		},
		"faint after a colour is": {
			styled: box("", "\x1b[38;5;2;2mtry this"),
			want:   reading{class: agent.Idle},
		},
		"one letter under the cursor": {
			styled: box("", "\x1b[7my\x1b[0m"),
			want:   reading{class: agent.Unsent, typed: "y"},
		},
		"text under a blank first line": {
			styled: box("", "\n  later"),
			want:   reading{class: agent.Unsent, typed: "later"},
		},
		"only the title says working": {
			styled: box("", "half"),
			title:  "◐ Fix it",
			want:   reading{class: agent.Working, typed: "half"},
		},
		"an answer quotes the hints": {
			styled: box("● Press esc to interrupt or esc to cancel", ""),
			title:  "✳ Fix it",
			want:   reading{class: agent.Idle},
		},
		"an answer discusses limits": {
			styled: box("● You've hit your limit, it says", ""),
			want:   reading{class: agent.Idle},
		},
		"a limit is the newest entry": {
			styled: box("❯ go\n∷ You've hit your limit · resets 3pm\n✻ Baked for 0s", ""),
			want:   reading{class: agent.UsageLimit},
		},
		"a shell under an old box": {
			styled: box("", "") + "$ ",
			want:   reading{class: agent.Unrecognised},
		},
		"a past message between rules": {
			styled: rule + "❯ hello\n" + rule + "  Pick one",
			want:   reading{class: agent.Unrecognised},
		},
		"the box of the shell mode": {
			styled: rule + "!\u00a0\n" + rule,
			want:   reading{class: agent.Unrecognised},
		},
		"two rules with nothing between": {
			styled: rule + rule,
			want:   reading{class: agent.Unrecognised},
		},
		"nothing but a cut-off sequence": {
			styled: "\x1b[38;",
			want:   reading{class: agent.Unrecognised},
		},
	} {
		screen := load(t, "claude").Read(c.styled, c.title)
		if got := (reading{class: screen.Class, typed: screen.Typed}); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAgentsWithoutAKnownBoxNeverTakeText(t *testing.T) {
	for _, c := range []struct {
		kind, text string
		want       agent.Class
	}{
		{kind: "gemini", text: "> ", want: agent.Unrecognised},
		{kind: "gemini", text: "Thinking (esc to cancel, 2s)", want: agent.Working},
		{kind: "cursor", text: "Run ls? (y)", want: agent.Dialog},
		{kind: "opencode", text: "esc again to interrupt", want: agent.Working},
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
		"sparkles": {
			styled: shade(dot) + shade("›"+dot+hint+dot) + shade(dot) + footer,
			want:   reading{class: agent.Idle},
		},
		"typed braille": {
			styled: shade("") + shade("› ⠁") + shade("") + footer,
			want:   reading{class: agent.Unsent, typed: "⠁"},
		},
		"a blank row": {
			styled: shade("› ") + "\r\n" + shade("  later") + footer,
			want:   reading{class: agent.Unsent, typed: "later"},
		},
		"a limit": {
			styled: "■ You’ve hit your usage limit.\r\n" + shade(dot) + shade("› "+hint) + footer,
			want:   reading{class: agent.UsageLimit},
		},
		"rewinding": {
			styled: shade("› "+hint) + "  Browsing transcript\r\n",
			want:   reading{class: agent.Dialog},
		},
		"a menu": {
			styled: shade("› 1. Yes") + shade("  2. No") + shade("  enter select"),
			want:   reading{class: agent.Dialog},
		},
		"a shell under it": {
			styled: shade("› "+hint) + footer + "$ ",
			want:   reading{class: agent.Unrecognised},
		},
	} {
		screen := load(t, "codex").Read(c.styled, "")
		if got := (reading{class: screen.Class, typed: screen.Typed}); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// The screens in testdata are of Gemini CLI 0.72.0 and OpenCode 1.19.5, in tmux at 100 by 30.
func TestScreensOfGeminiAndOpenCode(t *testing.T) {
	for name, want := range map[string]agent.Screen{
		"gemini-idle":         {Class: agent.Idle, HasBox: true},
		"gemini-truecolor":    {Class: agent.Idle, HasBox: true},
		"gemini-interrupted":  {Class: agent.Idle, HasBox: true},
		"gemini-unsent":       {Class: agent.Unsent, HasBox: true, Typed: "first line\n   second line"},
		"gemini-working":      {Class: agent.Working, HasBox: true},
		"gemini-trust":        {Class: agent.Dialog},
		"gemini-permission":   {Class: agent.Dialog},
		"gemini-shell":        {Class: agent.Unrecognised},
		"opencode-first":      {Class: agent.Unrecognised},
		"opencode-unsent":     {Class: agent.Unrecognised},
		"opencode-working":    {Class: agent.Working},
		"opencode-permission": {Class: agent.Dialog},
		// Its menu floats over an empty box, which is why that box is never taken for free.
		"opencode-palette": {Class: agent.Working},
	} {
		t.Run(name, func(t *testing.T) {
			is := is.New(t)
			kind, _, _ := strings.Cut(name, "-")
			styled, err := os.ReadFile(filepath.Join("testdata", name+".ansi"))
			is.NoErr(err)
			is.Equal(load(t, kind).Read(string(styled), ""), want)
		})
	}
}

func TestGeminiHasItsConversationOnceAMessageShows(t *testing.T) {
	wanted := map[string]bool{"gemini-idle": false, "gemini-truecolor": false, "gemini-interrupted": true}
	for name, want := range wanted {
		styled, err := os.ReadFile(filepath.Join("testdata", name+".ansi"))
		is.New(t).NoErr(err)
		is.New(t).Equal(load(t, "gemini").ShowsConversation(string(styled)), want)
	}
}

func TestCodexTakesNoTextWhileItLoadsAConversation(t *testing.T) {
	rule := strings.Repeat("─", 40) + "\n"
	box := rule + "› \x1b[2mAsk Codex\x1b[0m\n" + rule + "  ? for shortcuts\n"
	codex := load(t, "codex")
	is.New(t).Equal(codex.Read("  Resuming session…\n\n"+box, "").TakesText(), false)
	is.New(t).Equal(codex.Read("• Noted.\n\n"+box, "").TakesText(), true)
}
