// SPDX-License-Identifier: GPL-2.0-only
/* eslint-env node */
module.exports = {
	root: true,
	extends: "eslint:recommended",
	env: { browser: true, es2020: true },
	parserOptions: { ecmaFeatures: { impliedStrict: true } },
	rules: {
		eqeqeq: "error",
		"max-len": [
			"error",
			{ code: 100, tabWidth: 8, ignorePattern: /^\t*["`].*["`],?$/.source },
		],
		"no-shadow": "error",
		"no-var": "error",
		"prefer-const": "error",
		quotes: ["error", "double"],
		semi: "error",
		// A name must never be read as markup.
		"no-restricted-properties": [
			"error",
			{ property: "innerHTML" },
			{ property: "outerHTML" },
			{ property: "insertAdjacentHTML" },
		],
	},
};
