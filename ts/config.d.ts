// Generated from src/config by `npm run generate`.

/**
 * Gives a config file its types, and returns `config` as it is. A file is merged over the catalog and the
 * files before it: objects merge, arrays and functions replace, `undefined` keeps and `null` deletes.
 */
export declare function defineConfig(config: Config): Config;

/** Computes a server's program and arguments, once for each root. */
export type CommandFunction = (context: {
  serverId: string;
  /** The folder that the server will run in. */
  root: string;
  /** pi's working directory. */
  cwd: string;
}) => readonly string[] | Promise<readonly string[]>;

/** Gives the root folder for a file's absolute path, or nothing if the file is in no project. */
export type RootDirFunction = (
  file: string,
  context: {
    /** pi's working directory. */
    cwd: string;
    /** The highest folder that root markers would be looked for in. */
    ceiling: string;
  },
) => string | null | undefined | Promise<string | null | undefined>;

/** The configuration of pi-lspconfig. */
export interface Config {
  /** Lets an editor find the JSON Schema. */
  $schema?: string | null | undefined;
  /** Servers by id. A catalog id changes that entry; a new id is a new server. */
  servers?: {
    /** Built in, for aiken. https://github.com/aiken-lang/aiken */
    aiken?: Server | null | undefined;
    /** Built in, for asm. https://github.com/bergercookie/asm-lsp */
    "asm-lsp"?: Server | null | undefined;
    /** Built in, for astro. https://github.com/withastro/astro/tree/main/packages/language-tools/language-server */
    "astro-ls"?: Server | null | undefined;
    /** Built in, for autoconf. https://github.com/Freed-Wu/autotools-language-server */
    "autotools-language-server"?: Server | null | undefined;
    /** Built in, for awk. https://github.com/Beaglefoot/awk-language-server */
    "awk-language-server"?: Server | null | undefined;
    /** Built in, for ballerina. https://github.com/ballerina-platform/ballerina-language-server */
    ballerina?: Server | null | undefined;
    /** Built in, for python. https://docs.basedpyright.com/ */
    basedpyright?: Server | null | undefined;
    /** Built in, for shellscript. https://github.com/bash-lsp/bash-language-server */
    "bash-language-server"?: Server | null | undefined;
    /** Built in, for beancount. https://github.com/polarmutex/beancount-language-server */
    "beancount-language-server"?: Server | null | undefined;
    /** Built in, for proto. https://github.com/bufbuild/buf */
    buf?: Server | null | undefined;
    /** Built in, for cairo. https://github.com/software-mansion/cairols */
    "cairo-language-server"?: Server | null | undefined;
    /** Built in, for c, cpp, objective-c, objective-cpp, cuda-cpp. https://github.com/MaskRay/ccls/wiki */
    ccls?: Server | null | undefined;
    /** Built in, for c, cpp, objective-c, objective-cpp, cuda-cpp. https://clangd.llvm.org/installation */
    clangd?: Server | null | undefined;
    /** Built in, for clojure. https://clojure-lsp.io/settings/ */
    "clojure-lsp"?: Server | null | undefined;
    /** Built in, for cmake. https://github.com/regen100/cmake-language-server */
    "cmake-language-server"?: Server | null | undefined;
    /** Built in, for crystal. https://github.com/elbywan/crystalline */
    crystalline?: Server | null | undefined;
    /** Built in, for csharp. https://github.com/razzmatazz/csharp-language-server */
    "csharp-ls"?: Server | null | undefined;
    /** Built in, for cue. https://github.com/cue-lang/cue */
    cue?: Server | null | undefined;
    /** Built in, for dafny. https://github.com/dafny-lang/dafny */
    dafny?: Server | null | undefined;
    /** Built in, for dart. https://github.com/dart-lang/sdk/tree/main/pkg/analysis_server/tool/lsp_spec */
    dart?: Server | null | undefined;
    /** Built in, for typescript, typescriptreact, javascript, javascriptreact. https://docs.deno.com/runtime/reference/lsp_integration/ */
    deno?: Server | null | undefined;
    /** Built in, for dhall. https://github.com/dhall-lang/dhall-haskell/tree/main/dhall-lsp-server */
    "dhall-lsp-server"?: Server | null | undefined;
    /** Built in, for dockerfile. https://github.com/rcjsuen/dockerfile-language-server */
    "docker-langserver"?: Server | null | undefined;
    /** Built in, for dockerfile. https://github.com/docker/docker-language-server */
    "docker-language-server"?: Server | null | undefined;
    /** Built in, for dot. https://github.com/nikeee/dot-language-server */
    "dot-language-server"?: Server | null | undefined;
    /** Built in, for devicetree. https://github.com/igor-prusov/dts-lsp */
    "dts-lsp"?: Server | null | undefined;
    /** Built in, for elixir, eelixir, phoenix-heex. https://github.com/elixir-lsp/elixir-ls */
    "elixir-ls"?: Server | null | undefined;
    /** Built in, for elm. https://github.com/elm-tooling/elm-language-server */
    "elm-language-server"?: Server | null | undefined;
    /** Built in, for erlang. https://whatsapp.github.io/erlang-language-platform/ */
    elp?: Server | null | undefined;
    /** Built in, for elvish. https://elv.sh/ref/command.html */
    elvish?: Server | null | undefined;
    /** Built in, for elixir, eelixir, phoenix-heex. https://github.com/expert-lsp/expert */
    expert?: Server | null | undefined;
    /** Built in, for fennel. https://sr.ht/~xerool/fennel-ls/ */
    "fennel-ls"?: Server | null | undefined;
    /** Built in, for fish. https://github.com/ndonfris/fish-lsp */
    "fish-lsp"?: Server | null | undefined;
    /** Built in, for fortran. https://fortls.fortran-lang.org/options.html */
    fortls?: Server | null | undefined;
    /** Built in, for fsharp. https://github.com/ionide/FsAutoComplete */
    fsautocomplete?: Server | null | undefined;
    /** Built in, for futhark. https://github.com/diku-dk/futhark */
    futhark?: Server | null | undefined;
    /** Built in, for gleam. https://gleam.run/language-server/ */
    gleam?: Server | null | undefined;
    /** Built in, for go, gomod, gowork. https://go.dev/gopls/ */
    gopls?: Server | null | undefined;
    /** Built in, for graphql. https://github.com/graphql/graphiql/tree/main/packages/graphql-language-service-cli */
    "graphql-lsp"?: Server | null | undefined;
    /** Built in, for haskell, lhaskell. https://haskell-language-server.readthedocs.io/ */
    "haskell-language-server"?: Server | null | undefined;
    /** Built in, for erb. https://github.com/marcoroth/herb/tree/main/javascript/packages/language-server */
    "herb-language-server"?: Server | null | undefined;
    /** Built in, for idris. https://github.com/idris-community/idris2-lsp */
    "idris2-lsp"?: Server | null | undefined;
    /** Built in, for php. https://intelephense.com/docs */
    intelephense?: Server | null | undefined;
    /** Built in, for java. https://github.com/eclipse-jdtls/eclipse.jdt.ls */
    jdtls?: Server | null | undefined;
    /** Built in, for python. https://github.com/pappasam/jedi-language-server */
    "jedi-language-server"?: Server | null | undefined;
    /** Built in, for jq. https://github.com/wader/jq-lsp */
    "jq-lsp"?: Server | null | undefined;
    /** Built in, for jsonnet. https://github.com/grafana/jsonnet-language-server */
    "jsonnet-language-server"?: Server | null | undefined;
    /** Built in, for julia. https://github.com/julia-vscode/LanguageServer.jl */
    julia?: Server | null | undefined;
    /** Built in, for just. https://github.com/terror/just-lsp */
    "just-lsp"?: Server | null | undefined;
    /** Built in, for koka. https://github.com/koka-lang/koka */
    koka?: Server | null | undefined;
    /** Built in, for kotlin. https://github.com/fwcd/kotlin-language-server */
    "kotlin-language-server"?: Server | null | undefined;
    /** Built in, for kotlin. https://github.com/Kotlin/kotlin-lsp */
    "kotlin-lsp"?: Server | null | undefined;
    /** Built in, for lean4. https://github.com/leanprover/lean4/tree/master/src/Lean/Server */
    lean?: Server | null | undefined;
    /** Built in, for xml, xsl. https://github.com/eclipse-lemminx/lemminx */
    lemminx?: Server | null | undefined;
    /** Built in, for lua. https://luals.github.io/wiki/settings/ */
    "lua-language-server"?: Server | null | undefined;
    /** Built in, for luau. https://github.com/JohnnyMorganz/luau-lsp */
    "luau-lsp"?: Server | null | undefined;
    /** Built in, for markdown. https://github.com/Feel-ix-343/markdown-oxide */
    "markdown-oxide"?: Server | null | undefined;
    /** Built in, for markdown. https://github.com/artempyanykh/marksman */
    marksman?: Server | null | undefined;
    /** Built in, for mdx. https://github.com/mdx-js/mdx-analyzer/tree/main/packages/language-server */
    "mdx-language-server"?: Server | null | undefined;
    /** Built in, for scala. https://scalameta.org/metals/docs/integrations/new-editor */
    metals?: Server | null | undefined;
    /** Built in, for sml. https://github.com/azdavis/millet */
    millet?: Server | null | undefined;
    /** Built in, for cmake. https://github.com/neocmakelsp/neocmakelsp */
    neocmakelsp?: Server | null | undefined;
    /** Built in, for nginx. https://github.com/pappasam/nginx-language-server */
    "nginx-language-server"?: Server | null | undefined;
    /** Built in, for nickel. https://github.com/tweag/nickel/tree/master/lsp */
    nickel?: Server | null | undefined;
    /** Built in, for nix. https://github.com/oxalica/nil */
    nil?: Server | null | undefined;
    /** Built in, for nim. https://github.com/nim-lang/langserver */
    nimlangserver?: Server | null | undefined;
    /** Built in, for nix. https://github.com/nix-community/nixd */
    nixd?: Server | null | undefined;
    /** Built in, for nushell. https://github.com/nushell/nushell/tree/main/crates/nu-lsp */
    nushell?: Server | null | undefined;
    /** Built in, for ocaml, ocaml.interface, reason. https://github.com/ocaml/ocaml-lsp */
    ocamllsp?: Server | null | undefined;
    /** Built in, for odin. https://github.com/DanielGavin/ols */
    ols?: Server | null | undefined;
    /** Built in, for openscad. https://github.com/Leathong/openscad-LSP */
    "openscad-lsp"?: Server | null | undefined;
    /** Built in, for perl. https://github.com/bscan/PerlNavigator */
    perlnavigator?: Server | null | undefined;
    /** Built in, for php. https://phpactor.readthedocs.io/ */
    phpactor?: Server | null | undefined;
    /** Built in, for pkl. https://github.com/apple/pkl-lsp */
    "pkl-lsp"?: Server | null | undefined;
    /** Built in, for perl. https://github.com/FractalBoy/perl-language-server */
    pls?: Server | null | undefined;
    /** Built in, for sql. https://pg-language-server.com/ */
    "postgres-language-server"?: Server | null | undefined;
    /** Built in, for prisma. https://github.com/prisma/language-tools/tree/main/packages/language-server */
    "prisma-language-server"?: Server | null | undefined;
    /** Built in, for proto. https://github.com/coder3101/protols */
    protols?: Server | null | undefined;
    /** Built in, for purescript. https://github.com/nwolverson/purescript-language-server */
    "purescript-language-server"?: Server | null | undefined;
    /** Built in, for python. https://github.com/python-lsp/python-lsp-server */
    pylsp?: Server | null | undefined;
    /** Built in, for python. https://pyrefly.org/en/docs/IDE/ */
    pyrefly?: Server | null | undefined;
    /** Built in, for python. https://microsoft.github.io/pyright/ */
    pyright?: Server | null | undefined;
    /** Built in, for qml. https://doc.qt.io/qt-6/qtqml-tooling-qmlls.html */
    qmlls?: Server | null | undefined;
    /** Built in, for r, rmd. https://github.com/REditorSupport/languageserver */
    "r-languageserver"?: Server | null | undefined;
    /** Built in, for racket. https://github.com/jeapostrophe/racket-langserver */
    "racket-langserver"?: Server | null | undefined;
    /** Built in, for rego. https://github.com/open-policy-agent/regal */
    regal?: Server | null | undefined;
    /** Built in, for rescript. https://github.com/rescript-lang/rescript-vscode/tree/master/server */
    "rescript-language-server"?: Server | null | undefined;
    /** Built in, for robotframework. https://robotcode.io/ */
    robotcode?: Server | null | undefined;
    /** Built in, for csharp. https://www.nuget.org/packages/roslyn-language-server */
    "roslyn-language-server"?: Server | null | undefined;
    /** Built in, for ruby, erb. https://shopify.github.io/ruby-lsp/ */
    "ruby-lsp"?: Server | null | undefined;
    /** Built in, for rust. https://rust-analyzer.github.io/book/ */
    "rust-analyzer"?: Server | null | undefined;
    /** Built in, for d. https://github.com/Pure-D/serve-d */
    "serve-d"?: Server | null | undefined;
    /** Built in, for slint. https://github.com/slint-ui/slint/tree/master/tools/lsp */
    "slint-lsp"?: Server | null | undefined;
    /** Built in, for ruby. https://github.com/castwide/solargraph */
    solargraph?: Server | null | undefined;
    /** Built in, for solidity. https://docs.soliditylang.org/en/latest/installing-solidity.html */
    solc?: Server | null | undefined;
    /** Built in, for scss, sass. https://wkillerud.github.io/some-sass/ */
    "some-sass-language-server"?: Server | null | undefined;
    /** Built in, for ruby. https://sorbet.org/docs/lsp */
    sorbet?: Server | null | undefined;
    /** Built in, for swift. https://github.com/swiftlang/sourcekit-lsp */
    "sourcekit-lsp"?: Server | null | undefined;
    /** Built in, for sql. https://github.com/sqls-server/sqls */
    sqls?: Server | null | undefined;
    /** Built in, for starlark. https://github.com/withered-magic/starpls */
    starpls?: Server | null | undefined;
    /** Built in, for svelte. https://github.com/sveltejs/language-tools/tree/master/packages/language-server */
    svelteserver?: Server | null | undefined;
    /** Built in, for toml. https://taplo.tamasfe.dev/cli/usage/language-server.html */
    taplo?: Server | null | undefined;
    /** Built in, for tcl. https://github.com/nmoroze/tclint/blob/main/docs/lsp.md */
    tclsp?: Server | null | undefined;
    /** Built in, for teal. https://github.com/teal-language/teal-language-server */
    "teal-language-server"?: Server | null | undefined;
    /** Built in, for templ. https://templ.guide/developer-tools/ide-support/ */
    templ?: Server | null | undefined;
    /** Built in, for terraform, terraform-vars. https://github.com/hashicorp/terraform-ls */
    "terraform-ls"?: Server | null | undefined;
    /** Built in, for latex, bibtex. https://github.com/latex-lsp/texlab */
    texlab?: Server | null | undefined;
    /** Built in, for typst. https://myriad-dreamin.github.io/tinymist/ */
    tinymist?: Server | null | undefined;
    /** Built in, for opentofu, terraform, terraform-vars. https://github.com/opentofu/tofu-ls */
    "tofu-ls"?: Server | null | undefined;
    /** Built in, for toml. https://tombi-toml.github.io/tombi/ */
    tombi?: Server | null | undefined;
    /** Built in, for typescript, typescriptreact, javascript, javascriptreact. https://github.com/microsoft/typescript-go */
    tsc?: Server | null | undefined;
    /** Built in, for typespec. https://github.com/microsoft/typespec */
    "tsp-server"?: Server | null | undefined;
    /** Built in, for python. https://docs.astral.sh/ty/ */
    ty?: Server | null | undefined;
    /** Built in, for ruby. https://github.com/ruby/typeprof */
    typeprof?: Server | null | undefined;
    /** Built in, for typescript, typescriptreact, javascript, javascriptreact. https://github.com/typescript-language-server/typescript-language-server */
    "typescript-language-server"?: Server | null | undefined;
    /** Built in, for vala. https://github.com/vala-lang/vala-language-server */
    "vala-language-server"?: Server | null | undefined;
    /** Built in, for systemverilog, verilog. https://github.com/chipsalliance/verible/tree/master/verible/verilog/tools/ls */
    verible?: Server | null | undefined;
    /** Built in, for vhdl. https://github.com/VHDL-LS/rust_hdl */
    "vhdl-ls"?: Server | null | undefined;
    /** Built in, for vim. https://github.com/iamcco/vim-language-server */
    "vim-language-server"?: Server | null | undefined;
    /** Built in, for css, scss, less. https://github.com/hrsh7th/vscode-langservers-extracted */
    "vscode-css-language-server"?: Server | null | undefined;
    /** Built in, for html. https://github.com/hrsh7th/vscode-langservers-extracted */
    "vscode-html-language-server"?: Server | null | undefined;
    /** Built in, for json, jsonc. https://github.com/hrsh7th/vscode-langservers-extracted */
    "vscode-json-language-server"?: Server | null | undefined;
    /** Built in, for typescript, typescriptreact, javascript, javascriptreact. https://github.com/yioneko/vtsls */
    vtsls?: Server | null | undefined;
    /** Built in, for vue. https://github.com/vuejs/language-tools/tree/v2.2.8/packages/language-server */
    "vue-language-server"?: Server | null | undefined;
    /** Built in, for wat. https://github.com/g-plane/wasm-language-tools */
    "wat-server"?: Server | null | undefined;
    /** Built in, for wgsl. https://github.com/wgsl-analyzer/wgsl-analyzer */
    "wgsl-analyzer"?: Server | null | undefined;
    /** Built in, for yaml. https://github.com/redhat-developer/yaml-language-server */
    "yaml-language-server"?: Server | null | undefined;
    /** Built in, for zig. https://zigtools.org/zls/install/ */
    zls?: Server | null | undefined;
    /** Built in, for python. https://docs.zubanls.com/ */
    zuban?: Server | null | undefined;
    [key: string]: Server | null | undefined;
  } | null | undefined;
  /** Language ids by extension, file name or glob. They win over the built-in map. */
  languageIds?: Record<string, string | null | undefined> | null | undefined;
  /** Ids of servers that never run. */
  disabledServers?: ReadonlyArray<ServerId> | null | undefined;
  /**
   * Switches everything on or off.
   * @default true
   */
  enabled?: boolean | null | undefined;
  /**
   * Refuses the operations that write, and hides them from the model.
   * @default false
   */
  readOnly?: boolean | null | undefined;
  /**
   * When servers start.
   * - `"onRead"`: When pi reads a code file.
   * - `"lazy"`: When a call or an edit needs one.
   * - `"eager"`: With the session, for the project's main languages.
   * @default "onRead"
   */
  autoStart?: AutoStart | null | undefined;
  /** Globs of files that are never reported, on top of .gitignore and dependency folders. */
  exclude?: ReadonlyArray<string> | null | undefined;
  /** Automatic reports of the errors that a change brought. */
  feedback?: Feedback | null | undefined;
  /** Timeouts and limits. */
  defaults?: Defaults | null | undefined;
}

