// After pkg/apis/application/v1alpha1 of argoproj/argo-cd. What its deployers send is played, so none of it is listed as made.
import type { AddOn, AddOnKind } from './add-on';
import { naming } from './fields';

const APP_PROJECT = 'AppProject.argoproj.io';

/** A project is in Argo CD's own namespace, which is usually that of the Application. */
const projectAt = (at: string): AddOnKind['references'] => naming({ use: 'project', kind: APP_PROJECT, at });

export const argoCd: AddOn = {
  name: 'Argo CD',
  kinds: {
    'Application.argoproj.io': { isDeployer: true, shortNames: ['app', 'apps'], references: projectAt('spec.project') },
    'ApplicationSet.argoproj.io': {
      isDeployer: true,
      shortNames: ['appset', 'appsets'],
      references: projectAt('spec.template.spec.project'),
    },
    [APP_PROJECT]: { shortNames: ['appproj', 'appprojs'] },
  },
};
