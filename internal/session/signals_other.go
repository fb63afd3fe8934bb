//go:build !unix

package session

import "os"

var passedSignals = []os.Signal{os.Interrupt}

func sentByTerminal(os.Signal) bool { return true }
