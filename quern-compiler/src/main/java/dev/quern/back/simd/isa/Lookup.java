package dev.quern.back.simd.isa;

import org.jspecify.annotations.Nullable;

/**
 * An instruction that picks, for each index in a register, a unit of the table in some others.
 *
 * @param intrinsic LLVM's name for it
 * @param unit the bytes that one index picks
 * @param registers how many hold the table
 * @param indexOperand the place of the indices among the operands
 */
public record Lookup(
        String intrinsic, int unit, int registerBytes, int registers, int indexOperand) {
    /** The best for entries of this size, or null if there is none. */
    public static @Nullable Lookup of(Processor processor, int size) {
        if (processor.hasAvx512() && (size > 1 || processor.has("avx512vbmi"))) {
            String suffix =
                    switch (size) {
                        case 1 -> "qi";
                        case 2 -> "hi";
                        case 4 -> "d";
                        default -> "q";
                    };
            return new Lookup("llvm.x86.avx512.vpermi2var." + suffix + ".512", size, 64, 2, 1);
        }
        if (size > 4) return null;
        if (!processor.isX86()) return new Lookup("llvm.aarch64.neon.tbl2.v16i8", 1, 16, 2, 2);
        if (size == 4 && processor.has("avx2"))
            return new Lookup("llvm.x86.avx2.permd", 4, 32, 1, 1);
        return processor.has("sse4.2") || processor.has("avx2")
                ? new Lookup("llvm.x86.ssse3.pshuf.b.128", 1, 16, 1, 1)
                : null;
    }

    /** The size of the table that one instruction covers. */
    public int tableBytes() {
        return registers * registerBytes;
    }

    /** How many of these it takes to give so many lanes their entries of a table. */
    public int instructions(int size, int entries, int lanes) {
        return Math.ceilDiv(entries * size, tableBytes())
                * Math.ceilDiv(lanes * size, registerBytes);
    }

    /**
     * The most entries for which this beats a load for each of so many lanes. An instruction and
     * the choice of its result cost about as much as two of those loads.
     */
    public int mostEntries(int size, int lanes) {
        int served = Math.min(lanes, registerBytes / size);
        return Math.min(256, served / 2 * tableBytes() / size);
    }
}
