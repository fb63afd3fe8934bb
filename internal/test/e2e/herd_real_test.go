package e2e

import (
	"fmt"
	"image"
	"image/png"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

const realTask = "Remember the word quince."

// realAgent is the real program in a pane, with no account and none of the tester's environment.
type realAgent struct {
	member
	kind string
	mock *modelMock
}

func TestRealAgentInAPane(t *testing.T) {
	for _, kind := range []string{"claude", "codex", "gemini"} {
		for _, program := range multiplexers {
			t.Run(kind+"/"+string(program), func(t *testing.T) {
				variable := "SHEPHERD_TEST_" + strings.ToUpper(kind)
				if os.Getenv(variable) == "" {
					t.Skipf("opt in by setting %s to that agent's executable", variable)
				}
				h := herdIn(t, program, herdrtest.Options{RealTime: true, Home: testrepo.TempDir(t)})
				a := startRealAgent(h, kind, os.Getenv(variable))
				a.takesAReplyOfSeveralLines()
				a.asksForPermission()
				a.isHalted()
				a.goesDownAndUp()
				if h.tmux == nil {
					h.handOff()
					a.isHalted()
				}
				a.survivesACrash()
				if h.tmux == nil && kind == "claude" {
					a.isResumedByHerdr()
				}
				a.isReplacedAndArchived()
			})
		}
	}
}

func startRealAgent(h *herd, kind, executable string) realAgent {
	mock := &modelMock{}
	api := httptest.NewServer(mock)
	h.t.Cleanup(func() {
		if h.t.Failed() {
			h.t.Log(h.Try("read", "real"))
			mock.locked(func() { h.t.Logf("the model was last asked: %.100q", mock.asked[max(0, len(mock.asked)-2):]) })
		}
		api.CloseClientConnections()
		api.Close()
	})
	h.installReal(kind, executable, api.URL)
	a := realAgent{kind: kind, mock: mock}
	if kind == "gemini" {
		// A task of one line is its argument. A named model keeps it from asking the mock to choose one.
		a.member = h.start("real", realTask, "--agent", kind, "--model", "gemini-2.5-flash")
		a.answers(realTask)
		return a
	}
	var picture strings.Builder
	h.is.NoErr(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	a.member = h.start("real", realTask, "--agent", kind, "--image", h.file("a.png", picture.String()))
	a.answers(realTask, "image-1.png")
	// Codex gets the path, and opens the image itself.
	mock.locked(func() { h.is.Equal(mock.sawImage, kind == "claude") })
	return a
}

const (
	claudeConfig = `{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":["dummy"]},
"projects":{%q:{"hasTrustDialogAccepted":true}}}`
	codexConfig = `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
model_providers.mock = {name = "mock", base_url = "%s/v1", env_key = "MOCK_KEY"}
projects.%q.trust_level = "trusted"
`
	geminiConfig = `{"security":{"auth":{"selectedType":"gemini-api-key"},"folderTrust":{"enabled":false}},
"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false},"privacy":{"usageStatisticsEnabled":false}}`
	// The agents act otherwise in tmux, and herdr's integration needs herdr's variables.
	agentWrapper = `exec env -i HOME="$HOME" PATH="$PATH" TERM="$TERM" TMPDIR="${TMPDIR:-/tmp}" LANG=C.UTF-8 \
	$(env | grep -E '^(TMUX|HERDR_|COLORTERM)') MOCK_KEY=dummy ANTHROPIC_API_KEY=dummy ANTHROPIC_BASE_URL=%s \
	GEMINI_API_KEY=dummy GOOGLE_GEMINI_BASE_URL=%[1]s \
	CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_AUTOUPDATER=1 %s "$@"
`
)

func (h *herd) installReal(kind, executable, api string) {
	h.file(".claude.json", fmt.Sprintf(claudeConfig, h.Dir))
	h.file(".codex/config.toml", fmt.Sprintf(codexConfig, api, h.Dir))
	h.file(".gemini/settings.json", geminiConfig)
	path := filepath.Join(h.herdr.Bin, kind)
	h.is.NoErr(os.Remove(path))
	testrepo.WriteScript(h.t, path, fmt.Sprintf(agentWrapper, api, display.Quote(executable)))
}

func (a realAgent) answers(messages ...string) {
	a.h.t.Helper()
	testrepo.Eventually(a.h.t, fmt.Sprintf("the model has answered %q", messages), func() bool {
		return a.mock.heard(messages...) && a.rests()
	})
}

func (a realAgent) rests() bool {
	status := a.listed().Agent.Status
	return status == "idle" || status == "done"
}

// remembers checks that a question reaches the model together with the first message.
func (a realAgent) remembers(question string) {
	a.h.t.Helper()
	a.h.says(0, herdArgs("reply real", question), "real: sent")
	a.answers(realTask, question)
}

func (a realAgent) takesAReplyOfSeveralLines() {
	const lines = "/exit is only a word here.\n\n!touch made\nand a last line"
	a.h.says(0, herdArgs("reply real --", lines), "real: sent")
	a.answers(realTask, "Message: "+lines)
	a.h.is.Equal(a.tree().Git("status", "--porcelain"), "")
}

func (a realAgent) asksForPermission() {
	h := a.h
	h.Shepherd("reply", "real", askForTool)
	a.awaitStatus("blocked")
	h.says(1, herdArgs("reply real yes"), "it is blocked at a prompt")
	h.says(1, herdArgs("down"), "real: is blocked at a prompt")
	h.says(0, herdArgs("halt"), "Halted 0.")
	h.is.Equal(a.tree().Git("status", "--porcelain"), "")

	testrepo.Eventually(h.t, "the command has run", func() bool {
		// An Enter that comes just as the question appears may be lost.
		if a.listed().Agent.Status == "blocked" {
			a.types("\r", "")
		}
		return a.tree().Git("status", "--porcelain") == "?? permitted" && a.rests()
	})
	h.is.NoErr(os.Remove(a.tree().Path("permitted")))
}

func (a realAgent) isHalted() {
	h := a.h
	h.Shepherd("reply", "real", askToStall)
	testrepo.Eventually(h.t, "it is at work", a.mock.stalling)
	a.awaitStatus("working")
	h.says(1, herdArgs("down"), "real: is working")
	h.says(0, herdArgs("halt"), "real: halted\nHalted 1.")
	testrepo.Eventually(h.t, "it has hung up", func() bool { return !a.mock.stalling() && a.rests() })
}

func (a realAgent) goesDownAndUp() {
	a.h.says(0, herdArgs("down"), "real: stopped\n")
	a.h.says(0, herdArgs("up"), "real: resumed")
	a.remembers("Which word?")
}

func (a realAgent) survivesACrash() {
	a.h.crash(a.member)
	a.h.is.Equal(a.listed().Agent.Status, "interrupted")
	a.h.says(0, herdArgs("resume --all"), "real: resumed")
	a.h.is.Equal(len(a.h.panes()), 1)
	a.remembers("And after a crash?")
}

func (a realAgent) isResumedByHerdr() {
	h := a.h
	if os.Getenv(herdrtest.RealVar) == "" {
		a.integrate()
	} else {
		h.herdr.Run(herdSession, "integration", "install", a.kind)
		h.Shepherd("resume", "real", "--force")
		testrepo.Eventually(h.t, "herdr knows the conversation", func() bool { return a.pane().Conversation != "" })
	}
	h.crash(a.member)
	h.herdr.Start(herdSession)
	testrepo.Eventually(h.t, "herdr has resumed it", func() bool {
		return a.rests() && strings.Contains(h.Shepherd("read", "real"), "And after a crash?")
	})
	a.remembers("And when herdr resumes you?")

	// resume --all starts herdr, which sets about resuming the same agent.
	h.crash(a.member)
	h.says(0, herdArgs("resume --all"), "Resumed 1 of 1")
	h.is.Equal(len(h.panes()), 1)
	a.awaitStatus("idle")
	a.remembers("And when both resume you?")
}

func (a realAgent) isReplacedAndArchived() {
	h := a.h
	a.types("half a thought", "half a thought")
	h.says(1, herdArgs("reply real hello"), "it holds unsent text")
	h.says(0, herdArgs("resume real --force"), "Resumed session", `its input box held "half a thought"`)
	h.says(0, herdArgs("read real"), "And after a crash?")
	h.says(0, herdArgs("archive real"), "Archived 1")
}
