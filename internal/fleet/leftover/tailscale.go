package leftover

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	psnet "github.com/shirou/gopsutil/v4/net"
)

var (
	serveCommand = regexp.MustCompile(`\btailscale serve\b[^;&|\n]*`)
	httpsPort    = regexp.MustCompile(`--https[= ]+(\d+)`)
)

// Served returns the ports that an agent's shell commands left Tailscale
// serving in the background, and that still listen.
func Served(ctx context.Context, commands []string) ([]Leftover, error) {
	var ports []int
	for _, serve := range serveCommand.FindAllString(strings.Join(commands, "\n"), -1) {
		match := httpsPort.FindStringSubmatch(serve)
		if match == nil {
			continue
		}
		port, _ := strconv.Atoi(match[1])
		switch words := strings.Fields(serve); {
		case slices.Contains(words, "off"): // whoever serves it now, it is not this agent
			ports = slices.DeleteFunc(ports, func(p int) bool { return p == port })
		case slices.Contains(words, "--bg"):
			ports = append(ports, port)
		}
	}
	if len(ports) == 0 {
		return nil, nil
	}
	sockets, err := psnet.ConnectionsWithContext(ctx, "tcp")
	if err != nil {
		return nil, fmt.Errorf("list ports: %w", err)
	}
	var found []Leftover
	for _, port := range listening(sockets) {
		if slices.Contains(ports, port) {
			found = append(found, Leftover{
				Key:     fmt.Sprintf("%s:tailscale-serve:%d", System, port),
				Kind:    System,
				Name:    "tailscale serve",
				Ports:   []int{port},
				Command: []string{"tailscale", "serve", fmt.Sprintf("--https=%d", port), "off"},
			})
		}
	}
	return found, nil
}

func runCommand(ctx context.Context, argv []string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if out, err := exec.CommandContext(ctx, argv[0], argv[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %q", strings.Join(argv, " "), err, out)
	}
	return nil
}
