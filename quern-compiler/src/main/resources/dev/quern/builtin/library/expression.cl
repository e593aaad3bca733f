// Any builtin that is one expression in x and y. Its row gives the expression.
RESULT NAME(PARAMETERS) {
    return EXPRESSION;
}
