package dev.quern.driver.abi;

/** Ends a call with one of OpenCL's error codes, and says why. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    public Refusal(int status, String reason) {
        // Programs probe with calls that fail, so a refusal must be cheap.
        super(reason, null, false, false);
        this.status = status;
    }

    /** For a query, flag or property that is not one of those which the function takes. */
    public static Refusal unknown(int status, String what, long value) {
        return new Refusal(status, "unknown " + what + " 0x" + Long.toHexString(value));
    }

    /** Refuses the call unless something holds. */
    public static void require(boolean holds, int status, String reason) {
        if (!holds) throw new Refusal(status, reason);
    }

    public int status() {
        return status;
    }
}
