package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/cozystack/placement/test/harness/local"
)

type response struct {
	UID       string `json:"uid"`
	Allowed   bool   `json:"allowed"`
	PatchType string `json:"patchType"`
	Patch     []byte `json:"patch"`
	Status    struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	} `json:"status"`
}

// connection speaks HTTP/1.1 with keep-alive, as the apiserver does to a Service. An http.Client
// would take as much CPU from the servers as some of them use.
type connection struct {
	*tls.Conn
	reader          *bufio.Reader
	request, answer bytes.Buffer
}

func connect(sandbox *local.Sandbox, address string) (*connection, error) {
	conn, err := tls.Dial("tcp", address, sandbox.CA.ClientConfig())
	if err != nil {
		return nil, err
	}
	sandbox.OnClose(func() { _ = conn.Close() })
	return &connection{Conn: conn, reader: bufio.NewReader(conn)}, nil
}

func (c *connection) review(ctx context.Context, path string, body []byte) (response, error) {
	var review struct {
		Response response `json:"response"`
	}
	deadline, _ := ctx.Deadline()
	_ = c.SetDeadline(deadline) // It fails only if the write will.
	c.request.Reset()
	fmt.Fprintf(&c.request, "POST %s?timeout=10s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n", path, len(body))
	c.request.Write(body)
	if _, err := c.Write(c.request.Bytes()); err != nil {
		return response{}, err
	}
	reply, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return response{}, err
	}
	defer reply.Body.Close()
	c.answer.Reset()
	if _, err := c.answer.ReadFrom(reply.Body); err != nil {
		return response{}, err
	}
	if reply.StatusCode != http.StatusOK {
		return response{}, fmt.Errorf("%s: %s", reply.Status, &c.answer)
	}
	err = json.Unmarshal(c.answer.Bytes(), &review)
	return review.Response, err
}
