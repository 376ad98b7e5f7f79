import js from '@eslint/js';

// tsc knows Node's globals, and so reports undefined names better.
export default [js.configs.recommended, { rules: { 'no-undef': 'off', eqeqeq: 'error', 'prefer-const': 'error' } }];
