const REGISTRY = /^([a-zA-Z\d-]+(\.[a-zA-Z\d-]+)+|localhost|[a-zA-Z\d-]+(?=:\d+\/)|\[[\da-fA-F:]+\])(:\d+)?\//;
const REPOSITORY = /^[a-z\d]+(([./_]|__|-+)[a-z\d]+)*(:\w[\w.-]{0,127})?(@[a-z][a-z\d]*:[\da-f]{32,})?$/;

/** Whether the text has the form `[registry/]repository[:tag][@digest]`. */
export function isImageName(text: string): boolean {
  return REPOSITORY.test(text.replace(REGISTRY, ''));
}
