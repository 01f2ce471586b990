// What an expression reads. Models staging/src/k8s.io/apiserver/pkg/admission/plugin/cel/activation.go.

import { code, type JsonObject } from '../../../../base';
import { Budget, type Evaluation, type Input, lazyFields, type Overruns, unknown } from '../../../../cel';
import { asJson, groupOf, kindOf, versionIn } from '../../../../kube';
import type { State } from '../../../state';
import { overrunsIn } from '../../cel-overruns';
import type { Resource } from '../../client';
import type { Codec } from '../../decode/codec';
import type { Attributes } from './attributes';
import type { CompiledPolicy, Expression } from './compile';
import { asksOnlyForControlPlane, OUTSIDER, userOf } from './users';

type Fields = Readonly<Record<string, Input | undefined>>;

/** What is the same for each policy that reads a request in one version. */
export interface Context {
  readonly request: Fields;
  readonly user: JsonObject | undefined;
  readonly namespaceObject: () => Input;
  readonly overruns: Overruns;
}

export interface RequestObjects {
  readonly object: Input;
  readonly oldObject: Input;
  readonly params: Input;
}

/** Evaluates the expressions of one policy for one request. They share its variables, and a budget. */
export class Activation {
  readonly #budget: Budget;
  readonly #variables: Input;

  constructor(
    { variables }: CompiledPolicy,
    private readonly context: Context,
    private readonly subjects: RequestObjects,
  ) {
    this.#budget = Budget.forRequest(context.overruns);
    this.#variables = lazyFields(new Map(variables.map((each) => [each.name, () => this.evaluate(each)])));
  }

  evaluate({ text, path, compilation }: Expression): Evaluation {
    if (compilation.status === 'unknown') return compilation;
    if (compilation.status === 'invalid') return { status: 'error', message: compilation.message };
    const { program } = compilation;
    const { request, user, namespaceObject } = this.context;
    const someone = (): Input => (asksOnlyForControlPlane(text) ? OUTSIDER : unknown('it asks who sends the request'));
    const authorizer =
      program.uses('authorizer') || program.uses('authorizer.requestResource')
        ? unknown('it asks what the sender may do')
        : null;
    return program.evaluate(
      {
        ...this.subjects,
        variables: this.#variables,
        request: program.uses('request') ? { ...request, userInfo: user ?? someone() } : null,
        // The API server gives match conditions no namespace.
        namespaceObject: program.uses('namespaceObject') && path[1] !== 'matchConditions' ? namespaceObject() : null,
        authorizer,
        'authorizer.requestResource': authorizer,
      },
      this.#budget,
    );
  }
}

const OPTIONS = { CREATE: 'CreateOptions', UPDATE: 'UpdateOptions', DELETE: 'DeleteOptions' };

/** The kinds that subresources take, where that is not the object's own. */
const SUBRESOURCE_KINDS: Readonly<Record<string, Pick<Resource, 'apiVersion' | 'kind'> | undefined>> = {
  scale: { apiVersion: 'autoscaling/v1', kind: 'Scale' },
  eviction: { apiVersion: 'policy/v1', kind: 'Eviction' },
  binding: { apiVersion: 'v1', kind: 'Binding' },
};

export function contextOf(state: State, attributes: Attributes, matched: Codec): Context {
  const { request, operation, name, namespace, codec } = attributes;
  const { subresource, writer, object } = request;
  const groupVersionOf = (apiVersion: string): Fields => ({
    group: groupOf(apiVersion),
    version: versionIn(apiVersion),
  });
  const kindIn = ({ resource }: Codec): Fields => {
    const { apiVersion, kind } = SUBRESOURCE_KINDS[subresource ?? ''] ?? resource;
    return { ...groupVersionOf(apiVersion), kind };
  };
  const resourceIn = ({ resource }: Codec): Fields => ({
    ...groupVersionOf(resource.apiVersion),
    resource: resource.plural,
  });
  return {
    request: {
      name,
      namespace,
      operation,
      subResource: subresource,
      requestSubResource: subresource,
      kind: kindIn(matched),
      resource: resourceIn(matched),
      requestKind: kindIn(codec),
      requestResource: resourceIn(codec),
      dryRun: writer.dryRun ?? false,
      options: {
        apiVersion: 'meta.k8s.io/v1',
        kind: OPTIONS[operation],
        fieldManager: unknown('it asks which tool sends the request'),
      },
    },
    user: userOf(request),
    overruns: overrunsIn(state),
    namespaceObject: () =>
      namespace === undefined || kindOf(object) === 'Namespace' ? null : namespaceObjectOf(state, namespace),
  };
}

function namespaceObjectOf(state: State, name: string): Input {
  const known = state.knownNamespace(name);
  if (known) {
    const { metadata, spec, status } = asJson(known);
    return { metadata, spec, status };
  }
  const unseen = unknown(`it reads Namespace ${code(name)}, which is not at hand`);
  return { metadata: { name, labels: unseen, annotations: unseen }, spec: unseen, status: { phase: 'Active' } };
}
