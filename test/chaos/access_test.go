package chaos_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

type scope int

const (
	anyone scope = iota
	oneNamespace
	wholeCluster
)

const aPostgres = `{"json": "{\"apiVersion\": \"apps.cozystack.io/v1alpha1\", \"kind\": \"Postgres\", \"metadata\": {\"name\": \"db\", \"namespace\": \"$NS\"}}"}`

// rpcs has a valid request for each RPC, about the namespace $NS. A new RPC fails the test until it is here.
var rpcs = map[protoreflect.Name]struct {
	scope
	request string
}{
	"GetStatus":              {anyone, `{}`},
	"ResolveClass":           {oneNamespace, `{"namespace": "$NS"}`},
	"ValidateApplication":    {oneNamespace, `{"namespace": "$NS", "application": {"kind": "Postgres", "name": "db"}, "schedulingClass": "west"}`},
	"BatchApplications":      {oneNamespace, `{"resolve": [{"namespace": "$NS"}]}`},
	"ValidateHamiPolicies":   {oneNamespace, `{"namespace": "$NS", "pod": {}}`},
	"ValidateTenant":         {oneNamespace, `{"namespace": "$NS", "name": "dev", "settings": {}}`},
	"ListClasses":            {oneNamespace, `{"namespace": "$NS"}`},
	"GetClass":               {oneNamespace, `{"namespace": "$NS", "name": "east"}`},
	"ListTenants":            {oneNamespace, `{"namespace": "$NS"}`},
	"GetTenant":              {oneNamespace, `{"namespace": "$NS"}`},
	"ListApplications":       {oneNamespace, `{"namespace": "$NS"}`},
	"Explain":                {oneNamespace, `{"namespace": "$NS", "pod": "bound"}`},
	"Audit":                  {oneNamespace, `{"namespace": "$NS"}`},
	"Preview":                {oneNamespace, `{"namespace": "$NS", "apply": [` + aPostgres + `]}`},
	"Check":                  {oneNamespace, `{"namespace": "$NS", "manifests": [` + aPostgres + `]}`},
	"ValidatePod":            {wholeCluster, `{"namespace": "$NS", "pod": {}}`},
	"ValidateNamespace":      {wholeCluster, `{"name": "$NS", "settings": {}}`},
	"ValidateClass":          {wholeCluster, `{"name": "east", "specJson": "{}"}`},
	"ValidateClassDeletion":  {wholeCluster, `{"name": "east"}`},
	"ValidateWorkloadSpread": {wholeCluster, `{"namespace": "$NS", "name": "shop", "apiVersion": "apps.kruise.io/v1alpha1", "specJson": "{}"}`},
}

// caller has no retries, and needs no code for a new RPC.
type caller struct {
	conn  *grpc.ClientConn
	token string
}

func newCaller(t *testing.T, stack *harness.Stack, token string, certificates ...local.KeyPair) caller {
	t.Helper()
	config := stack.CA.ClientConfig()
	for _, files := range certificates {
		pair, err := tls.LoadX509KeyPair(files.Cert, files.Key)
		local.Check(t, err)
		config.Certificates = append(config.Certificates, pair)
	}
	conn, err := grpc.NewClient(stack.Replicas[0].Address, grpc.WithTransportCredentials(credentials.NewTLS(config)))
	local.Check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return caller{conn, token}
}

// ask gives the text of every response to an RPC about a namespace.
func (c caller) ask(ctx context.Context, method protoreflect.MethodDescriptor, namespace string) (answer string, err error) {
	request := dynamicpb.NewMessage(method.Input())
	if err := protojson.Unmarshal([]byte(strings.ReplaceAll(rpcs[method.Name()].request, "$NS", namespace)), request); err != nil {
		return "", fmt.Errorf("rpcs has no valid request: %w", err)
	}
	if c.token != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+c.token)
	}
	stream, err := c.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name()))
	if err != nil {
		return "", err
	}
	_ = stream.SendMsg(request) // The status comes from RecvMsg.
	for {
		response := dynamicpb.NewMessage(method.Output())
		if err := stream.RecvMsg(response); errors.Is(err, io.EOF) {
			return answer, nil
		} else if err != nil {
			return answer, err
		}
		answer += response.String()
	}
}

