export default {
  extends: 'stylelint-config-recommended',
  // This rule takes any two selectors that end alike for rivals, even in unrelated parts of a page.
  rules: {'no-descending-specificity': null},
};
