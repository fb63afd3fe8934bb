package sweep

import (
	"fmt"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// leaseHolds keeps a session whose holder runs, or may only have crashed.
func (f *facts) leaseHolds(sub *subject, policy Policy) []Hold {
	session := sub.Session
	//safety:false an unreadable lease holds
	if session.Err != nil {
		return []Hold{unreadableHold(*session)}
	}
	holder := session.Holder
	release := "when it is finished, `git shepherd release " + session.ID + "`"
	// A time in the future is recent too.
	//safety:false a session has a grace
	inGrace := !sub.Released && f.now.Sub(sub.Active) < policy.Grace
	switch {
	//safety:false a running holder is live
	case holder != nil && sub.holder == proc.Running:
		return []Hold{{
			Code:   CodeHolder,
			Detail: fmt.Sprintf("its holder, pid %d, is running", holder.PID),
			Remedy: "wait for it to end",
		}}
	//safety:false an unseen holder is live
	case holder != nil && sub.holder == proc.Unknown && inGrace:
		return []Hold{{
			Code:   CodeRemoteLease,
			Detail: fmt.Sprintf("its holder, pid %d on %s, cannot be seen from here", holder.PID, holder.Host),
			Remedy: release,
		}}
	case inGrace && !policy.waivesGrace(sub):
		why := "not released; "
		if session.Released != nil {
			why = "it has moved since its release; "
		}
		return []Hold{{Code: CodeGrace, Detail: why + graceLeft(sub.Active, f.now, policy.Grace), Remedy: release}}
	}
	return nil
}

// waivesGrace reports that a person is asked, and that the session's work is proved to have landed.
func (p Policy) waivesGrace(sub *subject) bool {
	//safety:true only clean waives the grace, and only for landed work
	return p.Clean && !p.Unattended && !sub.Unlanded()
}

func unreadableHold(session ledger.Session) Hold {
	return Hold{
		Code:   CodeUnreadable,
		Detail: session.Err.Error(),
		Remedy: "upgrade git-shepherd; or, to drop the lease and keep its work, " +
			"`git update-ref -d " + quote(session.Ref) + "`",
	}
}

// LiveElsewhere reports whether another clone's lease still counts as live: it
// is neither released nor silent for the grace. An unreadable lease counts as live.
func LiveElsewhere(session ledger.Session, now time.Time, grace time.Duration) bool {
	recent := session.Released == nil && now.Sub(session.Renewed) < grace
	//safety:false another clone's lease is live
	return session.Foreign && (session.Err != nil || recent)
}

// foreignHolds keeps another clone's session, which is never reaped here.
func foreignHolds(session ledger.Session, now time.Time, grace time.Duration) []Hold {
	if session.Err != nil {
		return []Hold{unreadableHold(session)}
	}
	var holds []Hold
	if LiveElsewhere(session, now, grace) {
		holds = append(holds, Hold{
			Code:   CodeRemoteLease,
			Detail: "leased by " + session.Owner(),
			Remedy: "release it there, or `git shepherd release --force " + session.ID + "`",
		})
	}
	return append(holds, Hold{
		Code:   CodeOtherClone,
		Detail: "it belongs to " + session.Owner(),
		Remedy: "reap it there; here it expires by itself",
	})
}
