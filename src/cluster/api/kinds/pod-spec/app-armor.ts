import type { core, Draft } from '../../../../kube';

/** Followed by a container's name. It is the older way to set `appArmorProfile`. */
export const APP_ARMOR_ANNOTATION = 'container.apparmor.security.beta.kubernetes.io/';

/** The profile that an annotation's value names, if it names one. */
export function appArmorProfileOf(annotation = ''): Draft<core.IAppArmorProfile> | undefined {
  if (annotation === 'unconfined') return { type: 'Unconfined' };
  if (annotation === 'runtime/default') return { type: 'RuntimeDefault' };
  const localhostProfile = /^localhost\/(\S(?:.*\S)?)$/.exec(annotation)?.[1];
  return localhostProfile === undefined ? undefined : { type: 'Localhost', localhostProfile };
}

/** The annotation's value that names a profile. */
export function appArmorAnnotationOf({ type, localhostProfile }: Draft<core.IAppArmorProfile> = {}):
  string | undefined {
  if (type === 'Unconfined') return 'unconfined';
  if (type === 'RuntimeDefault') return 'runtime/default';
  return type === 'Localhost' && localhostProfile ? `localhost/${localhostProfile}` : undefined;
}
