import js from '@eslint/js';
import globals from 'globals';

// Each file is one classic script inside a report's page.
export default [
  js.configs.recommended,
  {languageOptions: {sourceType: 'script', globals: globals.browser}},
  // The pages' tests run in Node.js, and hand some of their functions to the browser.
  {files: ['bench/tests/pages/*.js'], languageOptions: {sourceType: 'commonjs', globals: globals.node}},
];
