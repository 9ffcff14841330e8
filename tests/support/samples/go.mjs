export const go = {
  files: {
    "go.mod": "module sample\n\ngo 1.22\n",
    "shapes/shapes.go": `package shapes

type Shape interface {
	Size() int
}

type Square struct{}

func (Square) Size() int {
	return 1
}

// The size of a rectangle.
func Area(width int, height int) int {
	return width * height
}

var Label = "shape"
`,
    "direct/direct.go": `package direct

import "sample/shapes"

func Report() int {
	tile := shapes.Square{}
	return len("😀é") + shapes.Area(tile.Size(), 2)
}
`,
    "inner/inner.go": 'package inner\n\nimport "sample/shapes"\n\nvar Measure = shapes.Area\n',
    "outer/outer.go": 'package outer\n\nimport "sample/inner"\n\nvar Measure = inner.Measure\n',
    "deep/deep.go": 'package deep\n\nimport "sample/outer"\n\nvar Room = outer.Measure(3, 4)\n',
    "middle/middle.go": 'package middle\n\nimport "sample/shapes"\n\nvar Caption = shapes.Label\n',
    "far/far.go": 'package far\n\nimport "sample/middle"\n\nvar Shout = middle.Caption + "!"\n',
    "decoy/decoy.go": 'package decoy\n\n// Atlas only mentions Area.\nvar Atlas = map[string]string{"Area": "Europe"}\n',
  },
  compile: ["go", "build", "./..."],
  names: { area: "Area", surface: "Surface", report: "Report" },
  lib: "shapes/shapes.go",
  direct: "direct/direct.go",
  deep: "deep/deep.go",
  far: "far/far.go",
  decoy: "decoy/decoy.go",
  users: ["direct/direct.go", "inner/inner.go", "shapes/shapes.go"],
  importers: ["direct/direct.go", "middle/middle.go"],
  addParameter: ["height int)", "height int, depth int)"],
  retypeLabel: ['"shape"', "42"],
  addOldError: ["return 1", "return oldMistake"],
  move: { path: "shapes", newName: "figures" },
  missingImport: ['import "sample/shapes"\n', ""],
  unusedImport: { edit: ['import "sample/shapes"', 'import "sample/decoy"\nimport "sample/shapes"'], name: "decoy" },
};
