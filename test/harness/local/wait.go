package local

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Patience bounds a wait for something that must happen. It is generous, for loaded machines.
const Patience = 2 * time.Minute

// ErrHopeless, wrapped in a condition's error, ends the wait at once.
var ErrHopeless = errors.New("waiting cannot help")

// Wait polls a condition until it returns nil. It gives up after Patience, or when ctx ends, with
// the condition's last complaint.
func Wait(ctx context.Context, what string, condition func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	var complaint error
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		err := condition(ctx)
		if err == nil {
			return nil
		}
		if complaint == nil || ctx.Err() == nil {
			complaint = err
		}
		if ctx.Err() != nil || errors.Is(err, ErrHopeless) {
			return fmt.Errorf("waiting for %s: %w", what, complaint)
		}
		time.Sleep(pause)
	}
}
