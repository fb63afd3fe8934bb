package herdr_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/gitshepherd/git-shepherd/herdr"
)

// recorded answers as herdr would, so that the example needs no server.
type recorded struct{}

func (recorded) Run(_ context.Context, args []string) (herdr.Output, error) {
	if args[0] == "pane" {
		return herdr.Output{Stdout: []byte(`{"id":"cli:pane:list","result":{"type":"pane_list","panes":[
			{"pane_id":"w2:p1","terminal_id":"term_65a1","agent":"claude","agent_status":"blocked"}]}}`)}, nil
	}
	return herdr.Output{
		ExitCode: 1,
		Stderr:   []byte(`{"error":{"code":"agent_blocked","message":"agent is blocked"}}`),
	}, nil
}

// Find a remembered terminal, and prompt the agent in it.
func Example() {
	ctx := context.Background()
	client := herdr.Client{Runner: recorded{}} // without a Runner: the herdr on PATH

	panes, err := client.Panes(ctx, "")
	if err != nil {
		log.Fatal(err)
	}
	pane, ok := herdr.FindTerminal(panes, "term_65a1")
	if !ok {
		log.Fatal("the pane is gone")
	}
	_, err = client.Prompt(ctx, pane.ID, "Run the tests.", nil)
	if errors.Is(err, herdr.ErrAgentBlocked) {
		fmt.Println(pane.Kind, "in", pane.ID, "is waiting for an answer")
	}
	// Output: claude in w2:p1 is waiting for an answer
}
