import js from '@eslint/js';
import globals from 'globals';

// Each file is one classic script inside a report's page.
export default [
  js.configs.recommended,
  {languageOptions: {sourceType: 'script', globals: globals.browser}},
];
