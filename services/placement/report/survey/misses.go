package survey

import (
	"context"

	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
)

// maxConfirmed bounds the live reads by which one call confirms that the store lacks nothing. Past
// it the store is taken at its word: it is known to be current, and a report places no pod.
const maxConfirmed = 32

// misses asks once about each object that the store lacks.
type misses struct {
	source.Reader
	answers map[source.Ref][]byte
}

func (m *misses) Get(ctx context.Context, ref source.Ref) ([]byte, error) {
	if state.KindOf(ref.APIVersion, ref.Kind) == nil {
		return m.Reader.Get(ctx, ref)
	}
	if answer, asked := m.answers[ref]; asked || len(m.answers) == maxConfirmed {
		return answer, nil
	}
	answer, err := m.Reader.Get(ctx, ref)
	if err == nil {
		m.answers[ref] = answer
	}
	return answer, err
}
