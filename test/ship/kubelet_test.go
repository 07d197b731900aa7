package ship_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/test/harness/local"
)

// actAsKubelet runs one pod of each Deployment as a process, and waits for its probes. The pods
// come from the real controllers, in a namespace that admits only restricted ones.
func (r *release) actAsKubelet(ctx context.Context) error {
	for _, program := range []string{local.Placementd, local.Shim, dashboard} {
		pod, err := r.awaitPod(ctx, program)
		if err != nil {
			return err
		}
		server, err := r.run(ctx, pod)
		if err != nil {
			return err
		}
		r.programs[program] = server
		container := pod.Spec.Containers[0]
		if err := server.Await(func(ctx context.Context) error {
			_, notAlive := server.Get(ctx, container.LivenessProbe.HTTPGet.Path)
			_, notReady := server.Get(ctx, container.ReadinessProbe.HTTPGet.Path)
			return errors.Join(notAlive, notReady)
		}); err != nil {
			return err
		}
	}
	return nil
}

// awaitPod finds a pod as its Service does.
func (r *release) awaitPod(ctx context.Context, name string) (pod *corev1.Pod, err error) {
	service, err := r.Client.CoreV1().Services(home).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	selector := metav1.FormatLabelSelector(&metav1.LabelSelector{MatchLabels: service.Spec.Selector})
	err = local.Wait(ctx, "a pod of "+name, func(ctx context.Context) error {
		pods, err := r.Client.CoreV1().Pods(home).List(ctx, metav1.ListOptions{LabelSelector: selector})
		if err != nil || len(pods.Items) == 0 {
			return errors.Join(errors.New("there is none"), err)
		}
		pod = &pods.Items[0]
		return nil
	})
	return pod, err
}

// run changes nothing in a container's arguments but addresses and paths.
func (r *release) run(ctx context.Context, pod *corev1.Pod) (*local.Server, error) {
	container, volume := pod.Spec.Containers[0], r.Path(pod.Name)
	program := path.Base(container.Command[0])
	if err := r.project(ctx, pod.Spec.Volumes[0].Projected, volume); err != nil {
		return nil, err
	}
	var options local.ServerOptions
	if program == local.Shim {
		options.Address = r.shimAddress
	}
	for _, arg := range container.Args {
		switch flag, value, _ := strings.Cut(arg, "="); flag {
		case "--listen", "--admin-listen":
		case "--server":
			host, _, _ := net.SplitHostPort(value)
			options.Args = append(options.Args, "--server="+r.programs[local.Placementd].Address, "--server-name="+host)
		default:
			options.Args = append(options.Args, strings.Replace(arg, "="+container.VolumeMounts[0].MountPath+"/", "="+volume+"/", 1))
		}
	}
	for _, variable := range container.Env {
		options.Env = append(options.Env, variable.Name+"="+variable.Value)
	}
	if *pod.Spec.AutomountServiceAccountToken {
		token, tokenErr := r.Token(ctx, home, pod.Spec.ServiceAccountName)
		kubeconfig, err := r.WriteKubeconfig(r.Config.Host, token)
		if err = errors.Join(tokenErr, err); err != nil {
			return nil, err
		}
		options.Args = append(options.Args, "--kubeconfig="+kubeconfig)
	}
	return r.StartServer(program, options)
}

func (r *release) project(ctx context.Context, volume *corev1.ProjectedVolumeSource, dir string) error {
	err := os.Mkdir(dir, 0o700)
	for _, source := range volume.Sources {
		secret, getErr := r.Client.CoreV1().Secrets(home).Get(ctx, source.Secret.Name, metav1.GetOptions{})
		if getErr != nil {
			return fmt.Errorf("mounting a volume: %w", getErr)
		}
		for key, content := range secret.Data {
			items := source.Secret.Items
			if items == nil || slices.Contains(items, corev1.KeyToPath{Key: key, Path: key}) {
				err = errors.Join(err, os.WriteFile(filepath.Join(dir, key), content, 0o600))
			}
		}
	}
	return err
}
