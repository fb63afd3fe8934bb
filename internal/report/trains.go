package report

// Trains is the result of train start, train status and train end.
type Trains struct {
	Schema string `json:"schema"`
	// Queued is the numbers of the pull requests in those that run, sorted.
	Queued []int   `json:"queued"`
	Trains []Train `json:"trains"`
}

// Train is one train, with its queue in order.
type Train struct {
	ID    string `json:"id"`
	State string `json:"state"`
	// Session is the one whose agent merges. It is empty if a person does.
	Session string   `json:"session"`
	Ended   string   `json:"ended,omitempty"`
	Members []Member `json:"members"`
	// Offer tells the user how to take up the merged work, while the train offers that.
	Offer string `json:"-"`
}

// Running reports that the train has not ended.
func (t Train) Running() bool { return t.Ended == "" }

// Member is one place in a train's queue.
type Member struct {
	Session string `json:"session"`
	Name    string `json:"name"`
	Request
	// Outcome is open, merged or closed. With no pull request it is pending, or left.
	Outcome string `json:"outcome"`
	Merging bool   `json:"merging"`
}

// Finish is the result of train finish.
type Finish struct {
	Schema string `json:"schema"`
	Result string `json:"result"`
	Text   string `json:"text"`
	Branch string `json:"branch"`
	From   string `json:"from"`
	To     string `json:"to"`
	// Done reports that the main checkout has the merged work.
	Done bool `json:"-"`
}