/** One language server. */
export interface Server {
  /** The program and its arguments. It must speak LSP over stdio. */
  cmd?: Command | null | undefined;
  /** The language ids that it answers for. */
  filetypes?: ReadonlyArray<string> | null | undefined;
  /** Files that mark a project's root, best first. */
  rootMarkers?: ReadonlyArray<Marker> | null | undefined;
  /** Finds a file's root in place of the markers. */
  rootDir?: RootDirFunction | null | undefined;
  /** Sent as `initializationOptions`. */
  initOptions?: Record<string, unknown> | null | undefined;
  /** Served through `workspace/configuration`. */
  settings?: Record<string, unknown> | null | undefined;
  /** Added to the server's environment. */
  env?: Record<string, string | null | undefined> | null | undefined;
  /** Merged over the client's capabilities. */
  capabilities?: Record<string, unknown> | null | undefined;
  /** Whether it runs for a file with no root marker. Default: true. */
  singleFileSupport?: boolean | null | undefined;
  /** One command that installs it. It is split into words and run with no shell. */
  installCommand?: string | null | undefined;
  /**
   * Runs `installCommand` when a call needs the server and it is missing.
   * @default false
   */
  autoInstall?: boolean | null | undefined;
  /** Of the installed servers that claim a file, the highest answers. Default: 50 in the catalog, 100 for your own. */
  priority?: number | null | undefined;
  /**
   * Runs beside the answering server, for diagnostics alone.
   * @default false
   */
  diagnosticsOnly?: boolean | null | undefined;
  /** A link to its documentation. */
  docs?: string | null | undefined;
  /** Overrides `defaults.initializeTimeoutMs`. */
  initializeTimeoutMs?: number | null | undefined;
  /** Overrides `defaults.readyTimeoutMs`. */
  readyTimeoutMs?: number | null | undefined;
  /** Overrides `defaults.requestTimeoutMs`. */
  requestTimeoutMs?: number | null | undefined;
  /** Overrides `defaults.idleTimeoutMs`. */
  idleTimeoutMs?: number | null | undefined;
  /** How to get true answers out of it. */
  strategies?: Strategies | null | undefined;
  /** How it runs in a project that is not trusted. */
  untrusted?: Untrusted | null | undefined;
  /** The version that the entry was tried against. */
  tried?: string | null | undefined;
}

