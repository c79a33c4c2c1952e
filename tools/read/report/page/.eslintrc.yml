# SPDX-License-Identifier: GPL-2.0-only
root: true
extends: eslint:recommended
env: {browser: true, es2020: true}
parserOptions: {ecmaFeatures: {impliedStrict: true}}
rules:
  eqeqeq: error
  indent: [error, tab]
  max-len: [error, {code: 100, tabWidth: 4, ignoreStrings: true, ignoreTemplateLiterals: true}]
  no-shadow: error
  no-var: error
  prefer-const: error
  quotes: [error, double]
  semi: error
  # A name must never be read as markup.
  no-restricted-properties:
    [error, {property: innerHTML}, {property: outerHTML}, {property: insertAdjacentHTML}]
