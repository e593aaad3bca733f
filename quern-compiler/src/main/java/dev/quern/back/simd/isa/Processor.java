package dev.quern.back.simd.isa;

import org.jspecify.annotations.Nullable;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The CPU that code is made for.
 *
 * @param name LLVM's name for it
 * @param features each with a sign for whether the CPU has it
 */
public record Processor(String name, Set<String> features) {
    public static final List<String> NAMED = List.of("avx512", "avx2", "sse4", "neon");

    /** From LLVM's list, such as {@code +avx2,-avx512f}. */
    public static Processor of(String name, String features) {
        return new Processor(name, new LinkedHashSet<>(List.of(features.split(",", -1))));
    }

    /**
     * The features as LLVM takes them. With AVX2 alone, it would take gathers apart unless told.
     */
    public String featureList() {
        return String.join(",", features)
                + (gathers(Integer.BYTES) && !hasAvx512() ? ",+fast-gather" : "");
    }

    boolean has(String feature) {
        return features.contains("+" + feature);
    }

    /** A plain CPU with one of the {@link #NAMED} instruction sets, or null for any other name. */
    public static @Nullable Processor named(String isa) {
        return switch (isa) {
            case "avx512" ->
                    of("x86-64-v4", "+avx2,+fma,+f16c,+avx512f,+avx512bw,+avx512dq,+avx512vl");
            case "avx2" -> of("x86-64-v3", "+avx2,+fma,+f16c");
            case "sse4" -> of("x86-64-v2", "+sse4.2");
            case "neon" -> of("generic", "+neon");
            default -> null;
        };
    }

    /**
     * What this CPU can run in place of its own code: a plain one with just {@code sse4} or {@code
     * avx2}, or one of each {@link Family}, by LLVM's name. Null if it lacks those vectors.
     */
    public @Nullable Processor limitedTo(String isa) {
        boolean hasAvx2 = has("avx2") && has("fma");
        return switch (isa) {
            case "sse4" -> has("sse4.2") ? named(isa) : null;
            case "avx2" -> hasAvx2 ? named(isa) : null;
            case "znver3", "skylake" ->
                    hasAvx2
                            ? of(
                                    isa,
                                    String.join(",", features)
                                            .replaceAll("\\+(avx512|avx10|evex|amx)", "-$1"))
                            : null;
            case "znver4", "cascadelake", "sapphirerapids" ->
                    hasAvx512() ? new Processor(isa, features) : null;
            default -> null;
        };
    }

    public boolean hasAvx512() {
        return has("avx512f") && has("avx512bw") && has("avx512vl");
    }

    public Family family() {
        return Family.of(this);
    }

    public boolean hasMaskRegisters() {
        return hasAvx512();
    }

    /** How many floats fit a vector register. */
    public int lanes() {
        return hasAvx512() ? 16 : has("avx2") ? 8 : 4;
    }

    public int registerBytes() {
        return Float.BYTES * lanes();
    }

    /** The size of the blocks of two registers within which one instruction shuffles words. */
    public int shuffleBytes() {
        return hasAvx512() ? registerBytes() : 16;
    }

    /** How many vector registers there are. */
    public int registers() {
        return hasAvx512() || !isX86() ? 32 : 16;
    }

    /** Whether one instruction loads or stores a masked vector with elements of this size. */
    public boolean masks(int elementSize) {
        return hasAvx512() || (has("avx2") && elementSize >= 4);
    }

    /** Whether a masked store costs more than the branch that avoids it. */
    public boolean storesMaskedSlowly() {
        return family().maskedStore > Family.BRANCH;
    }

    /** Whether an instruction loads scattered elements of this size, and beats a loop that does. */
    public boolean gathers(int elementSize) {
        Family family = family();
        return elementSize >= 4 && (hasAvx512() || family.gatheredLane < family.loopedLane());
    }

    /** Whether there is an instruction that stores scattered elements of this size. */
    public boolean scatters(int elementSize) {
        return hasAvx512() && elementSize >= 4;
    }

    /** Whether those beat an access for each lane. */
    public boolean gathersFast() {
        return family().gatheredLane < family().laneAccess;
    }

    /** Whether vectors of 64-bit integers can be multiplied, and converted to and from doubles. */
    public boolean hasWideIntegers() {
        return has("avx512dq");
    }

    /** Whether LLVM keeps a product of integers of this width in vectors. */
    public boolean multiplies(int bits) {
        return isX86() || bits < Long.SIZE;
    }

    /** Whether a select takes each bit of its mask, and not just the signs. */
    public boolean selectsBits() {
        return !isX86();
    }

    public boolean isX86() {
        return has("sse2") || has("sse4.2") || has("avx2");
    }

    public boolean convertsHalves() {
        return !isX86() || has("f16c");
    }

    public boolean hasFusedFma() {
        return has("fma") || !isX86();
    }
}
