package site

import (
	"bytes"
	"html/template"
	"io/fs"
	"log/slog"
	"net/http"
	"path"
	"strings"
)

// templates has a set for each page: the page's own file, and those whose names start with "_".
type templates map[string]*template.Template

func parseTemplates() templates {
	shared := template.Must(template.New("").Funcs(template.FuncMap{
		"asset": assetLink, "link": link, "tenantLink": tenantLink, "objectLink": objectLink, "applicationName": applicationName,
		"number": number, "count": count, "percent": percent, "age": age, "sentence": sentence, "clause": clause,
		"source": source, "finding": findingKindOf, "yaml": asYAML,
	}).ParseFS(files, "templates/_*.html"))
	pages, _ := fs.Glob(files, "templates/[^_]*.html")
	all := templates{}
	for _, page := range pages {
		all[strings.TrimSuffix(path.Base(page), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, page))
	}
	return all
}

// render sends a whole page or none of it.
func (s *site) render(v *visit, name string, data any) {
	var page bytes.Buffer
	if err := s.templates[name].ExecuteTemplate(&page, "layout", data); err != nil {
		slog.ErrorContext(v.Request.Context(), "a page could not be drawn", "template", name, "error", err)
		http.Error(v.Response, "The page could not be drawn. The dashboard's log has the cause.", http.StatusInternalServerError)
		return
	}
	header := v.Response.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	if v.code() == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	v.Response.WriteHeader(v.code())
	_, _ = page.WriteTo(v.Response)
}
