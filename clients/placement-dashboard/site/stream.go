package site

import (
	"errors"
	"io"

	"google.golang.org/grpc"
)

// drain hands over each message of a stream, so that the caller keeps only what it will show.
func drain[Message any](stream grpc.ServerStreamingClient[Message], take func(*Message)) error {
	for {
		message, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		take(message)
	}
}
