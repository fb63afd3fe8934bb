package report

// Events is the result of events and watch --once.
type Events struct {
	Schema string  `json:"schema"`
	Events []Event `json:"events"`
	// FailedSteps counts the steps of a watch that failed.
	FailedSteps int `json:"-"`
}

// Event is one change. It has a schema when it is a line of a stream.
type Event struct {
	Schema  string `json:"schema,omitempty"`
	Time    string `json:"time"`
	Type    string `json:"type"`
	Session string `json:"session"`
	Train   string `json:"train"`
	Detail  string `json:"detail"`
}
