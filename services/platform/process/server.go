package process

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"google.golang.org/grpc"
)

// Server is a bound address and what answers there.
type Server struct {
	address string
	serve   func() error
	// stop lets calls in flight finish until its context ends, then cuts them off.
	stop func(context.Context)
}

// HTTP binds address for handler, in plain text if config is nil.
func HTTP(address string, handler http.Handler, config *tls.Config) (Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return Server{}, err
	}
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	server := &http.Server{
		Handler:        handler,
		ReadTimeout:    15 * time.Second,
		MaxHeaderBytes: 64 << 10,
		// The apiserver drops an idle connection after 90 s. Were we first, a review could be lost on it.
		IdleTimeout: 2 * time.Minute,
		ErrorLog:    slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	return Server{
		address: listener.Addr().String(),
		serve: func() error {
			if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				return err
			}
			return nil
		},
		stop: func(ctx context.Context) {
			if server.Shutdown(ctx) != nil {
				_ = server.Close()
			}
		},
	}, nil
}

// GRPC binds address for server.
func GRPC(address string, server *grpc.Server) (Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return Server{}, err
	}
	return Server{
		address: listener.Addr().String(),
		serve:   func() error { return server.Serve(listener) },
		stop: func(ctx context.Context) {
			defer context.AfterFunc(ctx, server.Stop)()
			server.GracefulStop()
		},
	}, nil
}
