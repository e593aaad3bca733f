package dev.quern.runtime;

/** A kernel name, an argument, a range, a size or a device option does not fit its use. */
public final class ArgumentException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    public ArgumentException(String message) {
        super(message);
    }
}