/** A server's command line. */
export type Command = ReadonlyArray<string> | CommandFunction;

/** A file or folder to look for. */
export type Marker = string | {
  file: string;
  containing: string;
};

/** The ways in which servers differ. */
export interface Strategies {
  /**
   * How to tell that it knows the whole project.
   * - `"progress"`: None of its progress is open.
   * - `"atOnce"`: It holds each request until it can answer in full.
   * - `"serverStatus"`: Its last `experimental/serverStatus` says quiescent.
   * - `{ log }`: It has logged a message that matches this regular expression.
   * - `{ progressEnd }`: Progress whose token or title matches this regular expression has ended, and none is open.
   * - `{ notification }`: It has sent a notification whose "method params-as-JSON" matches this regular expression, and no progress is open.
   * @default "progress"
   */
  ready?: Ready | null | undefined;
  /**
   * How to get diagnostics for the current text.
   * - `"auto"`: Pull if it offers that, else push.
   * - `"pull"`: Ask with `textDocument/diagnostic`, which it may register only later.
   * - `"push"`: Wait for the push that follows the current text.
   * - `"tsserver"`: Ask tsserver through the `typescript.tsserverRequest` command.
   * - `"cargo"`: Run `cargo check`.
   * - `"none"`: It has none.
   * @default "auto"
   */
  diagnostics?: Diagnostics | null | undefined;
  /**
   * Whether its diagnostics are right for a file that is not open.
   * @default false
   */
  checksUnopened?: boolean | null | undefined;
  /**
   * It checks the file on disk, whatever text it is given.
   * @default false
   */
  readsDisk?: boolean | null | undefined;
  /** How long pushes must pause before the last one counts. Default: 0 if they have a version, else 400. */
  quietMs?: number | null | undefined;
  /**
   * How to tell it of a change to a file that is not open.
   * - `"auto"`: Open it, unless the server has registered a watcher for it.
   * - `"notify"`: `workspace/didChangeWatchedFiles` is enough.
   * - `"openCreated"`: Notify, and open a new file.
   * - `"openChanged"`: Notify, and open a new or changed file.
   * - `"resetReturned"`: Notify, and open a deleted file that returns, as empty at first.
   * - `"reloadProjects"`: Open a changed file, and have tsserver reload its projects when one comes or goes.
   * @default "auto"
   */
  announce?: Announce | null | undefined;
  /**
   * Closes and opens a changed document, in place of `didChange`.
   * @default false
   */
  reopen?: boolean | null | undefined;
  /** Names of files and dependency folders whose change it only notices by a restart. */
  restartOn?: ReadonlyArray<string> | null | undefined;
  /** Files that mark a sub-project which it loads only once one of its files is open. */
  projectMarkers?: ReadonlyArray<string> | null | undefined;
  /**
   * How to tell which files its project leaves out.
   * - `"tsconfig"`: Ask which `tsconfig.json` has the file.
   * - `"pyright"`: Read `include` and `exclude` from `pyrightconfig.json` or `pyproject.toml`.
   * - `"go"`: All but `testdata`, and names that begin with `_` or `.`.
   */
  members?: Members | null | undefined;
  /** Unless its root has one of these files, it knows only the open ones. */
  wholeOnlyWith?: ReadonlyArray<string> | null | undefined;
  /**
   * Whether, given a file of another root, it finds that file's uses in its own.
   * @default false
   */
  seesOtherRoots?: boolean | null | undefined;
  /** The most symbols that it gives for one search. */
  symbolLimit?: number | null | undefined;
  /**
   * It updates imports only for a file that stays in its folder.
   * @default false
   */
  renamesInPlace?: boolean | null | undefined;
  /**
   * Ties it to the project's own compiler or interpreter.
   * - `"nativeTypescript"`: `tsc` is the project's TypeScript 7 or later, else the one that comes with this package.
   * - `"tsserver"`: Preferred for a project with TypeScript 6 or earlier, whose `lib` folder is `${tsdk}`.
   * - `"python"`: `${venv}` is the project's virtual environment, and `${python}` its interpreter, else the one on PATH.
   */
  toolchain?: Toolchain | null | undefined;
  /** The command that organizes imports, given a URI, where no code action does. */
  organizeCommand?: string | null | undefined;
  /** The request that returns the source behind a `jdt:` URI. */
  archiveRequest?: string | null | undefined;
}

