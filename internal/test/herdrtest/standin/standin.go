// Package standin acts as herdr 0.8.2 for tests: a command line and a server
// with real terminals and processes. It is written from herdr's documented
// behaviour, traps included, and shares no code with our client.
package standin

// The stand-in's own settings.
const (
	// LogVar names a file that gets one Call a line.
	LogVar = "STANDIN_LOG"
	// QuickVar, when set, cuts herdr's fixed delays to a tenth.
	QuickVar = "STANDIN_QUICK"
	// RealVar names a real herdr. The stand-in then only runs that, and logs the call.
	RealVar = "STANDIN_REAL"
	// OwnerVar holds a pid. The server stops when that process is gone.
	OwnerVar = "STANDIN_OWNER"
)

// Call is one run of the command line.
type Call struct {
	Args           []string
	Stdout, Stderr string
	Code           int
}
