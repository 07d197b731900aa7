package cli

// Reads the user's files, and readies them to be sent.

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	pb "github.com/cozystack/placement/proto/placement/v1"
	files "github.com/cozystack/placement/services/platform/manifests"
)

// unreadBodies are kinds that matter only as owners of pods, and whose bodies are secret or large.
var unreadBodies = []string{"Secret", "SealedSecret", "ConfigMap", "CustomResourceDefinition"}

func addFileFlags(command *cobra.Command, paths *[]string) {
	command.Flags().StringArrayVarP(paths, "filename", "f", nil, "a file, a folder or - for stdin; may be repeated")
	_ = command.MarkFlagFilename("filename", "yaml", "yml", "json")
	command.Flags().BoolP("recursive", "R", true, "taken for kubectl's sake: folders are always read to any depth")
	_ = command.Flags().MarkHidden("recursive")
}

// read fails if there are no objects, lest a failed `helm template` before a pipe pass for a clean one.
func (s *session) read(paths []string) ([]files.Document, error) {
	switch {
	case !slices.Contains(paths, "-"): // Whatever writes to stdin may be using the terminal.
		s.print.Progress("Reading files")
	case s.stdinTaken:
		return nil, errors.New("stdin can be read only once; give - to one flag")
	default:
		s.stdinTaken = true
	}
	var all []files.Document
	var empty []string
	for _, path := range paths {
		documents, err := files.Read([]string{path}, s.stdin)
		switch {
		case err != nil:
			return nil, err
		case len(documents) > 0:
			all = append(all, documents...)
		case path == "-":
			empty = append(empty, "stdin")
		default:
			empty = append(empty, path)
		}
	}
	if complaint := "there are no Kubernetes objects in " + strings.Join(empty, ", "); len(all) == 0 {
		return nil, errors.New(complaint)
	} else if len(empty) > 0 {
		s.print.Warn(complaint)
	}
	return all, nil
}

func toManifests(documents []files.Document) []*pb.Manifest {
	manifests := make([]*pb.Manifest, len(documents))
	for i, document := range documents {
		if slices.Contains(unreadBodies, document.Kind) {
			document = document.WithoutBody()
		}
		manifests[i] = &pb.Manifest{Json: string(document.JSON), Position: strings.ToValidUTF8(document.Position, "?")}
	}
	return manifests
}

// fits refuses what the server would, before it is sent.
func (s *session) fits(request proto.Message) error {
	if size := proto.Size(request); s.isRemote() && size > pb.MaxMessageBytes {
		return fmt.Errorf("these objects take %.1f MiB, and a server takes %d MiB at once; give fewer files, or work on --manifests", float64(size)/(1<<20), pb.MaxMessageBytes>>20)
	}
	return nil
}

// fromSameFiles tells whether a document comes from one of the files that documents do, by whatever path.
func fromSameFiles(documents []files.Document) func(files.Document) bool {
	resolved := map[string]string{}
	identity := func(document files.Document) string {
		file := document.File()
		if resolved[file] == "" {
			resolved[file] = realPath(file)
		}
		return resolved[file]
	}
	given := map[string]bool{}
	for _, document := range documents {
		given[identity(document)] = true
	}
	return func(document files.Document) bool { return given[identity(document)] }
}

// realPath leaves alone what is not on disk, such as stdin.
func realPath(file string) string {
	absolute, err := filepath.Abs(file)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return file
	}
	return absolute
}

func isPath(arg string) bool {
	_, err := os.Stat(arg)
	return arg == "-" || err == nil || files.HasExtension(arg)
}
