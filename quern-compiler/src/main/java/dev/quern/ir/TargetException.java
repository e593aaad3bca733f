package dev.quern.ir;

import org.jspecify.annotations.Nullable;

/** A program does something that its target cannot express. */
public final class TargetException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Location location;
    private final String problem;

    public TargetException(@Nullable Location location, String problem) {
        super(location == null ? problem : location + ": " + problem);
        this.location = location;
        this.problem = problem;
    }

    /** Reports at an instruction's location, or at its function's if it has none. */
    public TargetException(Inst inst, String problem) {
        this(
                inst.location() != null ? inst.location() : inst.parent().function().location(),
                problem);
    }

    public @Nullable Location location() {
        return location;
    }

    /** The message without the location. */
    public String problem() {
        return problem;
    }
}
