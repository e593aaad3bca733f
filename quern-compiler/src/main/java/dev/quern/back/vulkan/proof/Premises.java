package dev.quern.back.vulkan.proof;

import java.util.List;

/** The facts that a proof has read. It comes out the same for any launch that shares them. */
public record Premises(List<Premise> list) implements LaunchFacts {
    /** A question to {@link LaunchFacts}, and its answer. */
    public record Premise(Kind kind, int index, int offset, long value) {}

    public boolean holdFor(LaunchFacts launch) {
        for (Premise each : list) {
            if (launch.get(each.kind, each.index, each.offset) != each.value) return false;
        }
        return true;
    }

    @Override
    public long get(Kind kind, int index, int offset) {
        for (Premise each : list) {
            if (each.kind == kind && each.index == index && each.offset == offset)
                return each.value;
        }
        return UNKNOWN;
    }
}
