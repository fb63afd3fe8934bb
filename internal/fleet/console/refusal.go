package console

import "github.com/gitshepherd/git-shepherd/internal/fleet/agent"

// Refusal is why an agent cannot be asked to exit. The zero value is no refusal.
type Refusal struct {
	// Why continues a sentence that begins with the agent's name.
	Why string
	// Remedy is what the owner can do, if there is more to say than Why.
	Remedy string
}

// AbandonCloses is the remedy for an agent that nothing can be typed into.
const AbandonCloses = "git shepherd down --abandon closes it"

// The refusals that callers tell apart.
var (
	AtWork        = Refusal{Why: "is working"}
	UnknownScreen = Refusal{Why: "shows a screen the profile does not recognise"}
)

// RefusalAt says what on a screen speaks against typing the exit command.
func (c *Console) RefusalAt(screen agent.Screen) Refusal {
	exit := c.Profile.Exit
	switch {
	case screen.Class == agent.ExitQuestion:
		return Refusal{Why: "sits at its own exit question", Remedy: AbandonCloses}
	case screen.Class == agent.Dialog:
		return Refusal{Why: "is blocked at a prompt, which `git shepherd` never answers"}
	case screen.Class == agent.Working:
		return AtWork
	case !screen.HasBox || exit == "":
		return UnknownScreen
	case screen.Typed == exit && len(c.Profile.Clear) == 0:
		return Refusal{
			Why:    "holds this CLI's exit text (" + exit + ") unsent in its input box",
			Remedy: "the owner sends it or clears it in its pane",
		}
	case screen.Typed != "" && screen.Typed != exit:
		return Refusal{Why: "holds unsent text in its input box"}
	}
	return Refusal{}
}
