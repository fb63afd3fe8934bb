package sweep

import (
	"context"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/ledger"
)

// progressRule is built into every sweep. It holds a session whose work has not
// landed, while the ledger shows that more is to come: the session is stopped,
// ready to merge, planning, or in a train.
type progressRule struct {
	BaseRule
	ledger *ledger.Ledger
}

func (r progressRule) Holds(ctx context.Context, entries []Entry) ([][]Hold, error) {
	if !slices.ContainsFunc(entries, isUnlandedSession) {
		return nil, nil
	}
	trains, err := r.runningTrains(ctx)
	holds := make([][]Hold, len(entries))
	for i, entry := range entries {
		if !isUnlandedSession(entry) {
			continue
		}
		holds[i] = append(trainHolds(trains, entry.Session.ID), flagHolds(entry.Session)...)
		if err != nil {
			holds[i] = append(holds[i], Hold{
				Code:   CodeUnreadable,
				Detail: "it may be in a train: " + err.Error(),
				Remedy: "mend that record",
			})
		}
	}
	return holds, nil
}

func isUnlandedSession(entry Entry) bool { return entry.Session != nil && entry.Unlanded() }

func flagHolds(session *ledger.Session) []Hold {
	var holds []Hold
	add := func(code Code, detail, remedy string) {
		remedy += ", or `git shepherd archive " + session.ID + "`"
		holds = append(holds, Hold{Code: code, Detail: detail, Remedy: remedy})
	}
	flags := session.Flags
	if flags.Stopped {
		add(CodeStopped, "`down` stopped its agent", "`git shepherd up`")
	}
	if flags.Limited {
		add(CodeUsageLimit, "a usage limit halted its agent", "`git shepherd retry`")
	}
	//safety:false a session that is ready to merge is held
	if flags.Ready {
		add(CodeReady, "it is ready to merge", "merge it")
	}
	if flags.Plan.Phase == ledger.Planning {
		add(CodePlanning, "it is planning", "`git shepherd plan show "+session.ID+"`")
	}
	return holds
}

func (r progressRule) runningTrains(ctx context.Context) ([]ledger.Train, error) {
	journal, err := r.ledger.Journal(ctx)
	if err != nil {
		return nil, err
	}
	trains := filter(journal.Trains, func(train ledger.Train) bool { return train.Ended.IsZero() })
	if len(trains) == 0 {
		return nil, nil
	}
	// The sessions are read after the journal, so that a train's session is never too new for them.
	sessions, err := r.ledger.Sessions(ctx)
	if err != nil {
		return nil, err
	}
	now := r.ledger.Now()
	return filter(trains, func(train ledger.Train) bool { return !TrainCrashed(train, sessions, now) }), nil
}

// TrainCrashed reports that a train was never ended, and that nothing has run it
// for a day. Such a train holds nothing.
func TrainCrashed(train ledger.Train, sessions []ledger.Session, now time.Time) bool {
	if !train.Ended.IsZero() {
		return false
	}
	silentSince := func(then time.Time) bool { return now.Sub(then) > 24*time.Hour }
	if train.Session == "" {
		return silentSince(train.Active)
	}
	i := slices.IndexFunc(sessions, func(s ledger.Session) bool { return s.ID == train.Session && !s.Foreign })
	if i < 0 {
		return true
	}
	// Only a sweep or a watch renews a lease, and a train depends on neither.
	return !holderRuns(&sessions[i]) && silentSince(train.Active) && silentSince(sessions[i].Renewed)
}

func trainHolds(trains []ledger.Train, id string) []Hold {
	var holds []Hold
	for _, train := range trains {
		hold := Hold{Code: CodeTrain, Remedy: "wait for the train, or `git shepherd train end " + train.ID + "`"}
		member := slices.IndexFunc(train.Members, func(m ledger.TrainMember) bool { return m.Session == id })
		switch {
		case train.Session == id:
			hold.Detail = "it runs train " + train.ID
		case member < 0 || train.Members[member].Left:
			continue
		case train.Members[member].Pull.State == ledger.PullOpen:
			hold.Code = CodeMerging
			hold.Detail = "train " + train.ID + " is merging it"
		default:
			hold.Detail = "it is in train " + train.ID
		}
		holds = append(holds, hold)
	}
	return holds
}
