// A mistake in a `secretGenerator`'s `.env` turns a value into a key, which every later message would quote.
import { isJsonObject, type JsonObject } from '../../base';
import { envLinesOf, listAt, type Origin, REDACTED, textsIn } from '../../kube';
import { decode, printYaml, Source } from '../../manifest';
import { type Content, sourcesOf, type Trace } from '../content';
import { firstDocumentOf } from '../discovery/first-document';
import type { KustomizeTree } from '../discovery/kustomization';
import type { Location } from '../findings/diagnostic';
import { nameOf, parentOf, resolve } from '../io/paths';
import type { View } from '../io/view';
import { textOf } from '../io/view';
import { renderFailed } from '../render/failure';

/** The settings of one generator of a Secret, and the file that has them. */
interface Generator {
  readonly file: string;
  readonly settings: JsonObject;
  readonly origin: Pick<Origin, 'document' | 'path'>;
}

export function secretGeneratorsOf(view: View, { kustomizations, files }: KustomizeTree): Generator[] {
  const plugins = [...files].filter((file) => textOf(view, file).includes('SecretGenerator'));
  return [
    ...kustomizations.flatMap((file) =>
      listAt(firstDocumentOf(view, file), 'secretGenerator').flatMap((settings, index) =>
        isJsonObject(settings) ? { file, settings, origin: { document: 0, path: ['secretGenerator', index] } } : [],
      ),
    ),
    ...plugins.flatMap((file) =>
      sourcesOf(view, [file])
        .flatMap(({ manifests }) => manifests)
        .flatMap(({ body, origin }) => (body.kind === 'SecretGenerator' ? { file, settings: body, origin } : [])),
    ),
  ];
}

/** The `.env` files of the Secrets of one Kustomize root. */
export class EnvFiles {
  readonly #view: View;
  readonly files: readonly string[];

  constructor(view: View, tree: KustomizeTree) {
    this.#view = view;
    const files = secretGeneratorsOf(view, tree).flatMap(({ file, settings }) =>
      [...textsIn(settings.envs), ...textsIn(settings.env)].map((path) => resolve(parentOf(file), path)),
    );
    this.files = [...new Set(files)];
  }

  /** Replaces each key that is really a value with a name made from its line. The name is valid only if the key was. */
  withoutStrayKeys(render: Uint8Array): Uint8Array {
    const standIns = new Map(this.#strays().map(({ key, standIn }) => [key, standIn]));
    if (standIns.size === 0) return render;
    const { sections, manifests } = new Source('render', decode(render));
    // A key that another object refers to is a real key.
    const asked = new Set(manifests.flatMap(({ body }) => (body.kind === 'Secret' ? [] : textsIn(body))));
    const documents = sections.map(({ document, manifests: [manifest] }) => {
      const body = manifest?.body;
      if (body?.kind !== 'Secret' || !isJsonObject(body.data)) return document.text.replace(/^---.*\n/, '');
      const data = Object.entries(body.data).map(([key, value]) => {
        const standIn = asked.has(key) ? undefined : standIns.get(key);
        return standIn === undefined ? ([key, value] as const) : ([standIn, REDACTED] as const);
      });
      return printYaml({ ...body, data: Object.fromEntries(data) });
    });
    return new TextEncoder().encode(documents.join('---\n'));
  }

  /** Extends a trace, so that a replaced key leads to its line in the `.env` file. */
  traced(trace: Trace): Trace {
    const lines = new Map(this.#strays().map(({ standIn, at }) => [standIn, at]));
    if (lines.size === 0) return trace;
    return {
      locate: (place) => (place.path[0] === 'data' && lines.get(String(place.path[1]))) || trace.locate(place),
      fieldAt: (file, position) => trace.fieldAt(file, position),
      editable: (origin) => trace.editable(origin),
    };
  }

  #strays(): { key: string; standIn: string; at: Location }[] {
    return this.files.flatMap((file) =>
      envLinesOf(textOf(this.#view, file))
        .filter(({ isStray }) => isStray)
        .map((stray) => {
          const name = `line ${stray.line} of ${nameOf(file)}`;
          const standIn = /^[-.\w]{1,253}$/.test(stray.key) ? name.replace(/[^-.\w]/g, '-') : name;
          return { key: stray.key, standIn, at: at(file, stray) };
        }),
    );
  }
}

/** For these mistakes, Kustomize's own message is little but the value, and names no line. */
export function brokenGenerator(view: View, tree: KustomizeTree, stderr: string): Content | undefined {
  for (const file of stderr.includes('invalid utf8') ? new EnvFiles(view, tree).files : []) {
    const broken = envLinesOf(textOf(view, file)).find(({ key, value }) => (key + value).includes('\uFFFD'));
    if (broken)
      return renderFailed('Kustomize takes only UTF-8, and this line is in another encoding.', at(file, broken));
  }
  for (const { file, settings, origin } of stderr.includes('invalid literal') ? secretGeneratorsOf(view, tree) : []) {
    const index = listAt(settings, 'literals').findIndex((text) => typeof text === 'string' && text.indexOf('=') <= 0);
    const range =
      index < 0 ? undefined : view.source(file)?.rangeOf({ ...origin, path: [...origin.path, 'literals', index] });
    if (range) return renderFailed('Kustomize takes a literal only as `key=value`.', { file, range });
  }
  return undefined;
}

function at(file: string, { line, key }: { line: number; key: string }): Location {
  return { file, range: { start: { line: line - 1, character: 0 }, end: { line: line - 1, character: key.length } } };
}
