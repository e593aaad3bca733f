package dev.quern.runtime.spi;

import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** A launch ended before all its work was done, or was found to have bugs. */
public final class KernelFault extends CodedException {
    private static final long serialVersionUID = 1;

    private final String kernel;
    private final String problem;
    private final transient @Nullable Location location;
    private final transient @Nullable AccessFault access;
    private transient List<Bug> bugs = List.of();

    /** {@link Faults} words those that several devices can have. */
    public KernelFault(ErrorCode code, String kernel, @Nullable Location location, String problem) {
        this(code, kernel, location, problem, null);
    }

    KernelFault(
            ErrorCode code,
            String kernel,
            @Nullable Location location,
            String problem,
            @Nullable AccessFault access) {
        super(
                code,
                (location == null ? "" : location + ": ")
                        + "kernel '"
                        + kernel
                        + "': "
                        + problem
                        + Faults.calls(location));
        this.kernel = kernel;
        this.location = location;
        this.problem = problem;
        this.access = access;
    }

    /** Adds the bugs that were seen before the launch ended. */
    public KernelFault with(List<Bug> seen) {
        bugs = List.copyOf(seen);
        return this;
    }

    /** The same fault, with a location that tells more. */
    public KernelFault at(Location fuller) {
        var fault = new KernelFault(code(), kernel, fuller, problem, access).with(bugs);
        fault.setStackTrace(getStackTrace());
        return fault;
    }

    public String kernel() {
        return kernel;
    }

    public @Nullable Location location() {
        return location;
    }

    public @Nullable AccessFault access() {
        return access;
    }

    public List<Bug> bugs() {
        return bugs;
    }
}
