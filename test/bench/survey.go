package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/shim/admission"
	"github.com/cozystack/placement/test/harness/local"
)

// mostGrowth is what ten times the work may cost. The excess over ten is for noise and CPU caches.
const mostGrowth = 15

// survey times every kind of review, and the RPCs behind it, one at a time.
func (b *bench) survey(ctx context.Context) error {
	usualWorld, largeWorld := fullWorld.times(b.size/10), fullWorld.times(b.size)
	usual, usualErr := b.startOnManifests(usualWorld)
	large, largeErr := b.startOnManifests(largeWorld)
	if err := errors.Join(usualErr, largeErr); err != nil {
		return err
	}
	b.heading("Every kind of review", "The p50 in ms on one connection, through both tiers, with %s. The larger cluster has ten times that. "+
		"The target is that neither ten times the input nor ten times the cluster takes over %d times as long.", usualWorld, mostGrowth)
	b.table("Review (usual / ten times)", "Size, KB", "Usual", "Input × 10", "Cluster × 10", "Verdict", "RPCs", "RPCs alone, usual / input × 10")
	for _, kind := range reviewKinds {
		var contenders []*contender
		var sizes []string
		for _, trial := range []struct {
			product *local.Product
			factor  int
			direct  bool
		}{{usual, 1, false}, {usual, 10, false}, {large, 1, false}, {usual, 1, true}, {usual, 10, true}} {
			body, err := kind.review(trial.factor)
			if err != nil {
				return err
			}
			start := b.throughShim
			if trial.direct {
				start = b.direct
			}
			c, err := start(ctx, trial.product, kind, body)
			if err != nil {
				return fmt.Errorf("%s: %w", kind.name, err)
			}
			contenders, sizes = append(contenders, c), append(sizes, figure(float64(len(body))/1e3))
		}
		r, err := b.compare(contenders, func(c *contender) (result, error) { return c.loadFor(ctx, 1, b.round/20) })
		if err != nil {
			return fmt.Errorf("%s: %w", kind.name, err)
		}
		b.row(kind.name, sizes[0]+" / "+sizes[1], figure(r[0].p50), figure(r[1].p50), figure(r[2].p50),
			verdict(max(r[1].p50, r[2].p50) <= mostGrowth*r[0].p50), contenders[3].name, figure(r[3].p50)+" / "+figure(r[4].p50))
	}
	return nil
}

func (k reviewKind) review(factor int) ([]byte, error) {
	object := []byte(k.object(factor))
	var old []byte
	switch k.operation {
	case admissionv1.Update:
		old = object
	case admissionv1.Delete:
		object, old = nil, object
	}
	request, err := local.NewRequest(fullWorld.tenantOf(0), object, old)
	if err != nil {
		return nil, err
	}
	return json.Marshal(admissionv1.AdmissionReview{TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, Request: request})
}

func (k reviewKind) check(code int, patch []byte, message string) error {
	if code != k.code || !strings.Contains(string(patch)+message, k.says) {
		return fmt.Errorf("want %d and %q, got %d: %.500s%.500s", k.code, k.says, code, patch, message)
	}
	return nil
}

func (b *bench) throughShim(_ context.Context, product *local.Product, kind reviewKind, body []byte) (*contender, error) {
	conn, err := connect(b.Sandbox, product.Shim.Address)
	return &contender{name: kind.path, callers: []call{func(ctx context.Context, _ int) error {
		r, err := conn.review(ctx, kind.path, body)
		if err != nil {
			return err
		}
		if r.Allowed {
			r.Status.Code = http.StatusOK
		}
		return kind.check(r.Status.Code, r.Patch, r.Status.Message)
	}}}, err
}

// exchange is an RPC with its right answer.
type exchange struct {
	method         string
	request, reply proto.Message
}

// direct records the RPCs that the shim makes for a review, and repeats them. It is named after them.
func (b *bench) direct(ctx context.Context, product *local.Product, kind reviewKind, body []byte) (*contender, error) {
	var exchanges []exchange
	var methods []string
	record := func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		if !slices.Contains(methods, path.Base(method)) {
			exchanges, methods = append(exchanges, exchange{method, request.(proto.Message), reply.(proto.Message)}), append(methods, path.Base(method))
		}
		return invoke(ctx, method, request, reply, conn, options...)
	}
	conn, dialErr := dialAsShim(b.Sandbox, product, product.Server(), grpc.WithUnaryInterceptor(record))
	review, readErr := admission.Read(body)
	if err := errors.Join(dialErr, readErr); err != nil {
		return nil, err
	}
	decide := review.Validate
	if kind.path == "/mutate" {
		decide = review.Mutate
	}
	decision := decide(ctx, pb.NewPlacementServiceClient(conn))
	repeat := func(ctx context.Context, _ int) error {
		for _, e := range exchanges {
			reply := e.reply.ProtoReflect().New().Interface()
			if err := conn.Invoke(ctx, e.method, e.request, reply); err != nil {
				return err
			}
			if !proto.Equal(reply, e.reply) {
				return fmt.Errorf("the answer changed from %v to %v", e.reply, reply)
			}
		}
		return nil
	}
	return &contender{name: strings.Join(methods, ", "), callers: []call{repeat}}, kind.check(decision.Code(), decision.Patch, decision.Message())
}
