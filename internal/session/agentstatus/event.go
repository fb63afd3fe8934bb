package agentstatus

// Event is the part of a hook's input that tells the status. Claude Code and Codex send the same fields.
type Event struct {
	Name string `json:"hook_event_name"`
	// Source says why a conversation starts.
	Source string `json:"source"`
	// Reason says why a conversation ends.
	Reason string `json:"reason"`
	// Notification says what a Notification is about.
	Notification string `json:"notification_type"`
	Transcript   string `json:"transcript_path"`
}

// Ends reports that the conversation is over.
func (e Event) Ends() bool { return e.Name == "SessionEnd" }

// Switches reports that an agent which already runs may have moved to another conversation.
func (e Event) Switches() bool { return e.Name == "SessionStart" && e.Source != "startup" }

// after returns the status that follows the event. It is the status before, if the event says nothing new.
func (e Event) after(before Status) Status {
	switch e.Name {
	case "SessionStart":
		if e.Source == "compact" {
			return before // A long turn is compacted midway, and goes on.
		}
		return Idle
	case "UserPromptSubmit", "PostToolUse", "PostToolUseFailure":
		// Nothing reports that a permission was given, so the end of the tool's run stands in.
		return Working
	case "PermissionRequest":
		return Blocked
	case "Stop", "StopFailure":
		return Done
	case "Interrupt":
		return Idle
	case "Notification":
		return e.afterNotification(before)
	}
	return before
}

func (e Event) afterNotification(before Status) Status {
	switch e.Notification {
	case "permission_prompt", "elicitation_dialog":
		return Blocked
	case "idle_prompt":
		if before != Done {
			return Idle
		}
	}
	return before
}
