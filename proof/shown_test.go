package proof

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"testing"

	"ganglion/sdk/sdktest"
)

var (
	authorsPages    = []string{"../docs/writing-a-plugin.md", "../examples/word-count/main.go", "../examples/word-count/main_test.go"}
	authorsPackages = []string{"sdk", "sdk/lang", "sdk/sdktest", "kit/durable", "kit/run", "kit/run/runtest"}
)

// goNamesShown gives the names that a plugin's author is shown, with the fields and constants of the types that those take and give.
func goNamesShown(t *testing.T) (names surface) {
	var pages []byte
	for _, page := range authorsPages {
		content, err := os.ReadFile(page)
		sdktest.NoError(t, err)
		pages = append(pages, content...)
	}
	isShown := func(name string) bool { return regexp.MustCompile(regexp.QuoteMeta(name) + `\b`).Match(pages) }
	for _, folder := range authorsPackages {
		p := shownPackage{folder: folder, isShown: isShown, types: map[string]*doc.Type{}}
		p.read(t)
		names = append(names, p.names...)
	}
	return names
}

type shownPackage struct {
	folder  string
	isShown func(name string) bool
	types   map[string]*doc.Type // Those that have not been added yet.
	names   surface
}

func (p *shownPackage) read(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join("..", p.folder, "*.go"))
	set, files := token.NewFileSet(), []*ast.File{}
	for _, name := range paths {
		file, err := parser.ParseFile(set, name, nil, 0)
		sdktest.NoError(t, err)
		files = append(files, file)
	}
	exported, err := doc.NewFromFiles(set, files, p.folder)
	sdktest.NoError(t, err)
	values, functions := append(exported.Consts, exported.Vars...), exported.Funcs
	for _, kind := range exported.Types {
		p.types[kind.Name] = kind
		values = append(append(values, kind.Consts...), kind.Vars...)
		functions = append(functions, kind.Funcs...)
	}
	qualifier := path.Base(p.folder) + "."
	for _, kind := range exported.Types {
		if p.isShown(qualifier + kind.Name) {
			p.addType(kind.Name)
		}
	}
	for _, function := range functions {
		if p.isShown(qualifier + function.Name) {
			p.names.add("%s: %s", p.folder, function.Name)
		}
	}
	for _, value := range values {
		for _, spec := range value.Decl.Specs {
			if name := spec.(*ast.ValueSpec).Names[0].Name; p.isShown(qualifier + name) {
				p.names.add("%s: %s", p.folder, name)
				p.addTypesIn(spec)
			}
		}
	}
}

func (p *shownPackage) addType(name string) {
	kind := p.types[name]
	if kind == nil {
		return
	}
	delete(p.types, name)
	p.names.add("%s: %s", p.folder, name)
	for _, constants := range kind.Consts {
		for _, constant := range constants.Names {
			p.names.add("%s: %s", p.folder, constant)
		}
	}
	for _, method := range kind.Methods {
		if p.isShown("." + method.Name) {
			p.names.add("%s: %s.%s", p.folder, name, method.Name)
		}
	}
	declared := kind.Decl.Specs[0].(*ast.TypeSpec).Type
	if structure, ok := declared.(*ast.StructType); ok {
		for _, field := range structure.Fields.List {
			for _, fieldName := range field.Names {
				p.names.add("%s: %s.%s", p.folder, name, fieldName)
			}
			p.addTypesIn(field.Type)
		}
	} else if other, ok := declared.(*ast.Ident); ok {
		p.addType(other.Name)
	}
}

func (p *shownPackage) addTypesIn(node ast.Node) {
	ast.Inspect(node, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok {
			p.addType(name.Name)
		}
		return true
	})
}
