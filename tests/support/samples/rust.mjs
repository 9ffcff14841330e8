export const manifest = (name, more = "") => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;

export const rust = {
  files: {
    "Cargo.toml": manifest("sample"),
    "src/lib.rs": ["decoy", "deep", "direct", "far", "inner", "middle", "outer", "shapes"].map((name) => `pub mod ${name};\n`).join(""),
    "src/shapes.rs": `pub trait Shape {
    fn size(&self) -> usize;
}

pub struct Square;

impl Shape for Square {
    fn size(&self) -> usize {
        1
    }
}

/// The size of a rectangle.
pub fn area(width: usize, height: usize) -> usize {
    width * height
}

pub fn label() -> impl Sized {
    "shape"
}
`,
    "src/direct.rs": `use crate::shapes::{area, Shape, Square};

pub fn report() -> usize {
    let tile = Square;
    "😀é".len() + area(tile.size(), 2)
}
`,
    "src/inner.rs": "pub use crate::shapes::*;\n",
    "src/outer.rs": "pub use crate::inner::area;\n",
    "src/deep.rs": "pub fn room() -> usize {\n    crate::outer::area(3, 4)\n}\n",
    "src/middle.rs": "pub fn caption() -> impl Sized {\n    crate::shapes::label()\n}\n",
    "src/far.rs": "pub fn shout() -> impl Send {\n    crate::middle::caption()\n}\n",
    "src/decoy.rs": '// area is only mentioned here.\npub const ATLAS: &str = "area";\n',
  },
  compile: ["cargo", "check", "--quiet", "--workspace"],
  names: { area: "area", surface: "surface", report: "report" },
  lib: "src/shapes.rs",
  direct: "src/direct.rs",
  deep: "src/deep.rs",
  far: "src/far.rs",
  decoy: "src/decoy.rs",
  users: ["src/deep.rs", "src/direct.rs", "src/outer.rs", "src/shapes.rs"],
  importers: ["src/lib.rs"],
  addParameter: ["height: usize)", "height: usize, depth: usize)"],
  // Whether a hidden type is `Send` leaks through `impl Sized`.
  retypeLabel: ['"shape"', "std::rc::Rc::new(42)"],
  addOldError: ["        1\n", "        oldMistake\n"],
  move: { path: "src/shapes.rs", newName: "src/figures.rs" },
  missingImport: ["Shape, Square}", "Shape}"],
  unusedImport: { edit: ["use crate::shapes", "use crate::decoy::ATLAS;\nuse crate::shapes"], name: "ATLAS" },
};
