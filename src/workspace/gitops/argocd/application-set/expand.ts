// An ApplicationSet, as one set that sends its Applications.
import { code, deepEqual, type FieldPath, firstOfEach, groupBy, leavesOf, named, valueAt } from '../../../../base';
import type { Delivery } from '../../../../delivery';
import { hash32, listAt, objectAt, toGoJson, writtenNameOf } from '../../../../kube';
import { homeOf } from '../../../content';
import { distinct, notice } from '../../../findings/diagnostic';
import { printedFile } from '../../../render/generated';
import { fileOf, type SentObject } from '../../deployer';
import { type DeployedSet, type Expansion, type ExpansionContext, joined } from '../../expansion';
import { hasBareDefaults, isUnfilled, unfilled } from '../blanks';
import { retired } from '../sender';
import { applicationFor, type GeneratedApplication } from './generated';
import { checkCount, type Generation } from './generator';
import { kindOf, parametersFrom } from './generators';
import { Halt } from './halt';
import { Templater } from './templater';

const GENERATORS = ['spec', 'generators'];
const REPOSITORY_KEYS = new Set(['repoURL', 'revision', 'targetRevision', 'path', 'chart']);

export function expandApplicationSet(owner: SentObject, context: ExpansionContext): Expansion {
  const instead = retired(context.view, owner);
  if (instead) return instead;
  const blank = hasBareDefaults(owner.set) ? blankFieldOf(owner) : undefined;
  if (blank) return unfilled(owner, blank);
  const generation: Generation = { context, templater: new Templater(owner), remarks: [], parameterSets: 0 };
  const fields = listAt(owner.body, ...GENERATORS).map((_, index) => [...GENERATORS, index]);
  const applications: GeneratedApplication[] = [];
  const unrun: { field: FieldPath; omission: Expansion }[] = [];
  for (const field of fields) {
    try {
      applications.push(...applicationsFrom(field, applications.length, generation));
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      // After an error in one generator, the controller leaves every Application as it is.
      if (error.instead.diagnostics) return error.instead;
      unrun.push({ field, omission: error.instead });
    }
  }
  const omissions = unrun.map(({ omission }) => omission);
  if (unrun.length > 0 && applications.length === 0) return joined(...omissions);
  const unique = firstOfEach(applications, ({ body }) => writtenNameOf(body));
  // What a generator that is not run gives is unknown, so once it changes, nothing may be taken for removed.
  const part = unrun.map(({ field }) => hash32(toGoJson(objectAt(owner.body, ...field)))).join();
  const set = { ...setOf(owner, unique, context), part };
  const said = joined({ sets: [set] }, ...generation.remarks, ...omissions, repeatIn(owner, applications));
  return { ...said, diagnostics: distinct(said.diagnostics ?? []) };
}

function blankFieldOf({ body }: SentObject): FieldPath | undefined {
  const [path] =
    leavesOf(body.spec, ['spec']).find(([field, value]) => {
      const untagged = typeof value === 'string' ? value.replace(/\{\{.*?\}\}/gs, 'x') : value;
      return REPOSITORY_KEYS.has(String(field.at(-1))) && !field.includes('helm') && isUnfilled(untagged);
    }) ?? [];
  return path;
}

function applicationsFrom(field: FieldPath, earlier: number, generation: Generation): GeneratedApplication[] {
  const { templater } = generation;
  const generator = [...field, kindOf(objectAt(templater.owner.body, ...field))];
  const all = parametersFrom(field, generation);
  checkCount(earlier + all.length, generator, generation);
  return all.map((parameters) => applicationFor(templater, generator, parameters));
}

function setOf(
  owner: SentObject,
  applications: readonly GeneratedApplication[],
  { view }: ExpansionContext,
): DeployedSet {
  const isFile = (path: string): boolean => !view.list(path);
  const foundFor = ({ parameters }: GeneratedApplication): string[] =>
    parameters.origins.flatMap(({ found }) => found ?? []);
  const generated = applications.map((each) => {
    const path = `${fileOf(owner)}#${encodeURIComponent(writtenNameOf(each.body))}.yaml`;
    return { ...printedFile(view, path, each.body, each.locate), madeFrom: foundFor(each).filter(isFile) };
  });
  return {
    type: 'plain',
    folder: homeOf(owner.set),
    files: [],
    inputs: generated.map(({ path }) => path),
    workdir: { generated },
    settingFiles: [...new Set(applications.flatMap(foundFor))],
    delivery: applicationSetDelivery(owner),
  };
}

/** Models Policies in applicationset/utils/policy.go of argoproj/argo-cd. */
function applicationSetDelivery({ body, ref }: SentObject): Delivery {
  const policy = valueAt(body, ['spec', 'syncPolicy', 'applicationsSync']);
  const prune = policy !== 'create-only' && policy !== 'create-update';
  return { tool: 'argocd', method: 'server-side', prune, namespace: ref.namespace };
}

/** Models validateGeneratedApplications() in applicationset/controllers/applicationset_controller.go. */
function repeatIn(owner: SentObject, applications: readonly GeneratedApplication[]): Expansion {
  const repeated = [...groupBy(applications, ({ body }) => writtenNameOf(body))].find(([, all]) => all.length > 1);
  const [name = '', [first, second] = []] = repeated ?? [];
  if (!first || !second) return {};
  const [earlier, later] = [first.locate([]), second.locate([])];
  // If one place gives both their name, the template leaves out the parameter in which they differ.
  const isTemplates = deepEqual(earlier, later);
  const message = `${named(owner.ref)} generates more than one Application named ${code(name)}, and Argo CD refuses them.`;
  const at = isTemplates ? owner.locate(['spec', 'template', 'metadata', 'name']) : later;
  const related = isTemplates ? [] : [{ ...earlier, message: 'The name is first given here' }];
  return { diagnostics: [{ ...notice('render-failed', 'error', message, at), related }] };
}
