package dev.quern.ir;

/** The bits of a barrier's operand, which are OpenCL's {@code CLK_*_MEM_FENCE}. */
public final class Fences {
    public static final int LOCAL = 1;
    public static final int GLOBAL = 1 << 1;
    public static final int IMAGE = 1 << 2;
    public static final int ALL = LOCAL | GLOBAL | IMAGE;

    private Fences() {}
}
