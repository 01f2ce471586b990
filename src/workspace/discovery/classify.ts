import { isJsonObject, type JsonObject, memoize } from '../../base';
import { ADD_ON_KINDS, groupOf, isBuiltInGroup } from '../../kube';
import { lineEnd, lineStart, type Problem, type Source } from '../../manifest';

export type SkipReason =
  | 'not a manifest'
  | 'a template'
  | 'a patch'
  | 'a snapshot'
  | 'not used by any kustomization'
  | 'not rendered'
  | 'not run'
  | 'not readable';

/** Groups of files that look like objects, but that configure a tool and are never sent to a cluster. */
const TOOL_GROUPS =
  /^(?:skaffold|(?:.+\.)?config\.k8s\.io|(?:audit|kubeadm)\.k8s\.io|kind\.(?:x-|sigs\.)k8s\.io|k3d\.io|eksctl\.io|(?:.+\.)?backstage\.io|kpt\.dev|kuttl\.dev|ctlptl\.dev|tanka\.dev)$/;

const TYPE_KEY = /^[ \t]*(?:- )?(?:apiVersion|kind)[ \t]*:|[{,]\s*"?apiVersion"?\s*:|^[ \t]*"apiVersion"/m;
const TEMPLATE_ACTION = /\{\{|\{%|<%|^[ \t]*%\{|^[ \t]*\$\{\w+\}[ \t\r]*$/m;
/** An annotation, a statement or a value of ytt, as opposed to a comment such as `#@author`. */
const YTT_DIRECTIVE = /^[ \t]*#@(?:[a-z-]+\/|[ \t]*(?:load\(|(?:if|for|def)\b.*:[ \t\r]*$|\w+[ \t]*=))|[:-] +#@ /m;

/** A test that costs no parsing, and that nearly all other YAML and JSON fails. */
export function mightBeManifest(text: string): boolean {
  return text.includes('apiVersion') ? TYPE_KEY.test(text) || /^kind/m.test(text) : /^kind:/m.test(text);
}

/** Why the file is not a manifest to check, if it is not. */
export function whySkipped(source: Source): SkipReason | undefined {
  return classificationOf(source).reason;
}

const classificationOf = memoize((source: Source) => ({ reason: classify(source) }));

function classify({ text, sections, problems }: Source): SkipReason | undefined {
  const fault = problems.find(({ rule, stops }) => stops && rule !== 'not-an-object');
  if (YTT_DIRECTIVE.test(text) || (fault && isAtTemplateAction(text, fault))) return 'a template';
  const values = sections.map(({ document }) => document.value);
  if (values.some((value) => isJsonObject(value) && isObjectLike(value))) {
    return /^[ -]*\$patch:/m.test(text) ? 'a patch' : undefined;
  }
  return fault && /^(?:apiVersion|kind)\b|^[ \t]*\{\s*"(?:apiVersion|kind)"/m.test(text) ? undefined : 'not a manifest';
}

/** A template action causes a syntax error on its own line or on the next. */
function isAtTemplateAction(text: string, { start, end }: Problem): boolean {
  const from = lineStart(text, Math.max(0, lineStart(text, start) - 1));
  const lines = text.slice(from, lineEnd(text, end));
  return TEMPLATE_ACTION.test(lines.replace(/(?<=: +|- +)(?:"[^"\n]*"|'[^'\n]*') *$|(?:^| )#.*/gm, ''));
}

/** One of `apiVersion` and `kind` may be missing or misspelt, as that is a mistake to report. */
function isObjectLike({ apiVersion, kind, metadata, items, baseDomain }: JsonObject): boolean {
  if (typeof apiVersion !== 'string') return typeof kind === 'string' && /^[A-Z]/.test(kind) && hasName(metadata);
  // OpenShift's installer reads a file that has no `kind`.
  if (typeof kind !== 'string') return hasName(metadata) && baseDomain === undefined;
  const group = groupOf(apiVersion);
  if (TOOL_GROUPS.test(group) || (group === '' && kind === 'Config')) return false;
  if (group === '' && !/^v\d+$/i.test(apiVersion)) return /^(?:Deployment|Service|Pod|ConfigMap)$/.test(kind);
  const isKnown = isBuiltInGroup(group) || (ADD_ON_KINDS.has(`${kind}.${group}`) && isJsonObject(metadata));
  return isKnown || hasName(metadata) || Array.isArray(items);
}

function hasName(metadata: unknown): boolean {
  return isJsonObject(metadata) && (metadata.name !== undefined || metadata.generateName !== undefined);
}
