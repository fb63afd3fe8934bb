package ledger

// Owner names whose lease it is, as in "Ada Lovelace on laptop". An earlier release recorded only the host.
func (l Lease) Owner() string {
	if l.User == "" {
		return "a clone on " + l.Host
	}
	return l.User + " on " + l.Host
}

// Outranks orders two leases on one branch. A lease that only reviews the branch
// comes after any other, whatever the clocks say; then the older lease comes first.
func (l Lease) Outranks(other Lease) bool {
	if l.Review != other.Review {
		return other.Review
	}
	return l.Created.Before(other.Created)
}