/** How to tell that a server knows the whole project. */
export type Ready = "progress" | "atOnce" | "serverStatus" | {
  log: string;
} | {
  progressEnd: string;
} | {
  notification: string;
};

/** How to get diagnostics for the current text. */
export type Diagnostics = "auto" | "pull" | "push" | "tsserver" | "cargo" | "none";

/** How to tell a server of a change to a file that is not open. */
export type Announce = "auto" | "notify" | "openCreated" | "openChanged" | "resetReturned" | "reloadProjects";

/** How to tell which files a project leaves out. Their errors are not the project's, and their uses are found only once they are open. */
export type Members = "tsconfig" | "pyright" | "go";

/** Ties a server to the project's own compiler or interpreter. */
export type Toolchain = "nativeTypescript" | "tsserver" | "python";

/** How a server runs in a project that is not trusted. */
export interface Untrusted {
  /**
   * Whether it runs none of the project's code, given the rest of this object.
   * @default false
   */
  runs?: boolean | null | undefined;
  /** Appended to `cmd`. */
  args?: ReadonlyArray<string> | null | undefined;
  /** Merged over `initOptions`. */
  initOptions?: Record<string, unknown> | null | undefined;
  /** Merged over `settings`. */
  settings?: Record<string, unknown> | null | undefined;
  /** Merged over `env`. */
  env?: Record<string, string | null | undefined> | null | undefined;
  /** Project files that can name a program: with one of them, it does not run. */
  refuseIf?: ReadonlyArray<Marker> | null | undefined;
  /** What answers lack in this mode. */
  leavesOut?: string | null | undefined;
  /**
   * Whether references and diagnostics can be missing in this mode.
   * @default false
   */
  partial?: boolean | null | undefined;
}

