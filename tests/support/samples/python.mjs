import path from "node:path";
import { REPO } from "../scratch.mjs";

export const python = {
  files: {
    "pyproject.toml": '[project]\nname = "sample"\nversion = "0"\n',
    "sample/__init__.py": "",
    "sample/shapes.py": `class Shape:
    def size(self) -> int:
        raise NotImplementedError


class Square(Shape):
    def size(self) -> int:
        return 1


def area(width: int, height: int) -> int:
    """The size of a rectangle."""
    return width * height


def label():
    return "shape"
`,
    "sample/direct.py": `from sample.shapes import Square, area


def report() -> int:
    tile = Square()
    return len("😀é") + area(tile.size(), 2)
`,
    "sample/inner.py": "from sample.shapes import *\n",
    "sample/outer.py": "from sample.inner import area\n",
    "sample/deep.py": "from sample.outer import area\n\nroom = area(3, 4)\n",
    "sample/middle.py": "from sample.shapes import label\n\n\ndef caption():\n    return label()\n",
    "sample/far.py": "from sample.middle import caption\n\nshout = caption().upper()\n",
    "sample/decoy.py": '# area is only mentioned here.\natlas = dict(area="Europe")\n',
  },
  compile: [process.execPath, path.join(REPO, "node_modules/pyright/index.js")],
  names: { area: "area", surface: "surface", report: "report" },
  lib: "sample/shapes.py",
  direct: "sample/direct.py",
  deep: "sample/deep.py",
  far: "sample/far.py",
  decoy: "sample/decoy.py",
  users: ["sample/deep.py", "sample/direct.py", "sample/outer.py", "sample/shapes.py"],
  importers: ["sample/direct.py", "sample/middle.py"],
  addParameter: ["height: int)", "height: int, depth: int)"],
  retypeLabel: ['"shape"', "42"],
  addOldError: ["return 1", "return oldMistake"],
  move: { path: "sample/shapes.py", newName: "sample/figures.py" },
  missingImport: ["Square, area", "area"],
  // Python's servers sort imports, and remove none.
  unusedImport: { edit: ["Square, area", "area, Square"], name: "area, Square" },
};
