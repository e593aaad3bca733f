package dev.quern.runtime;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;

/**
 * A launch ended before all its work was done, or was found to have bugs. Buffers keep whatever had
 * been written, and the device stays usable.
 */
public final class LaunchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why a launch ended. */
    public enum Kind {
        /** An access outside its buffer or variable, or a write to read-only memory. */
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
        /** The thread that ran the launch was interrupted. Its interrupt status stays set. */
        INTERRUPTED
    }

    private final Kind kind;
    private final String kernel;
    private final transient @Nullable Location location;
    private final transient @Nullable BadAccess badAccess;
    private final transient List<Call> calls;
    private final transient List<Finding> findings;
    private final transient Map<Finding, List<Call>> callsOfFindings;

    LaunchException(
            Kind kind,
            String kernel,
            String message,
            @Nullable Location location,
            @Nullable BadAccess badAccess,
            List<Call> calls,
            List<Finding> findings,
            Map<Finding, List<Call>> callsOfFindings) {
        super(message);
        this.kind = kind;
        this.kernel = kernel;
        this.location = location;
        this.badAccess = badAccess;
        this.calls = calls;
        this.findings = findings;
        this.callsOfFindings = callsOfFindings;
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

    /** The calls that led to {@link #location}, the innermost first. It is empty in a kernel. */
    public List<Call> calls() {
        return calls;
    }

    /** The same for the site of one of the {@link #findings}, at its first occurrence. */
    public List<Call> calls(Finding finding) {
        return callsOfFindings.getOrDefault(finding, List.of());
    }

    /** The details of a {@link Kind#BAD_ACCESS}; null for the other kinds. */
    public @Nullable BadAccess badAccess() {
        return badAccess;
    }
}
