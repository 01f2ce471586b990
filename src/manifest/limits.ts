export const SOURCE_SIZE_MAX = 32 * 1024 * 1024;
export const NESTING_MAX = 200;
/** Values that a document's aliases may add to it. */
export const ALIASED_VALUES_MAX = 200_000;
/** A syntax tree takes a hundred times its text's memory, so findings in a longer document mark its first line. */
export const TREE_SIZE_MAX = 3 * 1024 * 1024;

export const TOO_LARGE = `Not read: it is over Drydock's limit of ${SOURCE_SIZE_MAX / 1024 / 1024} MB for one file.`;
export const TOO_DEEP = `Not read: it is nested deeper than Drydock's limit of ${NESTING_MAX} levels.`;
export const TOO_MANY_ALIASES = `Not read: its aliases expand past Drydock's limit of ${ALIASED_VALUES_MAX} values.`;
export const TOO_INTRICATE = `Not read: Drydock's limit for a document with anchors is ${TREE_SIZE_MAX / 1024 / 1024} MB.`;
