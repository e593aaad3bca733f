package dev.quern.runtime;

/** A device is unknown or unavailable, or cannot provide what was asked of it. */
public final class DeviceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Takes a message that says what the device cannot do. */
    public DeviceException(String message) {
        super(message);
    }

    /** Takes that message, and the failure behind it. */
    public DeviceException(String message, Throwable cause) {
        super(message, cause);
    }
}
