package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// The messages that the mock answers in a way of their own.
const (
	// askToStall gets an answer that never ends.
	askToStall = "keep going"
	// askForTool gets a command, which the agent must ask permission to run.
	askForTool = "make the file"
)

// modelMock answers Claude Code, Codex and Gemini on loopback.
type modelMock struct {
	mu sync.Mutex
	// asked holds the user's messages in each request.
	asked    [][]string
	stalled  int
	sawImage bool
}

func (m *modelMock) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	said := userMessages(body)
	id := m.record(said, body)
	last := ""
	if len(said) > 0 {
		last = said[len(said)-1]
	}
	wantsTool := last == askForTool && !bytes.Contains(body, []byte(toolCallID))
	events := claudeEvents(id, wantsTool)
	if strings.HasSuffix(req.URL.Path, "/responses") {
		events = codexEvents(id, wantsTool)
	}
	if strings.Contains(req.URL.Path, "GenerateContent") {
		events = geminiEvents(last == askForTool && !bytes.Contains(body, []byte("functionResponse")))
	}
	if last == askToStall {
		events = events[:len(events)/2]
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name := gjson.Get(event, "type").Str; name != "" {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
	w.(http.Flusher).Flush()
	if last == askToStall {
		m.locked(func() { m.stalled++ })
		<-req.Context().Done()
		m.locked(func() { m.stalled-- })
	}
}

func userMessages(body []byte) []string {
	var said []string
	for _, content := range gjson.GetBytes(body, `[messages,input].@flatten.#(role=="user")#.content`).Array() {
		if content.IsArray() {
			content = content.Get("#.text")
		}
		for _, text := range content.Array() {
			said = append(said, strings.TrimSpace(text.Str))
		}
	}
	for _, text := range gjson.GetBytes(body, `contents.#(role=="user")#.parts.#.text|@flatten`).Array() {
		said = append(said, strings.TrimSpace(text.Str))
	}
	return said
}

const toolCallID = "call_made"

func claudeEvents(id string, wantsTool bool) []string {
	block := `{"type":"text","text":""}`
	delta := `{"type":"text_delta","text":"Noted.\n\nThat is all.\n\n"}`
	stop := "end_turn"
	if wantsTool {
		block = `{"type":"tool_use","id":"` + toolCallID + `","name":"Bash","input":{}}`
		delta = `{"type":"input_json_delta","partial_json":"{\"command\":\"touch permitted\"}"}`
		stop = "tool_use"
	}
	return []string{
		`{"type":"message_start","message":{"id":"` + id + `","role":"assistant","model":"m","content":[],` +
			`"usage":{"input_tokens":1,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	}
}

func codexEvents(id string, wantsTool bool) []string {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Noted."}]}`
	if wantsTool {
		arguments := `{"cmd":"touch permitted","sandbox_permissions":"require_escalated","justification":"May I?"}`
		item = fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":"exec_command","arguments":%q}`,
			toolCallID, arguments)
	}
	return []string{
		`{"type":"response.output_item.done","item":` + item + `}`,
		`{"type":"response.completed","response":{"id":"` + id + `"}}`,
	}
}

func geminiEvents(wantsTool bool) []string {
	last := `{"text":"That is all."}`
	if wantsTool {
		last = `{"functionCall":{"name":"run_shell_command","args":{"command":"touch permitted"}}}`
	}
	return []string{
		`{"candidates":[{"content":{"role":"model","parts":[{"text":"Noted.\n\n"}]}}]}`,
		`{"candidates":[{"content":{"role":"model","parts":[` + last + `]},"finishReason":"STOP"}]}`,
	}
}

func (m *modelMock) locked(do func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	do()
}

// record notes a request, and returns an ID for its answer.
func (m *modelMock) record(said []string, body []byte) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.asked = append(m.asked, said)
	m.sawImage = m.sawImage || bytes.Contains(body, []byte(`"media_type":"image/png"`))
	return fmt.Sprint("msg_", len(m.asked))
}

// heard reports that one request had each of the messages, whole.
func (m *modelMock) heard(messages ...string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(m.asked, func(said []string) bool {
		// Claude Code puts tags around a long paste.
		all := strings.Join(said, "\x00")
		return !slices.ContainsFunc(messages, func(message string) bool { return !strings.Contains(all, message) })
	})
}

func (m *modelMock) stalling() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.stalled > 0
}
