export { backendsOf, connect, type Connection, type Leg } from './connection';
export { dnsGateOf, opensDnsPort } from './dns';
export { isForeignPolicy } from './foreign';
export { type PolicyGate, gateForAnyone, type Passage, passageOf, policiesOn } from './gates';
export { isLocalName, resolve, type ServiceName, serviceNamesOf, usesClusterDns } from './names';
export {
  admitsPeer,
  type Direction,
  type End,
  isolates,
  opensPort,
  type Peer,
  type PolicyRule,
  rulesOf,
} from './rules';
export { asksForLaterLabel, selectsNamespace, selectsPods } from './selectors';
export { type Answer, findIn, formatPort, namespaceOf, type Pods, type Port, type World } from './world';
export * from './inbound';
