package dev.quern.cli.data;

/** A value or file that the user supplied is malformed, or does not fit where it is used. */
public final class DataException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;

    public DataException(String reason) {
        super(reason);
        this.reason = reason;
    }

    /** The same fault, placed in a file, line or argument. */
    public DataException in(Object place) {
        return new DataException(place + ": " + reason);
    }

    @Override
    public String getMessage() {
        return reason;
    }
}
