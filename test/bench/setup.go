package main

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"path"
	"path/filepath"
	"strings"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// writers is how many objects are written to the apiserver at once.
const writers = 32

// startOnManifests starts both tiers on a world and its owners.
func (b *bench) startOnManifests(w world) (*local.Product, error) {
	var items []string
	for _, objects := range w.withOwners() {
		for i := range objects.count {
			object, _ := objects.object(i)
			items = append(items, object)
		}
	}
	options, err := b.productOptions()
	if err != nil {
		return nil, err
	}
	options.Manifests, err = b.WriteFile("world-*.json", []byte(`{"apiVersion":"v1","kind":"List","items":[`+strings.Join(items, ",\n")+`]}`))
	if err != nil {
		return nil, err
	}
	return b.StartProduct(options)
}

// productOptions have spans exported, as in production, to a collector that drops them.
func (b *bench) productOptions() (options local.ProductOptions, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return options, err
	}
	b.serve(listener, func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) })
	options.Env = []string{"OTEL_EXPORTER_OTLP_ENDPOINT=http://" + listener.Addr().String()}
	if b.profiles != "" {
		options.ServiceArgs, options.ShimArgs = []string{"--profiling"}, []string{"--profiling"}
	}
	return options, nil
}

func (b *bench) serve(listener net.Listener, handler http.HandlerFunc) {
	server := &http.Server{Handler: handler}
	go func() { _ = server.Serve(listener) }()
	b.OnClose(func() { _ = server.Close() })
}

// startCluster starts a control plane that holds the objects.
func (b *bench) startCluster(ctx context.Context, options harness.ClusterOptions, batches []batch) (*harness.Cluster, error) {
	sandbox, err := local.NewSandbox() // A sandbox has room for one etcd.
	if err != nil {
		return nil, err
	}
	b.OnClose(func() { _ = sandbox.Close() })
	cluster, err := harness.StartCluster(sandbox, options)
	if err != nil {
		return nil, err
	}
	if err := cluster.InstallCRDs(ctx); err != nil {
		return nil, err
	}
	for _, objects := range batches {
		if _, err := cluster.Resource(ctx, objects.apiVersion, objects.kind, ""); err != nil {
			return nil, err
		}
		writer := contender{name: "writing a " + objects.kind, callers: sharing(writers, func(ctx context.Context, i int) error {
			object, namespace := objects.object(i)
			_, err := create(ctx, cluster, objects.path(namespace), object)
			return err
		})}
		if _, err := writer.load(ctx, writers, objects.count, 10*local.Patience); err != nil {
			return nil, err
		}
	}
	return cluster, nil
}

func create(ctx context.Context, cluster *harness.Cluster, path, object string) ([]byte, error) {
	answer := cluster.Client.Discovery().RESTClient().Post().AbsPath(path).SetHeader("Content-Type", "application/json").
		SetHeader("Accept", "application/json").Body([]byte(object)).Do(ctx)
	created, _ := answer.Raw()
	return created, answer.Error()
}

func (b batch) path(namespace string) string {
	root := "/apis"
	if b.apiVersion == "v1" {
		root = "/api"
	}
	if namespace != "" {
		namespace = "namespaces/" + namespace
	}
	return path.Join(root, b.apiVersion, namespace, local.Plural(b.kind))
}

func peersModule() string { return filepath.Join(local.Root(), "test", "tools", "peers") }

// startPeer builds a program of the peers' module, gives it a certificate, and waits until it listens.
func (b *bench) startPeer(source string, env []string, args ...string) (*local.Server, error) {
	binary := filepath.Join(local.Root(), "bin", ".peers", path.Base(source))
	_, buildErr := local.Go(peersModule(), "build", "-buildvcs=false", "-o", binary, source)
	address, addressErr := b.FreeAddress()
	pair, pairErr := b.Issue("peer")
	if err := errors.Join(buildErr, addressErr, pairErr); err != nil {
		return nil, err
	}
	process, err := b.Start(binary, env, append(args, "--addr", address, "--tls-cert-file", pair.Cert, "--tls-private-key-file", pair.Key)...)
	if err != nil {
		return nil, err
	}
	return &local.Server{Process: process, Address: address}, process.Await(func(context.Context) error {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}
