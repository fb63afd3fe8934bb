package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// modelMock answers Claude Code and Codex on loopback. It never finishes its answer to "keep going".
type modelMock struct {
	mu sync.Mutex
	// asked holds the user's messages in each request.
	asked    [][]string
	stalled  int
	sawImage bool
}

func (m *modelMock) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	var said []string
	for _, content := range gjson.GetBytes(body, `[messages,input].@flatten.#(role=="user")#.content`).Array() {
		if content.IsArray() {
			content = content.Get("#.text")
		}
		for _, text := range content.Array() {
			said = append(said, strings.TrimSpace(text.Str))
		}
	}
	stalls := len(said) > 0 && said[len(said)-1] == "keep going"
	id := m.note(func() {
		m.asked, m.sawImage = append(m.asked, said), m.sawImage || bytes.Contains(body, []byte(`"media_type":"image/png"`))
	})
	events := []string{
		`{"type":"message_start","message":{"id":"` + id + `","role":"assistant","model":"m","content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Noted.\n\nThat is all.\n\n"}}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	}
	if strings.HasSuffix(req.URL.Path, "/responses") {
		events = []string{
			`{"type":"response.output_item.done","item":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Noted."}]}}`,
			`{"type":"response.completed","response":{"id":"` + id + `"}}`,
		}
	}
	if stalls {
		events = events[:len(events)/2]
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", gjson.Get(event, "type").Str, event)
	}
	if w.(http.Flusher).Flush(); stalls {
		m.note(func() { m.stalled++ })
		<-req.Context().Done()
		m.note(func() { m.stalled-- })
	}
}

// note runs do under the lock, and returns a name for the latest request.
func (m *modelMock) note(do func()) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	do()
	return fmt.Sprint("msg_", len(m.asked))
}

// heard reports that one request had each of the messages, whole.
func (m *modelMock) heard(messages ...string) (found bool) {
	m.note(func() {
		found = slices.ContainsFunc(m.asked, func(said []string) bool {
			return !slices.ContainsFunc(messages, func(message string) bool {
				// Claude Code puts tags around a long paste.
				return !slices.ContainsFunc(said, func(text string) bool { return strings.Contains(text, message) })
			})
		})
	})
	return found
}

func (m *modelMock) stalling() (yes bool) {
	m.note(func() { yes = m.stalled > 0 })
	return yes
}

// The real agent runs in the stand-in's pane, with no account and none of the tester's environment.
func TestRealAgentInAPane(t *testing.T) {
	for _, kind := range []string{"claude", "codex"} {
		t.Run(kind, func(t *testing.T) {
			variable := "SHEPHERD_TEST_" + strings.ToUpper(kind)
			if os.Getenv(variable) == "" {
				t.Skipf("opt in by setting %s to that agent's executable", variable)
			}
			mock := &modelMock{}
			api := httptest.NewServer(mock)
			t.Cleanup(api.Close)
			h := herdWith(t, herdrtest.Options{RealTime: true, Home: testrepo.TempDir(t)})
			h.installReal(kind, os.Getenv(variable), api.URL)
			driveRealAgent(h, kind, mock)
		})
	}
}

func (h *herd) installReal(kind, executable, api string) {
	h.file(".claude.json", fmt.Sprintf(`{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":["dummy"]},"projects":{%q:{"hasTrustDialogAccepted":true}}}`, h.Dir))
	h.file(".codex/config.toml", fmt.Sprintf(`model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
model_providers.mock = {name = "mock", base_url = "%s/v1", env_key = "MOCK_KEY"}
projects.%q.trust_level = "trusted"
`, api, h.Dir))
	path := filepath.Join(h.herdr.Bin, kind)
	h.is.NoErr(os.Remove(path))
	h.is.NoErr(os.WriteFile(path, fmt.Appendf(nil, `#!/bin/sh
exec env -i HOME="$HOME" PATH="$PATH" TERM="$TERM" TMPDIR="$TMPDIR" LANG=C.UTF-8 MOCK_KEY=dummy ANTHROPIC_API_KEY=dummy ANTHROPIC_BASE_URL=%s \
	CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_AUTOUPDATER=1 %s "$@"
`, api, display.Quote(executable)), 0o755))
}

func driveRealAgent(h *herd, kind string, mock *modelMock) {
	const task, lines = "Remember the word quince.", "/exit is only a word here.\n\n!touch made\nand a last line"
	h.t.Cleanup(func() {
		if h.t.Failed() {
			h.t.Log(h.Try("read", "real"))
			mock.note(func() { h.t.Logf("the model was asked: %.300q", mock.asked) })
		}
	})
	var picture strings.Builder
	h.is.NoErr(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	m := h.start("real", task, "--agent", kind, "--image", h.file("a.png", picture.String()))
	answered := func(messages ...string) {
		h.t.Helper()
		testrepo.Eventually(h.t, fmt.Sprintf("the model has answered %q", messages), func() bool {
			return mock.heard(messages...) && m.listed().Agent.Status != "working"
		})
	}
	answered(task, "image-1.png")
	mock.note(func() { h.is.True(mock.sawImage || kind == "codex") }) // Codex gets the path, and opens that itself
	h.says(0, herdArgs("reply real --", lines), "real: sent")
	answered(task, "Message: "+lines)
	h.is.Equal(m.tree().Git("status", "--porcelain"), "")

	h.Shepherd("reply", "real", "keep going")
	testrepo.Eventually(h.t, "it is at work", mock.stalling)
	h.says(1, herdArgs("down"), "real: is working")
	h.says(0, herdArgs("halt"), "real: halted\nHalted 1.")
	testrepo.Eventually(h.t, "it has hung up", func() bool { return !mock.stalling() })

	h.prints(0, "down", "real: stopped", "session beacon: stopped and cleared")
	h.says(0, herdArgs("up"), "real: resumed")
	h.Shepherd("reply", "real", "Which word?")
	answered(task, "Which word?")

	m.types("half a thought", "half a thought")
	h.says(1, herdArgs("reply real hello"), "it holds unsent text")
	h.says(0, herdArgs("resume real --force"), "Resumed session", `its input box held "half a thought"`)
	h.says(0, herdArgs("read real"), "Which word?")
	h.says(0, herdArgs("archive real"), "Archived 1")
}