/** When servers start. */
export type AutoStart = "onRead" | "lazy" | "eager";

/** Automatic reports of the errors that a change brought. */
export interface Feedback {
  /**
   * Appends a report to each batch of tool calls that changed source files.
   * @default true
   */
  afterEdit?: boolean | null | undefined;
  /**
   * What to do with errors that a run leaves behind.
   * - `"advisory"`: Show them to the user, and to the model with the next prompt.
   * - `"autofix"`: Continue the run with them.
   * - `"off"`: Nothing.
   * @default "advisory"
   */
  atEnd?: AtEnd | null | undefined;
  /**
   * Which files are checked after a change.
   * - `"touched"`: The changed files.
   * - `"dependents"`: Those, and the files that the change can reach.
   * - `"workspace"`: Every file of their language.
   * @default "dependents"
   */
  scope?: Scope | null | undefined;
  /**
   * The lowest severity to report.
   * @default "error"
   */
  severity?: Severity | null | undefined;
  /**
   * The most errors in a report.
   * @default 20
   */
  max?: number | null | undefined;
  /**
   * The most errors of one file in a report.
   * @default 5
   */
  maxPerFile?: number | null | undefined;
  /**
   * The longest that an edit waits for its report.
   * @default 2000
   */
  waitMs?: number | null | undefined;
  /**
   * How often autofix may continue one prompt's run.
   * @default 1
   */
  autofixBudget?: number | null | undefined;
}

