package dev.quern.back.simd.plan;

import dev.quern.ir.Flags;
import dev.quern.ir.Inst;

/**
 * Says which row of a chunk an access belongs to, so that a fault can name its work-item. The tag
 * lies in {@link Flags#ROW}, and so follows the access into its copies.
 */
public final class RowTag {
    private static final int SHIFT = Integer.numberOfTrailingZeros(Flags.ROW);

    /** In a loop over the rows, on its counter and its accesses: the counter gives the row. */
    public static final int COUNTED = Flags.ROW >>> SHIFT;

    private RowTag() {}

    public static int of(Inst inst) {
        return (inst.flags() & Flags.ROW) >>> SHIFT;
    }

    public static boolean isCounted(Inst inst) {
        return of(inst) == COUNTED;
    }

    public static void set(Inst inst, int row) {
        inst.setFlags((inst.flags() & ~Flags.ROW) | (row << SHIFT));
    }
}
