export { ASSUME_KEYS, parseTime } from './assume';
export { EXPECT_FORMS, MEASURES } from './expect';
export { deliverLine, DELIVERY_SETTINGS, FACTS, type FileFact, givenLine, PLAIN_DELIVERY } from './given';
export { type Heredoc, parseScenario, releaseGivenIn, type Scenario, type Statement } from './parse';
export { playScenario } from './play';
export { redactScenario, withoutTypedSecrets } from './redaction';
export type { ChartRender, ChartRequest, Charts, ScenarioFiles } from './helm/charts';
export { withoutChartValues } from './helm/redaction';
export { HELM_VERBS } from './helm/verbs';
