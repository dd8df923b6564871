package main

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	cachev1alpha1 "example.com/memcached-operator/api/cache/v1alpha1"
)

type schema = apiextensionsv1.JSONSchemaProps

// field pairs a schema with its Go type, which knows the order of the fields and where Kubernetes' own types begin.
type field struct {
	path     string
	schema   schema
	goType   reflect.Type
	required bool
}

// restartsNothing ends many descriptions, so the reference has a mark for it.
const restartsNothing = "A change restarts nothing."

func reference(crd *apiextensionsv1.CustomResourceDefinition, kind reflect.Type) string {
	version, pkg := crd.Spec.Versions[0], kind.PkgPath()
	root := field{schema: *version.Schema.OpenAPIV3Schema, goType: kind}
	var page strings.Builder
	fmt.Fprintf(&page, "<!-- Generated from api/ by `make api-docs`. DO NOT EDIT. -->\n\n# API reference\n\n")
	fmt.Fprintf(&page, "`apiVersion: %s/%s`, `kind: %s`, short name `%s`. `kubectl explain %s` also describes the inner fields of the status.\n",
		crd.Spec.Group, version.Name, crd.Spec.Names.Kind, strings.Join(crd.Spec.Names.ShortNames, "`, `"), crd.Spec.Names.Singular)

	rules := root.rules()
	for _, part := range root.children(pkg) {
		switch part.path {
		case "spec":
			fmt.Fprintf(&page, "\n## spec\n\nA change to a field marked † restarts nothing.\n\n")
			for _, f := range part.children(pkg) {
				writeSpecField(&page, f, pkg, "")
			}
			rules = append(rules, part.rules()...)
		case "status":
			fmt.Fprintf(&page, "\n## status\n\n")
			for _, f := range part.children(pkg) {
				fmt.Fprintf(&page, "- %s%s\n", f.sentences(), f.contents(pkg))
			}
		}
	}

	fmt.Fprintf(&page, "\n## What is refused\n\n`kubectl apply` checks each value, and explains what is wrong with it. These rules concern the resource as a whole.\n\n")
	for _, r := range rules {
		fmt.Fprintf(&page, "- `%s`: %s.\n", strings.TrimPrefix(r.path, "spec."), prose(withoutRemedy(r.message)))
	}
	return page.String()
}

// writeSpecField gives a field a line, and each of its own fields a line below that.
func writeSpecField(page *strings.Builder, f field, pkg, indent string) {
	// Four containers have the same two fields.
	if element(f.goType) == reflect.TypeFor[cachev1alpha1.Resources]() {
		fmt.Fprintf(page, "%s- %s%s\n", indent, f.sentences(), f.contents(pkg))
		return
	}
	fmt.Fprintf(page, "%s- %s%s\n", indent, f.sentences(), f.notes(pkg))
	for _, child := range f.children(pkg) {
		writeSpecField(page, child, pkg, indent+"  ")
	}
}

func (f field) name() string { return f.path[strings.LastIndex(f.path, ".")+1:] }

// sentences is the description, with the field's name in YAML in place of the Go name that opens it.
func (f field) sentences() string {
	name := "`" + f.name() + "`"
	text, marked := strings.CutSuffix(prose(f.schema.Description), " "+restartsNothing)
	if marked {
		name += "†"
	}
	if strings.HasPrefix(strings.ToLower(text), strings.ToLower(f.name())) {
		return name + text[len(f.name()):]
	}
	return name + ": " + text
}

// contents names the fields of an object that get no lines of their own.
func (f field) contents(pkg string) string {
	var names []string
	for _, child := range f.children(pkg) {
		names = append(names, child.name())
	}
	if len(names) == 0 {
		return ""
	}
	return " It has `" + strings.Join(names, "`, `") + "`."
}

// notes are what a description does not say: the values that a field takes, and its default.
func (f field) notes(pkg string) string {
	if len(f.children(pkg)) > 0 {
		return ""
	}
	notes := typeName(f.schema, f.goType, pkg)
	switch {
	case f.required:
		notes += "; required"
	case f.schema.Default != nil:
		notes += "; default `" + strings.Trim(string(f.schema.Default.Raw), `"`) + "`"
	}
	return " (" + notes + ")"
}

// withoutRemedy leaves out what a message says to do, which helps only somebody who has been refused.
func withoutRemedy(message string) string {
	rule, _, _ := strings.Cut(message, "; leave it out")
	rule, _, _ = strings.Cut(rule, "; create another")
	return rule
}

// element is what a pointer or a list holds.
func element(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t
}

// children are the fields of a struct of the package pkg, or of a list of such structs.
func (f field) children(pkg string) []field {
	t, parent, prefix := element(f.goType), f.schema, f.path
	if t.Kind() != reflect.Struct || t.PkgPath() != pkg {
		return nil
	}
	if parent.Items != nil {
		parent, prefix = *parent.Items.Schema, prefix+"[]"
	}
	var children []field
	for _, member := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if property, has := parent.Properties[name]; has {
			children = append(children, field{strings.TrimPrefix(prefix+"."+name, "."), property, member.Type, slices.Contains(parent.Required, name)})
		}
	}
	return children
}

func typeName(s schema, t reflect.Type, pkg string) string {
	t = element(t)
	switch {
	case s.Items != nil:
		return "list of " + typeName(*s.Items.Schema, t, pkg)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return "map of " + typeName(*s.AdditionalProperties.Schema, t.Elem(), pkg)
	case len(s.Enum) > 0:
		var values []string
		for _, value := range s.Enum {
			values = append(values, strings.Trim(string(value.Raw), `"`))
		}
		return "`" + strings.Join(values, "`, `") + "`"
	case s.Minimum != nil && s.Maximum != nil:
		return fmt.Sprintf("%.0f to %.0f", *s.Minimum, *s.Maximum)
	case t.Kind() == reflect.Struct && t.PkgPath() != pkg:
		return fmt.Sprintf("[%s](https://%s#%[1]s)", t.Name(), path.Join("pkg.go.dev", t.PkgPath()))
	}
	return s.Type
}

type rule struct{ path, message string }

func (f field) rules() []rule {
	var rules []rule
	for _, validation := range f.schema.XValidations {
		at := f.path + validation.FieldPath
		if at == "" {
			at = "metadata" // The only part of the root that a rule can be about.
		}
		r := rule{at, validation.Message}
		if !slices.Contains(rules, r) {
			rules = append(rules, r)
		}
	}
	return rules
}

var markdown = strings.NewReplacer("*", `\*`, "<", "&lt;")

// prose fits a description on one line.
func prose(text string) string { return markdown.Replace(strings.Join(strings.Fields(text), " ")) }
