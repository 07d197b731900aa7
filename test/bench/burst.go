package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// burst creates many pods at once through a real apiserver.
func (b *bench) burst(ctx context.Context) error {
	pods := scaled(500, b.size)
	// Each round with cold owners has applications of its own, as have the warm rounds together.
	w := world{tenants: pods, classes: 50, releases: pods * (1 + b.rounds), nodes: 1}
	options := harness.ClusterOptions{APIServerArgs: []string{"--feature-gates=MutatingAdmissionPolicy=true", "--runtime-config=api/beta=true"}}
	cluster, err := b.startCluster(ctx, options, w.cached())
	if err != nil {
		return err
	}
	sample, err := readSample()
	if err != nil {
		return err
	}
	podOf, err := createOwners(ctx, cluster, w, string(sample.Request.Object))
	if err != nil {
		return err
	}
	product, err := b.productOptions()
	if err != nil {
		return err
	}
	stack, err := cluster.StartPlacement(ctx, harness.StackOptions{Product: product, Proxied: true})
	if err != nil {
		return err
	}
	if err := b.installAdmitters(ctx, stack); err != nil {
		return err
	}

	creating := func(name, admitter string, application func(i int) int, class func(application int) string) *contender {
		return &contender{name: name, callers: sharing(pods, func(ctx context.Context, i int) error {
			i = application(i)
			pod := strings.Replace(podOf[i], `"labels":{`, fmt.Sprintf(`"labels":{%q:%q,`, admitterLabel, admitter), 1)
			created, err := create(ctx, cluster, "/api/v1/namespaces/"+w.tenantOf(i)+"/pods", pod)
			if err != nil {
				return err
			}
			return checkPod(created, class(i))
		})}
	}
	same, fresh := func(i int) int { return i % pods }, func(i int) int { return pods + i }
	warm := creating("Placement", byPlacement, same, w.rightClass)
	cold := creating("Placement, owners not yet cached", byPlacement, fresh, w.rightClass)
	contenders := []*contender{
		creating("Two webhooks with constant answers", byConstants, same, func(int) string { return constantClass }), warm,
		creating("MutatingAdmissionPolicy, the tenant's class only", byPolicy, same, w.class), cold,
	}
	if err := local.Wait(ctx, "the policy", func(ctx context.Context) error { return contenders[2].callers[0](ctx, 0) }); err != nil {
		return err
	}
	if err := warmUp(ctx, pods, contenders[:3]...); err != nil {
		return err
	}
	reads := map[*contender][]float64{}
	results, err := b.compare(contenders, func(c *contender) (result, error) {
		before := stack.Proxies[0].Reads()
		r, err := c.loadWith(ctx, pods)
		reads[c] = append(reads[c], float64(stack.Proxies[0].Reads()-before))
		return r, err
	})
	if err != nil {
		return err
	}

	version, err := cluster.Client.Discovery().ServerVersion()
	if err != nil {
		return err
	}
	b.heading("Through kube-apiserver", "%d pods created at once on Kubernetes %s, each with an owner of its own. All were admitted with the right class.", pods, version)
	b.table("Admitted by", "Time, ms", "Against constant answers")
	for i, r := range results {
		b.row(contenders[i].name, figure(r.elapsed), figure(r.elapsed/results[0].elapsed)+"×")
	}
	b.targets()
	b.atMost("Time, against constant answers", results[1].elapsed/results[0].elapsed, 1.15, "×")
	b.atMost("Apiserver reads for a warm decision", quantile(reads[warm], 0.5)/float64(pods), 0, "")
	b.atMost("Apiserver reads for an owner not yet cached, worst round", quantile(reads[cold], 1)/float64(pods), 1, "")
	return nil
}

// createOwners gives each application a ReplicaSet, and returns a pod of each.
func createOwners(ctx context.Context, cluster *harness.Cluster, w world, pod string) ([]string, error) {
	pods := make([]string, w.releases)
	writer := contender{name: "writing an owner", callers: sharing(writers, func(ctx context.Context, i int) error {
		owner, namespace := w.workload("ReplicaSet", i, fmt.Sprintf(`"labels":{%q:%q}`, names.FluxName, releaseName(i)))
		created, err := create(ctx, cluster, "/apis/apps/v1/namespaces/"+namespace+"/replicasets", owner)
		if err != nil {
			return err
		}
		var stored struct{ Metadata struct{ UID string } }
		err = json.Unmarshal(created, &stored, json.MatchCaseInsensitiveNames(true))
		pods[i] = moved(pod, namespace, releaseName(i), stored.Metadata.UID)
		return err
	})}
	_, err := writer.loadWith(ctx, w.releases)
	return pods, err
}
