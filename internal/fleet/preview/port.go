package preview

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// HintFile lies at the top of a checkout, and may hold the number of the preview's port.
const HintFile = ".shepherd-preview"

const probeTime = 500 * time.Millisecond

var (
	wellKnown = []int{5173, 5174, 4321, 4173, 3000, 8000, 8080}
	debuggers = []int{9222, 9229, 9230}
)

// URL returns the address of a preview.
func URL(port int) string { return fmt.Sprintf("http://localhost:%d/", port) }

// PickPort chooses the preview among the ports that a checkout's processes
// listen on: the hinted one, a well-known one, or the lowest that speaks HTTP.
// It returns zero when there is none.
func PickPort(ctx context.Context, checkout string, ports []int) int {
	isDebugger := func(port int) bool { return slices.Contains(debuggers, port) }
	ports = slices.DeleteFunc(slices.Sorted(slices.Values(ports)), isDebugger)
	hinted := hint(checkout)
	if slices.Contains(ports, hinted) && (slices.Contains(wellKnown, hinted) || speaksHTTP(ctx, hinted)) {
		return hinted
	}
	for _, port := range wellKnown {
		if slices.Contains(ports, port) {
			return port
		}
	}
	for _, port := range ports {
		if speaksHTTP(ctx, port) {
			return port
		}
	}
	return 0
}

func hint(checkout string) int {
	path := filepath.Join(checkout, HintFile)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return 0
	}
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, 64))
	port, _ := strconv.Atoi(strings.TrimSpace(string(files.TrimBOM(text))))
	return port
}

// speaksHTTP counts any answer at all, and so follows no redirect or proxy.
func speaksHTTP(ctx context.Context, port int) bool {
	conn, err := (&net.Dialer{Timeout: probeTime}).DialContext(ctx, "tcp", "localhost:"+strconv.Itoa(port))
	if err != nil {
		return false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(probeTime))
	fmt.Fprint(conn, "HEAD / HTTP/1.0\r\nHost: localhost\r\n\r\n")
	start := make([]byte, len("HTTP/"))
	_, err = io.ReadFull(conn, start)
	return err == nil && string(start) == "HTTP/"
}
