package provider

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/clients/terraform-provider-placement/fields"
	pb "github.com/cozystack/placement/proto/placement/v1"
)

// callTimeout bounds one question or write, and the wait for the service to see a write.
const callTimeout = time.Minute

var errUnknownSettings = errors.New("the provider's settings are not known until apply; add depends_on for the resource that they come from")

// session is what the data sources and resources of one plan or apply share.
type session struct {
	// service is nil while the provider's settings are unknown.
	service pb.PlacementServiceClient
	// cluster connects on first use, as data sources need no apiserver.
	cluster func() (dynamic.Interface, error)
	// planned holds a plannedClass for each class that this run has yet to write, by name.
	planned sync.Map
	// vacated holds each namespace whose policy this run is to destroy, as that will leave it, by name.
	vacated sync.Map

	mu      sync.Mutex
	written *pb.AtLeast
}

func newSession() *session {
	return &session{written: &pb.AtLeast{}, cluster: func() (dynamic.Interface, error) { return nil, errUnknownSettings }}
}

func (s *session) configured() bool { return s.service != nil }

func (s *session) configure(ctx context.Context, settings settings) error {
	config, err := settings.service(ctx)
	if err != nil {
		return err
	}
	client, err := placement.Dial(config)
	if err != nil {
		return err
	}
	s.service = client
	s.cluster = sync.OnceValues(func() (dynamic.Interface, error) {
		config, err := settings.cluster()
		if err != nil {
			return nil, err
		}
		// Terraform's -parallelism is the limit, and the plan has shown the warnings.
		config.QPS, config.WarningHandler, config.Timeout = -1, rest.NoWarnings{}, callTimeout
		return dynamic.NewForConfig(config)
	})
	return nil
}

// objects reaches one kind in the cluster, or reports why it cannot.
func (s *session) objects(kind fields.Kind, diagnostics *diag.Diagnostics) (objects fields.Objects, ok bool) {
	cluster, err := s.cluster()
	return fields.Objects{Kind: kind, Cluster: cluster}, !failed(diagnostics, "Cannot reach the Kubernetes API", err)
}