func TestEveryRPCGivesEveryKindOfCallerTheRightStatus(t *testing.T) {
	t.Parallel()
	stack := shared.PlacementForTest(t, harness.StackOptions{})
	own, other, node := unique("tenant-own"), unique("tenant-other"), unique("node")
	stack.MustApply(t, harness.Class("east", "{}"), harness.Node(node))
	must := func(token string, err error) string {
		local.Check(t, err)
		return token
	}
	tokens := map[string]string{}
	for _, namespace := range []string{own, other} {
		stack.MustApply(t, harness.Tenant(namespace, "east"), harness.Release(namespace, "Postgres", "db", "west"))
		pod := harness.Pod("bound")
		pod.Namespace, pod.Spec.NodeName = namespace, node
		_, err := stack.CreatePod(t.Context(), pod)
		local.Check(t, err)
		tokens[namespace] = must(stack.TenantToken(t.Context(), namespace))
	}
	local.Check(t, stack.AwaitCaches(t.Context(), own))
	wrongName, nameErr := stack.Issue("placement-dashboard")
	wrongCA, caErr := local.ForTest(t).Issue(local.Shim)
	local.Check(t, errors.Join(nameErr, caErr))

	const ok, unknown, denied = codes.OK, codes.Unauthenticated, codes.PermissionDenied
	// The same reissue gives both tokens, so only its time can be what is wrong with the expired one.
	tenant := newCaller(t, stack, must(stack.Reissue(tokens[own], time.Now().Add(time.Hour))))
	callers := map[string]struct {
		caller
		want [wholeCluster + 1]codes.Code
	}{
		"no token":                          {newCaller(t, stack, ""), [...]codes.Code{unknown, unknown, unknown}},
		"an expired token":                  {newCaller(t, stack, must(stack.Reissue(tokens[own], time.Now().Add(-time.Hour)))), [...]codes.Code{unknown, unknown, unknown}},
		"another tenant's token":            {newCaller(t, stack, tokens[other]), [...]codes.Code{ok, denied, denied}},
		"the tenant's own token":            {tenant, [...]codes.Code{ok, ok, denied}},
		"an administrator's token":          {newCaller(t, stack, stack.Config.BearerToken), [...]codes.Code{ok, ok, ok}},
		"the shim's certificate":            {newCaller(t, stack, "", stack.ShimCert), [...]codes.Code{ok, ok, ok}},
		"a certificate with the wrong name": {newCaller(t, stack, "", wrongName), [...]codes.Code{denied, denied, denied}},
		"a certificate from another CA":     {newCaller(t, stack, "", wrongCA), [...]codes.Code{unknown, unknown, unknown}},
	}

	methods := pb.File_placement_v1_service_proto.Services().ByName("PlacementService").Methods()
	for i := range methods.Len() {
		method := methods.Get(i)
		scope := rpcs[method.Name()].scope
		t.Run(string(method.Name()), func(t *testing.T) {
			for name, c := range callers {
				if _, err := c.ask(t.Context(), method, own); status.Code(err) != c.want[scope] {
					t.Errorf("with %s: got %v, want %s", name, err, c.want[scope])
				}
			}
			if answer, _ := tenant.ask(t.Context(), method, own); strings.Contains(answer, other) || strings.Contains(answer, node) {
				t.Errorf("a tenant is told of another, or of a node: %s", answer)
			}
			if scope == anyone {
				return
			}
			if _, err := tenant.ask(t.Context(), method, ""); status.Code(err) != denied {
				t.Errorf("a tenant that names no namespace gets %v", err)
			}
			_, exists := tenant.ask(t.Context(), method, other)
			_, missing := tenant.ask(t.Context(), method, "tenant-none")
			if strings.ReplaceAll(fmt.Sprint(exists), other, "tenant-none") != fmt.Sprint(missing) {
				t.Errorf("a tenant can tell whether another exists:\n%v\n%v", exists, missing)
			}
		})
	}

	health, err := grpc_health_v1.NewHealthClient(callers["no token"].conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{})
	if health.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
		t.Errorf("with no credentials, health gives %v and %v", health, err)
	}
}
