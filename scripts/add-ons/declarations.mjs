// Reads the type declarations of the `@kubernetes-models` packages. Their schemas are published only as compiled
// validators, so nothing of theirs is run, and the version of Node.js that they ask for does not matter.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';

const ts = createRequire(import.meta.url)('typescript');

const KEYWORDS = new Map([
  [ts.SyntaxKind.StringKeyword, 'string'],
  [ts.SyntaxKind.NumberKeyword, 'double'],
  [ts.SyntaxKind.BooleanKeyword, 'boolean'],
]);
/** The API server checks the first two by itself, and `status` is not written in manifests. */
const LEFT_OUT = ['apiVersion', 'kind', 'status'];
const PLAIN_WORD = /^[\w./-]+$/;

/** Gives the tables that src/kube/add-ons/shapes.ts reads, in its notation. */
export function tablesOf(modules, packages) {
  const reader = new Reader(modules);
  const kinds = packages.flatMap((name) =>
    readdirSync(join(modules, name), { recursive: true })
      .filter((file) => /^[^/\\]+[/\\]v\d\w*[/\\]\w+(?<!List|index)\.d\.ts$/.test(file))
      .sort()
      .flatMap((file) => reader.kindIn(join(modules, name, file))),
  );
  return { kinds: kinds.join('\n'), structs: [...reader.structs.keys()].join('\n') };
}

class Reader {
  /** The number of each line. Equal structs share one. */
  structs = new Map();
  #modules;
  #files = new Map();
  #types = new Map();

  constructor(modules) {
    this.#modules = modules;
  }

  kindIn(file) {
    if (!readFileSync(file, 'utf8').includes('static apiVersion')) return [];
    const members = this.#membersOf(this.#parse(file).declaration, file);
    const [apiVersion, kind] = ['apiVersion', 'kind'].map(
      (field) => members.find(({ node }) => node.name.text === field).node.type.literal.text,
    );
    return `${apiVersion} ${kind} ${this.#struct(members.filter(({ node }) => !LEFT_OUT.includes(node.name.text)))}`;
  }

  /** Each file declares one type first, and then its class and aliases. */
  #parse(file) {
    if (!this.#files.has(file)) {
      const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
      const { statements } = ts.createSourceFile(file, readFileSync(file, 'utf8'), options);
      const imports = statements
        .filter(ts.isImportDeclaration)
        .flatMap(({ importClause, moduleSpecifier }) =>
          importClause.namedBindings.elements.map(({ name }) => [name.text, moduleSpecifier.text]),
        );
      const declaration = statements.find((each) => ts.isInterfaceDeclaration(each) || ts.isTypeAliasDeclaration(each));
      this.#files.set(file, { imports: new Map(imports), declaration });
    }
    return this.#files.get(file);
  }

  #declaredIn(file) {
    if (basename(file) === 'Quantity.d.ts') return 'quantity';
    if (!this.#types.has(file)) {
      // A type that holds itself is cut off there.
      this.#types.set(file, 'any');
      const { declaration } = this.#parse(file);
      this.#types.set(file, this.#typeOf(declaration.type ?? declaration, file));
    }
    return this.#types.get(file);
  }

  #typeOf(node, file) {
    if (node.members) return this.#mapping(this.#membersOf(node, file));
    if (ts.isUnionTypeNode(node)) return this.#union(node.types, file);
    if (ts.isLiteralTypeNode(node)) return this.#union([node], file);
    if (!ts.isTypeReferenceNode(node)) return KEYWORDS.get(node.kind) ?? 'any';
    if (node.typeName.text === 'Array') return `[]${this.#typeOf(node.typeArguments[0], file)}`;
    return this.#declaredIn(this.#fileOf(node.typeName.text, file));
  }

  #fileOf(name, importer) {
    const from = this.#parse(importer).imports.get(name);
    if (!from) throw new Error(`${importer} uses the type ${name}, which it does not import.`);
    return join(from.startsWith('.') ? dirname(importer) : this.#modules, from.replace(/(\.js)?$/, '.d.ts'));
  }

  /** Its own, after those of the structs that it embeds. */
  #membersOf({ members = [], heritageClauses = [] }, file) {
    const bases = heritageClauses.flatMap(({ types }) => types.map(({ expression }) => expression.text));
    const inherited = bases
      .filter((name) => name !== 'TypeMeta')
      .map((name) => this.#fileOf(name, file))
      .flatMap((base) => this.#membersOf(this.#parse(base).declaration, base));
    return [...inherited, ...members.map((node) => ({ node, file }))];
  }

  #union(nodes, file) {
    const texts = nodes.map(({ literal }) => (literal && ts.isStringLiteral(literal) ? literal.text : undefined));
    if (!texts.includes(undefined)) {
      const choices = texts.filter((text) => text !== '');
      return choices.every((text) => PLAIN_WORD.test(text)) ? `=${choices.join('|')}` : 'string';
    }
    const types = nodes.map((node) => (node.literal ? 'any' : this.#typeOf(node, file)));
    return types.sort().join() === 'double,string' ? 'intOrString' : 'any';
  }

  /** Raw JSON is declared as a mapping without fields, whatever it may hold. */
  #mapping(members) {
    const index = members.find(({ node }) => ts.isIndexSignatureDeclaration(node));
    if (index) return members.length === 1 ? `{}${this.#typeOf(index.node.type, index.file)}` : '{}any';
    return members.length === 0 ? 'any' : this.#struct(members);
  }

  #struct(members) {
    const line = members
      .map(({ node, file }) => `${node.name.text}${node.questionToken ? ':' : '!'}${this.#typeOf(node.type, file)}`)
      .join(' ');
    if (!this.structs.has(line)) this.structs.set(line, this.structs.size);
    return String(this.structs.get(line));
  }
}
