package dev.quern.cli.host;

/** A host refused a program or its arguments, or a launch failed. */
public final class HostException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;

    public HostException(String reason) {
        super(reason);
        this.reason = reason;
    }

    @Override
    public String getMessage() {
        return reason;
    }
}
