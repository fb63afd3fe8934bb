package proc

import "strings"

// paneIn names the multiplexer's pane that an environment belongs to, or is "".
// One multiplexer inside another inherits its variables, so the terminal's type decides.
func paneIn(environ []string) string {
	variables := map[string]string{}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	herdrPane := variables["HERDR_PANE_ID"]
	tmuxPane := variables["TMUX_PANE"]
	// herdr always sets this terminal type.
	if herdrPane != "" && (tmuxPane == "" || variables["TERM"] == "xterm-256color") {
		return "herdr's pane " + herdrPane
	}
	if tmuxPane != "" {
		return "tmux's pane " + tmuxPane
	}
	return ""
}
