package local

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Server is one of Placement's server programs, running.
type Server struct {
	*Process
	// Address and Admin are its --listen and --admin-listen.
	Address, Admin string
}

// ServerOptions say how to run a server program.
type ServerOptions struct {
	// Address is a free loopback port if unset.
	Address   string
	Args, Env []string
}

// StartServer builds and starts a server program. It does not wait until it is ready.
func (s *Sandbox) StartServer(program string, options ServerOptions) (*Server, error) {
	binary, err := Build(program)
	if err != nil {
		return nil, err
	}
	server := &Server{Address: options.Address}
	if err := s.FreeAddresses(&server.Address, &server.Admin); err != nil {
		return nil, err
	}
	args := append([]string{"--listen", server.Address, "--admin-listen", server.Admin}, options.Args...)
	if server.Process, err = s.Start(binary, options.Env, args...); err != nil {
		return nil, err
	}
	return server, nil
}

// Ready asks /readyz once. The error holds the reason that it gives.
func (s *Server) Ready(ctx context.Context) error {
	_, err := s.Get(ctx, "/readyz")
	return err
}

// AwaitReady waits for /readyz.
func (s *Server) AwaitReady() error { return s.Await(s.Ready) }

// Get fetches a path from the admin port.
func (s *Server) Get(ctx context.Context, path string) (string, error) {
	return Get(ctx, http.DefaultClient, "http://"+s.Admin+path)
}

// Metric sums the series of a metric that have all the given labels, each written as `key="value"`.
func (s *Server) Metric(ctx context.Context, name string, labels ...string) (float64, error) {
	page, err := s.Get(ctx, "/metrics")
	if err != nil {
		return 0, err
	}
	var sum float64
	for line := range strings.SplitSeq(page, "\n") {
		named := strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+"{")
		if !named || slices.ContainsFunc(labels, func(label string) bool { return !strings.Contains(line, label) }) {
			continue
		}
		value, err := strconv.ParseFloat(line[strings.LastIndexByte(line, ' ')+1:], 64)
		if err != nil {
			return 0, err
		}
		sum += value
	}
	return sum, nil
}

// Get returns the body at a URL. Any status but 200 is an error.
func Get(ctx context.Context, client *http.Client, url string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	body, err := send(client, request)
	return string(body), err
}

// StatusError is an HTTP answer other than 200.
type StatusError struct {
	Code int
	Body string
}

func (e *StatusError) Error() string { return fmt.Sprintf("HTTP %d: %s", e.Code, e.Body) }

func send(client *http.Client, request *http.Request) ([]byte, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, &StatusError{Code: response.StatusCode, Body: strings.TrimSpace(string(body))}
	}
	return body, err
}
