package dev.quern.front.c.parse;

/** Unwinds to the nearest place where parsing can go on. The error is already reported. */
final class SyntaxError extends RuntimeException {
    SyntaxError() {
        super(null, null, false, false);
    }
}
