package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

import java.util.Objects;

/** A failure of a device or of the command core: a message for people, and a code for programs. */
public sealed class CodedException extends RuntimeException permits KernelFault {
    private static final long serialVersionUID = 1;

    private final ErrorCode code;

    public CodedException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public CodedException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    /** A {@link ErrorCode#DEVICE_FAILURE}: the device cannot do what was asked of it. */
    public CodedException(String message) {
        this(ErrorCode.DEVICE_FAILURE, message, null);
    }

    /** The same, with the failure behind it. */
    public CodedException(String message, Throwable cause) {
        this(ErrorCode.DEVICE_FAILURE, message, cause);
    }

    /** The device has no room for this many bytes. */
    public static CodedException outOfMemory(long size) {
        String message = "cannot allocate " + size + " bytes: out of memory";
        return new CodedException(ErrorCode.ALLOCATION_FAILURE, message);
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
