import type { JsonObject } from '../../base';
import type { ApiWarning, KubeObject, ObjectRef, Origin, Refusal, Shape } from '../../kube';
import type { Why } from '../journal/journal';
import type { Derivation } from '../journal/origins';
import type { DecodeResult } from './decode/read';
import type { DeleteOptions } from './deletion';

/** What discovery says of a kind. */
export interface Resource {
  /** The kind id. */
  readonly id: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly singular: string;
  readonly shortNames: readonly string[];
  readonly categories: readonly string[];
  readonly namespaced: boolean;
  /** `assumed`: a custom kind whose definition is unknown. */
  readonly source: 'built-in' | 'custom' | 'assumed';
}

export interface RequestOptions {
  readonly why: Why;
  readonly origin?: Origin | Derivation;
  readonly dryRun?: boolean;
  /** The field manager, such as `kubectl-client-side-apply`. */
  readonly manager: string;
  /**
   * What to do about unknown fields. Strict by default, as kubectl asks. `WarnOfSlips` is Drydock's own: as `Ignore`, but
   * it still tells of a field that is plainly misspelt or misplaced.
   */
  readonly fieldValidation?: 'Strict' | 'Warn' | 'WarnOfSlips' | 'Ignore';
}

export interface ApplyRequest extends RequestOptions {
  /** Takes the fields that other managers own. */
  readonly force?: boolean;
  /** Whose fields the client moves to its manager. By default those of client-side apply, as kubectl does. */
  readonly migrates?: 'own-updates' | 'nothing';
}

export type Patch =
  | { readonly type: 'strategic' | 'merge'; readonly body: JsonObject }
  | { readonly type: 'json'; readonly body: readonly JsonObject[] };

export type Response =
  | {
      /** As stored. It is `before` itself if the request changed nothing. */
      readonly object: KubeObject;
      readonly before: KubeObject | undefined;
      readonly warnings: readonly ApiWarning[];
      readonly refusal?: undefined;
    }
  | { readonly refusal: Refusal; readonly object?: undefined };

/** The API server as a client sees it. It takes any JSON and mutates none; a namespaced body names its namespace. */
export interface ApiServer {
  /** Looks up the kind of a manifest. */
  resolve(
    apiVersion: string,
    kind: string,
  ):
    | { readonly resource: Resource; readonly refusal?: undefined }
    | { readonly refusal: Refusal; readonly resource?: undefined };
  /** Looks up a name as typed: `deploy`, `Deployment`, `deployments.apps`. */
  resourceNamed(name: string): Resource | undefined;
  /** Every kind that is served, in its preferred version or, as in discovery, in each. */
  resources(options?: { readonly allVersions: boolean }): readonly Resource[];
  get(ref: ObjectRef): KubeObject | undefined;
  /** In every namespace, if none is given. */
  list(kind: string, namespace?: string): readonly KubeObject[];
  /** A stored object as served in the resource's version. */
  serve(object: KubeObject, resource: Resource, options?: { readonly managedFields?: boolean }): JsonObject;
  /** The fields that the resource's version has. */
  shapeOf(resource: Resource): Shape;
  /** Checks a body's types and drops its unknown fields, as a client can do by itself. */
  decode(resource: Resource, body: JsonObject): DecodeResult;
  create(resource: Resource, body: JsonObject, options: RequestOptions): Response;
  replace(resource: Resource, body: JsonObject, options: RequestOptions): Response;
  patch(
    resource: Resource,
    target: ObjectRef,
    patch: Patch,
    options: RequestOptions & { readonly subresource?: 'status' | 'scale' },
  ): Response;
  /** Server-side apply. */
  apply(resource: Resource, body: JsonObject, options: ApplyRequest): Response;
  delete(target: ObjectRef, options: Pick<RequestOptions, 'why' | 'dryRun'> & DeleteOptions): Response;
  /** Deletes a pod if its disruption budget allows. */
  evict(pod: ObjectRef, options: Pick<RequestOptions, 'why' | 'dryRun'> & DeleteOptions): Refusal | undefined;
}
