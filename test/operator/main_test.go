// Package operator_test shows that the operators' calls tell the truth about admission.
package operator_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/server"
	"github.com/cozystack/placement/services/placement/source/manifests"
	"github.com/cozystack/placement/services/placement/state"
	files "github.com/cozystack/placement/services/platform/manifests"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Context() context.Context
	Cleanup(func())
	Errorf(string, ...any)
	Fatalf(string, ...any)
}

var sandbox *local.Sandbox

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	var err error
	if sandbox, err = local.NewSandbox(); err != nil {
		panic(err)
	}
	code := m.Run()
	if err := sandbox.Close(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

var startShared = sync.OnceValues(func() (*harness.Stack, error) {
	stack, err := harness.StartStack(context.Background(), sandbox, harness.StackOptions{
		Cluster: harness.ClusterOptions{Scheduler: true},
		Product: local.ProductOptions{ServiceArgs: []string{"--inline-schedulers=hami-scheduler,default-scheduler"}},
	})
	if err != nil {
		return nil, err
	}
	return stack, stack.Apply(context.Background(), nodeManifests()...)
})

// live is a real cluster, and Placement as its administrator sees it.
type live struct {
	*harness.Stack
	admin pb.PlacementServiceClient
}

// sharedCluster has the nodes of nodeManifests. Each test keeps to namespaces and classes of its own.
func sharedCluster(t *testing.T) live {
	t.Helper()
	stack, err := startShared()
	t.Cleanup(func() { sandbox.LogOnFailure(t) })
	check(t, err)
	return liveOf(t, stack)
}

func liveOf(t tester, stack *harness.Stack) live {
	admin, err := stack.Dial(stack.ClientConfig(stack.Config.BearerToken))
	check(t, err)
	return live{stack, admin}
}

// write applies manifests, and returns once the service has seen them.
func (l live) write(t tester, manifests ...string) {
	t.Helper()
	objects, err := harness.Decode(manifests...)
	check(t, err)
	var written pb.AtLeast
	versions := map[string]*string{"Namespace": &written.NamespaceVersion, "SchedulingClass": &written.ClassVersion, "HelmRelease": &written.ApplicationVersion}
	for _, object := range objects {
		stored, err := l.ApplyObject(t.Context(), object)
		check(t, err)
		// A write that changes nothing returns an old version.
		if version, now := versions[stored.GetKind()], stored.GetResourceVersion(); version != nil && (len(now) > len(*version) || len(now) == len(*version) && now > *version) {
			*version = now
		}
	}
	l.await(t, &written)
}

// remove deletes a class or a HelmRelease, and returns once the service has seen it go.
func (l live) remove(t tester, manifest string) {
	t.Helper()
	object := decode(t, manifest)
	resource, err := l.Resource(t.Context(), object.GetAPIVersion(), object.GetKind(), object.GetNamespace())
	check(t, err)
	check(t, resource.Delete(t.Context(), object.GetName(), metav1.DeleteOptions{}))
	// A deletion returns no version, but a later write to the same kind does.
	marker := fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: marker, namespace: %q, labels: {at: x%d}}, spec: {}}`,
		object.GetAPIVersion(), object.GetKind(), object.GetNamespace(), nextMarker())
	l.write(t, marker)
}

func (l live) await(t tester, written *pb.AtLeast) {
	t.Helper()
	check(t, local.Wait(t.Context(), "the service to see the writes", func(ctx context.Context) error {
		_, err := l.admin.GetTenant(ctx, &pb.GetTenantRequest{Namespace: "default", AtLeast: written})
		return err
	}))
}

// serve runs the service in this process, on manifests that stand for a cluster.
func serve(t tester, settings server.Settings, texts ...string) pb.PlacementServiceClient {
	t.Helper()
	return serveDocuments(t, settings, documents(t, texts...))
}

func serveDocuments(t tester, settings server.Settings, documents []files.Document) pb.PlacementServiceClient {
	t.Helper()
	store := &state.Store{}
	from, err := manifests.Load(store, documents)
	check(t, err)
	service, _ := server.NewGRPC(t.Context(), server.New(store, from, settings, nil), server.Security{})
	listener := bufconn.Listen(1 << 16)
	go func() { _ = service.Serve(listener) }()
	t.Cleanup(service.Stop)
	conn, err := grpc.NewClient("passthrough:///in-process", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return pb.NewPlacementServiceClient(conn)
}

func documents(t tester, texts ...string) []files.Document {
	t.Helper()
	parsed, err := files.Parse("test.yaml", []byte("---\n"+strings.Join(texts, "\n---\n")))
	check(t, err)
	return parsed
}

func toManifests(t tester, texts ...string) (sent []*pb.Manifest) {
	t.Helper()
	for _, document := range documents(t, texts...) {
		sent = append(sent, &pb.Manifest{Json: string(document.JSON), Position: document.Position})
	}
	return sent
}

func each[T any](stream grpc.ServerStreamingClient[T], err error, visit func(*T)) error {
	for err == nil {
		var message *T
		if message, err = stream.Recv(); err == nil {
			visit(message)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func audit(ctx context.Context, service pb.PlacementServiceClient, request *pb.AuditRequest) (*pb.AuditResponse, error) {
	all := &pb.AuditResponse{}
	stream, err := service.Audit(ctx, request)
	return all, each(stream, err, func(some *pb.AuditResponse) {
		all.Findings, all.PodsRead = append(all.Findings, some.GetFindings()...), some.GetPodsRead()
	})
}

func preview(ctx context.Context, service pb.PlacementServiceClient, request *pb.PreviewRequest) (*pb.PreviewResponse, error) {
	all := &pb.PreviewResponse{}
	stream, err := service.Preview(ctx, request)
	return all, each(stream, err, func(some *pb.PreviewResponse) {
		all.Effects, all.PodsRead, all.Summary = append(all.Effects, some.GetEffects()...), some.GetPodsRead(), some.GetSummary()
	})
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
