package cli

import (
	"strings"
	"testing"

	pb "github.com/cozystack/placement/proto/placement/v1"
	files "github.com/cozystack/placement/services/platform/manifests"
)

func TestASecretsDataIsNotSent(t *testing.T) {
	documents, err := files.Parse("f", []byte("{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: sesame}}"))
	if err != nil {
		t.Fatal(err)
	}
	if sent := toManifests(documents)[0].GetJson(); strings.Contains(sent, "sesame") || !strings.Contains(sent, `"db"`) {
		t.Errorf("sent %s", sent)
	}
}

func TestTooMuchForAServerIsRefusedBeforeItIsSent(t *testing.T) {
	request := &pb.CheckRequest{Manifests: []*pb.Manifest{{Json: strings.Repeat(" ", pb.MaxMessageBytes)}}}
	var s session
	if err := s.fits(request); err != nil {
		t.Errorf("with no server: %v", err)
	}
	s.remote.Server = "127.0.0.1:1"
	if err := s.fits(request); err == nil || !strings.Contains(err.Error(), "takes 8 MiB at once") {
		t.Errorf("with a server: %v", err)
	}
}
