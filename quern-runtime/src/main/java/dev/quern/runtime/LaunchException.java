package dev.quern.runtime;

import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * A launch ended before all its work was done, or was found to have bugs. Buffers keep whatever had
 * been written, and the device stays usable.
 */
public final class LaunchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why a launch ended. */
    public enum Kind {
        /** An access outside its buffer or variable, or a write to constant memory. */
        BAD_ACCESS,
        /** Work-items of one group waited at different barriers. */
        DIVERGENT_BARRIER,
        /** A work-item reached a trap, or code that the program declares unreachable. */
        UNREACHABLE,
        /** The kernel needs more of something, such as local memory, than the device has. */
        LIMIT,
        /** The kernel calls something that Quern can compile and inspect, but not run. */
        UNSUPPORTED,
        /** The launch ran to its end, but {@link Kernel#withBugChecks} has {@link #findings()}. */
        BUGS_FOUND,
        /** The launch ran, or was compiled, for longer than {@link Kernel#withTimeout} allows. */
        TIMEOUT,
        /** The launching thread was interrupted. Its interrupt status stays set. */
        INTERRUPTED
    }

    private final Kind kind;
    private final String kernel;
    private final transient @Nullable Location location;
    private final transient @Nullable BadAccess badAccess;
    private transient List<Finding> findings = List.of();

    /** For devices, which make these through {@link dev.quern.runtime.spi.Faults}. */
    public LaunchException(
            Kind kind,
            String kernel,
            @Nullable Location location,
            String problem,
            @Nullable BadAccess badAccess) {
        super((location == null ? "" : location + ": ") + "kernel '" + kernel + "': " + problem);
        this.kind = kind;
        this.kernel = kernel;
        this.location = location;
        this.badAccess = badAccess;
    }

    static LaunchException bugsFound(String kernel, List<Finding> findings) {
        var problem =
                new StringBuilder(findings.size() == 1 ? "1 bug" : findings.size() + " bugs")
                        .append(" found");
        for (Finding finding : findings) problem.append('\n').append(finding);
        return new LaunchException(Kind.BUGS_FOUND, kernel, null, problem.toString(), null)
                .with(findings);
    }

    LaunchException with(List<Finding> found) {
        findings = List.copyOf(found);
        return this;
    }

    /** The bugs that {@link Kernel#withBugChecks} saw before the launch ended, in that order. */
    public List<Finding> findings() {
        return findings;
    }

    /** Why the launch ended. */
    public Kind kind() {
        return kind;
    }

    /** The kernel's name. */
    public String kernel() {
        return kernel;
    }

    /** The place in the source, if the fault has one. */
    public @Nullable Location location() {
        return location;
    }

    /** The details of a {@link Kind#BAD_ACCESS}; null for the other kinds. */
    public @Nullable BadAccess badAccess() {
        return badAccess;
    }
}
