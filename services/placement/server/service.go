// Package server serves the PlacementService: thin handlers over the rules, and the interceptors
// that every call passes.
package server

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/access"
	"github.com/cozystack/placement/services/placement/lineage"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/placement/view"
)

// Settings are the operator's choices about the rules.
type Settings struct {
	Delivery rules.Delivery
	Hami     rules.Hami
	// Exempt are the namespaces that the webhooks leave out by name. Admission does not read it.
	Exempt []string
}

// DefaultSettings suit Cozystack as it ships.
func DefaultSettings() Settings {
	return Settings{
		Delivery: rules.Delivery{InlineSchedulers: []string{"hami-scheduler"}},
		Hami:     rules.DefaultHami(),
		Exempt:   []string{"kube-system", "default"},
	}
}

// Service has the handlers. They trust the interceptors of NewGRPC to have checked the caller's
// rights and the caches' age, and return errors of package fault for those to map.
type Service struct {
	pb.UnimplementedPlacementServiceServer
	settings Settings
	source   source.Source
	world    *view.World
	metrics  *metrics
	// uncounted is in no registry. It takes the counts of Check and Preview.
	uncounted *metrics
	lanes     lanes
}

// New makes a service that answers from store, which from keeps current. registry may be nil.
func New(store *state.Store, from source.Source, settings Settings, registry prometheus.Registerer) *Service {
	return &Service{
		settings:  settings,
		source:    from,
		world:     &view.World{Store: store, Reader: from, Owners: lineage.NewCache(registry)},
		metrics:   newMetrics(registry, store, from),
		uncounted: newMetrics(nil, store, from),
		lanes:     newLanes(),
	}
}

// view gives the cluster for one call. Admission's live reads queue by tenant, and all others together.
func (s *Service) view(ctx context.Context, namespace string) *view.View {
	if access.From(ctx).User != "" {
		return s.world.View(ctx, access.TokenQueue)
	}
	return s.world.View(ctx, namespace)
}
