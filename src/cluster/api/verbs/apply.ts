import { type FieldPath, type JsonObject, named, valueAt } from '../../../base';
import { type Refusal, type Remedy, timestamp } from '../../../kube';
import { isOversized, OVERSIZED } from '../decode/request-size';
import { validateForApply } from '../merge/typed-validation';
import { managersOf, noteManagers } from '../merge/ownership';
import {
  isClientSideManaged,
  type Managed,
  migrateToServerSide,
  serverSideApply,
  withUpdatesApplied,
} from '../merge/server-side-apply';
import type { ApplyRequest, Response } from '../client';
import { type Live, liveAt, type RequestScope, store, targetOf } from './write';

const MANAGED_FIELDS = ['metadata', 'managedFields'];
const UID = ['metadata', 'uid'];

/** Server-side apply as kubectl does it: again, if it finds an object that client-side apply has managed. */
export function applyObject(
  request: RequestScope,
  body: JsonObject,
  { force = false, migrates }: ApplyRequest,
  betweenRequests: () => void,
): Response {
  const { state, codec, options } = request;
  const target = targetOf(codec.resource, body);
  const refusal = refusalBeforeMerge(request, body);
  if (refusal) return { refusal };
  const manifest = codec.hasStatus ? { ...body, status: undefined } : body;
  const application = { manifest, shape: codec.shape, manager: options.manager, time: timestamp(state.nowMs), force };

  const live = liveAt(request, target);
  const before = managed(request, live);
  const first = serverSideApply(
    migrates === 'own-updates' ? withUpdatesApplied(before, application) : before,
    application,
  );
  if (first.refusal) return first;
  const response = storeManaged(request, live ? first.value : { ...first.value, object: body });
  if (response.refusal || options.dryRun || migrates || !isClientSideManaged(first.value)) return response;

  betweenRequests();
  const second = serverSideApply(
    migrateToServerSide(managed(request, liveAt(request, target)), application),
    application,
  );
  const again = second.refusal ? second : storeManaged(request, second.value);
  return again.refusal ? response : { ...again, before: response.before };
}

function managed({ state, codec }: RequestScope, live: Live | undefined): Managed {
  return { object: live?.served ?? {}, managers: live ? managersOf(state, live.stored, codec) : [] };
}

function storeManaged(request: RequestScope, { object, managers }: Managed): Response {
  const { state, codec, options } = request;
  const response = store(request, object, liveAt(request, targetOf(codec.resource, object)));
  if (!response.refusal && !options.dryRun) noteManagers(state, response.object, managers);
  return response;
}

/** The manifest is checked against the schema before any merge, whatever validation was asked for. */
function refusalBeforeMerge(request: RequestScope, body: JsonObject): Refusal | undefined {
  const { state, codec } = request;
  const target = targetOf(codec.resource, body);
  const refused = (cause: string, path: FieldPath, remedy?: Remedy): Refusal => {
    const message = `${named(target)} cannot be applied on the server. ${cause}`;
    return { reason: 'malformed', message, errors: [], path, remedy };
  };
  if (isOversized(body)) return OVERSIZED;
  if (target.name === '') return refused('It needs a name.', ['metadata', 'name']);
  if (valueAt(body, MANAGED_FIELDS)) return refused('Leave `managedFields` out.', MANAGED_FIELDS);
  const { faults } = codec.decode(body, {
    live: undefined,
    release: state.release,
  });
  const schemaErrors = faults.wrongTypes.length > 0 ? faults.wrongTypes : faults.unknownFields;
  const error = schemaErrors[0] ?? validateForApply(body, codec.shape)[0];
  if (error) return { ...refused(error.explanation, error.path, error.remedy), schemaErrors };
  return valueAt(body, UID) && !liveAt(request, target) ? refused('No object has its `uid`.', UID) : undefined;
}
