// Command helmchart turns the rendered config/default, on standard input, into the generated files of the Helm chart.
package main

import (
	"bytes"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"
)

const (
	header        = "Generated from config/ by `make chart`. DO NOT EDIT."
	publisherPath = "config/publisher.yaml"
)

//go:embed Chart.yaml.tmpl values.yaml.tmpl
var templates embed.FS

// defaults fill Chart.yaml and values.yaml. All but the version and the publisher are read from the manager's Deployment.
type defaults struct {
	Header, Version                                string
	Repository, Tag, Digest, PullPolicy            string
	Replicas, Resources, NodeSelector, Tolerations string
	TopologySpreadConstraints                      string
	MemcachedImage, ExporterImage                  string
	PodSecurityContext, ContainerSecurityContext   string
	Publisher                                      struct{ Name, URL, Email string }
}

func main() {
	dir := flag.String("chart", "charts/memcached-operator", "the chart's directory")
	version := flag.String("version", "", "the chart's and the operator's version")
	flag.Parse()
	if err := generate(os.Stdin, *dir, *version); err != nil {
		fmt.Fprintln(os.Stderr, "helmchart:", err)
		os.Exit(1)
	}
}

func generate(config io.Reader, dir, version string) error {
	values := defaults{Header: header, Version: version}
	publisher, err := os.ReadFile(publisherPath)
	if err != nil {
		return err
	}
	if err := yaml.Unmarshal(publisher, &values.Publisher); err != nil {
		return fmt.Errorf("%s: %w", publisherPath, err)
	}
	files := map[string]string{}
	for decoder := yaml.NewDecoder(config); ; {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		name, text, err := convert(&object{root: root.Content[0]}, &values)
		if err != nil {
			return err
		}
		if name != "" {
			files[name] = text
		}
	}
	if values.Repository == "" || version == "" {
		return errors.New("needs -version, and the manager's Deployment on standard input")
	}

	for _, name := range []string{"Chart.yaml", "values.yaml"} {
		var text bytes.Buffer
		if err := template.Must(template.ParseFS(templates, name+".tmpl")).Execute(&text, values); err != nil {
			return err
		}
		files[name] = text.String()
	}
	return write(dir, files)
}

// convert gives an object's file in the chart, or no name if the chart leaves it out.
func convert(o *object, values *defaults) (name, text string, err error) {
	kind, objectName := o.text("kind"), o.text("metadata", "name")
	switch {
	case kind == "Namespace", objectName == "memcached-operator-manager-rolebinding":
		// Helm makes the first, and templates/manager-binding.yaml the second.
		return "", "", nil
	case kind == "CustomResourceDefinition":
		// It is no template, since its descriptions may hold braces.
		text, err = o.render()
		return "generated/" + objectName + ".yaml", "# " + header + "\n" + text, err
	case kind == "Deployment":
		templateManager(o, values)
	}
	text, err = o.render()
	name = strings.ToLower(kind) + "-" + strings.TrimPrefix(objectName, "memcached-operator-")
	text = strings.ReplaceAll(text, "memcached-operator-system", "{{ quote .Release.Namespace }}")
	return "templates/generated/" + name + ".yaml", "{{- /* " + header + " */ -}}\n" + text, err
}

func write(dir string, files map[string]string) error {
	for _, generated := range []string{"generated", "templates/generated"} {
		if err := errors.Join(os.RemoveAll(filepath.Join(dir, generated)), os.MkdirAll(filepath.Join(dir, generated), 0o755)); err != nil {
			return err
		}
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