/** What to do with errors that a run leaves behind. */
export type AtEnd = "advisory" | "autofix" | "off";

/** Which files are checked after a change. */
export type Scope = "touched" | "dependents" | "workspace";

/** How bad a diagnostic is, worst first. */
export type Severity = "error" | "warning" | "info" | "hint";

/** Timeouts and limits. */
export interface Defaults {
  /**
   * The longest wait for a server's handshake.
   * @default 15000
   */
  initializeTimeoutMs?: number | null | undefined;
  /**
   * The longest wait for a server to index the project.
   * @default 120000
   */
  readyTimeoutMs?: number | null | undefined;
  /**
   * The longest wait for one reply.
   * @default 30000
   */
  requestTimeoutMs?: number | null | undefined;
  /**
   * A server stops after this long without a call; 0 means never.
   * @default 900000
   */
  idleTimeoutMs?: number | null | undefined;
  /**
   * The most rows in an answer, unless the call says otherwise.
   * @default 50
   */
  maxResults?: number | null | undefined;
  /**
   * Larger files are refused.
   * @default 2097152
   */
  maxFileSizeBytes?: number | null | undefined;
  /**
   * Past this many servers, the least recently used idle one stops.
   * @default 8
   */
  maxServers?: number | null | undefined;
}

/** The id of a built-in server, or of one of your own. */
export type ServerId = "aiken" | "asm-lsp" | "astro-ls" | "autotools-language-server" | "awk-language-server" | "ballerina" | "basedpyright" | "bash-language-server" | "beancount-language-server" | "buf" | "cairo-language-server" | "ccls" | "clangd" | "clojure-lsp" | "cmake-language-server" | "crystalline" | "csharp-ls" | "cue" | "dafny" | "dart" | "deno" | "dhall-lsp-server" | "docker-langserver" | "docker-language-server" | "dot-language-server" | "dts-lsp" | "elixir-ls" | "elm-language-server" | "elp" | "elvish" | "expert" | "fennel-ls" | "fish-lsp" | "fortls" | "fsautocomplete" | "futhark" | "gleam" | "gopls" | "graphql-lsp" | "haskell-language-server" | "herb-language-server" | "idris2-lsp" | "intelephense" | "jdtls" | "jedi-language-server" | "jq-lsp" | "jsonnet-language-server" | "julia" | "just-lsp" | "koka" | "kotlin-language-server" | "kotlin-lsp" | "lean" | "lemminx" | "lua-language-server" | "luau-lsp" | "markdown-oxide" | "marksman" | "mdx-language-server" | "metals" | "millet" | "neocmakelsp" | "nginx-language-server" | "nickel" | "nil" | "nimlangserver" | "nixd" | "nushell" | "ocamllsp" | "ols" | "openscad-lsp" | "perlnavigator" | "phpactor" | "pkl-lsp" | "pls" | "postgres-language-server" | "prisma-language-server" | "protols" | "purescript-language-server" | "pylsp" | "pyrefly" | "pyright" | "qmlls" | "r-languageserver" | "racket-langserver" | "regal" | "rescript-language-server" | "robotcode" | "roslyn-language-server" | "ruby-lsp" | "rust-analyzer" | "serve-d" | "slint-lsp" | "solargraph" | "solc" | "some-sass-language-server" | "sorbet" | "sourcekit-lsp" | "sqls" | "starpls" | "svelteserver" | "taplo" | "tclsp" | "teal-language-server" | "templ" | "terraform-ls" | "texlab" | "tinymist" | "tofu-ls" | "tombi" | "tsc" | "tsp-server" | "ty" | "typeprof" | "typescript-language-server" | "vala-language-server" | "verible" | "vhdl-ls" | "vim-language-server" | "vscode-css-language-server" | "vscode-html-language-server" | "vscode-json-language-server" | "vtsls" | "vue-language-server" | "wat-server" | "wgsl-analyzer" | "yaml-language-server" | "zls" | "zuban" | (string & {});
