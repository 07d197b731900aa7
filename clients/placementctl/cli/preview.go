package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/report/words"
	"github.com/cozystack/placement/services/placement/state"
	files "github.com/cozystack/placement/services/platform/manifests"
)

// change is what the command line asks to have previewed.
type change struct {
	applyFiles, deleteFiles []string
	deleteObjects           []object
}

func (s *session) previewCommand() *cobra.Command {
	var paths []string
	var deleting bool
	command := &cobra.Command{
		Use:   "preview (-f CHANGE | --delete KIND/NAME)",
		Short: "Show which tenants, applications and pods a change would move; change nothing",
		Long: `Show the tenants, applications and pods whose class or nodes a change would alter. Pods move at
their next restart. It covers every namespace unless -n names one, and changes nothing.

Each Namespace, Tenant, SchedulingClass or application in the files is taken as the whole new object.
The exit status is 1 if admission would refuse the change, or if it leaves something with no node.`,
		Example: `  placementctl preview -f tenant-acme.yaml
  placementctl preview --delete class/gpu
  placementctl preview --delete -f gpu.yaml
  placementctl preview -f gpu-v2.yaml --delete class/gpu`,
		SuggestFor: []string{"diff", "plan"},
		RunE: s.run(func(ctx context.Context, args []string) error {
			change, err := parseChange(paths, args, deleting)
			if err != nil {
				return err
			}
			return s.preview(ctx, change)
		}),
	}
	addFileFlags(command, &paths)
	command.Flags().BoolVar(&deleting, "delete", false, "delete the objects or files named next; with none, those of -f")
	return command
}

func parseChange(paths, args []string, deleting bool) (c change, err error) {
	switch {
	case len(paths)+len(args) == 0:
		err = errors.New("name the change with -f FILE, or with --delete KIND/NAME")
	case !deleting:
		c.applyFiles = slices.Concat(paths, args)
	case len(args) == 0:
		c.deleteFiles = paths
	case isPath(args[0]) && len(paths) > 0:
		err = errors.New("it is unclear which of these files to delete; give each its own -f, or name the objects to delete as KIND/NAME")
	case isPath(args[0]):
		c.deleteFiles = args
	default:
		c.applyFiles = paths
		c.deleteObjects, err = parseObjects(args)
	}
	return c, err
}

func (s *session) preview(ctx context.Context, c change) error {
	request, err := s.previewRequest(ctx, c)
	if err != nil {
		return err
	}
	s.print.Progress("Previewing")
	stream, err := s.Preview(ctx, request)
	if err != nil {
		return err
	}
	whole := &pb.PreviewResponse{}
	err = placement.Receive(stream, func(part *pb.PreviewResponse) error {
		whole.Effects, whole.PodsRead, whole.Summary = append(whole.Effects, part.GetEffects()...), part.GetPodsRead(), part.GetSummary()
		s.print.Progress("Previewing: %s read", words.Count(whole.GetPodsRead(), "pod"))
		return nil
	})
	if err != nil {
		return err
	}
	s.judge(whole.GetSummary().GetAdmission())
	for _, effect := range whole.GetEffects() {
		s.exitIf(effect.GetStranded(), Objected)
		s.exitIf(effect.GetUndecided(), CouldNotTell)
	}
	return s.print.Answer(whole, func() { s.print.Preview(whole) })
}

func (s *session) previewRequest(ctx context.Context, c change) (request *pb.PreviewRequest, err error) {
	request = &pb.PreviewRequest{}
	applied, applyErr := s.changed(c.applyFiles)
	deleted, deleteErr := s.changed(c.deleteFiles)
	if err := errors.Join(applyErr, deleteErr); err != nil {
		return nil, err
	}
	if request.Namespace, err = s.connectIn(ctx, s.widest); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(s.cluster, fromSameFiles(applied)); i >= 0 {
		s.print.Warn(s.cluster[i].File() + " is part of --manifests too, so it counts as applied already; give --manifests the files from before the edit")
	}
	request.Apply, request.Delete = toManifests(applied), toManifests(deleted)
	for _, o := range c.deleteObjects {
		manifest, err := s.named(ctx, cmp.Or(request.GetNamespace(), s.contextNamespace()), o)
		if err != nil {
			return nil, err
		}
		request.Delete = append(request.Delete, manifest)
	}
	return request, s.fits(request)
}

// changed reads files. The kubeconfig's namespace places their objects, but unlike -n does not narrow the answer.
func (s *session) changed(paths []string) ([]files.Document, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	documents, err := s.read(paths)
	if err != nil {
		return nil, err
	}
	if namespace := s.contextNamespace(); namespace != "" && s.namespace == "" {
		for i, document := range documents {
			if kind := state.KindOf(document.APIVersion, document.Kind); kind != nil && !kind.Namespaced {
				continue
			}
			if documents[i], err = document.InNamespace(namespace); err != nil {
				return nil, err
			}
		}
	}
	return documents, nil
}

// named makes the manifest that stands for an object on the command line.
func (s *session) named(ctx context.Context, namespace string, o object) (*pb.Manifest, error) {
	apiVersion, metadata := names.ApplicationGroup+"/v1alpha1", map[string]string{"name": o.name}
	switch {
	case o.kind == namespaceKind:
		apiVersion = state.Namespaces.APIVersion
	case o.kind == names.ClassKind:
		apiVersion = state.Classes.APIVersion
	case o.kind == podKind:
		return nil, fmt.Errorf("deleting a pod moves no other; 'placementctl explain pod %s' shows what its successor gets", o.name)
	case namespace == "":
		return nil, fmt.Errorf("name the namespace of %s with -n", o)
	default:
		application, err := s.application(ctx, namespace, o)
		if err != nil {
			return nil, err
		}
		o.kind, metadata["namespace"] = application.GetKind(), namespace
	}
	manifest, err := json.Marshal(map[string]any{"apiVersion": apiVersion, "kind": o.kind, "metadata": metadata})
	return &pb.Manifest{Json: string(manifest), Position: "--delete"}, err
}
