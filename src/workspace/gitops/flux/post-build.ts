// What Flux does to a render before it applies it.
import { code, type FieldPath, firstOfEach, type JsonObject, nearest } from '../../../base';
import {
  DEFAULT_RELEASE,
  EACH,
  holds,
  type Labels,
  labelsAt,
  type Manifest,
  objectAt,
  type Origin,
  pathsLike,
  textAt,
  traitsOf,
  within,
  writtenRefOf,
} from '../../../kube';
import type { Content, Trace } from '../../content';
import { deliveryOf } from '../../delivery';
import type { ApplySet } from '../../discovery/apply-set';
import { type Diagnostic, type Location, notice } from '../../findings/diagnostic';
import { withStandInsFor } from '../../findings/placeholders';
import { withMetadata } from '../../identity';
import { withQuotedAnnotations, withReadableLabels } from './metadata';
import { type Fault, substituted } from './substitution';
import type { Variables } from './variables';

/** It is plain data, so that two can be compared. */
export interface PostBuild {
  /** The kustomizations in the set's workdir that Helm's output passes through, in turn. Only a HelmRelease has it. */
  readonly postRenderers?: readonly string[];
  readonly variables?: Variables;
  /** Flux applies the set with a Kustomization that is not in the files, and that may have variables. */
  readonly isUnknown?: boolean;
  readonly labels: Labels;
  readonly annotations: Labels;
}

export function commonMetadataOf(deployer: JsonObject): Pick<PostBuild, 'labels' | 'annotations'> {
  const common = objectAt(deployer, 'spec', 'commonMetadata');
  return { labels: labelsAt(common, 'labels'), annotations: labelsAt(common, 'annotations') };
}

const UNKNOWN: PostBuild = { isUnknown: true, labels: {}, annotations: {} };

export function postBuildOf(set: ApplySet): PostBuild | undefined {
  return set.postBuild ?? (deliveryOf(set).tool === 'flux' ? UNKNOWN : undefined);
}

/** An object keeps its origin, so a finding is still marked on the field that the user wrote. */
export function withPostBuild(content: Content, postBuild: PostBuild): Content {
  const { postRenderers, variables, isUnknown, labels, annotations } = postBuild;
  const diagnostics = [...content.diagnostics];
  const trace = variables ? withVariables(content) : content.trace;
  const kustomized = (written: Manifest): Manifest => {
    const quoted = withQuotedAnnotations(written, content.trace);
    const { body, faults } = variables ? substituted(quoted.body, variables) : { body: quoted.body, faults: [] };
    const takenFirst = faults.toSorted((a, b) => Number(!!a.isIdle) - Number(!!b.isIdle));
    for (const fault of firstOfEach(takenFirst, ({ unset }) => unset)) {
      const at = content.trace.locate(within(written.origin, ...fault.path));
      if (at && variables) diagnostics.push(noticeOf(fault, body, variables, at));
    }
    if (!variables && !isUnknown) diagnostics.push(...unsubstitutedIn(written, content));
    const { manifest, lost } = withReadableLabels(body === written.body ? written : { ...written, body }, trace);
    diagnostics.push(...lost);
    return manifest;
  };
  const manifests = content.manifests?.map((manifest) =>
    manifest.isFromCrdsFolder
      ? manifest
      : withCommon(postRenderers ? manifest : kustomized(manifest), { labels, annotations }),
  );
  return { ...content, manifests, diagnostics, trace };
}

const LOSES_QUOTES = 'Flux drops the quotes around a variable before it replaces it, so put them into its value.';

/** No fix may write over a variable, and to quote it would not help. */
function withVariables({ manifests = [], trace }: Content): Trace {
  const isVariable = (at: Origin): boolean => {
    const written = manifests.find(({ origin }) => holds(origin, at));
    return !!written && textAt(written.body, ...at.path.slice(written.origin.path.length)).includes('${');
  };
  return {
    locate: (place) => trace.locate(place),
    fieldAt: (file, position) => trace.fieldAt(file, position),
    editable: (origin, action) =>
      action !== 'rename' && isVariable(origin) ? undefined : trace.editable(origin, action),
    blame(diagnostic) {
      const { finding, message } = diagnostic;
      if (finding?.remedy?.action !== 'quote' || !isVariable(finding.at)) return diagnostic;
      return { ...diagnostic, message: message.replace('Put it in quotes.', LOSES_QUOTES) };
    },
  };
}

/** A variable that nothing replaces is a mistake only where the API server refuses it, or in a container's image. */
function unsubstitutedIn(manifest: Manifest, { trace }: Content): Diagnostic[] {
  const { body, origin } = manifest;
  if (body.kind === 'Secret') return [];
  const refused: FieldPath[] = withStandInsFor(DEFAULT_RELEASE)(manifest).filled.map((path) =>
    path.slice(origin.path.length),
  );
  const fields = [...refused, ...imageFieldsOf(body)].flatMap((path) => {
    const [, name] = /\$\{([A-Za-z_]\w*)[:}]/.exec(textAt(body, ...path)) ?? [];
    const at = name && trace.locate(within(origin, ...path));
    return name && at
      ? { name, at, effect: refused.includes(path) ? 'Refused as it stands' : 'No such image can be pulled' }
      : [];
  });
  return firstOfEach(fields, ({ name }) => name).map(({ name, at, effect }) => {
    const message = `${effect}: nothing replaces ${code(name)}, since its Kustomization has no \`postBuild\` variables.`;
    return notice('unset-variable', 'warning', message, at);
  });
}

function imageFieldsOf(body: JsonObject): FieldPath[] {
  const template = traitsOf(writtenRefOf(body).kind).podTemplate;
  if (!template) return [];
  return ['initContainers', 'containers'].flatMap((key) => pathsLike(body, [...template, 'spec', key, EACH, 'image']));
}

function withCommon(manifest: Manifest, common: Readonly<Record<string, Labels>>): Manifest {
  const added = Object.entries(common).filter(([, pairs]) => Object.keys(pairs).length > 0);
  const fields = added.map(
    ([field, pairs]) => [field, { ...objectAt(manifest.body, 'metadata', field), ...pairs }] as const,
  );
  return fields.length > 0 ? withMetadata(manifest, Object.fromEntries(fields)) : manifest;
}

function noticeOf({ unset, isIdle }: Fault, body: JsonObject, { values }: Variables, at: Location): Diagnostic {
  const escape = 'If it is not meant for Flux, write `$${`.';
  if (unset === undefined) {
    const message = `Flux cannot build the Kustomization: a \`\${\` here starts no variable that it can read. ${escape}`;
    return notice('unset-variable', 'warning', message, at);
  }
  const meant = nearest(unset, Object.keys(values));
  // In a Secret, what follows `${` may be a part of a password.
  const name = body.kind === 'Secret' && !/^[A-Z][A-Z\d_]*$/.test(unset) ? 'a variable here' : code(unset);
  const advice = meant === undefined ? escape : `Did you mean ${code(meant)}?`;
  const message = isIdle
    ? `\`postBuild\` does not set ${name}. The default that holds it is not taken, but Flux reads it, and stops in strict mode, which is on from Flux 2.9. Give it a default of its own.`
    : `\`postBuild\` does not set ${name}, so Flux leaves it blank or, in strict mode, stops. ${advice}`;
  return notice('unset-variable', 'warning', message, at);
}
