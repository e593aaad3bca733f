package dev.quern.transform;

/** A kernel needs more of something than its back end has. A device words this as its own error. */
public final class LimitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final String what;
    public final long needed;
    public final long limit;

    public LimitException(String what, long needed, long limit) {
        super("the kernel needs " + needed + " " + what + ", but the limit is " + limit);
        this.what = what;
        this.needed = needed;
        this.limit = limit;
    }
}
