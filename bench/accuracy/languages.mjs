// For each language: the project, its compiler, and the ways to break it.
import { cargo, go, pyright, tsc } from "./compilers.mjs";
import { goImages, markdownIt, regexLite, rxjs } from "./corpus.mjs";

/**
 * `rewrites` are `[pattern, replacement]` for one line, by kind. None makes a syntax error, after
 * which tsc and go check no types. `oldError` gives a line to plant at the end of a file before pi
 * starts. `declarations` finds the names to rename.
 */
export const LANGUAGES = {
  typescript: {
    project: "rxjs 7.8.2",
    fetch: rxjs,
    server: "tsc",
    compiler: tsc,
    extension: ".ts",
    rewrites: {
      signature: [[/^(export function \w+(?:<[^(]*>)?\()(?=.*[{;]$)(?!this)/, "$1extra: symbol, "], [/^( {2}(?:public |protected )?\w+\()(?=(?:\w+\??: .*)?\)(?:: .*)? \{$)(?<!(?:if|for|while|switch)\()/, "$1extra: symbol, "]],
      "return type": [[/^((?:export function | {2})\w+(?:<[^(]*>)?\([^()]*\)): [^{]+ \{$/, "$1: symbol {"], [/^( {2,4}return )[^;{}`]+;$/, "$1Symbol();"]],
      export: [[/^export (?=(?:class|const|interface|type) )/, ""], [/^(export (?:function|class|const|interface|type) \w+)/, "$1Gone"], [/^export .* from .*;$/, ""]],
      field: [[/^( {2}(?:public |readonly )*\w+)(\??: [^(){}]+;)$/, "$1Gone$2"]],
    },
    oldError: (_file, id) => `export const oldMistake${id}: number = "";`,
    declarations: /^(?:export (?:function|class|const|interface|type) | {2}(?:public |protected |private |readonly )+)(?!get |set |static |constructor)(\w+)/,
  },
  python: {
    project: "markdown-it-py 3.0.0, mdurl 0.1.2",
    fetch: markdownIt,
    server: "pyright",
    compiler: pyright,
    extension: ".py",
    rewrites: {
      signature: [[/^(def \w+\()(?=.*:$)/, "$1extra: bytes, "], [/^( {4}def \w+\(self)(?=[,)].*:$)/, "$1, extra: bytes"]],
      "return type": [[/^( *def .*\) -> ).+:$/, "$1bytes:"], [/^( {4,8}return )[\w.]+$/, '$1b""']],
      export: [[/^((?:def|class) \w+)/, "$1Gone"], [/^from \..* import [\w, ]+$/, ""], [/^([A-Z_]+)( = )/, "$1_GONE$2"]],
      field: [[/^( {8}self\.\w+)((?:: .*)? = )/, "$1Gone$2"]],
    },
    oldError: (_file, id) => `old_mistake_${id}: int = ""`,
    declarations: /^(?: {4})?(?:def|class) (?!__)(\w+)/,
  },
  go: {
    project: "image/... and compress/... of the standard library",
    fetch: goImages,
    server: "gopls",
    compiler: go,
    extension: ".go",
    rewrites: {
      signature: [[/^(func (?:\(\w+ [^)]+\) )?(?!init)\w+\()(?=\)|\w+[, ])/, "$1extra chan int, "]],
      "return type": [[/^(func (?:\([^)]+\) )?\w+\([^()]*\)) [\w*.[\]]+ \{/, "$1 chan int {"]],
      export: [[/^((?:func|type|var|const) [A-Z]\w*)/, "$1Gone"]],
      field: [[/^(\t[A-Za-z]\w*)(?<!return|goto|break|continue|case|defer|go|var)( +(?:\[\])?u?int\d*)$/, "$1Gone$2"]],
    },
    // Only where no package imports it, since an error hides the importers from go.
    oldError: (file, id) => /\/(gif|png|gzip)\//.test(file) && `var oldMistake${id} int = ""`,
    declarations: /^(?:func (?:\([^)]+\) )?|type |var |const )(?!init\b|_)(\w+)/,
  },
  rust: {
    project: "regex-lite 0.1.6",
    fetch: regexLite,
    server: "rust-analyzer",
    compiler: cargo,
    extension: ".rs",
    rewrites: {
      signature: [[/^( *(?:pub\S* )?fn \w+(?:<[^(]*>)?\([^()]+)(\).*\{)$/, "$1, extra: i128$2"]],
      "return type": [[/^( *(?:pub\S* )?fn .*\) -> ).+ \{$/, "$1i128 {"]],
      export: [[/^( *)pub\S* (?=fn|struct|enum)/, "$1"], [/^(pub\S* (?:fn|struct|enum|type) \w+)/, "$1Gone"]],
      field: [[/^( {4}(?:pub\S* )?[a-z_]+)(: [A-Za-z][\w<>]*,)$/, "$1_gone$2"]],
    },
    oldError: (_file, id) => `fn _old_mistake_${id}() -> u8 { "" }`,
    declarations: /^ *(?:pub\S* )?(?:fn|struct|enum|type) (\w+)/,
  },
};
