export { hostnamesMeet } from './attachment';
export { isBackend, subsetPathOf } from './backends';
export { gatewayListenersOf, kindsListedBy, LISTENER_NAMESPACES_PATH, routeNamespacesPathOf } from './gateway-api';
export { grantEntriesFor, grantFor, mismatchesOf, needsGrant } from './grants';
export { destinationRulesFor, fullNameOf, isDestination, isRegistered, serversOf, subsetsOf } from './istio';
export * from './kinds';
export { endpointsOf, monitorSelectorOf, namespacesScrapedBy } from './monitors';
export { type Attachment, type Backend, type InboundWorld, type Listener, type Way } from './way';
export { wayOf, waysIn } from './ways';
