// After pkg/apis/application/v1alpha1 of argoproj/argo-cd. What its deployers send is played, so none of it is listed as made.
import { referencesInValues } from '../traits/conventions';
import type { Reference } from '../traits/traits';
import { type Named, textAt } from '../written';
import type { AddOn } from './add-on';
import { naming, pathsAt } from './fields';

export const APPLICATION = 'Application.argoproj.io';
export const APPLICATION_SET = 'ApplicationSet.argoproj.io';
export const APP_PROJECT = 'AppProject.argoproj.io';

/** A project is in Argo CD's own namespace, which is usually that of the Application. */
const projectAt = (at: string): ((holder: Named) => Reference[]) => naming({ use: 'project', kind: APP_PROJECT, at });

function inValuesOf(application: Named): Reference[] {
  const namespace = textAt(application, 'spec', 'destination', 'namespace');
  return (namespace === '' ? [] : ['source', 'sources.*'])
    .flatMap((source) => pathsAt(application, `spec.${source}.helm.valuesObject`))
    .flatMap((values) => referencesInValues(application, values, namespace));
}

export const argoCd: AddOn = {
  name: 'Argo CD',
  kinds: {
    [APPLICATION]: {
      isDeployer: true,
      shortNames: ['app', 'apps'],
      references: (application) => [...projectAt('spec.project')(application), ...inValuesOf(application)],
    },
    [APPLICATION_SET]: {
      isDeployer: true,
      shortNames: ['appset', 'appsets'],
      references: projectAt('spec.template.spec.project'),
    },
    [APP_PROJECT]: { shortNames: ['appproj', 'appprojs'] },
  },
};
