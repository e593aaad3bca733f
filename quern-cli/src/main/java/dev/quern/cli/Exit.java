package dev.quern.cli;

/** The exit statuses. */
final class Exit {
    static final int SUCCESS = 0;

    /** A fault in the user's program, data or test. */
    static final int FAULT = 1;

    static final int USAGE = 2;
    static final int BUG = 3;

    private Exit() {}
}
