// Command demo starts both tiers on deploy/examples, and plays the apiserver's part for a few objects.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/cozystack/placement/test/harness/local"
)

const closing = `
To open the dashboard, run make demo-dashboard. To keep the service running, and ask it yourself:

    bin/placementd --manifests deploy/examples --insecure &
    bin/placementctl --server 127.0.0.1:9090 --insecure -n tenant-acme explain Postgres/db
    grpcurl -plaintext -d '{"namespace": "tenant-acme", "application": {"kind": "Postgres", "name": "db"}}' \
        127.0.0.1:9090 placement.v1.PlacementService/ResolveClass
`

var examples = filepath.Join(local.Root(), "deploy", "examples")

func main() {
	stays := flag.Bool("stay", false, "keep the dashboard running")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, *stays)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, stays bool) (err error) {
	sandbox, err := local.NewSandbox()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sandbox.Close()) }()
	product, err := sandbox.StartProduct(local.ProductOptions{Manifests: examples})
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "placementd and placement-shim are running on deploy/examples. There, tenant-acme has the class")
	fmt.Fprintln(out, "eu-west, and its applications may choose co-region-prod or one-per-node.")

	cachePod := pod("rfr-redis-cache-1", "apps/v1", "StatefulSet", "rfr-redis-cache")
	for i, scene := range []struct {
		title, object string
		before        func()
	}{
		{title: "A pod of Redis cache, which names no class, gets the tenant's.", object: cachePod},
		{
			title:  "A pod of Postgres db gets the class that its application chose.",
			object: pod("postgres-db-3", "postgresql.cnpg.io/v1", "Cluster", "postgres-db"),
		},
		{
			title:  "Kafka events has a typo in its class. Its pod falls back to the tenant's.",
			object: pod("kafka-events-kafka-1", "core.strimzi.io/v1beta2", "StrimziPodSet", "kafka-events-kafka"),
		},
		{
			title:  "A new Postgres asks for a class that is not on the list.",
			object: `{"apiVersion": "apps.cozystack.io/v1alpha1", "kind": "Postgres", "metadata": {"name": "reports"}, "spec": {"schedulingClass": "gpu"}}`,
		},
		{title: "With placementd stopped, the first pod is refused, not guessed at.", object: cachePod, before: product.Replicas[0].Kill},
	} {
		if scene.before != nil {
			scene.before()
		}
		fmt.Fprintf(out, "\n%d. %s\n", i+1, scene.title)
		if err := admit(ctx, out, product, scene.object); err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "\n6. The dashboard's overview counts what has drifted in the example.")
	address, err := showDashboard(ctx, out, sandbox)
	if err != nil {
		return err
	}
	if stays {
		stay(ctx, out, address)
		return nil
	}
	_, err = io.WriteString(out, closing)
	return err
}

func pod(name, ownerVersion, ownerKind, ownerName string) string {
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "Pod",
		"metadata": {"name": %q, "ownerReferences": [{"apiVersion": %q, "kind": %q, "name": %q, "controller": true}]},
		"spec": {"containers": [{"name": "main", "image": "example.com/app"}]}}`, name, ownerVersion, ownerKind, ownerName)
}
