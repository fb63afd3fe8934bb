// Command herdr-standin is the tests' herdr, coding agent or dev server,
// according to the name that it is run by. It is not part of the product.
package main

import (
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest/fakeagent"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest/standin"
)

func main() {
	args := os.Args[1:]
	switch name := filepath.Base(os.Args[0]); name {
	case "herdr", "herdr-standin":
		os.Exit(standin.Main(args))
	case "devserver":
		fmt.Fprintln(os.Stderr, serveHTTP(slices.Contains(args, "--ignore-term")))
		os.Exit(1)
	default:
		os.Exit(fakeagent.Main(strings.TrimSuffix(name, "-agent"), args))
	}
}

// serveHTTP prints a free loopback port, and answers every request on it. It
// does without net/http, whose start-up every run of herdr would pay for.
func serveHTTP(ignoreTerm bool) error {
	if ignoreTerm {
		signal.Ignore(syscall.SIGTERM)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Println(strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		_, _ = conn.Read(make([]byte, 4096))
		fmt.Fprint(conn, "HTTP/1.0 200 OK\r\n\r\n")
		conn.Close()
	}
}
