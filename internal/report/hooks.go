package report

// Hooks is the result of hooks install, uninstall and status.
type Hooks struct {
	Schema string `json:"schema"`
	Hooks  []Hook `json:"hooks"`
}

// Hook is the state of one of git's hooks.
type Hook struct {
	Name string `json:"name"`
	// Path is the hook's file or, with InConfig, the config file that names it.
	Path      string `json:"path"`
	InConfig  bool   `json:"in_config,omitempty"`
	Installed bool   `json:"installed"`
	// Changed reports that the command wrote or removed something.
	Changed bool `json:"changed"`
	// Manager names what owns the hook's file, if that is not ours to edit. The user
	// then adds Lines to AddTo, and saves ScriptLines as Script if those are set.
	Manager     string `json:"manager,omitempty"`
	AddTo       string `json:"add_to,omitempty"`
	Lines       string `json:"lines,omitempty"`
	Script      string `json:"script,omitempty"`
	ScriptLines string `json:"script_lines,omitempty"`
}
