package dev.quern.runtime;

/** A kernel name, an argument, a range, a size or a device option does not fit its use. */
public final class ArgumentException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    /** Takes a message that names what does not fit. */
    public ArgumentException(String message) {
        super(message);
    }
}
