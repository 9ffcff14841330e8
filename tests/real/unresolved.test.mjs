// Rust code that rust-analyzer's searches pass over.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { SERVERS, withServer } from "../support/real.mjs";
import { manifest } from "../support/samples/rust.mjs";

const LIBRARY = `pub fn gated() {}
pub fn expanded() {}
pub fn quoted() {}
pub fn shared() {}
pub struct Tile { pub side: u8 }

#[cfg(feature = "off")]
mod off;

#[macro_export]
macro_rules! call {
    ($quoted:expr) => { $crate::expanded(); $quoted };
}

pub fn make(local: u8) -> Tile {
    let side = local;
    Tile { side }
}

pub const TEXT: &str = r#"
    quoted() "quoted"
"#;

pub mod other {
    pub fn shared() {}
}
`;
const files = {
  "Cargo.toml": manifest("sample", "[features]\noff = []\n"),
  "src/lib.rs": LIBRARY,
  "src/off.rs": "fn f(local: u8) {\n    crate::gated();\n    crate::shared();\n}\n",
};

describe("rust-analyzer", { skip: SERVERS["rust-analyzer"].skip }, () => {
  it("names the mentions that it cannot resolve, and no rename leaves one behind unsaid", () =>
    withServer("rust-analyzer", { files }, async (pi) => {
      const ask = (operation, symbol, more) => pi.lsp(operation, { path: "src/lib.rs", symbol, occurrence: 1, ...more });
      const rename = (symbol) => ask("rename", symbol, { newName: `${symbol}_2`, apply: true });

      for (const [symbol, place] of [["gated", "src/off.rs:2:12"], ["expanded", "src/lib.rs:12:33"]]) {
        const [references, renamed] = [await ask("references", symbol), await rename(symbol)];
        assert.deepEqual([references.details.complete, renamed.details.status], [false, "error"], renamed.text);
        for (const { text } of [references, renamed]) assert.ok(text.includes(`type): ${place}.`), text);
      }
      assert.equal(pi.read("src/lib.rs"), LIBRARY);

      for (const symbol of ["quoted", "local", "side"]) {
        const { details, text } = await rename(symbol);
        assert.deepEqual([details.status, details.notes], ["success", undefined], text);
      }

      // The name has two meanings, so that mention may be the other's.
      const { details, text } = await rename("shared");
      assert.equal(details.status, "success", text);
      assert.match(text, /Note: .* 1 mention of `shared` .*: src\/off\.rs:3:12\./);

      await pi.edit("src/off.rs", "gated", "gated_2");
      assert.equal((await rename("gated")).details.status, "success");
    }));
});
