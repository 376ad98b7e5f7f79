import js from '@eslint/js';

// The scripts share one scope. tsc sees them all, and so reports undefined names better.
export default [js.configs.recommended, {
  files: ['scripts/*.js'],
  languageOptions: { sourceType: 'script' },
  rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local' }], eqeqeq: 'error', 'prefer-const': 'error' },
}];
