package placement

import (
	"errors"
	"io"

	"google.golang.org/grpc"
)

// Receive calls each with every message of a stream.
func Receive[Message any](stream grpc.ServerStreamingClient[Message], each func(*Message) error) error {
	for {
		message, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = each(message)
		}
		if err != nil {
			return err
		}
	}
}
