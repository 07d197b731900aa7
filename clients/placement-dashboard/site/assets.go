package site

import (
	"crypto/sha256"
	"fmt"
	"net/http"
)

// assetLink has the file's hash in it, so that a browser may keep the file for good.
func assetLink(name string) (string, error) {
	content, err := files.ReadFile("static/" + name)
	return fmt.Sprintf("/static/%s?v=%.6x", name, sha256.Sum256(content)), err
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	// During an upgrade, a page of one version may ask a replica of another.
	if own, err := assetLink(r.PathValue("file")); err == nil && own == r.URL.RequestURI() {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	}
	http.FileServerFS(files).ServeHTTP(w, r)
}
