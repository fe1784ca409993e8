export { preprocess, sourceLines } from './columns.js';
export { applyEdits, type Edit } from './edits.js';
export { needsDialect } from './needs-dialect.js';
export { translate, type Translation } from './translate.js';
